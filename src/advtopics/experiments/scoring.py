"""The ``score`` stage: turning finished runs into ledger rows, and scoring rows again when a measure has changed.

A row keeps its topics' words and its tables of topics against classes, so neither needs a new fit. So does each
point of its learning curve.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from advtopics.coherence.index import Index
from advtopics.coherence.measures import WINDOWS
from advtopics.coherence.scoring import score_topics
from advtopics.errors import InputError
from advtopics.evaluation.clusters import CLUSTER_MEASURES, classifier_accuracy
from advtopics.evaluation.topics import collapse_warning, diversity
from advtopics.experiments import paths
from advtopics.experiments.code import code_digest
from advtopics.experiments.fit import Row
from advtopics.experiments.job import Job, finished_runs, planned_jobs
from advtopics.experiments.ledger import Ledger, row_key
from advtopics.experiments.recipes import COHERENCE, NEUTRAL, SENTENCE_SCORES
from advtopics.experiments.store import Store
from advtopics.files import digest, read_json
from advtopics.progress import say
from advtopics.text.lemmas import dictionary_versions

GAMMA = {"c_a": 2}  # as Palmetto had it when ToMCAT's paper was written
SCORED_WORDS = 10
CLAIMED = ("c_a", "c_p", "npmi", "gensim_c_v")  # the measures that the papers report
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
    ids = {COHERENCE: digest(code, dictionary_versions())}
    for kind, measures in TABLE_MEASURES.items():
        for name, measure in measures.items():
            ids[name] = digest([_rounded(measure(table)) for table in _trial_tables(kind)])
    return ids


def _rounded(score: Any) -> float:
    return round(float(score), DIGITS) + 0.0  # or a sum that rounds to nothing could keep its sign


def _word_scores(fits: list[list[str]], index: Index) -> list[dict[str, Any]]:
    """The scores of each fit's topics. They are counted in one pass, since fits share most of their words and pairs."""
    topics = [[topic.split()[:SCORED_WORDS] for topic in fit] for fit in fits]
    every = [topic for fit in topics for topic in fit]
    coherence = score_topics(index, every, list(WINDOWS), gamma=GAMMA)
    scores = coherence.scores | {"coverage": coherence.coverage, "unseen_pairs": coherence.unseen_pairs}
    neutral = score_topics(index, every, CLAIMED, gamma=GAMMA, neutral_unseen=True)
    scores |= {name + NEUTRAL: values for name, values in neutral.scores.items()}
    ends = np.cumsum([len(fit) for fit in fits])
    return [
        {name: values[end - len(fit) : end].mean() for name, values in scores.items()} | {"diversity": diversity(fit)}
        for fit, end in zip(topics, ends, strict=True)
    ]


def _accuracies(tables: dict[str, Any]) -> dict[str, float]:
    return {
        name: _rounded(measure(np.array(table)))
        for kind, table in tables.items()
        for name, measure in TABLE_MEASURES[kind].items()
    }


def _with_accuracies(row: Row) -> Row:
    """With no table, a row keeps the accuracies that it has."""
    found = _accuracies(row["tables"])
    row = row | {"scores": row["scores"] | found, "measures": row["measures"] | {n: measure_ids()[n] for n in found}}
    if "curve" in row:
        row["curve"] = [point | {"scores": point["scores"] | _accuracies(point["tables"])} for point in row["curve"]]
    return row


def scored(rows: list[Row], index: Index) -> list[Row]:
    """The rows with today's measures, on this index."""
    rows, identity = [_with_accuracies(row) for row in rows], measure_ids()[COHERENCE]
    due = [row for row in rows if row["measures"].get(COHERENCE) != identity or row["index"] != index.describe()]
    due = [row for row in due if row["topics"]]  # a private corpus's row is made again from the run store
    if not due:
        return rows
    if len(due) > 1:
        say(f"Scoring the topics of {len(due)} fits ...")
    points = [(row, point) for row in due for point in (row, *row.get("curve", []))]
    for (row, point), words in zip(points, _word_scores([p["topics"] for _, p in points], index), strict=True):
        kept = {name: score for name, score in point["scores"].items() if name in (*row["measures"], *SENTENCE_SCORES)}
        point["scores"] = kept | {name: _rounded(score) for name, score in words.items()}
        row["index"], row["measures"][COHERENCE] = index.describe(), identity
    return rows


def _tables(result: dict[str, Any]) -> dict[str, Any]:
    return {kind: result[kind] for kind in TABLE_MEASURES if kind in result}


def _unscored_point(point: dict[str, Any]) -> dict[str, Any]:
    return {"step": point["step"], "scores": {}, "topics": point["topics"], "tables": _tables(point)}


def _unscored_row(job: Job, result: dict[str, Any], open_text: bool) -> Row:
    row = {name: getattr(job, name) for name in ("model", "corpus", "study", "k", "seed", "data", "recipe", "settings")}
    row |= {"cell": job.cell_key, "scores": result.get("disentanglement", {})}
    row |= {name: result[name] for name in ("device", "versions", "topics")}
    if "sentences" in result and open_text:  # the rest stay in the run store, outside git
        row["sentences"] = result["sentences"]
    if "curve" in result:
        row["curve"] = [_unscored_point(point) for point in result["curve"]]
    return row | {"index": None, "tables": _tables(result), "measures": {}}


def new_rows(runs: list[tuple[Job, dict[str, Any]]], grid: dict[str, Any], index: Index) -> list[Row]:
    is_open = {dataset["corpus"]: dataset["open_text"] for dataset in grid["datasets"]}
    for job, result in runs:
        if warning := collapse_warning([topic.split()[:SCORED_WORDS] for topic in result["topics"]]):
            say(f"{job}: {warning}")
    return scored([_unscored_row(job, result, is_open[job.corpus]) for job, result in runs], index)


def without_words(row: Row) -> Row:
    curve = {"curve": [point | {"topics": []} for point in row["curve"]]} if "curve" in row else {}
    return row | {"topics": []} | curve


def words_of(row: Row) -> list[str]:
    """A recorded fit's topics. Those of a private corpus are only in the run store."""
    if row["topics"]:
        return row["topics"]
    for job in planned_jobs() if paths.JOBS.exists() else []:
        if job.cell_key == row["cell"] and Store.default().has(job.key):
            return Store.default().result(job.key)["topics"]
    raise InputError(f"The ledger holds no words of {row['corpus']}, which is private. Run its profile here first.")


def score_plan(index: Index) -> dict[str, list[Row]]:
    """The rows of the ``planned`` fits, and the ledger's ``other`` rows."""
    grid, known = read_json(paths.GRID), read_json(paths.KNOWN)
    # The ledger's own copy of a known row may have been scored since the plan was made.
    recorded = {row_key(row): row for row in known + Ledger(grid["profile"]).rows()}
    new = new_rows(finished_runs(), grid, index)
    for row in new:
        recorded.pop(row_key(row), None)
    other = {row_key(row): row for row in scored(list(recorded.values()), index)}
    return {"planned": [other.pop(row_key(row)) for row in known] + new, "other": list(other.values())}
