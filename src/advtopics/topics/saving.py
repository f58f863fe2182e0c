"""A saved model: a folder of JSON and safetensors. Reading one imports neither torch nor scikit-learn.

A save stages its files under hidden names, replaces the header, and then renames them. The header holds their
checksums, so wherever a save is stopped, the folder holds the old model or the new one, and nothing else is touched.
"""

import hashlib
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from advtopics.errors import InputError
from advtopics.evaluation.topics import word_distributions
from advtopics.files import SCRATCH, digest, read_versioned, write_versioned
from advtopics.models.storage import DESCRIPTION_FILE, WEIGHTS_FILE
from advtopics.topics.naming import best_words, near_duplicates, topic_names

FORMAT_VERSION = 2
HEADER_FILE = "model.json"
WRITER_FILE = "writer.safetensors"
LIKENESS_FILE = "likeness.safetensors"
DATA_FILES = (DESCRIPTION_FILE, WEIGHTS_FILE, WRITER_FILE, LIKENESS_FILE)
OWN_FILES = (HEADER_FILE, *DATA_FILES)
LOCK_FILE = ".lock"
STAGED = ".staged-"
SHOWN_TOPICS = 10


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _staged(folder: Path, name: str, checksum: str) -> Path:
    return folder / f"{STAGED}{checksum[:16]}-{name}"


def check_destination(folder: Path) -> None:
    """Refuse to save over anything but a model or an empty folder."""
    blocker = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    if not blocker.is_dir():
        raise InputError(f"{blocker} is a file, and a model is a folder. Choose another name.")
    if folder.resolve() in (Path.cwd(), *Path.cwd().parents):
        raise InputError(f"{folder} holds the current folder. Name a folder for the model alone.")
    if folder.is_dir() and any(not path.name.startswith((LOCK_FILE, STAGED, SCRATCH)) for path in folder.iterdir()):
        try:
            read_versioned(folder / HEADER_FILE, "model", FORMAT_VERSION)
        except InputError as error:
            raise InputError(f"{error} It will not be replaced: choose another name, or delete it yourself.") from None


@dataclass(repr=False)
class SavedModel:
    """``about`` holds the name, vocabulary, preprocessing and summary; ``files`` the arrays."""

    about: dict[str, Any]
    files: dict[str, bytes]

    def __repr__(self) -> str:
        shown = [f"  {topic}: {name}" for topic, name in enumerate(self.names()[:SHOWN_TOPICS])]
        return "\n".join([self.title(), *shown, *(["  …"] if len(self.members) > len(shown) else [])])

    def title(self) -> str:
        return f"{len(self.members)} topics of {self.about['n_documents']:,} documents, by {self.about['model']}"

    @property
    def members(self) -> list[list[int]]:
        """For each topic, the estimator's own numbers of it: one, or several that were merged."""
        return self.about.get("members") or [[topic] for topic in range(len(self.about["coherence"]))]

    @property
    def member_sizes(self) -> list[int]:
        """Each of the estimator's topics' weight in a merge, by its own number."""
        if "member_sizes" in self.about:
            return self.about["member_sizes"]
        sizes = np.array(self.about.get("sizes") or [1] * len(self.members))
        return sizes[np.argsort(np.ravel(self.members))].tolist()

    @cached_property
    def components(self) -> np.ndarray:
        """Each topic's weight for each word. Once any are merged, all are distributions."""
        fitted = safetensors.numpy.load(self.files[WEIGHTS_FILE])["components_"]
        if all(len(members) == 1 for members in self.members):
            return fitted[np.ravel(self.members)]
        distributions, sizes = word_distributions(fitted), np.array(self.member_sizes) + 1e-9
        return np.array([np.average(distributions[members], 0, sizes[members]) for members in self.members])

    @property
    def text_columns(self) -> list[str]:
        """Those that the command fitted it on. Format 1 had one at most."""
        return self.about.get("text_columns") or list(filter(None, [self.about.get("text_column")]))

    def words(self, top: int = 10) -> list[list[str]]:
        """Each topic's best words. A tiny topic may have fewer."""
        return [[self.about["vocabulary"][number] for number in best_words(row, top)] for row in self.components]

    def names(self) -> list[str]:
        """Each topic's name: one that a user gave, or two or three of its words."""
        given = self.about.get("names") or [None] * len(self.members)
        return topic_names(self.components, self.about["vocabulary"], given)

    def near_duplicates(self) -> list[list[int]]:
        """Groups of topics that have nearly the same words, as ``edit`` takes them for ``merge``."""
        return near_duplicates(self.components)

    def write(self, folder: Path) -> None:
        from filelock import FileLock

        check_destination(folder)
        folder.mkdir(parents=True, exist_ok=True)
        checksums = {name: _checksum(content) for name, content in self.files.items()}
        with FileLock(folder / LOCK_FILE):
            for name, content in self.files.items():
                _stage(_staged(folder, name, checksums[name]), content, folder / HEADER_FILE)
            header = {"checksums": checksums, "digest": digest(self.about), "about": self.about}
            write_versioned(folder / HEADER_FILE, "model", FORMAT_VERSION, header)
            for name in DATA_FILES:
                if name in checksums:
                    _staged(folder, name, checksums[name]).replace(folder / name)
                else:
                    (folder / name).unlink(missing_ok=True)
            for leftover in [*folder.glob(f"{STAGED}*"), *folder.glob(f"{SCRATCH}*-{HEADER_FILE}")]:
                leftover.unlink()

    @classmethod
    def read(cls, folder: Path) -> "SavedModel":
        folder.stat()
        header = read_versioned(folder / HEADER_FILE, "model", FORMAT_VERSION)
        checksums = header.get("checksums") or {}
        files = {name: _content(folder, name, checksums[name]) for name in DATA_FILES if name in checksums}
        if not files or not all(files.values()) or header.get("digest") != digest(header.get("about")):
            raise InputError(f"{folder} is damaged: a file is missing, truncated or edited. Copy or fit it again.")
        return cls(header["about"], files)


def _stage(path: Path, content: bytes, header: Path) -> None:
    """It is no more readable than the model that it replaces. One that a stopped save left whole may be in use."""
    if path.is_file() and path.read_bytes() == content:
        return
    path.touch()
    if header.exists():
        shutil.copymode(header, path)
    path.write_bytes(content)


def _content(folder: Path, name: str, checksum: str) -> bytes:
    """A file's bytes, under its own name or its staged one; none if neither has that checksum."""
    for path in (folder / name, _staged(folder, name, checksum)):
        if path.is_file() and _checksum(content := path.read_bytes()) == checksum:
            return content
    return b""
