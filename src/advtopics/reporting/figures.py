"""The figures: coherence against K (ToMCAT's Figure 2), and clustering accuracy beside the paper's."""

from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from advtopics.reporting import names
from advtopics.reporting.results import Results, select
from advtopics.reporting.style import UNSUPERVISED_FORM, figure, look

CLUSTERERS = (
    "mean-vectors-kmeans",
    "sent2vec-kmeans",
    "tigan",
    "tigan-plus",
    "sentence-kmeans",
    "tigan-plus-pretrained",
)


def _say_absent(axes: Axes, reason: str) -> None:
    axes.text(0.5, 0.5, reason, ha="center", va="center", color="#555555", transform=axes.transAxes)
    axes.set_yticks([])


def coherence_by_k(results: Results, stem: Path) -> None:
    corpora, models = results.corpora("topics", "npmi"), results.models("topics", "npmi")
    corpora = [corpus for corpus in corpora if corpus not in results.grid["skipped"]] or corpora
    lines: dict[str, Any] = {
        m: look(m) | {"linestyle": ":" if m in UNSUPERVISED_FORM else "-", "markersize": 3.5} for m in models
    }
    with figure(stem, 9, 2.4 * max(1, len(corpora)) + 0.7) as drawn:
        panels = drawn.subplots(max(1, len(corpora)), 3, squeeze=False, gridspec_kw={"wspace": 0.08, "hspace": 0.06})
        for row, corpus in zip(panels, corpora, strict=False):
            for axes, metric in zip(row, ("c_a", "c_p", "npmi"), strict=True):
                scores = select(results.scores, study="topics", corpus=corpus, metric=metric, model=models)
                for model, fits in scores.groupby("model"):
                    by_k = fits.groupby("k")["value"].agg(["mean", "min", "max", "size"])
                    axes.plot(by_k["mean"], linewidth=1.2, **lines[model])
                    band = by_k[by_k["size"] > 1]  # one seed would pinch it shut, as if there were no spread
                    axes.fill_between(
                        band.index, band["min"], band["max"], color=lines[model]["color"], alpha=0.2, lw=0
                    )
                axes.set(xticks=results.grid["sweep"], xlabel="Topics (K)", ylabel=names.MEASURES[metric])
                if scores.empty:
                    _say_absent(axes, results.absence(corpus))
            row[1].set_title(results.label(corpus, "topics"), fontweight="bold")
        handles = [Line2D([], [], label=names.model(model), **lines[model]) for model in models]
        drawn.legend(handles=handles, loc="outside lower center", ncols=5, frameon=False)


def clustering_accuracy(results: Results, stem: Path) -> None:
    corpora = results.corpora("clusters", "voted")
    models = [model for model in CLUSTERERS if model in set(results.scores["model"])] or ["tigan"]
    n_columns = min(3, max(1, len(corpora)))
    n_rows = -(-max(1, len(corpora)) // n_columns)
    with figure(stem, 3 + 2.1 * n_columns, 1.9 * n_rows + 0.5) as drawn:
        panels = drawn.subplots(n_rows, n_columns, sharey=True, squeeze=False).ravel()
        for axes, corpus in zip(panels, corpora, strict=False):
            for place, model in enumerate(models):
                cell = results.cell("clusters", corpus, model, "voted", scale=100)
                if cell.value is not None:
                    axes.errorbar(cell.value, place, xerr=cell.spread, capsize=2, **look(model))
                if cell.paper is not None:
                    axes.plot(cell.paper, place, markerfacecolor="none", **look(model))
            axes.set_title(results.label(corpus, "clusters"), fontweight="bold")
            axes.set(
                yticks=range(len(models)), yticklabels=[names.model(m) for m in models], ylim=(len(models) - 0.5, -0.5)
            )
            axes.grid(axis="y", color="#e5e5e5")
        for axes in panels[len(corpora) :]:
            axes.set_visible(False)
        drawn.supxlabel(
            "Voted accuracy (%). Filled: ours, ± one standard deviation over seeds. Open: the paper's.", fontsize=9
        )
