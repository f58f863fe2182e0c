"""A profile's ledger as the reports see it: the fits that its grid asks for, beside the papers' figures."""

from pathlib import Path
from typing import Any

import pandas as pd

from advtopics.experiments.ledger import Ledger, Row
from advtopics.files import read_json
from advtopics.reporting import names
from advtopics.reporting.published import published_scores, published_sizes
from advtopics.reporting.table import Cell

COLUMNS = ["study", "corpus", "model", "k", "seed", "metric", "value", "outdated"]
PAPER_SWEEP = [20, 30, 50, 75, 100]


def select(scores: pd.DataFrame, **wanted: Any) -> pd.DataFrame:
    """Rows whose columns equal the given values, or are among the given lists."""
    for column, value in wanted.items():
        scores = scores[scores[column].isin(value) if isinstance(value, list) else scores[column] == value]
    return scores


class Results:
    """``scores`` has a row for each score of each fit at the papers' topic numbers; ``all_scores`` adds other k."""

    def __init__(self, profile: str, root: str | Path = "results") -> None:
        root = Path(root)
        ledger = Ledger(profile, root)
        self.profile = profile
        self.grid = ledger.grid() or {"sweep": PAPER_SWEEP, "datasets": [], "skipped": {}, "models": {}}
        self.published, self.sizes = published_scores(root / "published"), published_sizes(root / "published")
        self.datasets = {(d["corpus"], d["study"]): d for d in self.grid["datasets"]}
        self.n_planned = sum(len(model["fits"]) for model in self.grid["models"].values())
        self.fits = self._latest(ledger, read_json(root / "recipes.json"))
        self.all_scores = self._frame(self.fits)
        self.scores = self._frame(
            [fit for fit in self.fits if fit["k"] in self.topic_numbers(fit["model"], fit["corpus"], fit["study"])]
        )

    def _latest(self, ledger: Ledger, recipes: dict[str, str]) -> list[Row]:
        """For each planned fit, the row of the current recipe, or else that of the newest one."""
        planned = {cell for model in self.grid["models"].values() for cell in model["fits"]}
        rows = [r | {"outdated": r["recipe"] != recipes.get(r["model"], r["recipe"])} for r in ledger.rows().values()]
        rows.sort(key=lambda row: (not row["outdated"], [int(part) for part in row["recipe"].split(".")]))
        latest = {row["cell"]: row for row in rows if row["cell"] in planned}
        return sorted(latest.values(), key=lambda row: [row[name] for name in COLUMNS[:5]])

    @staticmethod
    def _frame(fits: list[Row]) -> pd.DataFrame:
        records = [
            [*(fit[name] for name in COLUMNS[:5]), metric, value, fit["outdated"]]
            for fit in fits
            for metric, value in (
                fit["scores"] | {"quality": fit["scores"]["npmi"] * fit["scores"]["diversity"]}
            ).items()
        ]
        return pd.DataFrame(records, columns=COLUMNS)

    def topic_numbers(self, model: str, corpus: str, study: str) -> list[int]:
        return self.grid["models"].get(model, {}).get("cells", {}).get(f"{corpus}/{study}", [])

    def fit(self, model: str, corpus: str, study: str, k: int | None = None) -> Row | None:
        """The first seed's fit at ``k``, or at the largest topic number of the tables if ``k`` is not one of them."""
        numbers = self.topic_numbers(model, corpus, study)
        wanted = model, corpus, study, k if k in numbers else max(numbers, default=None)
        return next((f for f in self.fits if (f["model"], f["corpus"], f["study"], f["k"]) == wanted), None)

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

    def title(self, corpus: str) -> str:
        titles = {dataset["corpus"]: dataset["title"] for dataset in self.grid["datasets"]}
        return names.CORPORA.get(corpus) or titles.get(corpus, corpus)

    def label(self, corpus: str, study: str) -> str:
        """A corpus's name, with its size if it is less than the paper's, and † or ‡ if recipes were tuned on it."""
        dataset = self.datasets.get((corpus, study))
        name = self.title(corpus) + "†" * (corpus in names.DEVELOPMENT_CORPORA[study])
        name += "‡" * (corpus in names.CONSULTED_CORPORA[study])
        is_sample = dataset and (dataset["capped"] or not dataset["upstream"])
        return f"{name} (sample, {dataset['n_train']:,})" if dataset and is_sample else name

    def absence(self, corpus: str) -> str:
        return "skipped" if corpus in self.grid["skipped"] else "not run"

    def cell(
        self, study: str, corpus: str, model: str, metric: str, ks: list[int] | None = None, scale: int = 1
    ) -> Cell:
        """The mean over topic numbers of the mean over seeds. ``ks`` narrows the topic numbers."""
        key = {"study": study, "corpus": corpus, "model": model, "metric": metric}
        narrowed = {"k": ks} if ks else {}
        ours, paper = select(self.scores, **key, **narrowed), select(self.published, **key, **narrowed)["value"]
        shown: dict[str, Any] = {
            "paper": scale * paper.mean() if len(paper) else None,
            "digits": 3 if scale == 1 else 1,
        }
        if ours.empty:
            return Cell(note=self.absence(corpus), **shown)
        by_k, n_wanted = ours.groupby("k")["value"], len(ks or self.topic_numbers(model, corpus, study))
        variance, fewest, most = by_k.var().mean(), by_k.size().min(), by_k.size().max()
        notes = [f"{len(by_k)} of {n_wanted} K"] * (len(by_k) < n_wanted) + ["older recipe"] * bool(
            ours["outdated"].any()
        )
        spread = None if pd.isna(variance) else scale * variance**0.5
        seeds = str(most) if fewest == most else f"{fewest}–{most}"
        return Cell(scale * by_k.mean().mean(), spread, seeds, note=", ".join(notes), **shown)
