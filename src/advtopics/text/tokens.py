"""Documents as streams of word numbers, which is how every tokeniser here gives them."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

JOINERS = "\u200c\u200d"  # part of a word's spelling in Persian and in Indic scripts
SOFT_HYPHEN = "\u00ad"


class Tokens(NamedTuple):
    """Document ``d`` is ``ids[starts[d]:starts[d + 1]]``, indexing ``words``."""

    words: list[str]
    ids: np.ndarray
    starts: np.ndarray

    def documents(self) -> list[list[str]]:
        flat = np.array(self.words, dtype=object)[self.ids].tolist()
        return [flat[start:end] for start, end in zip(self.starts[:-1], self.starts[1:], strict=True)]

    def renamed(self, names: Iterable[str]) -> "Tokens":
        """The same stream with another name for each word. Words that get one name become one word."""
        numbers = _numbering()
        new = np.fromiter(map(numbers.__getitem__, names), np.int32)
        return Tokens(list(numbers), new[self.ids], self.starts)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """A value for each document, repeated for each of its tokens."""
        return np.repeat(values, np.diff(self.starts))

    def keep(self, kept: np.ndarray) -> "Tokens":
        """The same documents, with only the tokens where ``kept`` is true."""
        places = np.flatnonzero(kept)
        return Tokens(self.words, self.ids[places], np.searchsorted(places, self.starts))


def among(words: Sequence[str], chosen: Collection[str]) -> np.ndarray:
    return np.fromiter(map(chosen.__contains__, words), bool, len(words))


class Memo(dict[Any, Any]):
    """A dictionary that computes what it lacks, so that a look-up of a known key never leaves C."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self.compute = compute

    def __missing__(self, key: Any) -> Any:
        value = self[key] = self.compute(key)
        return value


def _chunks(documents: Iterable[bytes]) -> tuple[list[bytes], np.ndarray, np.ndarray]:
    """The distinct stretches between white space, the number of each one in turn, and where each document starts."""
    import pyarrow
    from pyarrow import compute

    split = compute.ascii_split_whitespace(
        pyarrow.array(documents, pyarrow.large_binary()).view(pyarrow.large_string())
    )
    numbered = split.flatten().dictionary_encode()
    distinct = numbered.dictionary.view(pyarrow.large_binary()).to_pylist()
    return distinct, numbered.indices.to_numpy(), split.offsets.to_numpy()


def encode(
    documents: Iterable[bytes], analyse: Callable[[bytes], Iterable[str]], first_words: Sequence[str] = ()
) -> Tokens:
    """Number the words of UTF-8 documents. ``analyse`` gives those of a chunk, and sees each distinct chunk once."""
    chunks, chunk_ids, chunk_starts = _chunks(documents)
    words, word_ids, ends = _numbering(first_words), array("i"), [0]
    for chunk in chunks:
        if chunk:  # white space at either end leaves an empty one
            word_ids.extend(map(words.__getitem__, analyse(chunk)))
        ends.append(len(word_ids))
    # A row of words for each chunk. Taking rows of a sparse matrix keeps their order.
    rows = np.ones(len(word_ids), bool), np.frombuffer(word_ids, np.intc), np.array(ends, np.intc)
    stream = sparse.csr_array(rows, shape=(len(chunks), len(words)))[chunk_ids]
    return Tokens(list(words), stream.indices.astype("<i4", copy=False), stream.indptr[chunk_starts].astype(np.int64))


def _numbering(first: Sequence[str] = ()) -> dict[Any, int]:
    """A dictionary that gives each new key the next number."""
    return defaultdict(itertools.count(len(first)).__next__, {key: number for number, key in enumerate(first)})
