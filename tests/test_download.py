"""Downloads, against a server on loopback that misbehaves on cue."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from advtopics import InputError
from advtopics.corpora.download import corpus_files, fetch, wikipedia_files

CONTENT = b"corpus " * 1000
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()
BODIES = {"html": b"<!DOCTYPE html><html>Please sign in</html>", "other": b"something else"}


@pytest.fixture
def server(monkeypatch):
    """A URL whose answers follow ``script``, and are good once that is used up."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    script, done = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            fault = script.pop(0) if script else None
            body = BODIES.get(fault, CONTENT)
            version = f'"{hashlib.sha256(body).hexdigest()}"'
            is_resumed = self.headers["If-Range"] == version
            body = body[int(self.headers["Range"][6:-1]) :] if is_resumed else body
            self.send_response(403 if fault == "forbidden" else 206 if is_resumed else 200)
            self.send_header("ETag", version)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:100] if fault in ("truncate", "stall") else body)
            if fault == "stall":
                done.wait(10)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{http.server_port}/file", script
        done.set()
        http.shutdown()


@pytest.mark.parametrize("fault", ["truncate", "stall", "html"])
def test_a_fault_is_retried_even_with_no_checksum(server, tmp_path, fault):
    url, script = server
    script.append(fault)
    assert fetch(tmp_path / "file", {url: None}, timeout=0.5).read_bytes() == CONTENT


@pytest.mark.parametrize("fault", ["truncate", "stall", "html", "other", "forbidden"])
def test_a_failure_leaves_no_file_and_says_where_to_put_one(server, tmp_path, fault):
    url, script = server
    script.append(fault)
    with pytest.raises(InputError, match=f"Put it in {tmp_path}. Log in first"):
        fetch(tmp_path / "file", {url: CHECKSUM}, "Log in first.", retries=0, timeout=0.5)
    assert {path.name for path in tmp_path.glob("[!.]*")} <= {"file.lock"}


@pytest.mark.parametrize("changed", [False, True])
def test_a_later_run_resumes_unless_the_file_has_changed(server, tmp_path, monkeypatch, capsys, changed):
    monkeypatch.setattr("advtopics.corpora.download.CHUNK_BYTES", 10)
    url, script = server
    script += ["truncate", "other"] if changed else ["truncate"]
    with pytest.raises(InputError):
        fetch(tmp_path / "file", {url: None}, retries=0)
    assert fetch(tmp_path / "file", {url: None}, retries=0).read_bytes() == (BODIES["other"] if changed else CONTENT)
    assert ("Resuming" in capsys.readouterr().err) != changed and not list(tmp_path.glob(".*"))


def test_the_next_address_is_tried(server, tmp_path):
    url, script = server
    script.append("forbidden")
    assert fetch(tmp_path / "file", {url: CHECKSUM, url + "2": CHECKSUM}, retries=0).read_bytes() == CONTENT


def test_the_first_hash_is_recorded_and_enforced(server, tmp_path):
    url, script = server
    path = fetch(tmp_path / "file", {url: None})
    path.write_bytes(b"edited")
    with pytest.raises(InputError, match="has changed"):
        fetch(path, {url: None})
    path.unlink()
    script.append("other")
    with pytest.raises(InputError, match="does not match"):
        fetch(path, {url: None}, retries=0)


def test_a_licensed_corpus_says_what_to_fetch_and_how_to_skip_it(tmp_path):
    with pytest.raises(InputError, match=r"summary.tar.gz.*Put it in.*LDC licence.*corpora.gigaword.skip"):
        corpus_files("gigaword", None, tmp_path)
    (tmp_path / "gigaword" / "summary.tar.gz").write_bytes(CONTENT)
    assert corpus_files("gigaword", None, tmp_path)["summary.tar.gz"].read_bytes() == CONTENT


def test_a_mirror_replaces_downloads(tmp_path):
    with pytest.raises(InputError, match="The mirror has no .*20news-bydate.tar.gz"):
        corpus_files("20ng", tmp_path, tmp_path)
    (tmp_path / "wikipedia").mkdir()
    for name in ("b.jsonl.xz", "a.jsonl.xz", "c.jsonl.xz", "part.xml.bz2", "README.md"):
        (tmp_path / "wikipedia" / name).touch()
    assert list(wikipedia_files(2, tmp_path, tmp_path)) == ["a.jsonl.xz", "b.jsonl.xz"]
