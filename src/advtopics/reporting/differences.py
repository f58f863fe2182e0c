"""Differences between models, with 95% confidence intervals."""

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
    margin: float  # half the interval's width; infinite if there are too few fits to tell
    rival: str = ""  # the best one, on the last corpus
    outdated: bool = False  # whether any score of the model or a rival is


def _margin(variance_of_mean: float, freedom: int) -> float:
    return float(stats.t.ppf(0.975, freedom) * np.sqrt(variance_of_mean)) if freedom > 0 else np.inf


def _margin_over_seeds(first: np.ndarray, second: np.ndarray) -> float:
    freedom = len(first) + len(second) - 2
    pooled = (len(first) * first.var() + len(second) * second.var()) / max(freedom, 1)
    return _margin(pooled * (1 / len(first) + 1 / len(second)), freedom)


def difference(scores: pd.DataFrame, model: str, rivals: list[str]) -> Difference | None:
    """A model's lead over the best of its rivals on each corpus, for scores of one measure.

    With several cells (corpus, K) it is a paired t interval over them, seeds averaged first. With one cell it is a
    two-sample t interval over seeds, with pooled variance.
    """
    scores, leads = select(scores, model=[model, *rivals]), []
    for corpus, of_corpus in scores.groupby("corpus"):
        means = of_corpus.groupby(["k", "model"])["value"].mean().unstack("model")
        present = [rival for rival in rivals if rival in means]
        if model in means and present:
            best = means[present].mean().idxmax()
            leads += [(corpus, k, best, lead) for k, lead in (means[model] - means[best]).dropna().items()]
    if not leads:
        return None
    values, (corpus, k, rival, _) = np.array([lead for *_, lead in leads]), leads[-1]
    if len(leads) > 1:
        margin = _margin(values.var(ddof=1) / len(values), len(values) - 1)
    else:
        seeds = (select(scores, corpus=corpus, k=k, model=name)["value"].to_numpy() for name in (model, rival))
        margin = _margin_over_seeds(*seeds)
    compared = select(scores, corpus=[corpus for corpus, *_ in leads])
    return Difference(values.mean(), margin, rival, bool(compared["outdated"].any()))


def difference_text(found: Difference | None, metric: str, interval: bool = True) -> str:
    if found is None:
        return "none"
    scale, digits = (100, 1) if metric in PERCENTAGES else (1, 3)
    margin = f" ± {scale * found.margin:.{digits}f}" if interval and np.isfinite(found.margin) else ""
    return number(scale * found.mean, digits, "+") + margin + (f" ({OUTDATED})" if found.outdated else "")


def steadiness(scores: pd.DataFrame) -> pd.DataFrame:
    """Scores replaced by minus their distance from the model's mean over K, so that steadier is higher."""
    cells = scores.groupby(["model", "corpus", "k"], as_index=False).agg({"value": "mean", "outdated": "any"})
    return cells.assign(value=-(cells["value"] - cells.groupby(["model", "corpus"])["value"].transform("mean")).abs())


def topic_agreement(fits: list[list[str]]) -> float:
    """The share of top words that matched topics of two seeds have in common, averaged over pairs of seeds."""
    shares = []
    for first, second in combinations([[set(topic.split()) for topic in fit] for fit in fits], 2):
        overlap = np.array([[len(a & b) / len(a) for b in second] for a in first])
        shares.append(overlap[linear_sum_assignment(overlap, maximize=True)].mean())
    return float(np.mean(shares))
