"""The papers' claims, each tested on the ledger."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import pandas as pd

from advtopics.experiments.recipes import NEUTRAL
from advtopics.reporting import names
from advtopics.reporting.differences import (
    Difference,
    agreement_by_seed,
    difference_text,
    differences,
    signed,
    steadiness,
)
from advtopics.reporting.published import UNSTATED_K
from advtopics.reporting.results import Results, select
from advtopics.reporting.table import Table
from advtopics.reporting.verdicts import FAILS, JUDGED, ONE_SEED, WITHHELD, Bounds, tally, verdict

COHERENCE = ("c_a", "c_p", "npmi")


@dataclass(frozen=True)
class Claim:
    """In every cell, ``model`` leads each of ``rivals`` by an amount within ``bounds``."""

    source: str
    words: str
    study: str
    model: str
    rivals: tuple[str, ...]
    metrics: tuple[str, ...]
    paired: bool = False  # whether a seed gives the model and its rival the same first weights
    bounds: Bounds = (0, inf)
    corpora: tuple[str, ...] = ()  # if fewer than the paper's table has


class Comparison(NamedTuple):
    corpus: str
    k: int
    metric: str
    paper: Difference | None
    lead: Difference | None  # over the best rival
    neutral: Difference | None  # the same, with unseen pairs counting as 0
    verdict: str
    reason: str


UNSUPERVISED = ("nvdm", "prodlda", "atm", "bat", "lda", "scholar")
SUPERVISED = ("slda", "scholar-labels")
CLUSTERERS = ("mean-vectors-kmeans", "sent2vec-kmeans", "lda-kmeans", "nvdm", "prodlda", "lda-few")
# fmt: off
CLAIMS = [
    Claim("ToMCAT 4.2.1", "our model achieves the highest scores on all datasets and topic coherence measures",
          "topics", "tomcat", UNSUPERVISED, COHERENCE),
    Claim("ToMCAT 4.2.2", "improvements of sToMCAT over the unsupervised ToMCAT can be observed under all settings",
          "topics", "stomcat", ("tomcat",), COHERENCE, paired=True, corpora=("dbpedia", "20ng")),
    Claim("ToMCAT 4.3", "has the highest accuracies on all dataset and topic number settings",
          "topics", "stomcat", SUPERVISED, ("accuracy",)),
    Claim("ToMCAT 4.3", "our model is also more robust to the change of topic numbers",
          "topics", "stomcat", SUPERVISED, ("steadiness",)),
    Claim("ToMCAT 2.1", "two cycle-consistency constraints … are shown to be crucial for generating coherent topics",
          "topics", "tomcat", ("tomcat-no-cycles",), COHERENCE, paired=True),
    Claim("ToMCAT note 1", "the weight clipping version performs better in general",
          "topics", "tomcat", ("tomcat-penalty",), COHERENCE, paired=True),
    Claim("TIGAN abstract", "Compared to other unsupervised baselines, the proposed TIGAN achieves superior "
          "performance on six different corpora", "clusters", "tigan", CLUSTERERS, ("voted",)),
    Claim("TIGAN 5.1", "The performance of TIGAN is on par with keywords enriching (KE)",
          "clusters", "tigan", ("keywords",), ("voted",), bounds=(-0.05, inf), corpora=("20ng", "yahoo", "agnews")),
    Claim("TIGAN 5.2", "categorical loss clipping improves the performance",
          "clusters", "tigan", ("tigan-no-clipping",), ("voted",), paired=True),
    Claim("TIGAN 5.2", "Combining infoGAN with auto-encoder also improves the performance",
          "clusters", "tigan", ("tigan-no-autoencoder",), ("voted",), paired=True),
    Claim("TIGAN 5.2", "using pretrained embedding helps topic classifier discover more interpretable topics on most "
          "datasets", "clusters", "tigan", ("tigan-no-vectors",), ("voted",), paired=True),
    Claim("TIGAN 5.2", "using pretrained word embedding … Q discovers more consistent topics at each training",
          "clusters", "tigan", ("tigan-no-vectors",), ("agreement",)),
    Claim("TIGAN 1", "Compared to baseline methods, TIGAN is capable of extracting more coherent topical words",
          "clusters", "tigan", ("lda-few", "nvdm", "prodlda"), ("gensim_c_v",)),
    Claim("TIGAN 5.1", "Our model is not sensitive to the dimension of z",
          "clusters", "tigan", ("tigan-noise-50",), ("voted",), bounds=(-0.03, 0.03)),
    # In our TIGAN the auto-encoder's gradient outweighs the code loss's, which could decide claims 9 and 10 in advance.
    Claim("TIGAN 5.2", "(claim 9, with an optimiser for each loss)",
          "clusters", "tigan-two-optimisers", ("tigan-two-optimisers-no-clipping",), ("voted",), paired=True),
    Claim("TIGAN 5.2", "(claim 10, with an optimiser for each loss)",
          "clusters", "tigan-two-optimisers", ("tigan-no-autoencoder",), ("voted",), paired=True),
]
# fmt: on


def _papers_corpora(results: Results, claim: Claim) -> list[str]:
    """Those that the claim names, or else those of the paper's table that is nearest its measure."""
    tabled = {"steadiness": "accuracy", "agreement": "voted"}.get(claim.metrics[-1], claim.metrics[-1])
    return list(claim.corpora or dict.fromkeys(select(results.published, study=claim.study, metric=tabled)["corpus"]))


def _cell(scores: pd.DataFrame, claim: Claim, corpus: str, k: int, metric: str) -> pd.DataFrame:
    scores = select(scores, study=claim.study, corpus=corpus, model=[claim.model, *claim.rivals])
    if metric == "steadiness":
        return steadiness(select(scores, metric="accuracy"))
    return select(scores, k=[k, UNSTATED_K], metric=metric)


def _agreement(results: Results, claim: Claim, corpus: str, k: int) -> pd.DataFrame:
    rows = []
    for model in (claim.model, *claim.rivals):
        fits = results.seeds(model, corpus, claim.study, k)
        values = agreement_by_seed([fit["topics"] for fit in fits])
        rows += [(model, seed, value, any(fit["outdated"] for fit in fits)) for seed, value in enumerate(values)]
    return pd.DataFrame(rows, columns=["model", "seed", "value", "outdated"])


def _compare(results: Results, claim: Claim, rivals: list[str], corpus: str, k: int, metric: str) -> Comparison:
    def leads(cell: pd.DataFrame) -> list[Difference]:
        return differences(cell, claim.model, rivals, claim.paired)

    if metric == "agreement":
        ours = leads(_agreement(results, claim, corpus, k))
    else:
        ours = leads(_cell(results.scores, claim, corpus, k, metric))
    lead = next(iter(ours), None)
    paper = next(iter(leads(_cell(results.published, claim, corpus, k, metric))), None)
    neutral = next(iter(leads(_cell(results.scores, claim, corpus, k, metric + NEUTRAL))), None)
    found, reason = verdict(ours, len(rivals), claim.bounds), ""
    if results.n_planned_seeds(claim.model, corpus, claim.study, k) == 1:
        found = ONE_SEED  # and so it will stay, whatever is still to be run
    elif found in JUDGED:
        if kind := results.difference_in_kind(corpus, claim.study):
            found, reason = WITHHELD, kind
        elif lead and neutral and lead.mean * neutral.mean < 0:
            found, reason = WITHHELD, "unseen pairs decide the sign"
        elif found == FAILS:
            refuting = (one.rival for one in ours if verdict([one], 1, claim.bounds) == FAILS)
            reason = "against " + ", ".join(map(results.model_title, refuting))
    return Comparison(corpus, k, metric, paper, lead, neutral, found, reason)


def comparisons(results: Results, claim: Claim) -> Iterator[Comparison]:
    """One for each cell in which the profile fits the claim's model and some of its rivals."""
    for corpus in ["demo"] if results.profile == "demo" else _papers_corpora(results, claim):
        for metric in claim.metrics:
            sweep = results.topic_numbers(claim.model, corpus, claim.study)
            for k in sweep[:1] if metric == "steadiness" else sweep:
                if rivals := [name for name in claim.rivals if k in results.topic_numbers(name, corpus, claim.study)]:
                    yield _compare(results, claim, rivals, corpus, k, metric)


def _span(leads: list[Difference | None], metric: str) -> str:
    means = [lead.mean for lead in leads if lead]
    return " to ".join(dict.fromkeys(signed(end(means), metric) for end in (min, max))) if means else ""


def _summary(claim: Claim, cells: list[Comparison]) -> list[str]:
    metric = claim.metrics[-1]
    shown = [cell for cell in cells if cell.metric == metric and cell.verdict in JUDGED]
    spans = _span([cell.paper for cell in shown], metric), _span([cell.lead for cell in shown], metric)
    return [claim.source, claim.words, tally([cell.verdict for cell in cells]), names.measure(metric), *spans]


def _detail(results: Results, claim: Claim, cell: Comparison) -> list[str]:
    return [
        results.label(cell.corpus, claim.study),
        "all" if cell.metric == "steadiness" else str(cell.k),
        names.measure(cell.metric),
        signed(cell.paper.mean, cell.metric) if cell.paper else "",
        difference_text(cell.lead, cell.metric),
        results.model_title(cell.lead.rival) if cell.lead else "",
        signed(cell.neutral.mean, cell.metric) if cell.neutral else "",
        f"{cell.verdict}: {cell.reason}" if cell.reason else cell.verdict,
    ]


def claim_tables(results: Results) -> tuple[Table, Table]:
    """The verdicts, and every comparison behind them."""
    summary: list[list[str]] = []
    details: list[list[str]] = []
    for number, claim in enumerate(CLAIMS, 1):
        cells = list(comparisons(results, claim))
        summary.append([str(number), *_summary(claim, cells)])
        details += [[str(number), *_detail(results, claim, cell)] for cell in cells]
    caption = (
        "A cell is one corpus, number of topics and measure. A claim holds in a cell if the 95% interval over seeds "
        "puts the model ahead of every rival, and fails if it puts it behind any; the other cells are inconclusive. A "
        "verdict is not ours to give where our data differs in kind from the paper's, or where a lead in coherence "
        "changes sign once word pairs that our small index never saw count as 0. The last columns span the leads over "
        "the best rival in the cells that were judged."
    )
    method = (
        "Intervals are Welch's t intervals over seeds, or paired ones where a seed gives both models the same first "
        "weights. They are not corrected for their number. No verdict rests on one seed. On par means no more than 5 "
        "points behind, and insensitive means within 3. Steadiness is minus the range of a seed's accuracy over K. "
        "Agreement is the share of top words that two seeds' matched topics have in common, with a jackknife interval. "
        "The coherence leads of ToMCAT's paper are means over K."
    )
    header = ["", "Section", "Claim", "Verdict", "Measure", "Paper's lead", "Our lead"]
    detail_header = ["Claim", "Corpus", "K", "Measure", "Paper", "Ours", "Best rival", "Unseen as 0", "Verdict"]
    return (
        Table("claims", "Claims", caption, header, summary),
        Table("claims_in_detail", "Every comparison behind the claims", method, detail_header, details),
    )
