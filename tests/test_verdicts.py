"""Intervals and verdicts, on made-up results with known answers."""

from math import inf

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from advtopics.experiments.fit import slot
from advtopics.reporting.claims import CLAIMS, claim_tables, comparisons
from advtopics.reporting.curves import last_change
from advtopics.reporting.differences import Difference, agreement_by_seed, difference, topic_agreement
from advtopics.reporting.results import COLUMNS, OUTDATED, Results
from advtopics.reporting.verdicts import FAILS, HOLDS, INCONCLUSIVE, NOT_RUN, ONE_SEED, WITHHELD, tally, verdict

AHEAD, NOISE = (0, inf), np.array([-0.001, 0, 0.001])
COHERENCE, STEADINESS, CLUSTERING, CLIPPING = (CLAIMS[number - 1] for number in (1, 4, 7, 9))


def cell(**models):
    rows = [(model, seed, value) for model, values in models.items() for seed, value in enumerate(values)]
    return pd.DataFrame(rows, columns=["model", "seed", "value"]).assign(outdated=False)


@pytest.fixture
def made_up(root):
    """Results from {(model, corpus, k, measure): a value for each seed}, all of it planned."""

    def make(study, scores, upstream=False):
        results, rows = Results("full", root / "results"), []
        for (model, corpus, k, metric), values in scores.items():
            planned, fits = results.grid["models"].setdefault(model, {"cells": {}, "fits": []}).values()
            fits += [slot(corpus, study, k, seed) for seed in range(len(values))]
            planned[f"{corpus}/{study}"] = sorted({k, *planned.get(f"{corpus}/{study}", [])})
            results.datasets[corpus, study] = {"upstream": upstream, "capped": False, "n_train": 9}
            rows += [[study, corpus, model, k, seed, metric, value, False, ""] for seed, value in enumerate(values)]
        results.scores = pd.DataFrame(rows, columns=COLUMNS)
        return results

    return make


def verdicts(results, claim, metric=None):
    return [c.verdict for c in comparisons(results, claim) if metric in (None, c.metric)]


def test_intervals_agree_with_scipy():
    a, b = [5, 7, 8], [3, 4.5, 6.5]
    for paired, test in (True, stats.ttest_rel(a, b)), (False, stats.ttest_ind(a, b, equal_var=False)):
        found = difference(cell(a=a, b=b), "a", "b", paired)
        assert (found.mean - found.margin, found.mean + found.margin) == pytest.approx(test.confidence_interval())
    assert difference(cell(a=a, b=[3]), "a", "b").margin == inf and difference(cell(a=a), "a", "b") is None
    assert difference(cell(a=[2, 2], b=[1, 1]), "a", "b") == (1, 0, "b", False)


@pytest.mark.parametrize("paired", [False, True])
def test_an_interval_holds_the_truth_as_often_as_it_says(paired):
    random, hits = np.random.default_rng(0), []
    for _ in range(300):
        luck = random.normal(0, 5 * paired, 3)
        scores = cell(a=1 + luck + random.normal(0, 1, 3), b=luck + random.normal(0, 2, 3))
        found = difference(scores, "a", "b", paired)
        hits.append(abs(found.mean - 1) < found.margin)
    assert 0.92 < np.mean(hits) < 0.99


def test_a_claim_must_hold_against_every_rival_and_one_refutes_it():
    ahead, behind, level, lone, old = (Difference(*d) for d in [(2, 1), (-2, 1), (1, 2), (-9, inf), (-9, 1, "", True)])
    cases = {HOLDS: [ahead, ahead], INCONCLUSIVE: [ahead, level], FAILS: [level, behind], NOT_RUN: [ahead]}
    cases |= {ONE_SEED: [ahead, lone], OUTDATED: [ahead, old]}
    assert [verdict(leads, 2, AHEAD) for leads in cases.values()] == list(cases)
    assert verdict([behind], 2, AHEAD) == FAILS
    assert [verdict([Difference(mean, 1)], 1, (-3, 3)) for mean in (0, 2.5, 5)] == [HOLDS, INCONCLUSIVE, FAILS]


def test_a_tally():
    assert tally([HOLDS] * 8 + [FAILS, INCONCLUSIVE, ONE_SEED]) == "holds in 8 of 10, fails in 1"
    assert tally([FAILS, WITHHELD, NOT_RUN]) == "holds in 0 of 1, fails in 1; 1 not ours to give; 1 not run"
    assert [tally(found) for found in ([], [ONE_SEED], [OUTDATED, ONE_SEED])] == [NOT_RUN, ONE_SEED, OUTDATED]


def test_leads_of_very_different_sizes_all_hold(made_up):
    """An interval over the cells would span 0."""
    leads = {("20ng", 20): 0.3, ("20ng", 50): 0.01, ("dbpedia", 20): 0.01, ("dbpedia", 50): 0.01}
    scores = {("stomcat", *place, "accuracy"): 0.6 + lead + NOISE for place, lead in leads.items()}
    scores |= {("slda", *place, "accuracy"): 0.6 - NOISE for place in leads}
    summary, _ = claim_tables(made_up("topics", scores))
    assert summary.rows[2][3:] == ["holds in 4 of 4, fails in 0", "accuracy", "+0.044 to +0.113", "+0.010 to +0.300"]


def test_corpora_are_not_averaged_and_bare_text_gets_no_verdict(made_up):
    leads = {"20ng": -0.2, "yahoo": -0.2, "dbpedia": 0.0, "agnews": 0.2, "huffpost": 0.2}
    scores = {("tigan", corpus, 9, "voted"): 0.5 + lead + NOISE for corpus, lead in leads.items()}
    scores |= {("nvdm", corpus, 9, "voted"): 0.5 + NOISE for corpus in leads}
    assert verdicts(made_up("clusters", scores), CLUSTERING) == [FAILS, WITHHELD, INCONCLUSIVE, HOLDS, WITHHELD]
    assert verdicts(made_up("clusters", scores, upstream=True), CLUSTERING)[1] == FAILS


@pytest.mark.parametrize(("rival", "expected"), [([0.9], ONE_SEED), ([], NOT_RUN), (0.9 + NOISE, FAILS)])
def test_no_verdict_rests_on_a_rival_with_one_seed_or_none(made_up, rival, expected):
    values = {"tigan": 0.5 + NOISE, "nvdm": 0.1 + NOISE, "prodlda": rival}
    scores = {(model, "20ng", 20, "voted"): seeds for model, seeds in values.items()}
    assert verdicts(made_up("clusters", scores), CLUSTERING) == [expected]


def test_a_cell_planned_on_one_seed_is_not_counted_as_still_to_be_run(made_up):
    scores = {("tigan", "20ng", 20, "voted"): [0.5], ("nvdm", "20ng", 20, "voted"): []}
    assert verdicts(made_up("clusters", scores), CLUSTERING) == [ONE_SEED]


def test_an_ablation_is_paired_by_seed(made_up):
    luck = np.array([0.3, 0.5, 0.7])
    scores = {("tigan", "20ng", 20, "voted"): luck + 0.02 + NOISE}
    scores |= {(rival, "20ng", 20, "voted"): luck for rival in ("tigan-no-clipping", "nvdm")}
    results = made_up("clusters", scores)
    assert verdicts(results, CLIPPING) + verdicts(results, CLUSTERING) == [HOLDS, INCONCLUSIVE]


@pytest.mark.parametrize(("neutral", "expected"), [(0.09, WITHHELD), (0.05, FAILS)])
def test_a_lead_that_unseen_pairs_decide_gets_no_verdict(made_up, neutral, expected):
    means = {("tomcat", "npmi"): 0.03, ("tomcat", "npmi_neutral"): neutral}
    means |= {("lda", "npmi"): 0.06, ("lda", "npmi_neutral"): 0.07}
    scores = {(model, "20ng", 20, metric): mean + NOISE for (model, metric), mean in means.items()}
    assert verdicts(made_up("topics", scores), COHERENCE, "npmi") == [expected]


def test_steadiness_is_over_the_topic_numbers_that_every_seed_has(made_up):
    by_k = {
        "stomcat": {20: 0.6 + NOISE, 30: [0.1], 50: 0.61 - NOISE},
        "slda": {20: 0.5 + NOISE, 30: [0.5], 50: 0.7 - NOISE},
    }
    scores = {(model, "20ng", k, "accuracy"): seeds for model in by_k for k, seeds in by_k[model].items()}
    (found,) = comparisons(made_up("topics", scores), STEADINESS)
    assert (found.verdict, found.lead.mean) == (HOLDS, pytest.approx(0.19))


def test_agreement_of_seeds():
    fits = [["a b", "c d"], ["c d", "a x"], ["y z", "c d"]]
    assert topic_agreement(fits[:2]) == 0.75 and agreement_by_seed(fits[:2]) == []
    assert agreement_by_seed(fits) == pytest.approx([0.75, 0.75, 0.25])


@pytest.mark.parametrize(
    ("changes", "is_rising"), [([0.01, 0.02, 0.01], True), ([0.001] * 3, False), ([0.06, -0.03, 0], False)]
)
def test_a_curve_is_rising_if_its_last_change_is_large_and_steady(changes, is_rising):
    rows = [(seed, share, value) for seed, c in enumerate(changes) for share, value in [(1, c), (0.1, -1), (0.7, 0)]]
    curve = pd.DataFrame(rows, columns=["seed", "share", "value"])
    assert last_change(curve, "npmi") == (pytest.approx(np.mean(changes)), is_rising)
