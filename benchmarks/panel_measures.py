"""The panel's measures. Those of words are for English, and do not depend on any model's tokeniser."""

import re
from collections import Counter

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from advtopics.evaluation.clusters import contingency, one_to_one_accuracy

ENDING = re.compile(r"(ie[sd]|ing|e[ds]?|[sy])$")
STEM_LETTERS = 6
SIZEABLE, MIN_HOLDERS, MIN_HELD_SHARE = 50, 3, 0.02


def matched(found, wanted):
    """One-to-one accuracy. Rows with no topic (-1) are one more cluster."""
    found, wanted = (np.unique(values, return_inverse=True)[1] for values in (found, wanted))
    return one_to_one_accuracy(contingency(found, wanted, found.max() + 1, wanted.max() + 1))


def _stems(text):
    return [
        word if len(word) < 4 else ENDING.sub("", word)[:STEM_LETTERS]
        for word in re.findall(r"[a-z\d]+", text.lower(), re.ASCII)
    ]


def word_measures(texts, topics, words):
    """Readback, and the share of stray words.

    Readback is the share of documents that hold more of their own topic's ten words than of any other's; a tie is
    shared. A stray word is one that fewer than 3, or 2%, of a sizeable topic's documents hold.
    """
    counter = CountVectorizer(analyzer=_stems, binary=True)
    stems = counter.fit_transform(texts)
    matches, strays = np.zeros((len(texts), len(words))), []
    for topic, shown in enumerate(words):
        wanted = np.array([len(set(_stems(word))) or -1 for word in shown[:10]])
        holds = (stems @ counter.transform(shown[:10]).T).toarray() == wanted
        matches[:, topic] = holds.sum(axis=1)
        if len(members := np.flatnonzero(topics == topic)) >= SIZEABLE:
            holders = [len(Counter(texts[row] for row in members[column])) for column in holds[members].T]
            strays += [count < max(MIN_HOLDERS, MIN_HELD_SHARE * len(members)) for count in holders]
    is_best = (matches == matches.max(axis=1, keepdims=True)) & (matches > 0)
    credit = is_best[np.arange(len(texts)), topics] / np.maximum(is_best.sum(axis=1), 1)
    return float(credit[topics >= 0].mean()), float(np.mean(strays)) if strays else np.nan
