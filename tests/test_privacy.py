"""What a model, its page and its sentences give away, and what a save or an output may overwrite."""

import os
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from planted import planted_texts

from advtopics import fit_topics, load_topics
from advtopics.text.tokeniser import split_forms

NAMES = [f"Zor{first}{second}n" for first in "bcdfghjklmnpqrstvwxz" for second in "aeiou"]
AILMENTS = ["has asthma and needs an inhaler", "has diabetes and takes insulin", "has gout and avoids wine"]


def private_texts():
    texts = zip(NAMES, planted_texts()[0], strict=False)
    return [
        f"{name} phone 55501{n:02} {AILMENTS[n % 3]}. {text} {name}@example.org" for n, (name, text) in enumerate(texts)
    ]


def test_a_model_and_its_page_hold_no_document_until_given_the_file(command):
    texts = private_texts()
    pd.DataFrame({"text": texts + texts[:1] * 2}).to_csv("a.csv", index=False)
    command("fit", "a.csv", "-o", "m", "--model", "nmf", "-k", 4)
    command("report", "m", "-o", "m/page.html")
    stored = "".join(path.read_text("latin-1") for path in Path("m").iterdir()).lower()
    assert "violin" in stored and not any(secret in stored for secret in ("zor", "example.org", "55501", "and needs"))
    assert "quotes" in command("report", "m", "a.csv", "-o", "page.html").err
    assert Path("page.html").read_text().count("@example.org") == len(texts) + 2


def test_no_sentence_is_a_training_one_or_has_a_rare_word():
    texts = [*private_texts(), *["The orbit of the comet is long."] * 3]
    texts += [f"The {thing} of the comet is long." for thing in ("tail", "orbit", "path", "night", "year")]
    texts += [f"We {verb} the orbit of the comet is long" for verb in ("saw", "said", "know", "hear", "read")]
    topics = fit_topics(texts, 4, "tigan", settings={"n_steps": 40, "n_trials": 1, "classifier": "linear"})
    assert not any(word.startswith(("zor", "555")) for word in topics.about["writer"]["words"])
    written = [sentence for topic in range(4) for sentence in topics.sentences(topic, 10)]
    training = [" ".join(split_forms(part)) for text in texts for part in text.split(".") if len(part.split()) > 2]
    assert all(written) and not any(old in new for old in training for new in written)


def test_a_writer_that_has_learned_a_sentence_by_heart_does_not_repeat_it():
    from scipy import sparse

    from advtopics.models.adversarial.tigan_writer import SentenceWriter
    from advtopics.text.sentences import sentence_hashes

    sentence, bags = "the orbit is very long", sparse.csr_array([[1, 1, 1]])
    writer = SentenceWriter(n_steps=30, hidden=64).fit([sentence], bags, 0, "cpu")
    assert writer.write(bags.toarray()) == [sentence]
    assert sentence not in writer.write(bags.toarray(), sentence_hashes([sentence]))[0]


@pytest.fixture(scope="module")
def models():
    return [fit_topics(planted_texts()[0], k, "nmf") for k in (3, 4)]


class Killed(BaseException):
    pass


@pytest.mark.parametrize("n_renames", range(3))
def test_a_save_stopped_at_any_point_leaves_a_model_and_every_other_file(models, tmp_path, monkeypatch, n_renames):
    models[0].save(tmp_path / "m")
    (tmp_path / "m" / "notes.txt").write_text("mine")
    replace, allowed = Path.replace, iter(range(n_renames))

    def replace_until_killed(path, target):
        if next(allowed, None) is None:
            raise Killed
        return replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Path, "replace", replace_until_killed)
        models[1].save(tmp_path / "m")
    assert load_topics(tmp_path / "m").words() == models[n_renames > 0].words()
    models[0].save(tmp_path / "m")
    assert load_topics(tmp_path / "m").words() == models[0].words()
    assert len(list((tmp_path / "m").iterdir())) == 6 and (tmp_path / "m" / "notes.txt").read_text() == "mine"


def test_saves_at_once_leave_one_of_the_models(models, tmp_path):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda model: model.save(tmp_path / "m"), models * 4))
    assert load_topics(tmp_path / "m").words() in [model.words() for model in models]


def test_a_replaced_file_keeps_its_mode_and_a_pipe_is_written_to(models, command, reviews):
    models[0].save("m")
    Path("out.csv").touch(0o600)
    for path in Path("m").iterdir():
        path.chmod(0o600)
    models[1].save("m")
    command("transform", "m", reviews, "-o", "out.csv")
    assert {stat.S_IMODE(path.stat().st_mode) for path in [Path("out.csv"), *Path("m").glob("[!.]*")]} == {0o600}
    os.mkfifo("pipe")
    received = []
    reader = threading.Thread(target=lambda: received.append(Path("pipe").read_bytes()), daemon=True)
    reader.start()
    command("transform", "m", reviews, "-o", "pipe")
    reader.join(30)
    assert received == [Path("out.csv").read_bytes()] and Path("pipe").is_fifo()


def test_an_input_is_never_the_output(models, command):
    models[0].save("m")
    Path("docs").mkdir()
    Path("docs/a.txt").write_text("violin")
    assert "inside a folder" in command("transform", "m", "docs", "-o", "docs/a.txt", fails=True).err
    assert "inputs" in command("report", "m", "docs/a.txt", "-o", "docs/a.txt", fails=True).err


def test_escape_codes_reach_no_terminal(command):
    pd.DataFrame({"\x1b[31mnote\x07": planted_texts()[0]}).to_csv("a.csv", index=False)
    for printed in (
        command("fit", "a.csv", "-o", "m", "--model", "nmf"),
        command("fit", "a.csv", "-o", "m", "--text-column", "x", fails=True),
    ):
        assert r"\x1b[31mnote\x07" in printed.err and "\x1b" not in printed.err + printed.out
