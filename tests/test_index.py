import bz2
import json
import lzma
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from advtopics import Index, InputError, build_index
from advtopics.coherence import build
from advtopics.coherence.index import Window
from advtopics.documents.mediawiki import articles, plain_text

TEXTS = ["Teams scored goals in the league.", "Rain fell on the hills.", "A coach spoke to the team."]
MARKUP = """{{Infobox|x={{y}}}}'''Teams''' scored<ref name=a/> [[Goal (sport)|goals]] in the [[league]].<ref>Cited</ref>
{| class="wikitable"
| cell ||
{|
| inner
|}
|}
[[Category:Hidden]]"""


def dump(pages):
    from xml.sax.saxutils import escape

    body = "".join(
        f"<page><title>{title}</title><ns>{ns}</ns>{extra}<revision><text>{escape(text)}</text></revision></page>"
        for title, ns, extra, text in pages
    )
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{body}</mediawiki>'.encode()


def test_every_format_gives_the_same_index(tmp_path):
    (tmp_path / "a.txt").write_bytes(("\ufeff" + "\r\n\r\n".join(TEXTS)).encode())
    (tmp_path / "a.jsonl.xz").write_bytes(lzma.compress("\n".join(json.dumps({"text": t}) for t in TEXTS).encode()))
    pd.DataFrame({"id": range(3), "text": TEXTS}).to_parquet(tmp_path / "a.parquet")
    pages = [(f"Page {n}", 0, "", text) for n, text in enumerate([MARKUP, *TEXTS[1:]])]
    pages += [("Old", 0, "<redirect/>", "moved"), ("Talk:A", 1, "", "chat"), ("1999", 0, "", "year")]
    (tmp_path / "a.xml.bz2").write_bytes(bz2.compress(dump([*pages, ("Mercury", 0, "", "planet {{disambiguation}}")])))
    indexes = [build_index(path, tmp_path / f"index{n}") for n, path in enumerate(list(tmp_path.iterdir()))]
    assert len(indexes) == 4 and len({index.id for index in indexes}) == 1
    assert (indexes[0].n_documents, indexes[0].n_tokens) == (3, 10)


def test_real_tables_leave_no_markup(shared):
    texts = [plain_text(markup) for _, markup in articles(shared / "wikipedia" / "enwiki-table-markup.xml.bz2")]
    assert len(texts) == 5 and not any(mark in text for text in texts for mark in ("{|", "colspan", "||"))


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source.txt").write_text("\n".join(TEXTS * 4))
    return tmp_path / "source.txt"


def test_an_interrupted_build_is_no_index_and_resumes(source, tmp_path, monkeypatch):
    whole, real, written = build_index(source, tmp_path / "whole", shard_characters=150), build.write_shard, []

    def write_two(path, tokens):
        if len(written) == 2:
            raise KeyboardInterrupt
        written.append(path)
        real(path, tokens)

    monkeypatch.setattr(build, "MAX_WORKERS", 1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(build, "write_shard", write_two)
        build_index(source, tmp_path / "index", shard_characters=150)
    with pytest.raises(InputError, match="unfinished index"):
        Index(tmp_path / "index")
    inodes = [path.stat().st_ino for path in written]
    assert build_index(source, tmp_path / "index", shard_characters=150).id == whole.id
    assert [path.stat().st_ino for path in written] == inodes


def test_a_worker_ends_when_its_parent_is_killed():
    worker = "import os, sys, time; from advtopics.processes import end_with_parent; "
    worker += "end_with_parent(os.getppid()); print(flush=True); time.sleep(600)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {worker!r}])"
    with subprocess.Popen([sys.executable, "-c", parent], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
        assert process.communicate(timeout=60)[0] == b""  # the pipe closes only when the worker has gone


def test_other_folders_are_never_overwritten(source, tmp_path):
    with pytest.raises(InputError, match="not empty and is not an index"):
        build_index(source, tmp_path)
    build_index(source, tmp_path / "index")
    source.write_text("other words")
    with pytest.raises(InputError, match="other sources"):
        build_index(source, tmp_path / "index")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [("a.jsonl", b'{"body": "x"}', "line 1"), ("a.jsonl.xz", lzma.compress(b"{}" * 99)[:-9], "truncated")]
    + [
        ("a.xml", b"<mediawiki><page>", "truncated"),
        ("a.xml", b"<html/>", "not a MediaWiki"),
        ("a.txt", b"the", "no words"),
    ]
    + [("a.parquet", b"PAR1", "not a Parquet"), ("a.txt", b"caf\xe9", "not UTF-8"), ("a.pdf", b"", "built from")],
    ids=range(8),
)
def test_a_bad_source_is_named_and_the_folder_stays_usable(source, tmp_path, command, name, content, message):
    (tmp_path / name).write_bytes(content)
    assert message in command("index", name, "-o", "index", fails=True).err
    command("index", source, "-o", "index")


def test_the_commands_and_a_damaged_index(source, tmp_path, command):
    (tmp_path / "topics.txt").write_bytes(b"\xef\xbb\xbfTeams goal\r\n\r\nrain hill zebra\r\n")
    command("index", source, "-o", "index")
    assert (
        command("coherence", "index", "topics.txt", "--measure", "umass")
        .out.splitlines()[1]
        .startswith("0,-0.693147180")
    )
    printed = command("coherence", "index", "topics.txt", "--measure", "npmi", "--measure", "gensim_c_v")
    assert printed.out.startswith("topic,npmi,gensim_c_v\n") and "Not in the index: zebra" in printed.err
    shard = tmp_path / "index" / "shard-00000.arrow"
    shard.write_bytes(shard.read_bytes()[:-40])
    assert "missing or truncated" in command("coherence", "index", "topics.txt", fails=True).err
    command("index", source, "-o", "index")
    assert (
        command("coherence", "index", "topics.txt", "--measure", "npmi", "--measure", "gensim_c_v").out == printed.out
    )
    assert "not an advtopics index" in command("coherence", ".", "topics.txt", fails=True).err


def test_totals_pass_32_bits(source, tmp_path, monkeypatch):
    """Three shards, each as if one document of 2³⁰ tokens."""
    index = build_index(source, tmp_path / "index")
    shard = next(index._shards())
    shard.document_starts = np.array([0, 2**30], np.int32)
    monkeypatch.setattr(index, "_shards", lambda: [shard] * 3)
    (counts,) = index.count(["team"], np.array([[0, 0]]), [Window("sliding", 10)]).values()
    assert counts.total == 3 * (2**30 - 9) and counts.words[0] == counts.pairs[0] > 0
