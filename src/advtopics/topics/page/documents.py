"""The documents that a page holds: all of them, or as many as let it open at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from advtopics.topics.reading import Placed

MAX_DOCUMENTS = 30_000
MAX_CHARACTERS = 10_000_000
MIN_CUT = 1000  # characters: rather than cut documents shorter, the page holds fewer
N_TYPICAL = 10  # of each topic's most typical documents are in any sample


def page_documents(placed: Placed, codes: Sequence[np.ndarray]) -> tuple[dict[str, Any], list[str]]:
    """Columns of the documents, the most typical first; and notes on what was left out.

    ``codes`` has each document's group in each comparison.
    """
    lengths, ranked = np.array([len(text) for text in placed.texts]), placed.typical_first()
    ranked = ranked[lengths[ranked] > 0]
    rows, notes = _sample(ranked, placed.topics, np.minimum(lengths, MIN_CUT)), []
    if len(rows) < len(ranked):
        notes.append(
            f"Counts and shares use every document. Lists, searches and downloads of documents use {len(rows):,} of "
            "them: each topic's most typical, and a random sample of the rest."
        )
    limit = _longest(lengths[rows])
    if n_cut := int((lengths[rows] > limit).sum()):
        notes.append(f"The {n_cut:,} longest documents are shown to about {limit:,} characters.")
    counts = placed.counts[rows]
    columns = {"row": placed.numbers[rows].tolist(), "topic": placed.topics[rows].tolist()}
    columns["text"] = [_shortened(placed.texts[row], limit) for row in rows]
    columns["groups"] = [code[rows].tolist() for code in codes]
    return columns | {"words": counts.indices.tolist(), "starts": counts.indptr.tolist()}, notes


def stored_excerpts(typical: list[list[dict[str, Any]]]) -> dict[str, Any]:
    """The same columns, of the few excerpts that a model of format 1 holds."""
    entries = [(entry["document"], topic, entry["text"]) for topic, found in enumerate(typical) for entry in found]
    columns = {name: [entry[place] for entry in entries] for place, name in enumerate(["row", "topic", "text"])}
    return columns | {"groups": [], "words": None}


def _sample(ranked: np.ndarray, topics: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The rows to keep, still in order. Every topic's best comes before any topic's second best."""
    places = np.empty(len(ranked), int)
    for topic in np.unique(topics[ranked]):
        is_member = topics[ranked] == topic
        places[is_member] = np.arange(is_member.sum())
    wanted = np.lexsort([np.random.default_rng(0).random(len(ranked)), np.minimum(places, N_TYPICAL)])[:MAX_DOCUMENTS]
    return ranked[np.sort(wanted[lengths[ranked[wanted]].cumsum() <= MAX_CHARACTERS])]


def _longest(lengths: np.ndarray) -> int:
    """The greatest length to which documents can be kept within the page's room."""
    ordered = np.sort(lengths)
    before = ordered.cumsum() - ordered
    limits = (MAX_CHARACTERS - before) // np.arange(len(ordered), 0, -1)
    return int(limits[limits < ordered].max(initial=0) or MAX_CHARACTERS)


def _shortened(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    last_space = text.rfind(" ", limit - MIN_CUT // 10, limit + 1)
    return text[: last_space if last_space > 0 else limit] + " …"
