"""Learning curves: whether longer training would change a score."""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from advtopics.reporting import names
from advtopics.reporting.differences import score_text, signed
from advtopics.reporting.results import OUTDATED, Results, select, with_note
from advtopics.reporting.style import OUTDATED_LOOK, figure, looks
from advtopics.reporting.table import Table

METRICS = {"topics": ("npmi", "diversity", "voted"), "clusters": ("gensim_c_v", "diversity", "voted")}
LEAST_RISE = {"npmi": 0.002, "diversity": 0.02, "gensim_c_v": 0.005, "voted": 0.005}
RISING = "still rising"
ARROW = [(-1, -1), (1, 1), (0, 1), (1, 1), (1, 0), (1, 1)]
RISING_LOOK: dict[str, Any] = {"marker": ARROW, "markersize": 7, "markerfacecolor": "none", "linestyle": "none"}
CAPTION = (
    "Each score at the end of training, and its mean change since the curve's last point before that. It is still "
    "rising if that change is more than its standard error over seeds, and more than 0.002 of NPMI, 0.02 of diversity "
    "or half a point."
)


def curve_points(results: Results) -> pd.DataFrame:
    """Each score of each fit that has a curve, after each share of its training."""
    records = []
    for fit in results.fits:
        if "curve" not in fit:
            continue
        length = fit["settings"].get("n_steps") or fit["settings"]["n_sweeps"]
        identity = [fit[name] for name in ("study", "corpus", "k", "model", "seed")]
        for point in [*fit["curve"], fit | {"step": length}]:
            for metric in (metric for metric in METRICS[fit["study"]] if metric in point["scores"]):
                is_outdated = bool(results.fault(fit, metric))
                records.append([*identity, metric, point["step"] / length, point["scores"][metric], is_outdated])
    columns = ["study", "corpus", "k", "model", "seed", "metric", "share", "value", "outdated"]
    return pd.DataFrame(records, columns=columns)


def last_change(curve: pd.DataFrame, metric: str) -> tuple[float, bool]:
    """The mean change between a curve's last two points, and whether that is a rise."""
    changes = curve.sort_values("share").groupby("seed")["value"].agg(lambda values: values.diff().iloc[-1])
    error = changes.sem() if len(changes) > 1 else 0
    return changes.mean(), bool(changes.mean() > max(error, LEAST_RISE[metric]))


def _ending(curve: pd.DataFrame, metric: str) -> str:
    if curve.empty:
        return ""
    final, (change, is_rising) = select(curve, share=1.0)["value"].mean(), last_change(curve, metric)
    text = f"{score_text(final, metric)} ({signed(change, metric)})"
    return with_note(text, OUTDATED if curve["outdated"].any() else RISING if is_rising else "")


def curve_table(results: Results, study: str) -> list[Table]:
    rows = [
        [results.label(corpus, study), str(k), results.model_title(model), str(curves["seed"].nunique())]
        + [_ending(select(curves, metric=metric), metric) for metric in METRICS[study]]
        for (corpus, k, model), curves in select(curve_points(results), study=study).groupby(["corpus", "k", "model"])
    ]
    header = ["Corpus", "K", "Model", "Seeds", *map(names.measure, METRICS[study])]
    title = f"Would longer training change {names.PAPERS[study]}'s scores?"
    return [Table(f"curves_{study}", title, CAPTION, header, rows)] if rows else []


def _draw(axes: Axes, curve: pd.DataFrame, metric: str, look: dict[str, Any]) -> None:
    means = curve.groupby("share")["value"].mean()
    axes.plot(means, markersize=3.5, **look)
    if curve["outdated"].any():
        axes.plot(means, **OUTDATED_LOOK)
    elif last_change(curve, metric)[1]:
        axes.plot(1.07, means.iloc[-1], color=look["color"], **RISING_LOOK)


def learning_curves(results: Results, study: str, stem: Path) -> None:
    """A row of panels for each corpus and K. Supervised models and variants are left to the table."""
    points = select(curve_points(results), study=study)
    drawn_models = [name for name in results.grid["models"] if not results.grid["models"][name]["supervised"]]
    lines = looks(name for name in drawn_models if name in set(points["model"]))
    for name, look in lines.items():
        look["linewidth"] = 2.4 if name in ("tomcat", "tigan") else 1
    cells = list(select(points, model=list(lines)).groupby(["corpus", "k"]))
    with figure(stem, 9, 2.5 * max(1, len(cells)) + 0.5) as drawn:
        panels = drawn.subplots(max(1, len(cells)), 3, squeeze=False, sharex=True, sharey="col")
        for row, ((corpus, k), cell) in zip(panels, cells, strict=False):
            for axes, metric in zip(row, METRICS[study], strict=True):
                for model, curve in select(cell, metric=metric).groupby("model"):
                    _draw(axes, curve, metric, lines[model])
                axes.set(ylabel=names.measure(metric), xticks=[0, 0.2, 0.4, 0.6, 0.8, 1])
            row[1].set_title(f"{results.label(corpus, study)}, K = {k}", fontweight="bold")
        for axes in panels[-1]:
            axes.set_xlabel("Share of training")
        handles = [Line2D([], [], label=results.model_title(model), **look) for model, look in lines.items()]
        handles.append(Line2D([], [], label=RISING, color="#555555", **RISING_LOOK))
        if points["outdated"].any():
            handles.append(Line2D([], [], label=OUTDATED, **OUTDATED_LOOK))
        drawn.legend(handles=handles, loc="outside lower center", ncols=8, frameon=False)
