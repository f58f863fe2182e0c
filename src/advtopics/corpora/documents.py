"""What a reader yields."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse


class Document(NamedTuple):
    text: str
    label: str | None = None
    held_out: bool = False  # in the corpus's own test split


class Bags(NamedTuple):
    """A corpus published as word counts alone."""

    counts: sparse.csr_array  # the chosen documents only
    words: list[str]
    size: int  # of the whole source, in the unit of its manifest's ``size``


# Given the number of documents in a source, returns the sorted numbers of those to keep.
Chooser = Callable[[int], np.ndarray]
