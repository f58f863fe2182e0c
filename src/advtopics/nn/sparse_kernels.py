"""The CPU's products with a sparse batch. torch's own take several times as long on batches this small."""

import numpy as np
from numba import njit


@njit(cache=True, nogil=True)
def take_rows(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row within the batch, the column and the value of each entry of some rows of a CSR matrix."""
    size = (starts[rows + 1] - starts[rows]).sum()
    taken_rows, taken_columns, taken_values = (
        np.empty(size, np.int64),
        np.empty(size, np.int64),
        np.empty(size, values.dtype),
    )
    n = 0
    for position, row in enumerate(rows):
        for entry in range(starts[row], starts[row + 1]):
            taken_rows[n], taken_columns[n], taken_values[n] = position, columns[entry], values[entry]
            n += 1
    return taken_rows, taken_columns, taken_values


@njit(cache=True, nogil=True, fastmath=True)
def add_product(out: np.ndarray, rows: np.ndarray, columns: np.ndarray, values: np.ndarray, dense: np.ndarray) -> None:
    """out += sparse @ dense. Swap ``rows`` and ``columns`` for the transposed product."""
    for entry in range(len(values)):
        row, column, value = np.uint64(rows[entry]), np.uint64(columns[entry]), values[entry]
        for j in range(out.shape[1]):
            out[row, j] += value * dense[column, j]
