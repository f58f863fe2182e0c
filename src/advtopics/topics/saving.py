"""A saved model: a folder of JSON and safetensors. Reading one imports neither torch nor scikit-learn."""

import hashlib
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from advtopics.errors import InputError
from advtopics.files import atomic, digest, read_versioned, write_versioned
from advtopics.models.storage import DESCRIPTION_FILE, WEIGHTS_FILE

FORMAT_VERSION = 1
HEADER_FILE = "model.json"
WRITER_FILE = "writer.safetensors"
OWN_FILES = (HEADER_FILE, DESCRIPTION_FILE, WEIGHTS_FILE, WRITER_FILE)


def _checksums(files: dict[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def check_destination(folder: Path) -> None:
    """Refuse to save over anything but a model or an empty folder."""
    blocker = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    if not blocker.is_dir():
        raise InputError(f"{blocker} is a file, and a model is a folder. Choose another name.")
    if folder.resolve() in (Path.cwd(), *Path.cwd().parents):
        raise InputError(f"{folder} holds the current folder. Name a folder for the model alone.")
    if folder.is_dir() and any(folder.iterdir()):
        try:
            read_versioned(folder / HEADER_FILE, "model", FORMAT_VERSION)
        except InputError as error:
            raise InputError(f"{error} It will not be replaced: choose another name, or delete it yourself.") from None


@dataclass
class SavedModel:
    """``about`` holds the name, tokeniser, vocabulary and summary; ``files`` the estimator and any sentence writer."""

    about: dict[str, Any]
    files: dict[str, bytes]

    @cached_property
    def components(self) -> np.ndarray:
        return safetensors.numpy.load(self.files[WEIGHTS_FILE])["components_"]

    def words(self, top: int = 10) -> list[list[str]]:
        """Each topic's best words."""
        order = np.argsort(-self.components, axis=1, kind="stable")[:, :top]
        return [[self.about["vocabulary"][number] for number in topic] for topic in order]

    def write(self, folder: Path) -> None:
        check_destination(folder)
        with atomic(folder) as scratch:
            if folder.is_dir():  # keep what a person has put beside the old model
                shutil.copytree(folder, scratch, symlinks=True)
            content = {"checksums": _checksums(self.files), "digest": digest(self.about), "about": self.about}
            for name in OWN_FILES:
                (scratch / name).unlink(missing_ok=True)
            write_versioned(scratch / HEADER_FILE, "model", FORMAT_VERSION, content)
            for name, data in self.files.items():
                (scratch / name).write_bytes(data)

    @classmethod
    def read(cls, folder: Path) -> "SavedModel":
        folder.stat()
        header = read_versioned(folder / HEADER_FILE, "model", FORMAT_VERSION)
        files = {name: (folder / name).read_bytes() for name in OWN_FILES[1:] if (folder / name).is_file()}
        if header.get("checksums") != _checksums(files) or header.get("digest") != digest(header.get("about")):
            raise InputError(f"{folder} is damaged: a file is missing, truncated or edited. Copy or fit it again.")
        return cls(header["about"], files)
