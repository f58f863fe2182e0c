"""The graph model and its parts."""

import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from panel_measures import matched, word_measures
from panel_models import ours, read
from planted import BRIEF, K, fit, planted_counts, small
from scipy import sparse
from scipy.cluster.hierarchy import cut_tree, linkage
from sklearn.preprocessing import normalize

from advtopics import BagOfWords, GraphTopics
from advtopics.evaluation.clusters import membership
from advtopics.models.graph import graph_topics
from advtopics.models.graph.assigner import held_out_likelihoods, smoothed
from advtopics.models.graph.kmeans import even_clusters, small_groups
from advtopics.models.graph.mixtures import mixture_shares
from advtopics.models.graph.neighbour_graph import Graph
from advtopics.models.graph.partition import Partitioner
from advtopics.models.graph.themes import without_leftovers
from advtopics.models.graph.topic_words import describing_words
from advtopics.models.graph.tree import Tree
from advtopics.text import word_vectors
from advtopics.text.weighting import presence
from advtopics.text.word_vectors import association_vectors

COUNTS, LABELS = planted_counts()
COUNTS = COUNTS.astype(np.float32)
SEEDS = st.integers(0, 1000)
THEME_WORDS, COMMON_WORDS = 30, 100


def blobs(sizes, spread, seed=0):
    random, labels = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    points = np.eye(len(sizes), 24)[labels] + spread * random.normal(size=(len(labels), 24))
    return normalize(points).astype(np.float32), labels


def themes(n_themes):
    """Half of a theme's words are its own, and half are common to all."""
    own = np.eye(n_themes).repeat(THEME_WORDS, axis=1) / THEME_WORDS
    return np.hstack([own, np.full((n_themes, COMMON_WORDS), 1 / COMMON_WORDS)]) / 2


def corpus(sizes, length=20, seed=0):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    return sparse.csr_array(np.random.default_rng(seed).multinomial(length, themes(len(sizes))[labels])), labels


@pytest.mark.parametrize("sizes", [[150, 150], [900, 150, 80, 40, 30], [25] * 60], ids=["two", "uneven", "sixty"])
@pytest.mark.parametrize("told", [True, False])
def test_themes_of_any_number_and_size_are_found_and_numbered_by_size(sizes, told):
    counts, labels = corpus(sizes)
    model = GraphTopics(len(sizes) if told else None, random_state=0).fit(counts)
    found = model.main_topic(counts)
    assert len(model.components_) == len(sizes) and matched(found, labels) > 0.98
    assert np.bincount(found) == pytest.approx(sizes, abs=3)


@pytest.mark.parametrize("n_topics", [None, 9])
def test_a_distinct_theme_of_three_in_a_thousand_is_found(n_topics):
    counts, labels = corpus([1245] * 8 + [30])
    found = GraphTopics(n_topics, random_state=0, n_restarts=4).fit(counts).main_topic(counts)
    assert matched(found, labels) > 0.99 and np.bincount(found[labels == 8]).max() >= 28
    assert not np.isin(found[labels < 8], found[labels == 8]).sum() > 5


@pytest.mark.parametrize(("sizes", "allowed"), [([100, 100, 100], True), ([200, 60, 40], False)])
def test_even_sizes_are_allowed_only_where_they_cut_no_theme(sizes, allowed):
    points, labels = blobs(sizes, 0.2)
    partitioner = Partitioner([Graph(points)], 1, np.random.default_rng(0))
    assert partitioner.allows_even_sizes(labels, np.arange(300) // 100) == allowed


@pytest.mark.parametrize("most", [30_000, 150])
def test_the_order_of_the_rows_changes_nothing_even_in_a_sample(monkeypatch, most):
    monkeypatch.setattr(graph_topics, "MAX_DOCUMENTS", most)
    shuffled = COUNTS[np.random.default_rng(0).permutation(240)]
    first, second = (GraphTopics(7, random_state=0).fit(counts) for counts in (COUNTS, shuffled))
    np.testing.assert_array_equal(first.components_, second.components_)
    np.testing.assert_array_equal(first.transform(COUNTS), second.transform(COUNTS))


@given(st.integers(2, 12), st.integers(1, 3), st.sampled_from([None, 2]), SEEDS)
def test_a_handful_of_documents_or_copies_still_gets_proportions(n_documents, n_distinct, n_topics, seed):
    counts = COUNTS[np.arange(n_documents) % n_distinct]
    shares = GraphTopics(n_topics, random_state=seed, n_restarts=2).fit_transform(counts)
    assert shares.shape[1] >= 2 and shares.min() >= 0 and shares.sum(axis=1) == pytest.approx(1)


@cache
def model_of_long_documents():
    return GraphTopics(5, random_state=0).fit(corpus([80] * 5, length=100)[0])


@pytest.mark.parametrize("second", [0, 0.15, 0.3, 0.45])
def test_shares_are_the_proportions_of_a_mixed_document(second):
    model, random = model_of_long_documents(), np.random.default_rng(1)
    topics = model.main_topic(sparse.csr_array(random.multinomial(200, themes(5))))
    mixed = random.multinomial(200, (1 - second) * themes(5)[0] + second * themes(5)[1], size=50)
    assert np.median(model.transform(mixed)[:, topics[1]]) == pytest.approx(second, abs=0.05)


@given(SEEDS, st.integers(2, 9))
def test_shares_sum_to_one_and_the_surest_topic_has_the_largest(seed, n_topics):
    random = np.random.default_rng(seed)
    confidence = random.dirichlet(np.ones(n_topics), 20)
    shares = mixture_shares(COUNTS[:20], random.dirichlet(np.ones(48), n_topics), confidence)
    assert shares.min() >= 0 and shares.sum(axis=1) == pytest.approx(1)
    np.testing.assert_array_equal(shares.argmax(axis=1), confidence.argmax(axis=1))


def test_a_document_is_no_evidence_for_its_own_cluster():
    present = presence(COUNTS)
    holders = (membership(LABELS) @ present).toarray()
    without = smoothed(holders) - np.outer(np.arange(K) == LABELS[7], present[[7]].toarray())
    expected = present[[7]] @ np.log(normalize(without, "l1")).T
    np.testing.assert_allclose(held_out_likelihoods(present, LABELS, holders)[[7]], expected, rtol=1e-5)


def test_score_prefers_the_true_number_of_many_themes():
    (training, _), (held_out, _) = (corpus([25] * 30, seed=seed) for seed in (0, 1))
    scores = {k: GraphTopics(k, random_state=0, n_restarts=4).fit(training).score(held_out) for k in (2, 10, 30, 120)}
    assert max(scores, key=scores.get) == 30 and scores[2] < scores[10]


def test_score_puts_two_topics_last_on_77_intents(shared):
    counts = BagOfWords().fit_transform(read(shared / "panel" / "banking77.csv.gz")[0])
    two, *more = (GraphTopics(k, random_state=0).fit(counts[:4000]).score(counts[4000:]) for k in (2, 20, 77))
    assert two < min(more)


@given(SEEDS)
def test_with_the_sizes_full_power_a_tree_of_close_points_is_wards(seed):
    points = normalize(np.eye(1, 5) + 0.001 * np.random.default_rng(seed).normal(size=(20, 5)))
    assert matched(Tree(points, np.arange(20), 1).cut(4), cut_tree(linkage(points, "ward"), 4).ravel()) == 1


@given(SEEDS, st.integers(1, 12))
def test_a_trees_modularities_are_those_of_its_cuts(seed, n_clusters):
    points, _ = blobs([30, 20, 10], 0.3, seed)
    links, tree = Graph(points).links, Tree(points, np.arange(60) % 12, 0.5)
    members = membership(tree.cut(n_clusters))
    between = (members @ links @ members.T).toarray() / links.sum()
    expected = np.trace(between) - 0.8 * np.square(between.sum(axis=1)).sum()
    assert len(between) == n_clusters
    assert tree.modularities(links, 0.8)[n_clusters - 1] == pytest.approx(expected, abs=1e-5)


def test_a_small_far_group_gets_a_centroid_of_its_own():
    points, labels = blobs([2000, 2000, 5], 0.02)
    groups = small_groups(points, 40, np.random.default_rng(0))
    assert not np.isin(groups[labels < 2], groups[labels == 2]).any()


def test_balance_evens_overlapping_clusters():
    points, _ = blobs([500, 100], 0.25)
    free, even = (np.bincount(even_clusters(points, 2, pull, np.random.default_rng(0))).min() for pull in (0.0, 50.0))
    assert free < 200 < even


def test_the_walk_stays_within_separate_groups():
    points, labels = blobs([100, 100, 100], 0.05)
    np.testing.assert_allclose(Graph(points).walk @ np.eye(3)[labels], np.eye(3)[labels], atol=1e-6)


def test_keywords_outweigh_pretrained_vectors_that_say_little():
    embeddings = np.eye(K, 24)[LABELS] + 0.55 * np.random.default_rng(0).normal(size=(240, 24))
    ours, peer = (
        matched(model.fit_transform(COUNTS, embeddings=embeddings).argmax(axis=1), LABELS)
        for model in (small("graph-topics", pretrained=True), small("sentence-kmeans"))
    )
    assert peer < 0.8 and ours > 0.95


def test_association_vectors_group_a_themes_words_and_leave_out_the_rarest(monkeypatch):
    vectors = normalize(association_vectors(COUNTS, 0))
    assert (np.argsort(-vectors @ vectors.T, axis=1)[:, :12] // 12 == np.arange(48)[:, None] // 12).all()
    monkeypatch.setattr(word_vectors, "MAX_ASSOCIATED_WORDS", 48)
    monkeypatch.setattr(word_vectors, "BLOCK_WORDS", 7)
    rare = sparse.csr_array(np.eye(240, 2, dtype=np.float32))
    capped = normalize(association_vectors(sparse.hstack([rare, COUNTS], format="csr"), 0))
    np.testing.assert_allclose(capped, np.vstack([np.zeros((2, 48)), vectors]), atol=1e-3)


@given(SEEDS)
def test_a_word_that_its_topics_documents_hold_comes_before_any_that_they_do_not(seed):
    random = np.random.default_rng(seed)
    counts, clusters = COUNTS[random.permutation(240)[:30]], random.integers(3, size=30)
    weights = describing_words(counts, clusters, 3, random.normal(size=(48, 5)))
    for row, holders in zip(weights, (membership(clusters, 3) @ presence(counts)).toarray(), strict=True):
        assert row[holders >= 3].min(initial=1) > row[holders < 3].max(initial=0)
        assert not row[holders == 0].any()


def test_the_default_imports_no_torch(reviews, tmp_path):
    script = "import atexit, sys; atexit.register(lambda: print('torch' in sys.modules))\n"
    script += "from advtopics.cli import main; main()"
    for command in (["fit", reviews, "-o", "model"], ["transform", "model", reviews, "-o", "out.csv"]):
        printed = subprocess.check_output([sys.executable, "-c", script, *command], cwd=tmp_path, text=True)
        assert printed.splitlines()[-1] == "False"


def test_the_benchmarks_measures_are_the_panels(shared, monkeypatch):
    monkeypatch.syspath_prepend(shared / "panel")
    import measures

    texts = read(shared / "panel" / "banking77.csv.gz")[0][:1500]
    topics, words = ours(texts, 20, 0)
    words[0][-1], listed = "zebra", [None if topic < 0 else topic for topic in topics.tolist()]
    expected = measures.readback(texts, listed, words), measures.stray_words(texts, listed, words)
    assert expected[1] > 0 and word_measures(texts, topics, words) == pytest.approx(expected)


@pytest.mark.parametrize(("name", "start"), [("tomcat-plus", "graph-topics"), ("tigan-plus", "tigan-plus-start")])
def test_a_plus_model_begins_at_its_starts_clusters_of_the_same_seed(name, start):
    """The report pairs them by seed."""
    plus, alone = (fit(small(model, BRIEF, n_topics=7), COUNTS, LABELS) for model in (name, start))
    np.testing.assert_array_equal(plus.holders_, alone.holders_)


def test_what_is_left_of_a_theme_joins_it():
    points, labels = blobs([200, 100], 0.1)
    clusters = np.where(labels == 1, 2, np.arange(300) % 4 == 0)
    np.testing.assert_array_equal(without_leftovers(clusters, 1, Graph(points).walk), labels)
