"""Naming, merging, dropping and guiding topics."""

import re
import shlex
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import BRIEF, THEMES, planted_counts, planted_texts, small
from sklearn.base import is_classifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from advtopics import BagOfWords, GraphTopics, fit_topics, load_topics
from advtopics.models.graph import graph_topics
from advtopics.topics.naming import topic_names

TEXTS, LABELS = planted_texts()
NEW = planted_texts(80, seed=3)[0]
STORED = Path(__file__).with_name("fixtures") / "format-1"
FEES = [
    f"A {fee} for the {thing}." for fee in ("fee", "late charge", "charged fee") for thing in THEMES["sea"].split()[:4]
]


@cache
def fitted(model="graph-topics", k=4):
    return fit_topics(TEXTS, k, model)


@given(st.integers(0, 1000), st.integers(2, 12), st.integers(1, 6))
def test_names_are_distinct_even_for_identical_topics(seed, n_topics, n_distinct):
    distributions = np.random.default_rng(seed).dirichlet(np.ones(5), n_distinct)[np.arange(n_topics) % n_distinct]
    names = topic_names(distributions, ["card", "credit_card", "fee", "top_up", "PIN"], [None] * n_topics)
    assert len({frozenset(name.split(", ")) for name in names}) == n_topics
    assert not any("_" in name or name.count("card") > 1 for name in names)


def test_a_name_prefers_the_topics_own_words():
    distributions = np.array([[9, 1, 0, 0, 0, 0, 0, 0], [5, 0, 4, 3, 2, 1, 0, 0]]) / [[10], [15]]
    assert topic_names(distributions, list("abcdefgh"), ["Mine", None]) == ["Mine", "c, d, a"]


@pytest.mark.parametrize("model", ["graph-topics", "nmf", "format 1"])
def test_later_data_is_labelled_as_edited(model, tmp_path):
    old = load_topics(STORED / "tigan") if model == "format 1" else fitted(model)
    old.edit(merge=[[1, 3]], names={3: "Both", 2: "Kept"}, drop=[0]).save(tmp_path / "new")
    new, before = load_topics(tmp_path / "new"), old.transform(NEW)
    after, sizes = new.transform(NEW), old.about["sizes"]
    assert new.names() == ["Both", "Kept"] and new.about["sizes"] == [sizes[1] + sizes[3], sizes[2]]
    assert after["topic"].fillna(-1).tolist() == before["topic"].map({1: 0, 3: 0, 2: 1}).fillna(-1).tolist()
    np.testing.assert_allclose(after["topic_0"], before["topic_1"] + before["topic_3"])
    assert {old.words(1)[1][0], old.words(1)[3][0]} <= set(new.words(24)[0]) and new.words()[1] == old.words()[2]
    assert new.table()["coherence"].isna().tolist() == [True, False] and len(old.names()) == 4
    documents = new.documents(NEW).dropna()
    np.testing.assert_allclose(documents["share"], after[["topic_0", "topic_1"]].max(axis=1)[documents.index])
    new.report(tmp_path / "page.html")


def test_edits_in_turn_are_one_edit():
    once = fitted().edit(merge=[[0, 2], [2, 3]], names={2: "Most"})
    first = fitted().edit(names={2: "Most"}).edit(merge=[[2, 3]])
    twice = first.edit(merge=[[first.names().index("Most"), first.names().index(fitted().names()[0])]])
    assert once.names() == twice.names() == ["Most", fitted().names()[1]]
    np.testing.assert_allclose(once.components, twice.components)
    pd.testing.assert_frame_equal(once.transform(NEW), twice.transform(NEW))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--merge", "1,4"], "no topic 4: this model's are 0 to 3"),
        (["--merge", "1,1"], "two different topics"),
        (["--merge", "1-2"], "such as 2,16"),
        (["--merge", "1,2", "--drop", "2"], "Topic 2 is dropped"),
        (["--merge", "1,2", "--name", "1=A", "--name", "2=B"], 'not both "A" and "B"'),
        (["--name", "1=Fees", "--name", "2=fees"], "Two topics would be named"),
        (["--name", "1= "], "A name needs"),
        (["--name", "Fees"], "NUMBER=NAME"),
        (["--drop", "0,1,2,3"], "every topic"),
        ([], "nothing to change"),
    ],
)
def test_a_bad_edit_is_refused_and_writes_nothing(command, options, message):
    fitted().save("model")
    assert message in command("edit", "model", "-o", "new", *options, fails=True).err and not Path("new").exists()


def test_near_duplicates_come_with_a_command_that_merges_them(command, reviews):
    assert fitted().near_duplicates() == []
    said = command("fit", reviews, "-o", "my model", "-k", 6).err
    printed = command(*shlex.split(re.search("To merge them: advtopics (.*)", said)[1]), "--name", "5==SUM(A1)")
    assert "Was" in printed.out and "Nearly the same" not in printed.err
    command("transform", "my model-merged", reviews, "-o", "out.csv")
    out = pd.read_csv("out.csv")
    assert out["topic_name"].nunique() == len(out.groupby(["topic_name", "kind"])) == 4
    assert "'=SUM(A1)" in set(out["topic_name"])


@pytest.mark.parametrize("k", [None, 5])
def test_a_known_theme_is_found_and_so_are_the_rest(command, k):
    pd.DataFrame({"text": TEXTS + FEES}).to_csv("texts.csv", index=False)
    said = command("fit", "texts.csv", "-o", "m", "--theme", "Fees: Fees, charge, zebra", *(["-k", k] if k else [])).err
    topics = load_topics("m")
    assert 'without "zebra"' in said and topics.names()[4] == "Fees" and len(topics.names()) == 5
    names = topics.documents([*TEXTS, *FEES, "They charge fees"])["topic_name"]
    assert (names == "Fees").tolist() == [False] * 240 + [True] * 13
    assert len(set(zip(names[:240], LABELS, strict=True))) == 4


@pytest.mark.parametrize("model", ["graph-topics", "tomcat-plus", "tigan-plus"])
def test_a_theme_takes_in_the_documents_that_lack_its_words(model):
    settings = {} if model == "graph-topics" else {"n_steps": 5}
    topics = fit_topics(TEXTS, 4, model, themes={"Music": ["violins", "piano"]}, sentences=False, settings=settings)
    assert (topics.documents(TEXTS)["topic_name"] == "Music").tolist() == [label == "music" for label in LABELS]


def test_a_rare_theme_is_in_the_sample(monkeypatch):
    monkeypatch.setattr(graph_topics, "MAX_DOCUMENTS", 40)
    topics = fit_topics(TEXTS + FEES[:4], themes={"Fees": "fee"})
    assert set(topics.documents(FEES[:4])["topic_name"]) == {"Fees"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--theme", "Fees"], "a name, a colon and words"),
        (["--theme", "Fees:"], "has no words"),
        (["--theme", "Fees: zebra"], 'too few documents hold "zebra"'),
        (["--theme", "A: tide", "--theme", "B: tides"], 'The theme "B" got no document'),
        (["--theme", "A: tide", "--theme", "B: piano", "-k", 2], "Ask for more"),
        (["--theme", "A: tide", "--model", "lda"], "lda takes no themes"),
    ],
)
def test_a_theme_that_cannot_be_had_is_refused(command, reviews, options, message):
    assert message in command("fit", reviews, "-o", "model", *options, fails=True).err


def test_a_notebook_shows_a_short_table_in_which_text_stays_text():
    shown = fitted(k=12).edit(names={0: "<b>$x$</b>"})._repr_html_()
    assert shown.count("<tr>") <= 11 and "&lt;b&gt;$x$" in shown and "<b>" not in shown and "all 12" in shown


def test_scikit_learns_habits():
    frame = make_pipeline(BagOfWords(), GraphTopics(random_state=0)).set_output(transform="pandas").fit_transform(TEXTS)
    assert list(frame) == [f"graphtopics{n}" for n in range(4)]
    counts, labels = planted_counts()
    by_label = np.argsort(labels)
    assert is_classifier(small("stomcat", BRIEF)) and not is_classifier(GraphTopics())
    assert cross_val_score(small("slda"), counts[by_label], labels[by_label], cv=4).min() > 0.5


def test_the_help_leads_with_what_matters(command):
    shown = command("fit", "--help").out
    assert shown.index("--theme") < shown.index("Options") < shown.index("The papers' models") < shown.index("prodlda")
