"""Hashing, atomic writes and compressed reads."""

import bz2
import csv
import gzip
import hashlib
import json
import lzma
import os
import shutil
import tarfile
import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from advtopics.errors import InputError

COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
SCRATCH = ".partial-"
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, csv.Error)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(*parts: Any) -> str:
    """A short, machine-independent identity for JSON values and contiguous arrays."""
    state = hashlib.sha256()
    for part in parts:
        state.update(part.data if hasattr(part, "dtype") else json.dumps(part, sort_keys=True).encode())
    return state.hexdigest()[:16]


def format_suffix(path: Path) -> str:
    """The ending that names the format: ``.csv`` for ``a.CSV`` and for ``a.csv.gz``."""
    name = Path(path.name.lower())
    return Path(name.stem).suffix if name.suffix in COMPRESSED else name.suffix


@contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, decompressing by its ending; damage met while reading is reported under the file's name."""
    with COMPRESSED.get(path.suffix.lower(), open)(path, "rb") as file:
        try:
            yield file
        except (*DAMAGE, OSError) as error:
            raise InputError(f"{path} is truncated, damaged or not what its name says ({error}).") from error


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which takes the place of ``path`` only if the block succeeds.

    A file keeps its permissions. A pipe or a device cannot be replaced, so it is yielded itself.
    """
    if path.exists() and not (path.is_file() or path.is_dir()):
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"{SCRATCH}{uuid.uuid4().hex[:8]}-{path.name}")
    old = scratch.with_name(scratch.name + ".old")
    try:
        if path.is_file():
            scratch.touch(0o600)
        yield scratch
        if path.exists():
            shutil.copymode(path, scratch)
        if scratch.is_dir() and path.is_dir():
            path.rename(old)  # a folder cannot be renamed over another
        scratch.replace(path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        remove(scratch)
        remove(old)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False) + "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is truncated or damaged ({error}).") from error


def read_versioned(path: Path, kind: str, version: int) -> dict[str, Any]:
    """Read the JSON file that describes something stored, which must be of this kind and in a format up to this one."""
    header = read_json(path) if path.is_file() else None
    if not isinstance(header, dict) or header.get("format") != f"advtopics {kind}":
        raise InputError(f"{path.parent} is not an advtopics {kind}: it has no valid {path.name}.")
    if header.get("version") not in range(1, version + 1):
        raise InputError(
            f"{path.parent} has {kind} format {header.get('version')}, and this advtopics reads format {version}. "
            "Upgrade advtopics."
        )
    return header


def write_versioned(path: Path, kind: str, version: int, content: dict[str, Any]) -> None:
    write_json(path, {"format": f"advtopics {kind}", "version": version, **content})


def visible_files(folder: Path) -> list[Path]:
    """Files in order of their paths, without what operating systems hide in folders. A linked folder is read once."""
    files, seen = [], set()
    for parent, folders, names in os.walk(folder, onerror=_raise, followlinks=True):
        is_new = (real := os.path.realpath(parent)) not in seen
        seen.add(real)
        folders[:] = sorted(filter(_is_visible, folders)) if is_new else []
        if is_new:
            files += [Path(parent, name) for name in filter(_is_visible, names)]
    return sorted(files)


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "__MACOSX")) and name not in ("Thumbs.db", "desktop.ini")


def _raise(error: OSError) -> None:
    raise error
