"""What ``Topics`` adds to every model: numbers by size, rows that fit no topic, and sentence encoders."""

import json
import zlib
from functools import cache

import numpy as np
import pandas as pd
import pytest
from planted import SMALL, THEMES, planted_texts

from advtopics import InputError, fit_topics, load_topics
from advtopics.models.registry import create
from advtopics.topics import encoding

TEXTS, LABELS = planted_texts(800)
SIZES = {"sea": 200, "farm": 120, "space": 70, "music": 40}
UNEVEN = [text for n, (text, label) in enumerate(zip(TEXTS, LABELS, strict=True)) if n // 4 < SIZES[label]]
OTHER = "invoice mortgage overdraft pension salary receipt budget auditor ledger cheque refund deposit"


def quick(model):
    return {name: value for name, value in SMALL.items() if name in create(model, {}).get_params()}


@cache
def fitted(model):
    return fit_topics(UNEVEN, 4, model, settings=quick(model) | ({"alpha": 0.1} if model == "lda" else {}))


@pytest.mark.parametrize("model", ["graph-topics", "lda", "nmf", "tigan"])
def test_topics_are_numbered_by_size_wherever_they_are_shown(model):
    topics = fitted(model)
    frame, sizes = topics.transform(UNEVEN), topics.table()["size"].tolist()
    assert sizes == sorted(sizes, reverse=True) == np.bincount(frame["topic"].dropna(), minlength=4).tolist()
    found = topics.transform([" ".join(words) for words in topics.words(3)])
    assert found["topic"][0] == 0 and found.filter(regex=r"topic_\d").iloc[0].idxmax() == "topic_0"
    np.testing.assert_array_equal(topics.components, topics.estimator.components_[np.ravel(topics.members)])
    if model != "tigan":
        assert [next(name for name in THEMES if words[0] in THEMES[name]) for words in topics.words()] == list(SIZES)


def test_seeded_topics_keep_the_order_of_their_seeds():
    topics = fit_topics(UNEVEN, 4, "keywords", settings=quick("keywords"))
    assert topics.transform(SMALL["seed_words"])["topic"].tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("model", ["graph-topics", "lda", "tigan"])
def test_the_order_of_the_rows_changes_nothing(model):
    topics = fit_topics(UNEVEN[::-1], 4, model, settings=fitted(model).estimator.get_params())
    assert topics.files == fitted(model).files and topics.about == fitted(model).about


def test_it_chooses_the_number_of_topics_and_says_so():
    topics = fit_topics(UNEVEN)
    assert len(topics.table()) == 4 and "fall into 4 topics" in topics.notes[-1]
    assert "cannot choose" in " ".join(fit_topics(UNEVEN, model="nmf").notes)


@pytest.mark.parametrize("model", ["graph-topics", "lda", "nmf"])
def test_a_row_that_fits_no_topic_has_shares_but_no_topic(model):
    frame = fitted(model).transform([f"{OTHER} anchor", OTHER, "anchor", *planted_texts(200, seed=5)[0]])
    assert frame["topic"].isna().tolist()[:3] == [True, True, False] and frame["topic"][3:].notna().mean() > 0.98
    assert frame["topic_0"].isna().tolist()[:3] == [False, True, False]


def test_training_rows_that_fit_no_topic_are_counted_apart(command, tmp_path):
    letters = np.random.default_rng(0).choice(list("bcdfghklmnprstvz"), (30, 12, 7))
    junk = [" ".join(["anchor", *map("".join, words)]) for words in letters]
    pd.DataFrame({"text": [*UNEVEN, *junk, "42"]}).to_csv(tmp_path / "mixed.csv", index=False)
    told = command("fit", "mixed.csv", "-o", "model", "-k", 4).err
    assert told.count("30 of 461 documents (7%) fit no topic") == told.count("1 of 461 documents have no known") == 1
    assert "30 of 461 documents (7%) fit no topic" in command("transform", "model", "mixed.csv", "-o", "out.csv").err
    assert pd.read_csv("out.csv")["topic"].isna().tolist() == [False] * 430 + [True] * 31
    assert load_topics("model").table()["size"].sum() == 430


def test_typical_documents_are_neither_the_shortest_nor_mixed():
    odd = ["Anchor!", f"Also {THEMES['sea']} {THEMES['farm'][:60]}", f"Anchor harbour sailor tide {OTHER} {OTHER}"]
    documents = fitted("graph-topics").documents(odd + UNEVEN)
    assert (documents["typicality"][:3].fillna(0) < documents["typicality"][3:].median()).all()
    examples = fitted("graph-topics").table(texts=odd + UNEVEN)["examples"]
    assert len(examples[0]) == 3 and {LABELS[TEXTS.index(text)] for text in examples[0]} == {"sea"}


@pytest.fixture
def encoders(monkeypatch, tmp_path):
    """Stand-ins, whose vectors depend on the folder's name. They also know "meer" for a word of the sea."""

    def embed(texts, device, precision, progress=False, encoder=""):
        salt = encoder.rpartition("-")[2]

        def vector(word):
            theme = next((name for name in THEMES if word in THEMES[name].split()), "sea" if word == "meer" else word)
            return np.random.default_rng(zlib.crc32((theme + salt).encode())).normal(size=32)

        sums = np.array([sum(map(vector, text.lower().strip(".").split() or [""])) for text in texts], np.float32)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    monkeypatch.setattr(encoding, "embed_sentences", embed)
    for name in ("first-a", "moved-a", "other-b"):
        (tmp_path / name).mkdir()


def test_an_encoder_is_remembered_and_another_is_refused(encoders, command, reviews, tmp_path):
    command("fit", reviews, "-o", "model", "--encoder", "first-a")
    assert json.loads((tmp_path / "model/model.json").read_text())["about"]["encoder"]["name"] == str(
        tmp_path / "first-a"
    )
    command("transform", "model", reviews, "-o", "first.csv")
    command("transform", "model", reviews, "-o", "moved.csv", "--encoder", "moved-a")
    assert (tmp_path / "first.csv").read_text() == (tmp_path / "moved.csv").read_text()
    refused = command("transform", "model", reviews, "-o", "other.csv", "--encoder", "other-b", fails=True)
    assert "not the encoder that this model was fitted with" in refused.err and not (tmp_path / "other.csv").exists()


def test_an_encoder_gives_a_topic_to_words_that_training_never_saw(encoders):
    topics = fit_topics(UNEVEN, 4, encoder="first-a")
    frame = topics.transform(["The meer and meer and meer", OTHER, "", "2024"])
    assert frame["topic"][0] == 0 and frame["topic"][1:].isna().all() and frame["topic_0"][2:].isna().all()


def test_a_model_that_takes_no_encoder_says_so(encoders, tmp_path):
    with pytest.raises(InputError, match="lda takes no encoder"):
        fit_topics(UNEVEN, 4, "lda", encoder="first-a")
    fitted("nmf").save(tmp_path / "model")
    with pytest.raises(InputError, match="without an encoder"):
        load_topics(tmp_path / "model", encoder="first-a")


def test_a_tiny_topic_lists_only_words_that_it_has():
    tiny = [f"{first} and {second}" for first in ("fee", "tax") for second in ("refund", "invoice")]
    topics = fit_topics(UNEVEN + tiny, themes={"Money": "fee, tax"})
    assert sorted(topics.words()[4]) == ["fee", "invoice", "refund", "tax"] and topics.near_duplicates() == []


def test_topics_that_get_no_document_are_called_empty():
    topics = fit_topics(["red apple pie", "blue car wheel"] * 50, 4)
    assert topics.names()[2:] == ["empty", "empty, 3"] and "2 of the 4 topics got no document" in topics.notes[-1]
