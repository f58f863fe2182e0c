"""Each topic's share of the documents of each group or period, with what chance alone would explain."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from advtopics.documents.dates import read_dates
from advtopics.documents.document import cell_text
from advtopics.errors import InputError, unknown
from advtopics.evaluation.clusters import contingency

ERROR_RATE = 0.05
Z = stats.norm.isf(ERROR_RATE / 2)
BLANK = "(blank)"
MAX_GROUPS = 1000
MAX_NUMBERS, N_RANGES = 50, 5  # a column with more distinct numbers is cut into ranges
PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
# A period that is chosen gives no more points than these, and about so many documents to each.
MOST_PERIODS, PERIOD_DOCUMENTS, FEWEST_PERIODS = 60, 100, 4
STRAY_SHARE = 0.005  # of the dates at each end, which do not count in choosing it


@dataclass
class Comparison:
    """``counts`` has shape (topics, groups). ``totals`` also counts the documents that have no topic."""

    labels: list[str]
    counts: np.ndarray
    totals: np.ndarray
    codes: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # each document's group, or -1
    is_ordered: bool = False

    @cached_property
    def shares(self) -> np.ndarray:
        return self.counts / np.where(self.totals > 0, self.totals, np.nan)

    @cached_property
    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """Wilson's, at 95%."""
        centre = (self.counts + Z**2 / 2) / (self.totals + Z**2)
        half = Z * np.sqrt(self.counts * (1 - self.shares) + Z**2 / 4) / (self.totals + Z**2)
        return (centre - half).clip(0, self.shares), (centre + half).clip(self.shares, 1)

    @cached_property
    def differences(self) -> np.ndarray:
        """1 or -1 where a share is above or below the other groups', beyond chance in a table of this many cells."""
        drawn = stats.hypergeom(self.totals.sum(), self.counts.sum(axis=1, keepdims=True), self.totals)
        bound = ERROR_RATE / 2 / self.counts.size
        is_odd = drawn.logpmf(self.counts) < np.log(bound)  # a tail is no smaller, and takes far longer
        topics, groups = np.nonzero(is_odd)
        odd = stats.hypergeom(self.totals.sum(), self.counts.sum(axis=1)[topics], self.totals[groups])
        found = np.zeros(self.counts.shape, int)
        found[is_odd] = np.select(
            [odd.sf(self.counts[is_odd] - 1) < bound, odd.cdf(self.counts[is_odd]) < bound], [1, -1]
        )
        return found

    def frame(self, names: Sequence[str], column: str) -> pd.DataFrame:
        """A row for each topic and group."""
        topics, groups = np.indices(self.counts.shape).reshape(2, -1)
        columns = {
            "topic": topics,
            "name": np.array(names, object)[topics],
            column: np.array(self.labels, object)[groups],
        }
        columns |= {"documents": self.counts, "total": self.totals[groups], "share": self.shares}
        columns |= {"low": self.interval[0], "high": self.interval[1]}
        columns["differs"] = np.array(["", "higher", "lower"])[self.differences]
        return pd.DataFrame({name: values.ravel() for name, values in columns.items()})


@dataclass(kw_only=True)
class Timeline(Comparison):
    period: str
    starts: pd.DatetimeIndex
    span: str  # from the first date to the last, in words
    notes: list[str]

    @cached_property
    def trends(self) -> list[str]:
        """For each topic: rising, falling, uneven, or steady, which is no change beyond chance.

        The slope is tested as by Cochran and Armitage, but against the scatter about it, so that a burst is no trend.
        """
        used = self.totals > 0
        counts, totals = self.counts[:, used], self.totals[used]
        times = np.arange(len(totals)) - np.average(range(len(totals)), weights=totals)
        mean = counts.sum(axis=1, keepdims=True) / totals.sum()
        variance, excess = np.maximum(mean * (1 - mean), 1e-12)[:, 0], counts - mean * totals
        slope = excess @ times / np.sqrt(variance * max(totals @ times**2, 1e-12))
        n_spare = max(len(totals) - 2, 1)
        scatter = ((excess**2 / totals).sum(axis=1) / variance - slope**2) / n_spare
        is_clear = np.abs(slope) > stats.norm.isf(ERROR_RATE / 2 / len(counts)) * np.sqrt(np.maximum(scatter, 1))
        cases = [is_clear & (slope > 0), is_clear, self.differences.any(axis=1)]
        return np.select(cases, ["rising", "falling", "uneven"], "steady").tolist()

    def frame(self, names: Sequence[str], column: str = "period") -> pd.DataFrame:
        frame = super().frame(names, column)
        frame.insert(3, "start", np.tile(self.starts, len(names)))
        frame["trend"] = np.repeat(self.trends, len(self.labels))
        return frame


def _tallies(topics: np.ndarray, codes: np.ndarray, n_topics: int, n_groups: int) -> tuple[np.ndarray, np.ndarray]:
    table = contingency(topics, codes, n_topics, n_groups)
    return table[:-1], table.sum(axis=0)


def _one_each(values: Iterable[Any], n_documents: int, kind: str) -> list[Any]:
    if isinstance(values, str):
        raise InputError(f'Give the column of {kind} itself, and not its name, "{values}".')
    if len(cells := [None if value is pd.NA or value is pd.NaT else value for value in values]) != n_documents:
        raise InputError(f"There are {len(cells):,} {kind} for {n_documents:,} documents.")
    return cells


def by_group(topics: np.ndarray, n_topics: int, groups: Iterable[Any]) -> Comparison:
    """Groups come largest first, and numbers in their order. Values that differ only in case or spaces are one."""
    cells = pd.Series(
        [" ".join(cell_text(cell).split()) for cell in _one_each(groups, len(topics), "groups")], dtype=object
    )
    sizes = cells[cells != ""].value_counts(sort=False).sort_index().sort_values(ascending=False, kind="stable")
    numbers = pd.Series(pd.to_numeric(sizes.index, errors="coerce"), sizes.index, dtype=float).sort_values()
    is_numeric = bool(np.isfinite(numbers).all()) and not any(
        cell[0] == "0" and cell[1:2].isdigit() for cell in sizes.index
    )
    if is_numeric:
        label_of = (
            _ranges(numbers, sizes[numbers.index]) if len(numbers) > MAX_NUMBERS else {n: n for n in numbers.index}
        )
    else:
        commonest = {cell.casefold(): cell for cell in sizes.index[::-1]}
        label_of = {cell: commonest[cell.casefold()] for cell in sizes.index}
    if (cells == "").any():
        label_of[""] = BLANK
    codes = {label: code for code, label in enumerate(dict.fromkeys(label_of.values()))}
    if len(codes) > MAX_GROUPS:
        raise InputError(f"There are {len(codes):,} groups, and the limit is {MAX_GROUPS:,}. Is it the right column?")
    coded = cells.map({cell: codes[label] for cell, label in label_of.items()}).to_numpy(int)
    counts, totals = _tallies(topics, coded, n_topics, len(codes))
    return Comparison(list(codes), counts, totals, coded, is_numeric)


def _ranges(numbers: pd.Series, sizes: pd.Series) -> dict[str, str]:
    """Each number's range, of about equally many documents."""
    ranges = numbers.index.groupby((sizes.cumsum() - sizes) * N_RANGES // sizes.sum()).values()
    labels = (" to ".join(dict.fromkeys(f"{numbers[end]:.7g}" for end in cells[[0, -1]])) for cells in ranges)
    return {cell: label for cells, label in zip(ranges, labels, strict=True) for cell in cells}


def over_time(
    topics: np.ndarray, n_topics: int, dates: Iterable[Any], period: str | None = None, date_order: str | None = None
) -> Timeline:
    days, unread = read_dates(_one_each(dates, len(topics), "dates"), date_order)
    is_dated = ~np.isnat(days)
    dated = pd.DatetimeIndex(days[is_dated])
    period = period or _fitting_period(dated)
    if period not in PERIODS:
        raise unknown("period", period, PERIODS)
    periods = dated.to_period(PERIODS[period])
    every = pd.period_range(periods.min(), periods.max())
    if len(every) > max(MOST_PERIODS, 2 * periods.nunique()):
        every = periods.unique().sort_values()  # the gaps that a stray date leaves are not listed
    if len(every) > MAX_GROUPS:
        raise InputError(f"The dates span {len(every):,} {period}s; the limit is {MAX_GROUPS:,}. Use a longer period.")
    codes = np.full(len(days), -1)
    codes[is_dated] = every.get_indexer(periods)
    labels = every.start_time.strftime("%Y-%m-%d") if period == "week" else every.astype(str)
    notes = []
    if n_undated := int((~is_dated).sum()):
        example = f' Some hold something else, such as "{unread[0][:40]}".' if unread else ""
        notes.append(f"{n_undated:,} of {len(days):,} documents have no date, and count for no period.{example}")
    counts, totals = _tallies(topics, codes, n_topics, len(every))
    style = {"day": "{0.day} {0:%B %Y}", "year": "{0:%Y}"}.get(_exactness(dated), "{0:%B %Y}")
    span = " to ".join(map(style.format, (dated.min(), dated.max())))
    return Timeline(
        list(labels), counts, totals, codes, True, period=period, starts=every.start_time, notes=notes, span=span
    )


def _exactness(dates: pd.DatetimeIndex) -> str:
    return next((name for name in ("year", "quarter", "month") if getattr(dates, f"is_{name}_start").all()), "day")


def _fitting_period(dates: pd.DatetimeIndex) -> str:
    """The shortest that gives few enough points, and is no shorter than the dates are exact."""
    most = np.clip(len(dates) // PERIOD_DOCUMENTS, 2 * FEWEST_PERIODS, MOST_PERIODS)
    ends = pd.DatetimeIndex(np.quantile(dates, [STRAY_SHARE, 1 - STRAY_SHARE], method="nearest"))
    allowed = list(PERIODS)[list(PERIODS).index(_exactness(dates)) :]
    spans = {name: np.ptp(ends.to_period(PERIODS[name]).asi8) + 1 for name in allowed}
    fitting = next((name for name in allowed if spans[name] <= most), "year")
    shorter = allowed[max(allowed.index(fitting) - 1, 0)]
    return shorter if spans[fitting] < FEWEST_PERIODS else fitting
