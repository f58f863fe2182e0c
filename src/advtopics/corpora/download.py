"""Getting a corpus's upstream files: from a mirror folder, or by a checked, resumable and atomic download."""

import logging
from http import HTTPStatus
from pathlib import Path
from typing import Any

import pooch
import requests
from filelock import FileLock

from advtopics.corpora import wikipedia
from advtopics.corpora.manifest import manifests
from advtopics.errors import InputError
from advtopics.files import digest, sha256, write_text
from advtopics.progress import say, track

RETRIES = 2
CHUNK_BYTES = 1 << 20
TIMEOUT_SECONDS = 60.0
MIRROR_PATTERNS = ("*.parquet", "*.jsonl*", "*.xml*", "*.txt*")


def _receive(url: str, part: Path, timeout: float) -> None:
    """Fill ``part``, going on from where an earlier try stopped if the server still has the same file."""
    version_file = part.with_name(part.name + ".version")
    headers = {"Accept-Encoding": "identity"}
    if part.exists() and version_file.exists():
        headers |= {"Range": f"bytes={part.stat().st_size}-", "If-Range": version_file.read_text()}
    with requests.get(url, headers=headers, stream=True, timeout=timeout) as response:
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            version_file.unlink(missing_ok=True)
        response.raise_for_status()
        is_resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
        if not is_resumed:
            part.write_bytes(b"")
            version_file.unlink(missing_ok=True)
            if version := response.headers.get("ETag") or response.headers.get("Last-Modified"):
                version_file.write_text(version)
        size = int(response.headers.get("Content-Length", 0))
        activity = f"{'Resuming' if is_resumed else 'Receiving'} {size / 1e6:,.0f} MB"
        with part.open("ab") as file:
            for chunk in track(response.iter_content(CHUNK_BYTES), activity, -(-size // CHUNK_BYTES) or None):
                file.write(chunk)
    version_file.unlink(missing_ok=True)


def _downloader(path: Path, timeout: float) -> Any:
    def download(url: str, output: str, pup: pooch.Pooch) -> None:
        part = path.with_name(f".{path.name}.{digest(url)}.part")
        _receive(url, part, timeout)
        part.replace(output)
        with open(output, "rb") as file:
            head = file.read(512).lower()
        # A login or quota page comes with status 200, and where no checksum is known nothing else would catch it.
        if not head or b"<!doctype html" in head or b"<html" in head:
            raise ValueError("the server sent a web page or nothing in place of the file")

    return download


def fetch(
    path: Path, urls: dict[str, str | None], advice: str = "", retries: int = RETRIES, timeout: float = TIMEOUT_SECONDS
) -> Path:
    """Make ``path`` exist, from the first of ``urls`` (URL -> SHA-256 or None) that works.

    A file's first hash is recorded beside it, and from then on the file, or a new download of it, must match.
    """
    record = path.with_name(path.name + ".sha256")
    path.parent.mkdir(parents=True, exist_ok=True)
    pooch.get_logger().setLevel(logging.WARNING)
    with FileLock(path.with_name(path.name + ".lock")):
        recorded = record.read_text().strip() if record.exists() else None
        failures = []
        for url, checksum in urls.items():
            if path.exists():
                break
            say(f"Downloading {url}")
            registry, sources = {path.name: checksum or recorded}, {path.name: url}
            try:
                pup = pooch.create(path.parent, "", registry=registry, urls=sources, retry_if_failed=retries)
                pup.fetch(path.name, downloader=_downloader(path, timeout))
            except (OSError, ValueError) as error:
                failures.append(f"{url} failed: {error}.")
        if not path.exists():
            raise InputError(" ".join([f"Cannot get {path.name}.", *failures, f"Put it in {path.parent}.", advice]))
        found = sha256(path)
        if recorded is None:
            write_text(record, found + "\n")
        elif found != recorded and found not in urls.values():
            raise InputError(
                f"{path} has changed since it was fetched. Delete it, or delete {record.name} to accept it."
            )
    return path


def corpus_files(name: str, mirror: Path | None, downloads: Path) -> dict[str, Path]:
    """A built-in corpus's files, by the names that its reader expects."""
    if name == "demo":
        return {wikipedia.DEMO_FILE: wikipedia.demo_fragment()}
    manifest = manifests()[name]
    advice = f"{manifest.manual} To go on without {manifest.title}, set corpora.{name}.skip to a reason.".strip()
    if mirror is None:
        return {file: fetch(downloads / name / file, urls, advice) for file, urls in manifest.downloads.items()}
    paths = {file: mirror / "corpora" / name / file for file in manifest.downloads}
    for path in paths.values():
        if not path.is_file():
            raise InputError(f"The mirror has no {path}. {advice}")
    return paths


def wikipedia_files(n_files: int | None, mirror: Path | None, downloads: Path) -> dict[str, Path]:
    """The first ``n_files`` files of Wikipedia, or all. Of a mirror's formats, the first in MIRROR_PATTERNS is used."""
    if mirror is None:
        names = {url.rpartition("/")[2]: url for url in wikipedia.PARQUET_URLS[:n_files]}
        return {name: fetch(downloads / "wikipedia" / name, {url: None}) for name, url in names.items()}
    for pattern in MIRROR_PATTERNS:
        if paths := sorted((mirror / "wikipedia").glob(pattern)):
            return {path.name: path for path in paths[:n_files]}
    raise InputError(f"{mirror / 'wikipedia'} holds none of {', '.join(MIRROR_PATTERNS)}.")
