"""Coherence measures of one topic, from the (k, k) matrix of its words' joint probabilities.

The diagonal holds each word's own probability. Edge cases follow Palmetto's code, not Röder et al. (2015).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from advtopics.coherence.index import Window

EPSILON = 1e-12


def _ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """A division that gives 0 where the denominator is 0."""
    return np.divide(numerator, denominator, out=np.zeros(numerator.shape), where=denominator != 0)


def _log_ratio(joint: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """log((joint + ε) / denominator), or 0 for a pair with a word of probability 0."""
    single = joint.diagonal()
    return np.log(_ratio(joint + EPSILON, denominator), out=np.zeros(joint.shape), where=np.outer(single, single) > 0)


def _pmi(joint: np.ndarray) -> np.ndarray:
    return _log_ratio(joint, np.outer(joint.diagonal(), joint.diagonal()))


def _npmi(joint: np.ndarray) -> np.ndarray:
    return _ratio(_pmi(joint), -np.log(joint + EPSILON))


def _mean_over_earlier(scores: np.ndarray) -> float:
    """The mean of scores[i, j] over j < i, which for a symmetric matrix is the mean over all pairs."""
    return float(scores[np.tri(len(scores), k=-1, dtype=bool)].mean())


def _unit(vectors: np.ndarray) -> np.ndarray:
    return _ratio(vectors, np.linalg.norm(vectors, axis=-1, keepdims=True))


def umass(joint: np.ndarray, gamma: int) -> float:
    return _mean_over_earlier(_log_ratio(joint, joint.diagonal()))


def uci(joint: np.ndarray, gamma: int) -> float:
    return _mean_over_earlier(_pmi(joint))


def npmi(joint: np.ndarray, gamma: int) -> float:
    return _mean_over_earlier(_npmi(joint))


def c_p(joint: np.ndarray, gamma: int) -> float:
    """Fitelson's confirmation of each word by each word before it."""
    single = joint.diagonal()
    given, given_not = _ratio(joint, single), _ratio(single[:, None] - joint, 1 - single)
    return _mean_over_earlier(_ratio(given - given_not, given + given_not))


def c_v(joint: np.ndarray, gamma: int) -> float:
    vectors = _npmi(joint) ** gamma
    return float((_unit(vectors) @ _unit(vectors.sum(axis=0))).mean())


def c_a(joint: np.ndarray, gamma: int) -> float:
    """The mean cosine of two words' vectors, from |sum of unit vectors|², which keeps the cost quadratic."""
    units, k = _unit(_npmi(joint) ** gamma), len(joint)
    return float((np.square(units.sum(axis=0)).sum() - np.square(units).sum()) / (k * (k - 1)))


def gensim_c_v(joint: np.ndarray, slots: np.ndarray) -> float:
    """gensim drops absent words, and adds up the coordinates of a word listed twice. With no word left, 0."""
    present = joint.diagonal() > 0
    if not present.any():
        return 0.0
    _, first, repeats = np.unique(slots[present], return_index=True, return_counts=True)
    vectors = _npmi(joint[np.ix_(present, present)])[:, first] * repeats
    return float((_unit(vectors) @ _unit(vectors.sum(axis=0))).mean())


class Measure(NamedTuple):
    window: Window
    floor: int  # Palmetto treats a smaller count as 0
    score: Callable[[np.ndarray, int], float]


PALMETTO = {
    "c_a": Measure(Window("context", 5), 50, c_a),
    "c_p": Measure(Window("sliding", 70), 700, c_p),
    "npmi": Measure(Window("sliding", 10), 100, npmi),
    "c_v": Measure(Window("sliding", 110), 1100, c_v),
    "uci": Measure(Window("sliding", 10), 100, uci),
    "umass": Measure(Window("document"), 10, umass),
}
GENSIM_C_V = "gensim_c_v"
WINDOWS = {name: measure.window for name, measure in PALMETTO.items()} | {GENSIM_C_V: Window("gensim", 110)}
