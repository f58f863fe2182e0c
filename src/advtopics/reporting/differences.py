"""Differences between models, with 95% confidence intervals."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from scipy.optimize import linear_sum_assignment

from advtopics.reporting.table import number

PERCENTAGES = ("voted", "one_to_one", "gensim_c_v", "agreement")


class Difference(NamedTuple):
    mean: float
    margin: float  # half the interval's width; infinite if there are too few fits to tell


def _margin(variance_of_mean: float, freedom: int) -> float:
    return float(stats.t.ppf(0.975, freedom) * np.sqrt(variance_of_mean)) if freedom > 0 else np.inf


def difference(scores: pd.DataFrame, model: str, rivals: list[str]) -> Difference | None:
    """A model's lead over the best of its rivals on each corpus, for scores of one measure.

    With several cells (corpus, K) it is a paired t interval over them, seeds averaged first. With one cell it is a
    two-sample t interval over seeds, with pooled variance.
    """
    cells = scores.groupby(["model", "corpus", "k"])["value"].mean()
    leads, best = [], None
    for _, by_model in cells.groupby("corpus"):
        table = by_model.unstack("model")
        present = [rival for rival in rivals if rival in table]
        if model in table and present:
            best = table[present].mean().idxmax()
            leads += (table[model] - table[best]).dropna().to_dict().items()
            last = best
    if len(leads) != 1:
        values = np.array([lead for _, lead in leads])
        return Difference(values.mean(), _margin(values.var(ddof=1) / len(values), len(values) - 1)) if leads else None
    (corpus, k), lead = leads[0]
    in_cell = scores[(scores["corpus"] == corpus) & (scores["k"] == k)]
    groups = [in_cell[in_cell["model"] == name]["value"].to_numpy() for name in (model, last)]
    freedom = sum(map(len, groups)) - 2
    pooled = sum(len(group) * group.var() for group in groups) / max(freedom, 1)
    return Difference(lead, _margin(pooled * sum(1 / len(group) for group in groups), freedom))


def difference_text(found: Difference | None, metric: str, interval: bool = True) -> str:
    if found is None:
        return "none"
    scale, digits = (100, 1) if metric in PERCENTAGES else (1, 3)
    margin = f" ± {scale * found.margin:.{digits}f}" if interval and np.isfinite(found.margin) else ""
    return number(scale * found.mean, digits, "+") + margin


def steadiness(scores: pd.DataFrame) -> pd.DataFrame:
    """Scores replaced by minus their distance from the model's mean over K, so that steadier is higher."""
    cells = scores.groupby(["model", "corpus", "k"], as_index=False)["value"].mean()
    return cells.assign(value=-(cells["value"] - cells.groupby(["model", "corpus"])["value"].transform("mean")).abs())


def topic_agreement(fits: list[list[str]]) -> float:
    """The share of top words that matched topics of two seeds have in common, averaged over pairs of seeds."""
    shares = []
    for first, second in combinations([[set(topic.split()) for topic in fit] for fit in fits], 2):
        overlap = np.array([[len(a & b) / len(a) for b in second] for a in first])
        shares.append(overlap[linear_sum_assignment(overlap, maximize=True)].mean())
    return float(np.mean(shares))
