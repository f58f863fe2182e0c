"""What a page needs to find words as the model does. Its script only looks forms up: the tokeniser has read each."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse

from advtopics.evaluation.clusters import membership
from advtopics.text.lemmas import english_forms, english_lemma
from advtopics.text.segments import is_unspaced
from advtopics.text.weighting import presence
from advtopics.topics.reading import Placed
from advtopics.topics.topics import Topics

LISTED_WORDS = 100  # of each topic, where a model does not know which documents hold a word
WORD = re.compile(r"\w+")


def search_index(model: Topics, placed: Placed | None, shown: Sequence[str]) -> dict[str, Any]:
    """``forms`` has the vocabulary's numbers for each thing that can be typed, and ``topics`` each word's topics.

    ``shown`` are the texts on the page, whose forms of the words are found too.
    """
    holders, are_counts = _holders(model, placed)
    by_word = sparse.csc_array(holders)
    columns = {"topics": by_word.indices, "holders": by_word.data.astype(int), "starts": by_word.indptr}
    index = {name: column.tolist() for name, column in columns.items()}
    return index | {"words": model.about["vocabulary"], "forms": _forms(model, shown), "areCounts": are_counts}


def _holders(model: Topics, placed: Placed | None) -> tuple[Any, bool]:
    """Of shape (topics, words): the documents that hold each word; or, failing that, how high each word ranks."""
    if placed:
        rows = np.flatnonzero(placed.topics >= 0)
        return membership(placed.topics[rows], len(model.members)) @ presence(placed.counts[rows]), True
    if model.likeness:
        return np.array([model.likeness.holders[members].sum(axis=0) for members in model.members]), True
    ranks = np.argsort(np.argsort(-model.components, axis=1, kind="stable"), axis=1)
    return np.maximum(LISTED_WORDS - ranks, 0), False


def _forms(model: Topics, shown: Sequence[str]) -> list[tuple[str, list[int]]]:
    forms, vocabulary = defaultdict(set), model.about["vocabulary"]
    for number, word in enumerate(vocabulary):
        forms[word.lower().replace("_", " ")].add(number)
    if model.about.get("vectorizer", {}).get("kind") != "own":  # the caller's own may be absent, or take no texts
        written = {form for text in shown for form in WORD.findall(text) if form.isascii() or not is_unspaced(form)}
        candidates = sorted({*_inflections(vocabulary), *written})
        counts = sparse.csr_array(model.vectorizer.transform(candidates))
        for row in np.flatnonzero(np.diff(counts.indptr) == 1):
            number = int(counts.indices[counts.indptr[row]])
            if (" " in candidates[row]) <= ("_" in vocabulary[number]):
                forms[candidates[row].lower()].add(number)
    return [(form, sorted(numbers)) for form, numbers in forms.items()]


def _inflections(vocabulary: Sequence[str]) -> set[str]:
    """English forms that may be those of a word or a phrase. The tokeniser decides which are."""
    dictionary, found = english_forms(), set[str]()
    for word in filter(str.isascii, vocabulary):
        parts = word.lower().split("_")
        choices = [
            {part, f"{part}s", part.removesuffix("s"), *dictionary.get(english_lemma(part) or "", [])} for part in parts
        ]
        found.update(map(" ".join, product(*choices)) if len(parts) <= 2 else [])
    return found
