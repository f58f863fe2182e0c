"""A profile's ledger as the reports see it: the fits that its grid asks for, beside the papers' figures."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from advtopics.experiments.fit import OLDER_DATA, Row
from advtopics.experiments.ledger import Ledger
from advtopics.experiments.recipes import Recipes
from advtopics.models.registry import MODELS
from advtopics.reporting import names
from advtopics.reporting.published import published_scores, published_sizes
from advtopics.reporting.table import Cell

IDENTITY = ["study", "corpus", "model", "k", "seed"]
COLUMNS = [*IDENTITY, "metric", "value", "outdated", "reason"]
PAPER_SWEEP = [20, 30, 50, 75, 100]
OUTDATED = "out of date"


def select(scores: pd.DataFrame, **wanted: Any) -> pd.DataFrame:
    """Rows whose columns equal the given values, or are among the given lists."""
    chosen = np.ones(len(scores), bool)
    for column, value in wanted.items():
        values = scores[column].array
        chosen &= values.isin(value) if isinstance(value, list) else values == value
    return scores[chosen]


def outdated_note(reasons: Iterable[str]) -> str:
    """The mark on whatever is made of these results; nothing if no reason is given."""
    distinct = sorted(set(reasons) - {""})
    return f"{OUTDATED}: {', '.join(distinct)}" if distinct else ""


def with_note(text: str, note: str) -> str:
    return ", ".join(part for part in (text, note) if part)


class Results:
    """``scores`` has a row for each score of each fit at the papers' topic numbers; ``all_scores`` adds other k.

    A score that today's code and parameters would not give is ``outdated``, and has a ``reason``.
    """

    def __init__(self, profile: str, root: str | Path = "results") -> None:
        root = Path(root)
        ledger = Ledger(profile, root)
        self.profile, self.recipes = profile, Recipes.read(root)
        self.grid = ledger.grid() or {"sweep": PAPER_SWEEP, "datasets": [], "skipped": {}, "models": {}}
        self.grid["models"] = {name: model for name, model in self.grid["models"].items() if self.recipes.has(name)}
        self.published, self.sizes = published_scores(root / "published"), published_sizes(root / "published")
        self.datasets = {(d["corpus"], d["study"]): d for d in self.grid["datasets"]}
        self.n_planned = sum(len(model["fits"]) for model in self.grid["models"].values())
        self.fits = self._best_rows(ledger)
        self.all_scores = self._frame(self.fits)
        self.scores = self._frame(
            [fit for fit in self.fits if fit["k"] in self.topic_numbers(fit["model"], fit["corpus"], fit["study"])]
        )

    def _best_rows(self, ledger: Ledger) -> list[Row]:
        """For each planned fit, its current row, or else the latest of those that are least out of date."""
        recorded, best = ledger.by_slot(), []
        for name, model in self.grid["models"].items():
            for slot in model["fits"]:
                if rows := [self._judged(row) for row in recorded[name, slot]]:
                    best.append(min(rows, key=lambda row: len(row["faults"])))
        return sorted(best, key=lambda row: [row[name] for name in IDENTITY])

    def _judged(self, row: Row) -> Row:
        faults = self.recipes.fit_faults(row, self.profile, self.datasets[row["corpus"], row["study"]])
        return row | {"faults": faults, "outdated": bool(faults)}

    def fault(self, fit: Row, metric: str) -> str:
        """Why a score is out of date, if it is."""
        if fit["faults"]:
            return fit["faults"][0]
        return self.recipes.score_fault(fit, metric, self.profile, self.grid["index"]) or ""

    def _frame(self, fits: list[Row]) -> pd.DataFrame:
        records = []
        for fit in fits:
            quality = fit["scores"]["npmi"] * fit["scores"]["diversity"]
            for metric, value in (fit["scores"] | {"quality": quality}).items():
                reason = self.fault(fit, metric)
                records.append([*(fit[name] for name in IDENTITY), metric, value, bool(reason), reason])
        return pd.DataFrame(records, columns=COLUMNS)

    def topic_numbers(self, model: str, corpus: str, study: str) -> list[int]:
        return self.grid["models"].get(model, {}).get("cells", {}).get(f"{corpus}/{study}", [])

    def fit(self, model: str, corpus: str, study: str, k: int | None = None) -> Row | None:
        """The first seed's fit at ``k``, or at the largest topic number of the tables if ``k`` is not one of them."""
        numbers = self.topic_numbers(model, corpus, study)
        return next(iter(self.seeds(model, corpus, study, k if k in numbers else max(numbers, default=None))), None)

    def n_planned_seeds(self, model: str, corpus: str, study: str, k: int) -> int:
        return sum(fit.startswith(f"{corpus}/{study}/{k}/") for fit in self.grid["models"][model]["fits"])

    def seeds(self, model: str, corpus: str, study: str, k: int | None) -> list[Row]:
        return [f for f in self.fits if (f["model"], f["corpus"], f["study"], f["k"]) == (model, corpus, study, k)]

    def corpora(self, study: str, metric: str) -> list[str]:
        """The paper's corpora for a measure, then any others of ours that have it. The demo has only its own."""
        paper = [] if self.profile == "demo" else list(select(self.published, study=study, metric=metric)["corpus"])
        ours = list(select(self.scores, study=study, metric=metric)["corpus"])
        return list(dict.fromkeys(paper + ours))

    def models(self, study: str, metric: str) -> list[str]:
        """The models of a paper's table, in its order."""
        return list(dict.fromkeys(select(self.published, study=study, metric=metric)["model"]))

    def other_models(self, study: str, metric: str) -> list[str]:
        """Our other models of a study, in the order of params.yaml."""
        ours = set(select(self.scores, study=study, metric=metric)["model"]) - set(self.models(study, metric))
        return [name for name in self.grid["models"] if name in ours]

    def rivals(self, study: str) -> list[str]:
        """The other models that stand beside a paper's own: no variants, and from elsewhere or at every K."""

        def is_rival(planned: dict[str, Any]) -> bool:
            sweeps = [ks for cell, ks in planned["cells"].items() if cell.endswith("/topics") and study == "topics"]
            is_whole = all(ks == self.grid["sweep"] for ks in sweeps)
            return not planned.get("varies") and (is_whole or planned.get("is_outside", False))

        listed = self.models(study, "npmi" if study == "topics" else "voted")
        fitted = [name for name in self.other_models(study, "npmi") if name not in listed]
        return [name for name in fitted if is_rival(self.grid["models"][name])]

    def newcomers(self, study: str) -> list[str]:
        """The rivals that a user has added."""
        return [name for name in self.rivals(study) if name not in MODELS]

    def model_title(self, model: str) -> str:
        """The title of its entry in params.yaml, or else that of its record in the registry."""
        return self.recipes.title(model) or (MODELS[model].title if model in MODELS else model)

    def title(self, corpus: str) -> str:
        titles = {dataset["corpus"]: dataset["title"] for dataset in self.grid["datasets"]}
        return names.CORPORA.get(corpus) or titles.get(corpus, corpus)

    def label(self, corpus: str, study: str) -> str:
        """A corpus's name, with its size if it is less than the paper's, and † or ‡ if models were tuned on it."""
        dataset = self.datasets.get((corpus, study))
        name = self.title(corpus)
        if corpus in names.DEVELOPMENT_CORPORA[study]:
            name += "†"
        if corpus in names.CONSULTED_CORPORA[study]:
            name += "‡"
        is_sample = dataset and (dataset["capped"] or not dataset["upstream"])
        return f"{name} (sample, {dataset['n_train']:,})" if dataset and is_sample else name

    def difference_in_kind(self, corpus: str, study: str) -> str:
        """How our documents differ from the paper's in more than their number, if they do."""
        if corpus == "yahoo" and not self.datasets[corpus, study]["upstream"]:
            return "this copy is mostly bare titles"
        return "we read bare headlines" if corpus == "huffpost" else ""

    def data_note(self, corpus: str, study: str) -> str:
        """The mark on a prepared corpus's own figures."""
        return (
            "" if self.recipes.is_prepared(self.profile, self.datasets[corpus, study]) else outdated_note([OLDER_DATA])
        )

    def absence(self, corpus: str) -> str:
        return "skipped" if corpus in self.grid["skipped"] else "not run"

    def cell(
        self, study: str, corpus: str, model: str, metric: str, ks: list[int] | None = None, scale: int = 1
    ) -> Cell:
        """The mean over topic numbers of the mean over seeds. ``ks`` narrows the topic numbers."""
        key = {"study": study, "corpus": corpus, "model": model, "metric": metric}
        narrowed = {"k": ks} if ks else {}
        ours, published = select(self.scores, **key, **narrowed), select(self.published, **key, **narrowed)
        paper, digits = None if published.empty else scale * published["value"].mean(), 3 if scale == 1 else 1
        if ours.empty:
            return Cell(paper=paper, note=self.absence(corpus), digits=digits)
        by_k, n_wanted = ours.groupby("k")["value"], len(ks or self.topic_numbers(model, corpus, study))
        variance, fewest, most = by_k.var().mean(), by_k.size().min(), by_k.size().max()
        if study == "topics" and not ks and self.grid["models"][model].get("is_outside"):
            n_wanted = len(self.grid["sweep"])  # it stands beside models that have them all
        gaps = f"{len(by_k)} of {n_wanted} K" if len(by_k) < n_wanted else ""
        return Cell(
            value=scale * by_k.mean().mean(),
            spread=None if pd.isna(variance) else scale * variance**0.5,
            seeds=str(most) if fewest == most else f"{fewest}–{most}",
            paper=paper,
            note=with_note(gaps, outdated_note(ours["reason"])),
            digits=digits,
            outdated=bool(ours["outdated"].any()),
        )
