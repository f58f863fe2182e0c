"""A finished index: its identity, and word and pair counts for any window."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from advtopics.coherence.shard import SHARD_ERRORS, Shard
from advtopics.errors import InputError
from advtopics.files import read_versioned
from advtopics.text.tokeniser import Tokeniser

FORMAT_VERSION = 2
HEADER_FILE = "index.json"
BUILD_FILE = "unfinished.json"


class Window(NamedTuple):
    """A counting scheme: ``document``, ``sliding``, ``gensim`` (its own sliding window) or ``context`` (± size)."""

    kind: str
    size: int = 1


class Counts(NamedTuple):
    words: np.ndarray
    pairs: np.ndarray
    total: int  # the denominator of both


def shard_path(folder: Path, number: int) -> Path:
    return folder / f"shard-{number:05}.arrow"


class Index:
    """A positional index on disk, as made by ``build_index``."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        if (self.folder / BUILD_FILE).exists() and not (self.folder / HEADER_FILE).exists():
            raise InputError(f"{folder} is an unfinished index. Run the same `advtopics index` command to resume it.")
        header = read_versioned(self.folder / HEADER_FILE, "index", FORMAT_VERSION)
        try:
            self.id: str = header["id"]
            self.n_tokens: int = header["n_tokens"]
            self.n_documents: int = header["n_documents"]
            self.tokeniser = Tokeniser.stored(header["tokeniser"])
            self._digests: list[str] = header["shards"]
        except (KeyError, TypeError) as error:
            raise InputError(f"{self.folder / HEADER_FILE} is damaged ({error!r}). Build the index again.") from error

    def describe(self) -> dict[str, Any]:
        return {"id": self.id, "n_tokens": self.n_tokens, "n_documents": self.n_documents}

    def _shards(self) -> Iterator[Shard]:
        for number, expected in enumerate(self._digests):
            path = shard_path(self.folder, number)
            try:
                shard = Shard(path)
            except SHARD_ERRORS as error:
                raise InputError(
                    f"{path} is missing or truncated. Run the same `advtopics index` command to mend it."
                ) from error
            if shard.digest != expected:
                raise InputError(
                    f"{path} belongs to another index. Delete it, and run the same `advtopics index` command."
                )
            yield shard

    def count(self, words: list[str], pairs: np.ndarray, windows: Sequence[Window]) -> dict[Window, Counts]:
        """Count distinct ``words``, taken as given, and ``pairs`` (n, 2) of their numbers, in each window scheme.

        Words with spaces between them are a phrase, which occurs wherever they follow each other.
        """
        from advtopics.coherence.counting import count_shard

        totals = {w: Counts(np.zeros(len(words), np.int64), np.zeros(len(pairs), np.int64), 0) for w in windows}
        with ThreadPoolExecutor(os.cpu_count()) as threads:  # the kernels release the interpreter's lock
            for shard in self._shards():
                count = partial(count_shard, shard.postings(words), pairs)
                found = threads.map(count, *zip(*totals, strict=True))
                for (window, so_far), (n_words, n_pairs, total) in zip(totals.items(), found, strict=True):
                    totals[window] = Counts(so_far.words + n_words, so_far.pairs + n_pairs, so_far.total + total)
        return totals
