from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from advtopics import BagOfWords, InputError, Tokeniser
from advtopics.text.counts import count_words
from advtopics.text.sentences import opening
from advtopics.text.vectors import train_word_vectors

TEXTS = st.lists(st.text() | st.text("abcdeé ’-.1\n"), max_size=5)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The teams' batteries weren't charging in 2019!", "team battery charge"),
        ("John’s mp3—player…", "john mp3 player"),
        ("Zu\u0308rich ﬁnance Coca™ soft\u00adware", "zürich finance coca software"),
        ("हिन्दी भाषा, 東京 Москва; العربية", "हिन्दी भाषा 東京 москва العربية"),
        ("playing singing developed Laden Sox Pence", "play sing develop laden sox pence"),
        ("NA null nan", "na null nan"),
    ],
)
def test_words(text, words):
    assert Tokeniser().words(text) == words.split()


def test_a_stored_tokeniser_of_version_1_keeps_its_lemmas():
    first = Tokeniser.stored({"language": "en", "lemmas": True, "extra_stop_words": [], "pretokenized": False})
    assert first.words("innings") == ["inn"] and Tokeniser.stored(first.settings()) == first
    assert Tokeniser.stored(Tokeniser().settings()).words("innings") == ["inning"]


def test_other_languages_and_extra_stop_words():
    assert Tokeniser("de").words("Die Häuser und die Kinder") == ["haus", "kind"]
    assert Tokeniser("none").words("the teams") == ["the", "teams"]
    assert Tokeniser(extra_stop_words=["Teams, goal"]).words("team goals coach") == ["coach"]
    assert Tokeniser("zh,en").words("我们的银行 the banks") == ["银行", "bank"]
    with pytest.raises(InputError, match='no language "english"'):
        Tokeniser("english")


@given(TEXTS, st.booleans())
def test_the_fast_path_counts_the_words_of_the_slow_one(texts, pretokenized):
    tokeniser = Tokeniser(pretokenized=pretokenized)
    tokens = tokeniser.encode(texts)
    assert tokens.documents() == [tokeniser.words(text) for text in texts]
    for row, text in zip(count_words(tokens).toarray(), texts, strict=True):
        assert {word: n for word, n in zip(tokens.words, row, strict=True) if n} == Counter(tokeniser.words(text))


def test_the_vocabulary_is_the_words_in_most_documents():
    bags = BagOfWords(2)
    counts = bags.fit_transform(pd.Series(["pear pear pear fig", "fig plum", np.nan, "plums fig apple", "apple"]))
    assert list(bags.get_feature_names_out()) == ["fig", "apple"]
    assert counts.toarray().tolist() == [[1, 0], [1, 0], [0, 0], [1, 1], [0, 1]]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("one text", "list or a column"),
        (pd.DataFrame({"a": ["x"]}), "list or a column"),
        (["fig", b"fig"], "Document 2 is bytes"),
        (["fig", ["fig"]], "Give one kind"),
    ]
    + [(["the", "and"], "No word is in two"), (["x" * 10_000_001], "the limit is 10,000,000")],
    ids=range(6),
)
def test_bad_documents_are_named(texts, message):
    with pytest.raises(InputError, match=message):
        BagOfWords().fit(texts)


def test_an_opening_sentence_keeps_stop_words_and_passes_abbreviations():
    assert opening("Acme Inc. is a firm in the U.S. north. It sells anvils.") == "acme inc is a firm in the u s north"


def test_word_vectors_read_a_long_document_to_its_end(monkeypatch):
    monkeypatch.setattr("advtopics.text.vectors.TRAINING_TOKENS", 1)
    document = [f"w{n % 2000}" for n in range(10_000)] + ["tide", "wave"] * 500
    first, last = np.linalg.norm(train_word_vectors([document], ["w1", "tide"], subwords=False), axis=1)
    assert min(first, last) > 0.2  # an untrained vector's length is under 0.1
