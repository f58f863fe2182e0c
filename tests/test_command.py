"""The command and the raw-text library, as a practitioner uses them."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from planted import THEMES, planted_texts

import advtopics
from advtopics import fit_topics, load_topics

QUICK = ("--model", "nmf", "-k", 4)


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_default_model_from_a_spreadsheet_to_a_page(command, reviews):
    fitted = command("fit", reviews, "-o", "model", "-k", 4, "--label-column", "kind")
    assert "Voted accuracy 1.000" in fitted.out and "diversity 1.00" in fitted.out and '"answer"' in fitted.err
    topics = [line.split() for line in command("topics", "model", "--top", 6).out.splitlines()]
    assert [sum(set(topic) <= set(theme.split()) for topic in topics) for theme in THEMES.values()] == [1] * 4
    command("transform", "model", reviews, "-o", "out.csv")
    assert len({(row["topic"], label) for row, label in zip(rows("out.csv"), planted_texts()[1], strict=True)}) == 4
    command("report", "model", "-o", "page.html")
    assert "4 topics in 240 documents" in Path("page.html").read_text()


def test_transform_keeps_every_row_and_keeps_text_as_text(command, reviews):
    command("fit", reviews, "-o", "model", *QUICK)
    texts = ["orbit", "", "the of", "unknown zebra", "=SUM(A1) violin", "NA", "@ wheat"]
    Path("new.txt").write_text("\n".join(texts))
    assert "4 of 7 documents have no known word" in command("transform", "model", "new.txt", "-o", "out.csv").err
    written = rows("out.csv")
    assert [bool(row["topic"]) for row in written] == [True, False, False, False, True, False, True]
    assert [row["text"] for row in written] == [*texts[:4], "'=SUM(A1) violin", "NA", "'@ wheat"]


def test_a_supervised_model_learns_from_the_labelled_rows(command, tmp_path):
    texts, labels = planted_texts()
    labels = [{"farm": "NA", "sea": "=1+1"}.get(label, label) for label in labels]
    pd.DataFrame({"text": texts, "label": [""] * 40 + labels[40:]}).to_csv("a.csv", index=False)
    assert "Classifier accuracy" in command("fit", "a.csv", "-o", "m", "--model", "slda", "--label-column", "label").out
    command("transform", "m", "a.csv", "-o", "out.csv")
    assert [row["label"] for row in rows("out.csv")[:4]] == ["NA", "music", "'=1+1", "space"]


def test_tigan_writes_sentences_of_the_topic(command, reviews):
    command("fit", reviews, "-o", "m", "--model", "tigan", "-k", 4, "--set", "n_steps=400", "--set", "n_trials=3")
    topics = [line.split() for line in command("topics", "m", "--top", 12).out.splitlines()]
    for number in range(4):
        words = [w for w in command("generate", "m", "--topic", number).out.split() if w not in ("the", "and")]
        shares = [np.isin(words, topic).mean() for topic in topics]
        assert shares[number] == max(shares) > 0.5
    assert "0 to 3" in command("generate", "m", "--topic", 4, fails=True).err


def test_atm_has_topics_and_a_page_but_no_transform(command, reviews):
    command("fit", reviews, "-o", "m", "--model", "atm", "-k", 4, "--set", "n_steps=3")
    command("report", "m", "-o", "page.html")
    assert "no encoder" in command("transform", "m", reviews, "-o", "out.csv", fails=True).err
    assert "writes no sentences" in command("generate", "m", "--topic", 0, fails=True).err


def test_stop_words_and_vocabulary_size(command, reviews):
    Path("stop.txt").write_text("Violins\npiano\n")
    command("fit", reviews, "-o", "m", *QUICK, "--stop-words", "stop.txt", "--stop-words", "orbit,tide")
    words = set(command("topics", "m", "--top", 99).out.split())
    assert len(words) == 44 and not words & {"violin", "piano", "orbit", "tide"}
    command("fit", reviews, "-o", "m", *QUICK, "--vocabulary-size", 20)
    assert len(set(command("topics", "m", "--top", 99).out.split())) == 20


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-k", 1], "n_topics=1"),
        (["-k", 500], "Ask for fewer topics"),
        (["--model", "tomact"], 'Did you mean "tomcat"'),
        (["--model", "stomcat"], "--label-column"),
        (["--set", "steps=3"], 'no setting "steps"'),
        (["--set", "n_restarts=many"], "n_restarts='many'"),
        (["--model", "tomcat-plus", "--device", "gpu"], "device='gpu'"),
        (["--model", "tomcat-plus", "--device", "cuda:99"], '"cuda:99" cannot be used'),
        (["--vocabulary-size", 10**6], "200,000"),
        (["--text-column", "id"], "No word is in two"),
        (["--language", "xx"], 'no language "xx"'),
        (["--encoding", "xx"], 'no encoding "xx"'),
        (["missing.csv"], "missing.csv: No such file"),
        (["--model", "tomcat", "--set", "learning_rate=1e38"], "loss became"),
    ],
)
def test_a_mistake_gets_a_message_and_no_model(command, reviews, arguments, message):
    assert message in command("fit", reviews, "-o", "model", *arguments, fails=True).err
    assert [path.name for path in Path().iterdir()] == ["reviews.csv"]


def test_nothing_of_the_users_is_overwritten(command, reviews):
    Path("thesis").mkdir()
    Path("thesis/model.json").write_text('{"mine": 1}')
    assert "will not be replaced" in command("fit", reviews, "-o", "thesis", *QUICK, fails=True).err
    assert "is a file" in command("fit", reviews, "-o", reviews, *QUICK, fails=True).err
    command("fit", reviews, "-o", "model", *QUICK)
    assert "inputs" in command("transform", "model", reviews, "-o", reviews, fails=True).err
    command("report", "model", "-o", "model/page.html")
    command("fit", reviews, "-o", "model", "--model", "nmf", "-k", 3)
    assert Path("model/page.html").exists() and len(load_topics("model").words()) == 3


def test_an_interrupt_while_saving_keeps_the_old_model(command, reviews, monkeypatch):
    command("fit", reviews, "-o", "model", *QUICK)

    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", interrupt)
    command("fit", reviews, "-o", "model", "--model", "nmf", "-k", 3, fails=True)
    assert len(load_topics("model").words()) == 4
    assert sorted(path.name for path in Path().iterdir()) == ["model", "reviews.csv"]


@pytest.mark.parametrize("file", ["model.json", "estimator.json", "estimator.safetensors"])
def test_a_truncated_model(command, reviews, file):
    command("fit", reviews, "-o", "model", *QUICK)
    Path("model", file).write_bytes(Path("model", file).read_bytes()[:-30])
    assert "truncated" in command("topics", "model", fails=True).err


def test_a_foreign_or_newer_model(command, reviews):
    assert "not an advtopics model" in command("topics", reviews, fails=True).err
    Path("model.json").write_text(json.dumps({"format": "advtopics model", "version": 99}))
    assert "Upgrade advtopics" in command("topics", ".", fails=True).err


def test_a_collapsed_model_is_named(command):
    Path("same.txt").write_text("wheat barley tractor harvest soil cattle barn orchard plough meadow\n" * 30)
    assert "collapsed" in command("fit", "same.txt", "-o", "model", *QUICK).err


def test_a_fresh_process_gives_the_same_model(command, reviews):
    arguments = ["fit", str(reviews), "--model", "tigan-plus", "-k", "4", "--set", "n_steps=10", "--no-sentences"]
    command(*arguments, "-o", "here")
    subprocess.run(["advtopics", *arguments, "-o", "there"], check=True, capture_output=True)
    assert load_topics("here").files == load_topics("there").files


def test_light_commands_import_no_torch(command, reviews):
    command("fit", reviews, "-o", "m", "--model", "tomcat", "--set", "n_steps=2")
    for arguments in (
        ["--help"],
        ["topics", "m"],
        ["edit", "m", "-o", "n", "--drop", "1"],
        ["report", "m", "-o", "page.html"],
    ):
        run = subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "advtopics.cli", *arguments], capture_output=True
        )
        assert run.returncode == 0 and b"typer" in run.stderr
        assert b"torch" not in run.stderr and (b"sklearn" not in run.stderr or "report" in arguments)


def test_the_library_gives_data_frames_and_pyldavis_inputs():
    texts = pd.Series([*planted_texts()[0], None], index=range(1000, 1241))
    topics = fit_topics(texts, 4, "lda")
    assert topics.table()["size"].sum() == 240
    frame = topics.transform(texts)
    assert frame.index.equals(texts.index) and frame.loc[1240].isna().all()
    inputs = topics.pyldavis_inputs(texts)
    assert inputs["doc_topic_dists"].shape == (240, 4) and inputs["topic_term_dists"].sum(axis=1) == pytest.approx(1)
    assert (inputs["sort_topics"], inputs["start_index"]) == (False, 0)
    assert inputs["doc_lengths"].sum() == inputs["term_frequency"].sum() == 240 * 12


def test_the_package_exports_the_names_of_its_first_release():
    names = "Topics fit_topics load_topics BagOfWords Tokeniser Index build_index score_topics "
    names += "InputError TrainingError "
    names += "ToMCAT SToMCAT TIGAN ToMCATPlus TIGANPlus GraphTopics NeighbourClusters CoherentNMF LDA SLDA NMF "
    names += "NVDM ProdLDA Scholar SupervisedScholar ATM BAT MeanVectorKMeans Sent2VecKMeans "
    names += "LDAKMeans SentenceKMeans KeywordEnrichment"
    assert set(names.split()) <= set(dir(advtopics))
    assert [getattr(advtopics, name).__name__ for name in dir(advtopics)] == dir(advtopics)
