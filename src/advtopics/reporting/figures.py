"""The figures: coherence against K (ToMCAT's Figure 2), and clustering accuracy beside the paper's."""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from advtopics.reporting import names
from advtopics.reporting.results import OUTDATED, Results, select
from advtopics.reporting.style import OUTDATED_LOOK, figure, looks

COHERENCE = ["c_a", "c_p", "npmi"]


def _say_absent(axes: Axes, reason: str) -> None:
    axes.text(0.5, 0.5, reason, ha="center", va="center", color="#555555", transform=axes.transAxes)
    axes.set_yticks([])


def _draw_by_k(axes: Axes, fits: pd.DataFrame, look: dict[str, Any]) -> None:
    by_k = fits.groupby("k")["value"].agg(["mean", "min", "max", "size"])
    axes.plot(by_k["mean"], linewidth=1.2, **look)
    band = by_k[by_k["size"] > 1]  # one seed would pinch it shut, as if there were no spread
    axes.fill_between(band.index, band["min"], band["max"], color=look["color"], alpha=0.2, lw=0)
    if fits["outdated"].any():
        axes.plot(by_k["mean"][fits.groupby("k")["outdated"].any()], **OUTDATED_LOOK)


def coherence_by_k(results: Results, stem: Path) -> None:
    corpora = results.corpora("topics", "npmi")
    corpora = [corpus for corpus in corpora if corpus not in results.grid["skipped"]] or corpora
    lines = looks(
        results.models("topics", "npmi") + results.other_models("topics", "npmi"), results.newcomers("topics")
    )
    for model, look in lines.items():
        is_supervised = model in results.models("topics", "accuracy") + results.other_models("topics", "accuracy")
        look |= {"linestyle": ":" if is_supervised else "-", "markersize": 3.5}
    shown = select(results.scores, study="topics", metric=COHERENCE, model=list(lines))
    with figure(stem, 9, 2.4 * max(1, len(corpora)) + 0.7) as drawn:
        panels = drawn.subplots(max(1, len(corpora)), 3, squeeze=False, gridspec_kw={"wspace": 0.08, "hspace": 0.06})
        for row, corpus in zip(panels, corpora, strict=False):
            for axes, metric in zip(row, COHERENCE, strict=True):
                scores = select(shown, corpus=corpus, metric=metric)
                for model, fits in scores.groupby("model"):
                    _draw_by_k(axes, fits, lines[model])
                axes.set(xticks=results.grid["sweep"], xlabel="Topics (K)", ylabel=names.MEASURES[metric])
                if scores.empty:
                    _say_absent(axes, results.absence(corpus))
            row[1].set_title(results.label(corpus, "topics"), fontweight="bold")
        handles = [Line2D([], [], label=results.model_title(model), **look) for model, look in lines.items()]
        if shown["outdated"].any():
            handles.append(Line2D([], [], label=OUTDATED, **OUTDATED_LOOK))
        drawn.legend(handles=handles, loc="outside lower center", ncols=5, frameon=False)


def clustering_accuracy(results: Results, stem: Path) -> None:
    corpora = results.corpora("clusters", "voted")
    fitted = set(select(results.scores, study="clusters")["model"]) | {"tigan"}
    listed = results.models("clusters", "voted") + results.other_models("clusters", "voted")
    points = looks((model for model in listed if model in fitted), results.newcomers("clusters"))
    titles = [results.model_title(model) for model in points]
    caption = "Voted accuracy (%). Filled: ours, ± one standard deviation over seeds. Open: the paper's."
    if select(results.scores, study="clusters", metric="voted", model=list(points))["outdated"].any():
        caption += f" Crossed: {OUTDATED}."
    n_columns = min(3, max(1, len(corpora)))
    n_rows = -(-max(1, len(corpora)) // n_columns)
    with figure(stem, 3 + 2.1 * n_columns, (0.7 + 0.2 * max(6, len(points))) * n_rows + 0.5) as drawn:
        panels = drawn.subplots(n_rows, n_columns, sharey=True, squeeze=False).ravel()
        for axes, corpus in zip(panels, corpora, strict=False):
            for place, (model, look) in enumerate(points.items()):
                cell = results.cell("clusters", corpus, model, "voted", scale=100)
                if cell.value is not None:
                    axes.errorbar(cell.value, place, xerr=cell.spread, capsize=2, **look)
                    if cell.outdated:
                        axes.plot(cell.value, place, **OUTDATED_LOOK)
                if cell.paper is not None:
                    axes.plot(cell.paper, place, markerfacecolor="none", **look)
            axes.set_title(results.label(corpus, "clusters"), fontweight="bold")
            axes.set(yticks=range(len(points)), yticklabels=titles, ylim=(len(points) - 0.5, -0.5))
            axes.grid(axis="y", color="#e5e5e5")
        for axes in panels[len(corpora) :]:
            axes.set_visible(False)
        drawn.supxlabel(caption, fontsize=9, wrap=True)
