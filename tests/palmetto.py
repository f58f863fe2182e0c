"""Palmetto's six measures, window by window and with no code of the package, and a made-up corpus for them.

Running this file writes the golden values in fixtures/palmetto.csv. A test holds it to Palmetto's own output.
"""

from collections import Counter
from itertools import permutations, product
from math import log, sqrt
from pathlib import Path
from statistics import fmean

import numpy as np
import pandas as pd

GOLDEN = Path(__file__).with_name("fixtures") / "palmetto.csv"
EPSILON = 1e-12
SCHEMES = {"umass": (None, 10), "uci": (10, 100), "npmi": (10, 100), "c_p": (70, 700), "c_v": (110, 1100)}
SCHEMES["c_a"] = ("context", 50)
VARIANTS = {"": (True, 1), "_nofloor": (False, 1), "_gamma2": (True, 2)}  # whether floors apply, and gamma
TOPICS = [
    *("a0 a1 a2 a3 a4 a5 a6 a7 a8 a9", "a9 a8 a7 a6 a5 a4 a3 a2 a1 a0", "b0 b1", "a0 b0 a1 b1 c0", "a0 a1 a0 a2"),
    *("a0 a27 a28 a29", "absent a0 a1", "a0 a1 absent", "absent missing a0", "absent missing", "left right a0"),
    *("at floor", "under limit", "near by", "just short"),
]


def documents():
    """Three themes, in documents of each length at which a window rule changes, and pairs on either side of a floor."""
    random, shares = np.random.RandomState(0), 1 / np.arange(1, 31) ** 1.3
    made = []
    for number, length in enumerate([1, 2, 4, 5, 9, 10, 11, 69, 70, 71, 109, 110, 111, *random.randint(20, 400, 90)]):
        themes = random.choice(list("abc"), length, p=np.roll([0.9, 0.08, 0.02], number))
        made.append(
            [f"{theme}{n}" for theme, n in zip(themes, random.choice(30, length, p=shares / shares.sum()), strict=True)]
        )
    repeated = {"at floor": 100, "under limit": 99, "near by": 50, "just short": 49, "under just": 9, "limit short": 9}
    repeated |= {"left": 1100, "right": 1100}
    return made + [text.split() for text, copies in repeated.items() for _ in range(copies)]


def count(texts, topic, window):
    """The counts of the topic's words and pairs, and their denominator."""
    singles, pairs, total = Counter(), Counter(), 0
    for text in texts:
        places = [(place, word) for place, word in enumerate(text) if word in topic]
        if window == "context":
            singles.update(word for _, word in places)
            pairs.update((a, b) for (p, a), (q, b) in product(places, places) if abs(p - q) <= 5)
            total += len(text) - 4
            continue
        starts = range(max(1, len(text) - (window or len(text)) + 1))
        total += len(starts)
        for start in starts if places else []:
            present = topic.intersection(text[start : start + (window or len(text))])
            singles.update(present)
            pairs.update(product(present, present))
    return singles, pairs, total


def cosine(first, second):
    lengths = sqrt(sum(x * x for x in first) * sum(y * y for y in second))
    return sum(x * y for x, y in zip(first, second, strict=True)) / lengths if lengths else 0


def score(measure, words, counts, floor, gamma):
    singles, pairs, total = counts
    slots = range(len(words))

    def p(i, j=None):
        n = singles[words[i]] if j in (None, i) else pairs[words[i], words[j]]
        return n / total if n >= floor else 0

    def pmi(i, j):
        return log((p(i, j) + EPSILON) / (p(i) * p(j))) if p(i) and p(j) else 0

    def npmi(i, j):
        return pmi(i, j) / -log(p(i, j) + EPSILON)

    def conditional(i, j):
        return log((p(i, j) + EPSILON) / p(j)) if p(i) and p(j) else 0

    def fitelson(i, j):
        given, given_not = p(i, j) / p(j) if p(j) else 0, (p(i) - p(i, j)) / (1 - p(j))
        return (given - given_not) / (given + given_not) if given or given_not else 0

    vectors = [[npmi(i, j) ** gamma for j in slots] for i in slots]
    if measure == "c_v":
        return fmean(cosine(vector, np.sum(vectors, axis=0)) for vector in vectors)
    if measure == "c_a":
        return fmean(cosine(*pair) for pair in permutations(vectors, 2))
    pair_score = {"umass": conditional, "uci": pmi, "npmi": npmi, "c_p": fitelson}[measure]
    return fmean(pair_score(i, j) for i in slots for j in range(i))


def scores(texts, topics):
    rows = []
    for words in map(str.split, topics):
        counts = {window: count(texts, set(words), window) for window in {window for window, _ in SCHEMES.values()}}
        rows.append(
            {
                f"palmetto_{measure}{suffix}": score(measure, words, counts[window], floor if has_floor else 0, gamma)
                for suffix, (has_floor, gamma) in VARIANTS.items()
                for measure, (window, floor) in SCHEMES.items()
                if gamma == 1 or measure in ("c_a", "c_v")
            }
        )
    return pd.DataFrame(rows)


if __name__ == "__main__":
    scores(documents(), TOPICS).to_csv(GOLDEN, index=False, float_format="%.12f")
