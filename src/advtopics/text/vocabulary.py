"""Choosing the words of people's text that a model learns from, and the form in which each is shown."""

import numpy as np

from advtopics.text.counts import count_words
from advtopics.text.forms import follows_an_end
from advtopics.text.tokens import Tokens
from advtopics.text.weighting import document_frequency

MIN_DOCUMENTS = 2  # a word of one document says nothing of a topic, and may be private
FEW_DOCUMENTS = 20
MIN_COPIES = 3  # of an answer that shares no word with any other, for its own words to count
OPENING_WEIGHT = 0.01  # a capital at the start of a sentence says little about how a word is written


def _with_phrases(forms: Tokens, places: np.ndarray) -> Tokens:
    """The forms, with those of a phrase as one at its first place."""
    pairs, inverse = np.unique(forms.ids[places].astype(np.int64) << 32 | forms.ids[places + 1], return_inverse=True)
    ids = forms.ids.copy()
    ids[places] = len(forms.words) + inverse
    joined = (f"{forms.words[pair >> 32]}_{forms.words[pair & 0xFFFFFFFF]}" for pair in pairs.tolist())
    return Tokens([*forms.words, *joined], ids, forms.starts)


def choose_words(
    forms: Tokens, words: Tokens, says: np.ndarray, phrase_places: np.ndarray, copies: np.ndarray, size: int
) -> list[str]:
    """The ``size`` words that are in most documents, commonest first, each as it is most often written.

    ``says`` is false throughout a document that is a copy, and ``copies`` counts the rows that each one stands for.
    """
    written, said = _with_phrases(forms, phrase_places).keep(says), words.keep(says)
    counts = count_words(said)
    frequency = document_frequency(counts)
    is_shared = frequency >= MIN_DOCUMENTS
    is_alone = (counts @ is_shared.astype(np.int32) == 0) & (copies >= MIN_COPIES)
    is_answer = np.zeros(len(frequency), bool)
    is_answer[said.ids[said.spread(is_alone)]] = True

    word_of = np.zeros(len(written.words), np.int32)
    word_of[written.ids] = said.ids
    uses = np.bincount(written.ids, np.where(follows_an_end(forms)[says], OPENING_WEIGHT, 1), len(written.words))
    candidates = np.flatnonzero((uses > 0) & (is_shared | is_answer)[word_of])
    lowers = [written.words[number].lower() for number in candidates.tolist()]
    numbers = {lower: number for number, lower in enumerate(dict.fromkeys(lowers), 1)}
    lower_of = np.zeros(len(written.words), np.int32)
    lower_of[candidates] = [numbers[lower] for lower in lowers]
    holders = document_frequency(count_words(Tokens(["", *numbers], lower_of[written.ids], written.starts)))[lower_of]

    # The inflection that most documents hold, in its commonest case. It too must be in two, if any can be spared.
    min_holders = MIN_DOCUMENTS if len(copies) >= FEW_DOCUMENTS else 1
    best: dict[int, tuple[int, float, str]] = {}
    shown = candidates[(holders[candidates] >= min_holders) | is_answer[word_of[candidates]]]
    merits = zip(holders[shown].tolist(), uses[shown].tolist(), (written.words[n] for n in shown), strict=True)
    for word, merit in zip(word_of[shown].tolist(), merits, strict=True):
        best[word] = max(best.get(word, merit), merit)
    ranks = (-frequency[list(best)]).tolist()
    ranked = sorted((rank, form.lower(), form) for rank, (*_, form) in zip(ranks, best.values(), strict=True))
    return [form for *_, form in ranked[:size]]
