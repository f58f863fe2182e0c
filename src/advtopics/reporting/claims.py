"""The papers' claims, each tested on the ledger."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import inf

import pandas as pd

from advtopics.reporting import names
from advtopics.reporting.differences import Difference, difference, difference_text, steadiness, topic_agreement
from advtopics.reporting.results import COLUMNS, OUTDATED, Results, select
from advtopics.reporting.table import Table

HOLDS, FAILS, INCONCLUSIVE, NOT_RUN = "holds", "does not hold", "inconclusive", "not run"
COHERENCE = ("c_a", "c_p", "npmi")


@dataclass(frozen=True)
class Claim:
    """``model`` leads the best of ``rivals`` by an amount within ``bounds``, on every measure."""

    source: str
    words: str
    study: str
    model: str
    rivals: tuple[str, ...]
    metrics: tuple[str, ...]
    each_corpus: bool = False  # claimed of every corpus, not of their mean
    bounds: tuple[float, float] = (0, inf)
    corpora: tuple[str, ...] = ()  # if fewer than the paper's table has


UNSUPERVISED = ("nvdm", "prodlda", "atm", "bat", "lda", "scholar")
SUPERVISED = ("slda", "scholar-labels")
CLUSTERERS = ("mean-vectors-kmeans", "sent2vec-kmeans", "lda-kmeans", "nvdm", "prodlda", "lda-few")
# fmt: off
CLAIMS = [
    Claim("ToMCAT 4.2.1", "our model achieves the highest scores on all datasets and topic coherence measures",
          "topics", "tomcat", UNSUPERVISED, COHERENCE, each_corpus=True),
    Claim("ToMCAT 4.2.2", "improvements of sToMCAT over the unsupervised ToMCAT can be observed under all settings",
          "topics", "stomcat", ("tomcat",), COHERENCE, each_corpus=True, corpora=("dbpedia", "20ng")),
    Claim("ToMCAT 4.3", "has the highest accuracies on all dataset and topic number settings",
          "topics", "stomcat", SUPERVISED, ("accuracy",), each_corpus=True),
    Claim("ToMCAT 4.3", "our model is also more robust to the change of topic numbers",
          "topics", "stomcat", SUPERVISED, ("steadiness",)),
    Claim("ToMCAT 2.1", "two cycle-consistency constraints … are shown to be crucial for generating coherent topics",
          "topics", "tomcat", ("tomcat-no-cycles",), COHERENCE),
    Claim("ToMCAT note 1", "the weight clipping version performs better in general",
          "topics", "tomcat", ("tomcat-penalty",), COHERENCE),
    Claim("TIGAN abstract", "Compared to other unsupervised baselines, the proposed TIGAN achieves superior "
          "performance on six different corpora", "clusters", "tigan", CLUSTERERS, ("voted",), each_corpus=True),
    Claim("TIGAN 5.1", "The performance of TIGAN is on par with keywords enriching (KE)",
          "clusters", "tigan", ("keywords",), ("voted",), bounds=(-0.05, inf), corpora=("20ng", "yahoo", "agnews")),
    Claim("TIGAN 5.2", "categorical loss clipping improves the performance",
          "clusters", "tigan", ("tigan-no-clipping",), ("voted",)),
    Claim("TIGAN 5.2", "Combining infoGAN with auto-encoder also improves the performance",
          "clusters", "tigan", ("tigan-no-autoencoder",), ("voted",)),
    Claim("TIGAN 5.2", "using pretrained embedding helps topic classifier discover more interpretable topics on most "
          "datasets", "clusters", "tigan", ("tigan-no-vectors",), ("voted",)),
    Claim("TIGAN 5.2", "using pretrained word embedding … Q discovers more consistent topics at each training",
          "clusters", "tigan", ("tigan-no-vectors",), ("agreement",)),
    Claim("TIGAN 1", "Compared to baseline methods, TIGAN is capable of extracting more coherent topical words",
          "clusters", "tigan", ("lda-few", "nvdm", "prodlda"), ("gensim_c_v",)),
    Claim("TIGAN 5.1", "Our model is not sensitive to the dimension of z",
          "clusters", "tigan", ("tigan-noise-50",), ("voted",), bounds=(-0.03, 0.03)),
]
# fmt: on


def verdict(found: Difference | None, bounds: tuple[float, float]) -> str:
    if found is None:
        return NOT_RUN
    if found.outdated:
        return OUTDATED
    low, high = found.mean - found.margin, found.mean + found.margin
    if bounds[0] < low and high < bounds[1]:
        return HOLDS
    return FAILS if high < bounds[0] or low > bounds[1] else INCONCLUSIVE


def overall(verdicts: list[str]) -> str:
    """One failed comparison refutes a claim; it holds if all that were run hold, and none is out of date."""
    run = set(verdicts) - {NOT_RUN}
    return next((name for name in (FAILS, OUTDATED, INCONCLUSIVE, HOLDS) if name in run), NOT_RUN)


def _agreement(results: Results) -> pd.DataFrame:
    """A score for each cell with several seeds: how far their topics agree."""
    seeds = defaultdict(list)
    for fit in results.fits:
        if fit["study"] == "clusters" and fit["k"] in results.topic_numbers(fit["model"], fit["corpus"], "clusters"):
            seeds[fit["corpus"], fit["model"], fit["k"]].append(fit)
    rows = []
    for cell, fits in seeds.items():
        if len(fits) > 1:
            reason = next((fault for fit in fits for fault in fit["faults"]), "")
            agreement = topic_agreement([fit["topics"] for fit in fits])
            rows.append(["clusters", *cell, 0, "agreement", agreement, bool(reason), reason])
    return pd.DataFrame(rows, columns=COLUMNS)


def _lead(scores: pd.DataFrame, claim: Claim, metric: str, corpora: list[str]) -> Difference | None:
    chosen = select(scores, study=claim.study, corpus=corpora, metric="accuracy" if metric == "steadiness" else metric)
    return difference(steadiness(chosen) if metric == "steadiness" else chosen, claim.model, list(claim.rivals))


def _papers_corpora(results: Results, claim: Claim) -> list[str]:
    """Those that the claim names, or else those of the paper's table that is nearest its measure."""
    tabled = {"steadiness": "accuracy", "agreement": "voted"}.get(claim.metrics[-1], claim.metrics[-1])
    return list(claim.corpora or dict.fromkeys(select(results.published, study=claim.study, metric=tabled)["corpus"]))


def _judged(results: Results, claim: Claim) -> tuple[list[str], list[list[str]]]:
    """A claim's row of the summary, and a row for each comparison, which ends in its verdict."""
    scores = _agreement(results) if claim.metrics == ("agreement",) else results.scores
    papers_corpora = _papers_corpora(results, claim)
    corpora = ["demo"] if results.profile == "demo" else papers_corpora

    def compare(metric: str, theirs: list[str], ours: list[str]) -> list[str]:
        paper, found = _lead(results.published, claim, metric, theirs), _lead(scores, claim, metric, ours)
        leads = difference_text(paper, metric, interval=False), difference_text(found, metric)
        return [names.MEASURES.get(metric, metric), *leads, verdict(found, claim.bounds)]

    comparisons = []
    for group in [[corpus] for corpus in corpora] if claim.each_corpus else [corpora]:
        place = results.label(group[0], claim.study) if len(group) == 1 else "all that ran"
        comparisons += [[place, *compare(metric, group, group)] for metric in claim.metrics]
    verdicts = [comparison[-1] for comparison in comparisons]
    tally = [f"{count} {name}" for name, count in sorted(Counter(verdicts).items())] if len(verdicts) > 1 else []
    *means, _ = compare(claim.metrics[-1], papers_corpora, corpora)
    return [claim.source, claim.words, *means, overall(verdicts), ", ".join(tally)], comparisons


def claim_tables(results: Results) -> tuple[Table, Table]:
    """The verdicts, and every comparison behind them."""
    summary: list[list[str]] = []
    details: list[list[str]] = []
    for number, claim in enumerate(CLAIMS, 1):
        row, comparisons = _judged(results, claim)
        summary.append([str(number), *row])
        details += [[str(number), *comparison] for comparison in comparisons]
    caption = (
        "Each difference is the model's lead over its best rival, averaged over corpora, with a 95% interval. A claim "
        "about every corpus or measure fails if any one comparison does, and holds if all that ran hold."
    )
    method = (
        "Intervals are paired t intervals over cells (corpus, K), or two-sample t intervals over seeds where there is "
        "one cell. They are not corrected for their number. On par means no more than 5 points behind, and insensitive "
        "means within 3. Steadiness is minus the distance of accuracy from its mean over K. Agreement is the share of "
        "top words that two seeds' matched topics have in common."
    )
    header = ["", "Section", "Claim", "Measure", "Paper", "Ours", "Verdict", "Comparisons"]
    detail_header = ["Claim", "Corpus", "Measure", "Paper", "Ours", "Verdict"]
    return (
        Table("claims", "Claims", caption, header, summary),
        Table("claims_in_detail", "Every comparison behind the claims", method, detail_header, details),
    )
