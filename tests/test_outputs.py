"""`advtopics transform`: the user's own table back, and the library's ways in and out."""

import json
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import sklearn
from planted import planted_texts
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline

from advtopics import NMF, BagOfWords, InputError, fit_topics, load_topics
from advtopics.documents import table_output
from advtopics.topics import labelling

ADDED = ["document", "topic", "topic_name", "topic_0", "topic_1", "topic_2", "topic_3"]
SHEET = "id,answer,topic,topic_input\n007,orbit comet,a,b\n,,,\n9,unknown,=1+1,NA\n10,violin,-2.5,\n"
READERS = {
    "out.csv": lambda path: pd.read_csv(path, dtype=str, keep_default_na=False),
    "out.csv.gz": lambda path: pd.read_csv(path, dtype=str, keep_default_na=False),
    "out.tsv": lambda path: pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False),
    "out.xlsx": lambda path: pd.read_excel(path, dtype=str, keep_default_na=False),
    "out.parquet": lambda path: pd.read_parquet(path, dtype_backend="numpy_nullable").astype("string").fillna(""),
    "out.jsonl": lambda path: (
        pd.DataFrame(map(json.loads, Path(path).read_text().splitlines()), dtype=object).fillna("").astype(str)
    ),
}


@pytest.fixture
def model(command, reviews):
    command("fit", reviews, "-o", "m", "--model", "nmf", "-k", 4)
    return load_topics("m")


@pytest.mark.parametrize("name", READERS)
def test_every_row_and_column_comes_back_in_place_in_the_format_asked_for(command, model, name, monkeypatch):
    monkeypatch.setattr(labelling, "BLOCK_CELLS", 20)
    Path("new.csv").write_text(SHEET)
    assert "2 of 4 documents have no known word" in command("transform", "m", "new.csv", "-o", name).err
    out, (space, music) = READERS[name](name), model.transform(["orbit", "violin"])["topic"]
    assert list(out) == ["id", "answer", "topic_input_input", "topic_input", *ADDED]
    assert out["id"].tolist() == ["007", "", "9", "10"] and out["document"].tolist() == list("0123")
    assert (
        out["topic_input_input"].str.lstrip("'").tolist() == ["a", "", "=1+1", "-2.5"] and out["topic_input"][2] == "NA"
    )
    assert out["topic"].tolist() == [str(space), "", "", str(music)]
    assert out["topic_name"][0] == ", ".join(model.words(3)[space]) and float(out[f"topic_{music}"][3]) > 0.9


def test_a_workbooks_and_a_parquet_files_values_keep_their_kinds(command, model):
    frame = pd.DataFrame({"day": [datetime(2024, 1, 2)] * 2, "stars": [4, 5], "answer": ["=orbit", "violin\x0b"]})
    frame.to_parquet("a.parquet")
    command("transform", "m", "a.parquet", "-o", "b.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("b.parquet")[list(frame)], frame)
    command("transform", "m", "a.parquet", "-o", "a.xlsx")
    command("transform", "m", "a.xlsx", "-o", "b.xlsx")
    day, stars, answer = openpyxl.load_workbook("b.xlsx").active[2][:3]
    assert (day.value, stars.value, answer.value, answer.data_type) == (datetime(2024, 1, 2), 4, "=orbit", "s")


def test_awkward_text_stays_one_inert_cell(command, model):
    texts = ["=1+1", "@SUM(1)", "line\r=1+1", "- a bullet", "half an emoji \ud83d", 'a "quote"']
    Path("a.jsonl").write_text("\n".join(json.dumps({"answer": text, "=sum": 1}) for text in texts))
    command("transform", "m", "a.jsonl", "-o", "out.csv")
    out = READERS["out.csv"]("out.csv")
    assert out["answer"].tolist() == ["'=1+1", "'@SUM(1)", "line\r=1+1", "'- a bullet", "half an emoji ?", 'a "quote"']
    assert list(out)[1] == "'=sum"


def test_a_folders_rows_are_named_and_a_linked_one_is_read(command, model):
    for name in ("docs/a.txt", "elsewhere/b.txt"):
        Path(name).parent.mkdir()
        Path(name).write_text("violin")
    Path("docs/more").symlink_to("../elsewhere")
    Path("docs/loop").symlink_to(".")
    command("transform", "m", "docs", "-o", "out.csv")
    assert pd.read_csv("out.csv")["file"].tolist() == ["a.txt", "more/b.txt"]


def test_what_cannot_be_done_is_refused_and_leaves_no_file(command, model, monkeypatch):
    Path("other.csv").write_text("id,name\n1,Ann Example\n")
    assert 'no column "answer"' in command("transform", "m", "other.csv", "-o", "out.csv", fails=True).err
    assert "cannot write this kind" in command("transform", "m", "reviews.csv", "-o", "out.xls", fails=True).err
    monkeypatch.setattr(table_output, "EXCEL_ROWS", 100)
    assert "Excel holds" in command("transform", "m", "reviews.csv", "-o", "out.xlsx", fails=True).err
    assert (
        "typo.csv: No such file" in command("fit", "reviews.csv", "-o", "n", "--stop-words", "typo.csv", fails=True).err
    )
    assert sorted(path.name for path in Path().iterdir()) == ["m", "other.csv", "reviews.csv"]


def test_several_text_columns_are_joined_and_remembered(command):
    halves = [(" ".join(text.split()[:12]), " ".join(text.split()[12:])) for text in planted_texts()[0]]
    pd.DataFrame(halves, columns=["title", "body"]).to_csv("a.csv", index=False)
    command("fit", "a.csv", "-o", "m", "--model", "nmf", "-k", 4, "--text-column", "title", "--text-column", "body")
    Path("new.csv").write_text("body,title\n,violin\norbit,\n")
    command("transform", "m", "new.csv", "-o", "out.csv")
    assert pd.read_csv("out.csv")["topic"].nunique() == 2


def test_tokens_are_used_as_given(tmp_path):
    tokens = [
        ["The", "c++", "neural networks"],
        ["The", "subway", "fares"],
        ["c++", "neural networks"],
        ["subway", "fares"],
    ]
    fit_topics(tokens, 2, "nmf").save(tmp_path / "m")
    topics = load_topics(tmp_path / "m")
    assert set(topics.about["vocabulary"]) == {"The", "c++", "neural_networks", "subway", "fares"}
    assert topics.transform([["neural networks"], ["fares"], ["fare"]])["topic"].nunique() == 2


@pytest.mark.parametrize(
    "vectorizer",
    [
        CountVectorizer(ngram_range=(1, 2), stop_words=["and"]),
        TfidfVectorizer(sublinear_tf=True),
        CountVectorizer(tokenizer=str.split, token_pattern=None),
    ],
)
def test_a_callers_vectorizer_is_used_as_given(vectorizer, tmp_path):
    texts = [*planted_texts()[0], "violin Zorbin"]
    topics = fit_topics(texts, 4, "nmf", vectorizer=vectorizer)
    words = [word.replace(" ", "_") for word in vectorizer.get_feature_names_out()]
    assert "the" in topics.about["vocabulary"] and "zorbin" in set(words) - set(topics.about["vocabulary"])
    columns = [words.index(word) for word in topics.about["vocabulary"]]
    np.testing.assert_allclose(
        topics.vectorizer.transform(texts[:9]).toarray(), vectorizer.transform(texts[:9])[:, columns].toarray()
    )
    topics.save(tmp_path / "m")
    if vectorizer.tokenizer:
        with pytest.raises(InputError, match="vectorizer=..."):
            load_topics(tmp_path / "m").transform(texts)
    loaded = load_topics(tmp_path / "m", vectorizer if vectorizer.tokenizer else None)
    pd.testing.assert_frame_equal(loaded.transform(texts), topics.transform(texts))


def test_pandas_habits():
    texts, labels = planted_texts()
    column = pd.Series([*texts, 42, 3.5, pd.Timestamp("2024-01-02"), np.nan], dtype=object)
    with sklearn.config_context(transform_output="pandas"):
        topics = fit_topics(column, 4, "slda", labels=[*labels, *[None] * 4], settings={"n_iterations": 3})
        assert topics.transform(column)["topic"].isna().tolist() == [False] * 240 + [True] * 4
    pipeline = make_pipeline(BagOfWords(), NMF(4)).set_output(transform="pandas")
    assert list(pipeline.fit_transform(texts)) == ["nmf0", "nmf1", "nmf2", "nmf3"]
    assert repr(topics).startswith("4 topics of 244 documents") and len(repr(topics)) < 400
    with pytest.raises(InputError, match="got one dict"):
        fit_topics(dict(zip(texts, labels, strict=True)))


def test_seed_words_find_their_forms():
    texts = [text.replace("violin", "Violins") for text in planted_texts()[0]]
    topics = fit_topics(texts, 4, "keywords", settings={"seed_words": ["wheat", "violin", "anchors", "orbit"]})
    assert topics.transform(["tractor", "Violins", "anchor", "orbit"])["topic"].tolist() == [0, 1, 2, 3]
