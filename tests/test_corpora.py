"""Each upstream format on a file made here, and the papers' preparations."""

import gzip
import io
import json
import tarfile
import zipfile
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import savemat

from advtopics import InputError, Tokeniser
from advtopics.corpora.dataset import Dataset
from advtopics.corpora.manifest import Manifest, manifests
from advtopics.corpora.prepare import Preparation, prepare_bags, prepare_text, sample
from advtopics.corpora.readers import TEXT_READERS
from advtopics.documents.document import Document

TOPICS, CLUSTERS = Preparation("topics", Tokeniser()), Preparation("clusters", Tokeniser(lemmas=False))
POST = """From: kim@example.org\nNewsgroups: rec.autos\nSubject: Re: Brake pads\nXref: host rec.autos:1\n
In article <1@example.org>,\nlee@example.org (Lee) writes:\n> Newsgroups: rec.autos\n> They squeal.
Caf\xe9 folk in rec.autos agree.\n--\nKim, Example Corp"""


def write_tar(path, members):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))


def read(name, folder):
    return [(" ".join(d.text.split()), d.label, d.held_out) for d in TEXT_READERS[name](folder)]


def test_newsgroups_leak_no_label(tmp_path):
    write_tar(tmp_path / "20news-bydate.tar.gz", {"20news-bydate-test/rec.autos/1": POST.encode("latin-1")})
    assert read("20ng", tmp_path) == [("Brake pads > They squeal. Café folk in agree.", "rec.autos", True)]


@pytest.mark.parametrize(
    ("name", "archive", "row", "text"),
    [
        ("agnews", "ag_news_csv", r'"3","Oil","second\team #39;s &lt;b&gt;AT amp;T"', "Oil second team's AT&T"),
        ("dbpedia", "dbpedia_csv", '3,"Élan"," A ""big"" ship"', 'Élan A "big" ship'),
        ("yahoo", "yahoo_answers_csv", r'"3","Why?","","one\ntwo<br />three"', "Why? one two three"),
    ],
)
def test_zhangs_archives(tmp_path, name, archive, row, text):
    members = {f"{archive}/{file}": row.encode() for file in ("train.csv", "readme.txt", "test.csv")}
    write_tar(tmp_path / f"{archive}.tar.gz", members)
    assert read(name, tmp_path) == [(text, "3", False), (text, "3", True)]
    (tmp_path / f"{archive}.tar.gz").write_bytes((tmp_path / f"{archive}.tar.gz").read_bytes()[:90])
    with pytest.raises(InputError, match="truncated"):
        read(name, tmp_path)


def test_stackoverflow(tmp_path):
    (tmp_path / "title_StackOverflow.txt").write_text('a "b\nc\u2028d\n')
    (tmp_path / "label_StackOverflow.txt").write_text("18\n3\n")
    assert read("stackoverflow", tmp_path) == [('a "b', "18", False), ("c d", "3", False)]


def test_gigaword(tmp_path):
    members = {"train/train.article.txt.gz": gzip.compress(b"a -lrb- b -rrb- <unk>\n"), "Giga/input.txt": b"c UNK\n"}
    members |= {"train/valid.article.filter.txt": b"d\n", "train/valid.title.filter.txt": b"e\n", "DUC/input.txt": b"f"}
    write_tar(tmp_path / "summary.tar.gz", {f"sumdata/{name}": content for name, content in members.items()})
    assert [text for text, _, _ in read("gigaword", tmp_path)] == ["a b", "c", "d"]


def test_huffpost_is_balanced_headlines_of_eleven_classes(tmp_path):
    kinds = [("POLITICS", "")] * 9 + [("TRAVEL", "2015-01-01")] * 3 + [("TRAVEL", "2020-01-01"), ("SPORTS", "")] * 4
    records = (
        {"category": category, "date": date, "headline": f"story {n}", "short_description": "giveaway"}
        for n, (category, date) in enumerate(kinds)
    )
    with zipfile.ZipFile(tmp_path / "news-category-dataset.zip", "w") as archive:
        archive.writestr("News_Category_Dataset_v3.json", "\n".join(map(json.dumps, records)))
    dataset, about = prepare_text(TEXT_READERS["huffpost"](tmp_path), manifests()["huffpost"], CLUSTERS)
    assert np.bincount(dataset.labels).tolist() == [3, 3] and dataset.vocabulary == ["story"] and not about["upstream"]


def test_nyt_merges_lemmas_and_drops_names(tmp_path):
    (tmp_path / "vocab.nytimes.txt").write_text("team\nteams\nthe\nzzz_york\ngoal\n")
    entries = "1 1 2\n1 2 1\n1 3 9\n1 4 1\n3 2 1\n3 4 1\n3 5 4\n4 5 1\n"
    (tmp_path / "docword.nytimes.txt.gz").write_bytes(gzip.compress(f"4\n5\n8\n{entries}".encode()))
    dataset, _ = prepare_bags("nyt", tmp_path, manifests()["nyt"], TOPICS)
    assert (dataset.vocabulary, dataset.counts.toarray().tolist()) == (["goal", "teams"], [[0, 3], [4, 1], [1, 0]])
    (tmp_path / "docword.nytimes.txt.gz").write_bytes(gzip.compress(f"4\n5\n9\n{entries}".encode()))
    with pytest.raises(InputError, match="truncated"):
        prepare_bags("nyt", tmp_path, manifests()["nyt"], TOPICS)


@pytest.mark.parametrize("words_by_documents", [True, False])
def test_grolier(tmp_path, words_by_documents):
    counts = sparse.csc_matrix(np.array([[1.0, 2], [0, 0], [3, 1]]))
    content = {"grolier": counts.T if words_by_documents else counts, "words": np.array(["river", "king"], object)}
    savemat(tmp_path / "grolier15276.mat", content)
    dataset, _ = prepare_bags("grolier", tmp_path, manifests()["grolier"], TOPICS)
    assert (dataset.vocabulary, dataset.counts.toarray().tolist()) == (["king", "river"], [[2, 1], [1, 3]])


SPLIT = [Document("goals rain", "a"), Document("goal rain", "b"), Document("the", "a")]
SPLIT += [Document("secret goals", "a", True), Document("secret rain", "b", True)]


def test_tomcats_vocabulary_comes_from_the_training_split(tmp_path):
    dataset, about = prepare_text(SPLIT, Manifest("x", "", size=5), TOPICS)
    assert dataset.vocabulary == ["goal", "rain"]
    assert (about["n_train"], about["n_test"], about["upstream"], about["capped"]) == (2, 2, True, False)
    dataset.save(tmp_path)
    assert Dataset.load(tmp_path).describe()["id"] == about["id"]


@pytest.mark.parametrize(("cap", "capped"), [(4, True), (5, False)])
def test_a_corpus_is_capped_only_if_the_cap_drops_something(cap, capped):
    assert prepare_text(SPLIT, Manifest("x", ""), Preparation("clusters", Tokeniser(), cap))[1]["capped"] == capped


def test_a_lemma_is_named_by_a_form_that_the_documents_hold():
    texts = ["playing innings", "playing inning", "played innings", "played innings", "playing asked", "asking"]
    dataset, _ = prepare_text([Document(text) for text in texts], Manifest("x", ""), TOPICS)
    assert dataset.vocabulary == ["playing", "innings"] and dataset.counts.sum(axis=0).tolist() == [5, 4]


def test_tigan_keeps_every_document_and_word_form():
    dataset, about = prepare_text(SPLIT, Manifest("x", ""), CLUSTERS)
    assert dataset.vocabulary == ["rain", "goals", "secret"] and (about["n_train"], about["n_test"]) == (5, 0)


@given(st.permutations([Document(f"text {n}", str(n // 10)) for n in range(30)]), st.integers(1, 35))
def test_a_sample_does_not_depend_on_the_files_order(documents, size):
    shuffled, ordered = (sample(d, lambda _: 0, lambda _: size) for d in (documents, sorted(documents)))
    assert shuffled == ordered and len(shuffled[0][0]) == min(size, 30)


def test_a_file_sorted_by_class_is_sampled_evenly():
    groups, _ = sample((Document(f"text {n}", str(n // 1000)) for n in range(4000)), lambda _: 0, lambda _: 400)
    assert all(70 < size < 130 for size in Counter(document.label for document in groups[0]).values())


@pytest.mark.parametrize(
    ("name", "n_documents", "n_classes"),
    [("20ng", 18846, 20), ("stackoverflow", 20000, 20), ("agnews", 48300, 4), ("dbpedia", 48567, 14)]
    + [("yahoo", 66922, 10), ("huffpost", 72417, 11), ("gigaword", 39329, 0)],
)
def test_real_copies(shared, name, n_documents, n_classes):
    documents = list(TEXT_READERS[name](shared / "corpora" / name))
    assert (len(documents), len({d.label for d in documents} - {None})) == (n_documents, n_classes)
    assert len(manifests()[name].seed_words) == n_classes
    if name == "20ng":
        assert not any(document.label in document.text for document in documents)
