"""The difference between two models in one cell, with a 95% interval.

A cell is one corpus, number of topics and measure. Those are fixed, and the seeds are the sample.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from scipy.optimize import linear_sum_assignment

from advtopics.reporting.results import OUTDATED, select
from advtopics.reporting.table import number

PERCENTAGES = ("voted", "one_to_one", "gensim_c_v", "agreement")


class Difference(NamedTuple):
    mean: float
    margin: float  # half the interval's width; infinite if either model has one seed
    rival: str = ""
    outdated: bool = False  # whether any score of the two is


def margin(*samples: pd.Series) -> float:
    """Of a sum of independent samples' means: Student's interval for one sample, and Welch's for two."""
    sizes = np.array([len(sample) for sample in samples])
    if sizes.min() < 2:
        return np.inf
    variances = np.array([sample.var() for sample in samples]) / sizes
    if not variances.any():
        return 0.0
    freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
    return float(stats.t.ppf(0.975, freedom) * np.sqrt(variances.sum()))


def difference(cell: pd.DataFrame, model: str, rival: str, paired: bool = False) -> Difference | None:
    """A model's lead over a rival. ``paired`` says that one seed gives both the same first weights or clusters."""
    ours, theirs = (select(cell, model=name).set_index("seed")["value"] for name in (model, rival))
    if ours.empty or theirs.empty:
        return None
    outdated, leads = bool(select(cell, model=[model, rival])["outdated"].any()), (ours - theirs).dropna()
    if paired and len(leads):
        return Difference(leads.mean(), margin(leads), rival, outdated)
    return Difference(ours.mean() - theirs.mean(), margin(ours, theirs), rival, outdated)


def differences(cell: pd.DataFrame, model: str, rivals: list[str], paired: bool = False) -> list[Difference]:
    """The leads over those rivals that have scores, the best rival's first."""
    return sorted(filter(None, (difference(cell, model, rival, paired) for rival in rivals)))


def score_text(value: float, metric: str, sign: str = "") -> str:
    return number(100 * value, 1, sign) if metric in PERCENTAGES else number(value, 3, sign)


def signed(value: float, metric: str) -> str:
    return score_text(value, metric, "+")


def difference_text(found: Difference | None, metric: str) -> str:
    if found is None:
        return "not run"
    spread = f" ± {score_text(found.margin, metric)}" if np.isfinite(found.margin) else ""
    return signed(found.mean, metric) + spread + (f" ({OUTDATED})" if found.outdated else "")


def steadiness(scores: pd.DataFrame) -> pd.DataFrame:
    """For each model and seed on one corpus, minus the range of its scores over the K that all of them have."""
    by_k = scores.pivot(index=["model", "seed"], columns="k", values="value").dropna(axis="columns")
    if len(by_k.columns) < 2:
        return scores[:0]
    outdated = scores.groupby(["model", "seed"])["outdated"].any()
    return pd.DataFrame({"value": by_k.min(axis=1) - by_k.max(axis=1), "outdated": outdated}).reset_index()


def topic_agreement(fits: list[list[str]]) -> float:
    """The share of top words that matched topics of two seeds have in common, averaged over pairs of seeds."""
    shares = []
    for first, second in combinations([[set(topic.split()) for topic in fit] for fit in fits], 2):
        overlap = np.array([[len(a & b) / len(a) for b in second] for a in first])
        shares.append(overlap[linear_sum_assignment(overlap, maximize=True)].mean())
    return float(np.mean(shares))


def agreement_by_seed(fits: list[list[str]]) -> list[float]:
    """Pairs that share a seed are not independent, so each seed gets its jackknife value. That takes three seeds."""
    n = len(fits)
    if n < 3:
        return []
    whole = topic_agreement(fits)
    return [n * whole - (n - 1) * topic_agreement(fits[:i] + fits[i + 1 :]) for i in range(n)]
