"""Our models' leads over today's peers, and over their starts: the same models without their networks."""

import pandas as pd

from advtopics.models.registry import MODELS, Model
from advtopics.reporting import names
from advtopics.reporting.differences import difference, difference_text, differences
from advtopics.reporting.results import Results, select
from advtopics.reporting.table import Table

METRICS = {"topics": ("npmi", "voted"), "clusters": ("voted", "one_to_one")}
CAPTION = (
    "Leads with 95% intervals over seeds; accuracies are in points. A model's start is the same model without its "
    "networks, so that lead, paired by seed, is all that they add. Its peer is whichever of these is best in that "
    "cell: {peers}."
)


def _leads(results: Results, scores: pd.DataFrame, model: Model, metric: str) -> list[str]:
    """For one cell and measure: the lead over the best peer, and over the model's start."""
    means = scores.groupby("model")["value"].mean()
    if model.name not in means:
        return ["", ""]
    start = next((name for name in model.start if name in means), "")
    over_start = difference_text(difference(scores, model.name, start, paired=True), metric)
    lead = next(iter(differences(scores, model.name, list(model.peers))), None)
    if lead is None:
        return ["not run", over_start]
    return [f"{difference_text(lead, metric)} over {results.model_title(lead.rival)}", over_start]


def _rows(results: Results, study: str, model: Model) -> list[list[str]]:
    scores, metrics, rows = select(results.scores, study=study), METRICS[study], []
    for corpus in results.corpora(study, metrics[0]):
        for k in sorted(set(select(scores, model=model.name, corpus=corpus, metric=list(metrics))["k"])):
            row = [results.model_title(model.name), results.label(corpus, study), str(k)]
            for metric in metrics:
                row += _leads(results, select(scores, corpus=corpus, k=k, metric=metric), model, metric)
            rows.append(row)
    return rows


def lead_tables(results: Results) -> list[Table]:
    """A table for each study, of the models whose record names their peers."""
    tables = []
    for study, metrics in METRICS.items():
        fitted = set(select(results.scores, study=study)["model"])
        models = [model for model in MODELS.values() if model.peers and model.name in fitted]
        if rows := [row for model in models for row in _rows(results, study, model)]:
            measures = [f"{names.MEASURES[m]}: over {rival}" for m in metrics for rival in ("peer", "start")]
            caption = CAPTION.format(peers="; ".join(f"{', '.join(model.peers)} for {model.name}" for model in models))
            title = f"{' and '.join(results.model_title(model.name) for model in models)}: leads over peer and start"
            tables.append(Table(f"leads_{study}", title, caption, ["Model", "Corpus", "K", *measures], rows))
    return tables
