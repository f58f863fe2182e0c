"""Known themes: which documents belong to a theme that a few words point to."""

import numpy as np
from scipy import sparse

from advtopics.errors import InputError
from advtopics.evaluation.clusters import membership
from advtopics.models.base import NO_TOPIC

# A document's support is the share of its surroundings that hold a theme's words, over that of the theme's core.
CORE_QUANTILE = 0.75  # among the documents that hold them
HOLDER_SUPPORT = 0.25  # enough for a document that holds one of the words
OTHER_SUPPORT, OTHER_SHARE = 0.6, 0.3  # one that holds none needs that support, and this share around it
GROWING_ROUNDS = 3  # in which a document joins a theme that has most of its neighbours
OPEN_BORDER = 0.15  # of a cluster's links
PROMINENT = 0.2  # of a document's words: a theme's words are then no passing mention


def theme_counts(counts: sparse.csr_array, themes: list[list[int]]) -> np.ndarray:
    """Of shape (documents, themes): how often each theme's words occur."""
    if any(not words or max(words) >= counts.shape[1] for words in themes):
        raise InputError(f"Each of `themes` must list one column of X or more, from 0 to {counts.shape[1] - 1}.")
    return np.column_stack([counts[:, words].sum(axis=1) for words in themes])


def theme_members(counts: sparse.csr_array, themes: list[list[int]], walk: sparse.csr_array) -> np.ndarray:
    """Each document's theme, or -1. One that two themes claim goes to the one with more support."""
    hits = theme_counts(counts, themes)
    holds = hits > 0
    if not holds.any(axis=0).all():
        raise InputError(f"No document holds a word of theme number {holds.any(axis=0).argmin()}.")
    around = walk @ (walk @ holds.astype(np.float32))
    support = around / [
        np.quantile(shares[held], CORE_QUANTILE) for shares, held in zip(around.T, holds.T, strict=True)
    ]
    is_prominent = holds & (hits >= PROMINENT * counts.sum(axis=1)[:, None])
    is_supported = np.where(holds, support >= HOLDER_SUPPORT, (support >= OTHER_SUPPORT) & (around >= OTHER_SHARE))
    claims = np.where(is_prominent | is_supported, support + holds, 0)
    members = np.where(claims.any(axis=1), claims.argmax(axis=1), NO_TOPIC)
    for _ in range(GROWING_ROUNDS):  # or what is left of a theme would be discovered as a second topic
        votes = walk @ (members[:, None] == np.arange(len(themes))).astype(np.float32)
        members = np.where((members == NO_TOPIC) & (votes.max(axis=1) > 0.5), votes.argmax(axis=1), members)
    return members


def without_leftovers(clusters: np.ndarray, n_themes: int, walk: sparse.csr_array) -> np.ndarray:
    """A discovered cluster with an open border to a theme is the rest of that theme."""
    members = membership(clusters)
    borders = (members @ walk @ members.T).toarray()[:, :n_themes] / np.maximum(members.sum(axis=1), 1)[:, None]
    is_kept = (borders.max(axis=1) < OPEN_BORDER) | (np.arange(len(borders)) < n_themes)
    return np.where(is_kept, is_kept.cumsum() - 1, borders.argmax(axis=1))[clusters]
