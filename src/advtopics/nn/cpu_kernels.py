"""Loops for a CPU, where torch's own operations take several times as long on batches this small."""

import math

import numpy as np
from numba import njit
from torch import Tensor

KEEPING_NANS = {"contract", "reassoc", "nsz"}  # of the fast-math flags; a fit that diverges must show it
LOG2_E, LEAST_POWER = np.float32(np.log2(np.e)), np.float32(-100)
# Of 2 ** x from -1/2 to 1/2, highest power first. Its error is below single precision's rounding.
EXP2_SERIES = tuple(np.float32(np.log(2) ** n / math.factorial(n)) for n in range(6, -1, -1))


def serve(tensor: Tensor) -> bool:
    """Whether these loops stand in for the operations that a GPU runs."""
    return tensor.is_cpu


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


@njit(cache=True, nogil=True, fastmath=KEEPING_NANS, error_model="numpy")
def adam_step(values: np.ndarray, gradient: np.ndarray, means: np.ndarray, squares: np.ndarray, c: np.ndarray) -> None:
    """Adam's update of flat arrays, and the clipping after it, in one pass. ``c`` has the arrays' precision."""
    rate, gain, square_gain, correction, epsilon, clip = c[0], c[1], c[2], c[3], c[4], c[5]
    for i in range(len(values)):
        mean = means[i] + gain * (gradient[i] - means[i])
        square = squares[i] + square_gain * (gradient[i] * gradient[i] - squares[i])
        value = values[i] - rate * mean / (np.sqrt(square) * correction + epsilon)
        means[i], squares[i] = mean, square
        values[i] = clip if value > clip else -clip if value < -clip else value


@njit(cache=True, nogil=True, fastmath=KEEPING_NANS, error_model="numpy")
def gap_slopes(hidden: np.ndarray, weights: np.ndarray, constants: np.ndarray) -> np.ndarray:
    """``critics.gap_slopes``, overwriting ``hidden`` with the slopes. ``constants`` are 1, the leak and epsilon."""
    one, leak, epsilon = constants[0], constants[1], constants[2]
    size, width = len(hidden) // 2, hidden.shape[1]
    sums, variances = np.zeros((2, width), hidden.dtype), np.zeros(width, hidden.dtype)
    for row in range(2 * size):
        half = row // size
        for j in range(width):
            sums[half, j] += max(hidden[row, j], leak * hidden[row, j])
    means = ((sums[0] + sums[1]) / (2 * size)).astype(hidden.dtype)
    for row in range(2 * size):
        for j in range(width):
            centred = max(hidden[row, j], leak * hidden[row, j]) - means[j]
            variances[j] += centred * centred
    inverse_deviations = (1 / np.sqrt(variances / (2 * size) + epsilon)).astype(hidden.dtype)
    differences = ((sums[0] - sums[1]) / size * inverse_deviations).astype(hidden.dtype)
    pulls, gains = differences * inverse_deviations, (weights * inverse_deviations / (2 * size)).astype(hidden.dtype)
    for row in range(2 * size):
        shift = -(one + one) if row < size else one + one
        for j in range(width):
            leaked = one if hidden[row, j] > 0 else leak
            hidden[row, j] = ((leaked * hidden[row, j] - means[j]) * pulls[j] + shift) * gains[j] * leaked
    return differences


@njit(cache=True, nogil=True, fastmath=KEEPING_NANS, inline="always")
def _exp2(power: np.float32) -> np.float32:
    """2 ** power in single precision, for a power up to 0. The compiler would call a library for each number."""
    power = LEAST_POWER if power < LEAST_POWER else power
    whole = np.rint(power)
    series = np.float32(0)
    for coefficient in EXP2_SERIES:
        series = series * (power - whole) + coefficient
    return series * np.int32((np.int32(whole) + 127) << 23).view(np.float32)


@njit(cache=True, nogil=True, inline="always")
def _ordered(bits: np.int32) -> np.int32:
    """A float's bits as an integer that sorts as the float does, and back. Only integer maxima are vectorised."""
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@njit(cache=True, nogil=True, fastmath=KEEPING_NANS, error_model="numpy")
def softmax_rows(scores: np.ndarray) -> None:
    """Overwrite each single-precision row with its softmax."""
    bits = scores.view(np.int32)
    for row in range(len(scores)):
        highest = np.int32(-(2**31))
        for j in range(scores.shape[1]):
            highest = max(highest, _ordered(bits[row, j]))
        top, total = _ordered(highest).view(np.float32), np.float32(0)
        for j in range(scores.shape[1]):
            scores[row, j] = _exp2((scores[row, j] - top) * LOG2_E)
            total += scores[row, j]
        scale = np.float32(1) / total
        for j in range(scores.shape[1]):
            scores[row, j] *= scale
