"""Chosen models, corpora and measures in one table, as a paper would print it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from advtopics.documents.csv_output import csv_text
from advtopics.errors import InputError, unknown
from advtopics.reporting import escaping, names
from advtopics.reporting.differences import PERCENTAGES, differences, margin, score_text
from advtopics.reporting.results import OUTDATED, Results, select

USUAL_MEASURES = {"topics": ["npmi", "diversity"], "clusters": ["voted"]}
LOWER_IS_BETTER = ("unseen_pairs", "overlap_same_noise")


class Entry(NamedTuple):
    mean: float
    margin: float  # half of the 95% interval; infinite with one seed
    n_seeds: int
    leads: bool
    outdated: bool


class Column(NamedTuple):
    corpus: str
    measure: str
    ks: list[int]
    entries: dict[str, Entry]  # by the model's title


@dataclass
class PaperTable:
    titles: list[str]
    columns: list[Column]

    def caption(self) -> str:
        entries = [entry for column in self.columns for entry in column.entries.values()]
        fewest, most = (extreme(entry.n_seeds for entry in entries) for extreme in (min, max))
        seeds = f"{fewest} to {most} seeds" if fewest < most else f"{most} seeds" if most > 1 else "one seed"
        of_corpus = dict.fromkeys((column.corpus, ", ".join(map(str, column.ks))) for column in self.columns)
        sizes = dict.fromkeys(ks for _, ks in of_corpus)
        ks = next(iter(sizes)) if len(sizes) == 1 else "; ".join(f"{ks} on {corpus}" for corpus, ks in of_corpus)
        text = f"Means of {seeds}, at K = {ks}, with 95% intervals where there are several seeds. "
        text += "Bold marks a lead over every other row whose own 95% interval (Welch's) excludes zero."
        return text + (f" * is {OUTDATED}." if any(entry.outdated for entry in entries) else "")

    def _rows(self, bold: str, with_margin: str) -> list[list[str]]:
        def cell(entry: Entry | None, measure: str) -> str:
            if entry is None:
                return "–"
            text = (bold if entry.leads else "{}").format(score_text(entry.mean, measure))
            text = with_margin.format(text, score_text(entry.margin, measure)) if np.isfinite(entry.margin) else text
            return text + ("*" if entry.outdated else "")

        return [[cell(column.entries.get(title), column.measure) for column in self.columns] for title in self.titles]

    def markdown(self) -> str:
        header = ["Model", *(escaping.markdown(f"{c.corpus}: {_heading(c.measure)}") for c in self.columns)]
        rows = zip(self.titles, self._rows("**{}**", "{} ± {}"), strict=True)
        lines = [header, ["---", *["---:"] * len(self.columns)], *([escaping.markdown(t), *cells] for t, cells in rows)]
        return "".join(f"| {' | '.join(line)} |\n" for line in lines) + f"\n{escaping.markdown(self.caption())}\n"

    def latex(self) -> str:
        """A ``table`` that needs only ``booktabs``."""
        spans, rules, first = [], [], 2
        for corpus, columns in groupby(column.corpus for column in self.columns):
            width = len(list(columns))
            spans.append(rf"\multicolumn{{{width}}}{{c}}{{{escaping.latex(corpus)}}}")
            rules.append(rf"\cmidrule(lr){{{first}-{first + width - 1}}}")
            first += width
        rows = self._rows(r"\textbf{{{}}}", r"{}{{\scriptsize\,$\pm${}}}")
        body = [
            [escaping.latex(title), *(cell.replace("−", "$-$").replace("–", "--") for cell in cells)]
            for title, cells in zip(self.titles, rows, strict=True)
        ]
        header = ["Model", *(escaping.latex(_heading(column.measure)) for column in self.columns)]
        top, heads, *lines = (" & ".join(cells) + r" \\" for cells in [["", *spans], header, *body])
        opening = [r"\begin{table}[t]", r"\centering\small", rf"\caption{{{escaping.latex(self.caption())}}}"]
        opening += [rf"\begin{{tabular}}{{l{'c' * len(self.columns)}}}", r"\toprule", top, " ".join(rules), heads]
        return "\n".join([*opening, r"\midrule", *lines, r"\bottomrule", r"\end{tabular}", r"\end{table}", ""])

    def csv(self) -> str:
        rows: list[list[object]] = [
            ["model", "corpus", "measure", "k", "mean", "low", "high", "seeds", "leads", "outdated"]
        ]
        for corpus, measure, ks, entries in self.columns:
            for title, (mean, half, *facts) in entries.items():
                figures = (
                    round(value, 6) if np.isfinite(value) else None for value in (mean, mean - half, mean + half)
                )
                rows.append([title, corpus, measure, " ".join(map(str, ks)), *figures, *facts])
        return csv_text(rows)


def _heading(measure: str) -> str:
    name = names.measure(measure)
    return name[0].upper() + name[1:] + (" (%)" if measure in PERCENTAGES else "")


def _shared_ks(scores: pd.DataFrame) -> list[int]:
    """The topic numbers that every model has; of those, only the ones at which each has all its seeds, if any."""
    seeds = scores.groupby(["k", "model"]).size().unstack().dropna()
    complete = seeds[(seeds == seeds.max()).all(axis="columns")]
    return (complete if len(complete) else seeds).index.tolist()


def _entries(scores: pd.DataFrame, ks: list[int], measure: str) -> dict[str, Entry]:
    by_seed = select(scores, k=ks).groupby(["model", "seed"], as_index=False)
    cell = by_seed.agg(value=("value", "mean"), outdated=("outdated", "any"), n=("k", "size")).query(f"n == {len(ks)}")
    merits = cell.assign(value=-cell["value"]) if measure in LOWER_IS_BETTER else cell
    entries = {}
    for model, own in cell.groupby("model"):
        leads = differences(merits, model, sorted(set(cell["model"]) - {model}))
        is_best = bool(leads) and all(lead.mean > lead.margin and not lead.outdated for lead in leads)
        entries[model] = Entry(
            own["value"].mean(), margin(own["value"]), len(own), is_best, bool(own["outdated"].any())
        )
    return entries


def compare(
    results: Results,
    models: Sequence[str] = (),
    corpora: Sequence[str] = (),
    measures: Sequence[str] = (),
    ks: Sequence[int] = (),
    study: str | None = None,
) -> PaperTable:
    """Whatever is not chosen is all that there is, in the study that has most of the models."""
    scores = results.all_scores if ks else results.scores
    if scores.empty:
        raise InputError(f"The {results.profile} profile has no recorded fit. Run `dvc repro`, or choose --profile.")
    wanted = {"study": [study] if study else [], "model": models, "corpus": corpora, "metric": measures, "k": ks}
    for column, chosen in wanted.items():
        for name in set(chosen) - set(scores[column]):
            raise unknown(
                f"recorded {column.replace('metric', 'measure')}", str(name), map(str, scores[column].unique())
            )
    scores = select(scores, **{column: list(chosen) for column, chosen in wanted.items() if chosen})
    if scores.empty:
        raise InputError("No recorded fit has all of those together.")
    n_models = scores.groupby("study")["model"].nunique()
    study = (
        "topics" if n_models.get("topics", 0) == n_models.max() or (not models and "topics" in n_models) else "clusters"
    )
    scores = select(scores, study=study)
    models = models or [name for name in results.grid["models"] if name in set(scores["model"])]
    titles = {name: results.model_title(name) for name in models}
    if len(set(titles.values())) < len(titles):
        titles = {name: name for name in models}
    columns = []
    for corpus in dict.fromkeys(corpora or scores["corpus"]):
        for measure in dict.fromkeys(measures or USUAL_MEASURES[study]):
            if len(found := select(scores, corpus=corpus, metric=measure)):
                if not (shared := _shared_ks(found)):
                    raise InputError(f"On {corpus}, these models have no number of topics in common.")
                entries = {titles[name]: entry for name, entry in _entries(found, shared, measure).items()}
                columns.append(Column(results.title(corpus), measure, shared, entries))
    if not columns:
        raise InputError("These fits have none of those measures. Choose some with --measure.")
    return PaperTable(list(titles.values()), columns)
