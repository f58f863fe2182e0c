"""One shard of the index: an Arrow file with a row for each word, holding the positions where it occurs.

Positions count from the shard's own start, so 32 bits suffice however large the index is. A last row, whose word is
null, holds the position where each document starts and then the shard's length.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from advtopics.files import atomic, digest
from advtopics.text.tokens import Tokens

SHARD_ERRORS = (OSError, pa.ArrowException, KeyError, TypeError)


class Postings(NamedTuple):
    """Word ``i`` of a query is at ``positions[first[i]:last[i]]``, in increasing order."""

    positions: np.ndarray
    first: np.ndarray
    last: np.ndarray
    document_starts: np.ndarray


def word_positions(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Invert the token stream: word ``w`` is at ``positions[offsets[w]:offsets[w + 1]]``, in increasing order."""
    from scipy import sparse

    n_tokens = len(tokens.ids)
    one_hot = sparse.csr_array(
        (np.ones(n_tokens, bool), tokens.ids, np.arange(n_tokens + 1, dtype=np.int32)),
        shape=(n_tokens, len(tokens.words)),
    )
    by_word = one_hot.tocsc()  # a counting sort
    return by_word.indptr, by_word.indices


def write_shard(path: Path, tokens: Tokens) -> None:
    offsets, positions = word_positions(tokens)
    starts = np.unique(tokens.starts).astype(np.int32)  # like Palmetto, no empty documents
    rows = pa.ListArray.from_arrays(
        np.append(offsets, offsets[-1] + len(starts)).astype(np.int32), np.concatenate([positions, starts])
    )
    table = pa.record_batch({"word": pa.array([*tokens.words, None], pa.string()), "positions": rows})
    schema = table.schema.with_metadata({"digest": digest(tokens.words, tokens.ids, starts)})
    with atomic(path) as scratch, pa.ipc.new_file(scratch, schema) as writer:
        writer.write_batch(table)


class Shard:
    """A memory-mapped shard."""

    def __init__(self, path: Path) -> None:
        reader = pa.ipc.open_file(pa.memory_map(str(path)))
        self.digest = reader.schema.metadata[b"digest"].decode()
        self._words, rows = reader.get_batch(0).columns
        self._offsets, self._positions = rows.offsets.to_numpy(), rows.values.to_numpy()
        self.document_starts = self._positions[self._offsets[-2] :]

    def postings(self, terms: list[str]) -> Postings:
        """Of words, and of phrases: words with spaces between them, which are where their first word is."""
        if not any(" " in term for term in terms):
            return self._word_postings(terms)
        words = list({word for term in terms for word in term.split(" ")})
        found = self._word_postings(words)
        of_word = {word: found.positions[found.first[n] : found.last[n]] for n, word in enumerate(words)}
        of_term = [self._in_a_row([of_word[word] for word in term.split(" ")]) for term in terms]
        offsets = np.cumsum([0, *map(len, of_term)])
        return Postings(np.concatenate(of_term), offsets[:-1].copy(), offsets[1:].copy(), self.document_starts)

    def _in_a_row(self, positions: list[np.ndarray]) -> np.ndarray:
        starts = positions[0]
        for offset, following in enumerate(positions[1:], 1):
            starts = starts[np.isin(starts + offset, following) & ~np.isin(starts + offset, self.document_starts)]
        return starts

    def _word_postings(self, words: list[str]) -> Postings:
        from pyarrow import compute

        found = compute.index_in(self._words, pa.array(words, pa.string())).fill_null(-1).to_numpy()
        rows = np.flatnonzero(found >= 0)
        first, last = np.zeros((2, len(words)), np.int64)
        first[found[rows]], last[found[rows]] = self._offsets[rows], self._offsets[rows + 1]
        return Postings(self._positions, first, last, self.document_starts)


def is_whole(path: Path) -> bool:
    try:
        Shard(path)
    except SHARD_ERRORS:
        return False
    return True
