"""Our models' leads over today's peers, and over their own starting points before any adversarial training."""

from typing import NamedTuple

import pandas as pd

from advtopics.reporting import names
from advtopics.reporting.differences import difference, difference_text
from advtopics.reporting.results import Results, select
from advtopics.reporting.table import Table


class Study(NamedTuple):
    title: str
    metrics: tuple[str, ...]
    peers: dict[str, list[str]]  # of each of our models, whose starting point is its name and "-start"


STUDIES = {
    "topics": Study("tomcat-plus", ("quality", "voted"), {"tomcat-plus": ["nmf", "lda", "lda-auto"]}),
    "clusters": Study(
        "tigan-plus",
        ("voted", "one_to_one"),
        {
            "tigan-plus-pretrained": ["sentence-kmeans"],
            "tigan-plus": ["mean-vectors-kmeans", "sent2vec-kmeans", "lda-kmeans"],
        },
    ),
}
CAPTION = (
    "Leads with 95% intervals over seeds; accuracies are in points. A model's start is the same model without its "
    "networks, so that lead is all that they add. Its peer is whichever of these is best in that cell: {peers}."
)


def _leads(scores: pd.DataFrame, model: str, peers: list[str], metric: str) -> list[str]:
    """For one cell and measure: the lead over the best peer, and over the model's start."""
    means = scores.groupby("model")["value"].mean()
    rivals = means[means.index.isin(peers)]
    if model not in means:
        return ["", ""]
    over_peer = "not run"
    if len(rivals):
        ratio = f" ({means[model] / rivals.max():.2f}×)" if metric == "quality" and rivals.max() > 0 else ""
        lead = difference_text(difference(scores, model, peers), metric)
        over_peer = f"{lead} over {names.model(rivals.idxmax())}{ratio}"
    return [over_peer, difference_text(difference(scores, model, [f"{model}-start"]), metric)]


def lead_tables(results: Results) -> list[Table]:
    tables = []
    for name, study in STUDIES.items():
        scores, rows = select(results.scores, study=name, metric=list(study.metrics)), []
        for model, peers in study.peers.items():
            for corpus in results.corpora(name, study.metrics[0]):
                for k in sorted(set(select(scores, model=model, corpus=corpus)["k"])):
                    cell = select(scores, corpus=corpus, k=k)
                    leads = [_leads(select(cell, metric=metric), model, peers, metric) for metric in study.metrics]
                    rows.append(
                        [model, results.label(corpus, name), str(k), *(text for pair in leads for text in pair)]
                    )
        measures = [f"{names.MEASURES[m]}: over {rival}" for m in study.metrics for rival in ("peer", "start")]
        listed = "; ".join(f"{', '.join(peers)} for {model}" for model, peers in study.peers.items())
        title, header = f"{study.title} against its peers and its start", ["Model", "Corpus", "K", *measures]
        tables += [Table(f"leads_{name}", title, CAPTION.format(peers=listed), header, rows)] if rows else []
    return tables
