"""The ``score`` stage: turning finished runs into ledger rows, and scoring rows again when a measure has changed.

A row keeps its topics' words and its tables of topics against classes, so neither needs a new fit.
"""

from collections.abc import Callable
from functools import cache
from importlib import metadata
from typing import Any

import numpy as np

from advtopics.coherence.index import Index
from advtopics.coherence.measures import WINDOWS
from advtopics.coherence.scoring import score_topics
from advtopics.evaluation.clusters import CLUSTER_MEASURES, classifier_accuracy
from advtopics.evaluation.topics import collapse_warning, diversity
from advtopics.experiments import paths
from advtopics.experiments.code import code_digest
from advtopics.experiments.fit import Row
from advtopics.experiments.job import Job, finished_runs
from advtopics.experiments.ledger import Ledger, row_key
from advtopics.experiments.recipes import COHERENCE, SENTENCE_SCORES
from advtopics.files import digest, read_json
from advtopics.progress import say, track

GAMMA = {"c_a": 2}  # as Palmetto had it when ToMCAT's paper was written
SCORED_WORDS = 10
DIGITS = 6
TABLE_MEASURES: dict[str, dict[str, Callable[[np.ndarray], float]]] = {
    "clusters": CLUSTER_MEASURES,
    "classes": {"accuracy": classifier_accuracy},
}


def _trial_tables(kind: str) -> list[np.ndarray]:
    """Tables of many shapes, sparse and full. A last row holds the documents with no topic."""
    random, tables = np.random.RandomState(0), []
    for n_topics, n_classes in [(2, 2), (3, 7), (7, 3), (20, 20), (100, 14), (10, 40)]:
        shape = (n_topics if kind == "clusters" else n_classes) + 1, n_classes
        for density in (0.1, 0.5, 1):
            table = random.randint(1, 50, shape) * random.binomial(1, density, shape)
            table[0, 0] += 1
            tables.append(table)
    return tables


@cache
def measure_ids() -> dict[str, str]:
    """What tells each measure from an earlier form of itself.

    Scoring words again is cheap, so any edit of that code counts. An accuracy of a row with no table would cost a new
    fit, so only a change in what it gives counts.
    """
    code = code_digest(_word_scores, _rounded, ignoring=[collapse_warning.__name__])
    ids = {COHERENCE: digest(code, metadata.version("simplemma"))}
    for kind, measures in TABLE_MEASURES.items():
        for name, measure in measures.items():
            ids[name] = digest([_rounded(measure(table)) for table in _trial_tables(kind)])
    return ids


def _rounded(score: Any) -> float:
    return round(float(score), DIGITS) + 0.0  # or a sum that rounds to nothing could keep its sign


def _word_scores(row: Row, index: Index) -> dict[str, Any]:
    topics = [topic.split()[:SCORED_WORDS] for topic in row["topics"]]
    coherence = score_topics(index, topics, list(WINDOWS), gamma=GAMMA)
    if coherence.warning:
        say(f"{row['model']} on {row['corpus']}, k={row['k']}, seed {row['seed']}: {coherence.warning}")
    scores = coherence.scores | {"coverage": coherence.coverage, "unseen_pairs": coherence.unseen_pairs}
    return {name: values.mean() for name, values in scores.items()} | {"diversity": diversity(topics)}


def scored(row: Row, index: Index) -> Row:
    """The row with today's measures on this index. With no table, it keeps the accuracies that it has."""
    ids, measures = measure_ids(), dict(row["measures"])
    words_are_scored = measures.get(COHERENCE) == ids[COHERENCE] and row["index"] == index.describe()
    scores = {
        name: score
        for name, score in row["scores"].items()
        if words_are_scored or name in measures or name in SENTENCE_SCORES
    }
    for kind, table in row["tables"].items():
        for name, measure in TABLE_MEASURES[kind].items():
            scores[name], measures[name] = measure(np.array(table)), ids[name]
    if not words_are_scored:
        scores |= _word_scores(row, index)
    rounded = {name: _rounded(score) for name, score in scores.items()}
    return row | {"scores": rounded, "index": index.describe(), "measures": measures | {COHERENCE: ids[COHERENCE]}}


def rescored_ledger(profile: str, index: Index) -> list[Row]:
    """Every row of a profile's ledger, planned or not, with today's measures."""
    rows = Ledger(profile).rows()
    return [scored(row, index) for row in track(rows, "Scoring the ledger", show=bool(rows))]


def _unscored_row(job: Job, result: dict[str, Any], open_text: bool) -> Row:
    row = {name: getattr(job, name) for name in ("model", "corpus", "study", "k", "seed", "data", "recipe", "settings")}
    row |= {"cell": job.cell_key, "scores": result.get("disentanglement", {})}
    row |= {name: result[name] for name in ("device", "versions", "topics")}
    if "sentences" in result and open_text:  # the rest stay in the run store, outside git
        row["sentences"] = result["sentences"]
    tables = {kind: result[kind] for kind in TABLE_MEASURES if kind in result}
    return row | {"index": None, "tables": tables, "measures": {}}


def new_rows(runs: list[tuple[Job, dict[str, Any]]], grid: dict[str, Any], index: Index) -> list[Row]:
    is_open = {dataset["corpus"]: dataset["open_text"] for dataset in grid["datasets"]}
    return [scored(_unscored_row(job, result, is_open[job.corpus]), index) for job, result in runs]


def score_plan(index: Index) -> dict[str, list[Row]]:
    """The rows of the plan's fits, and the ledger's ``other`` rows."""
    grid = read_json(paths.GRID)
    other = {row_key(row): row for row in rescored_ledger(grid["profile"], index)}
    known = [other.get(row_key(row)) or scored(row, index) for row in read_json(paths.KNOWN)]
    planned = known + new_rows(finished_runs(), grid, index)
    for row in planned:
        other.pop(row_key(row), None)
    return {"planned": planned, "other": list(other.values())}
