"""What our two models share: views, the neighbour graph, annealing and the choice of words."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import SMALL, K, planted_counts, small
from scipy import sparse
from sklearn.preprocessing import normalize

from advtopics.evaluation.clusters import cluster_scores, contingency, voted_accuracy
from advtopics.models.graph.coherent_words import promote_coherent_words
from advtopics.models.graph.neighbour_graph import Graph, anneal
from advtopics.text import word_vectors
from advtopics.text.word_vectors import association_vectors

COUNTS, LABELS = planted_counts()
COUNTS = COUNTS.astype(np.float32)
VECTORS = association_vectors(COUNTS, 0)


def blobs(sizes, spread, seed=0):
    random, labels = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    points = np.eye(len(sizes), 24)[labels] + spread * random.normal(size=(len(labels), 24))
    return normalize(points).astype(np.float32), labels


@given(st.integers(2, 30), st.sampled_from([0.0, 0.05, 1.0]), st.floats(0, 100), st.integers(0, 1000))
def test_annealed_shares_are_proportions_even_of_identical_points(n_clusters, spread, balance, seed):
    shares = anneal(blobs([20, 7, 3], spread, seed)[0], np.int64(n_clusters), np.float64(balance), seed)
    assert shares.dtype == np.float32 and shares.min() >= 0
    assert shares.sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_close_clusters_within_a_theme_do_not_melt_together():
    details, labels = blobs([30] * 20, 0.05)
    points = normalize(np.hstack([np.eye(2, dtype=np.float32)[labels // 10], 0.15 * details]))
    assert voted_accuracy(contingency(anneal(points, 20, 4.0, 0).argmax(axis=1), labels, 20, 20)) >= 0.9


def test_balance_evens_overlapping_clusters():
    points, _ = blobs([500, 100], 0.25)
    free, even = (np.bincount(anneal(points, 2, balance, 0).argmax(axis=1)).min() for balance in (0.0, 50.0))
    assert free < 200 < even


def test_the_walk_stays_within_separate_groups():
    points, labels = blobs([100, 100, 100], 0.05)
    walk = Graph.of(points, 8, 5).walk
    np.testing.assert_allclose(walk @ np.eye(3)[labels], np.eye(3)[labels], atol=1e-6)


@pytest.mark.parametrize("name", ["tomcat-plus", "tomcat-plus-start"])
def test_a_small_distinct_topic_survives_beside_a_large_one(name):
    counts, labels = planted_counts(2000)
    kept = np.arange(2000) // K < np.array([500, 100, 60, 40])[labels]
    found = small(name, SMALL | {"n_restarts": 6}).fit(counts[kept]).main_topic(counts[kept])
    assert cluster_scores(contingency(found, labels[kept], K, K))["one_to_one"] > 0.9


def test_keywords_outweigh_pretrained_vectors_that_say_little():
    random = np.random.default_rng(0)
    embeddings = np.eye(K, 24)[LABELS] + 0.55 * random.normal(size=(240, 24))
    ours, peer = (
        voted_accuracy(contingency(model.fit_transform(COUNTS, embeddings=embeddings).argmax(axis=1), LABELS, K, K))
        for model in (small("tigan-plus-start", pretrained=True), small("sentence-kmeans"))
    )
    assert peer < 0.8 and ours > 0.95


def test_association_vectors_group_a_themes_words_and_leave_out_the_rarest(monkeypatch):
    cosines = VECTORS @ VECTORS.T
    assert (np.argsort(-cosines, axis=1)[:, :12] // 12 == np.arange(48)[:, None] // 12).all()
    monkeypatch.setattr(word_vectors, "MAX_ASSOCIATED_WORDS", 48)
    rare = sparse.csr_array(np.eye(240, 2, dtype=np.float32))
    capped = association_vectors(sparse.hstack([rare, COUNTS], format="csr"), 0)
    np.testing.assert_allclose(capped, np.vstack([np.zeros((2, 48)), VECTORS]), atol=1e-6)


@given(st.integers(0, 1000))
def test_promoting_words_only_reorders_a_topics_probabilities(seed):
    topics = np.random.default_rng(seed).dirichlet(np.ones(48), 3)
    np.testing.assert_array_equal(np.sort(promote_coherent_words(topics, COUNTS, VECTORS)), np.sort(topics))


def test_promoting_words_drops_an_intruder():
    topic = np.r_[np.linspace(2, 1, 12), 3, np.full(35, 0.01)][None]
    assert (np.argsort(-promote_coherent_words(topic, COUNTS, VECTORS)[0])[:10] < 12).all()
