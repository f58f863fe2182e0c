"""The ``score`` stage: turning finished runs into ledger rows."""

from typing import Any

import numpy as np

from advtopics.coherence.index import Index
from advtopics.coherence.measures import WINDOWS
from advtopics.coherence.scoring import score_topics
from advtopics.evaluation.clusters import cluster_scores
from advtopics.evaluation.topics import diversity
from advtopics.experiments.job import Job
from advtopics.experiments.ledger import Row
from advtopics.progress import say

GAMMA = {"c_a": 2}  # as Palmetto had it when ToMCAT's paper was written
SCORED_WORDS = 10
DIGITS = 6


def _rounded(scores: dict[str, Any]) -> dict[str, float]:
    return {name: round(float(value), DIGITS) for name, value in scores.items()}


def with_coherence(row: Row, index: Index) -> Row:
    """The row scored on this index. It holds its topics' words, so a new index needs no new fit."""
    topics = [topic.split()[:SCORED_WORDS] for topic in row["topics"]]
    coherence = score_topics(index, topics, list(WINDOWS), gamma=GAMMA)
    scores = coherence.scores | {"coverage": coherence.coverage, "unseen_pairs": coherence.unseen_pairs}
    means = {name: values.mean() for name, values in scores.items()} | {"diversity": diversity(topics)}
    if coherence.warning:
        say(f"{row['model']} on {row['corpus']}, k={row['k']}, seed {row['seed']}: {coherence.warning}")
    return row | {"scores": row["scores"] | _rounded(means), "index": coherence.index}


def new_row(job: Job, result: dict[str, Any], index: Index, open_text: bool) -> Row:
    scores = dict(result.get("disentanglement", {}))
    if "clusters" in result:
        scores |= cluster_scores(np.array(result["clusters"]))
    if "classes" in result:
        scores["accuracy"] = np.trace(result["classes"]) / np.sum(result["classes"])
    row = {name: getattr(job, name) for name in ("model", "corpus", "study", "k", "seed", "data", "recipe", "settings")}
    row |= {"cell": job.cell_key, "scores": _rounded(scores)}
    row |= {name: result[name] for name in ("device", "versions", "topics")}
    if "sentences" in result and open_text:  # the rest stay in the run store, outside git
        row["sentences"] = result["sentences"]
    return with_coherence(row, index)


def score_runs(
    runs: list[tuple[Job, dict[str, Any]]], known: list[Row], grid: dict[str, Any], index: Index
) -> list[Row]:
    """Rows for new runs, and for the ledger's ``known`` ones."""
    is_open = {dataset["corpus"]: dataset["open_text"] for dataset in grid["datasets"]}
    rows = [row if row["index"]["id"] == index.id else with_coherence(row, index) for row in known]
    return rows + [new_row(job, result, index, is_open[job.corpus]) for job, result in runs]
