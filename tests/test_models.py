"""What must hold of every model."""

import random
import warnings
from functools import cache

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from planted import BRIEF, NAMES, VOCABULARY, K, embeddings_for, fit, planted_counts, planted_texts, small, transform
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import estimator_checks_generator

from advtopics import BagOfWords, InputError, TrainingError
from advtopics.evaluation.clusters import contingency, voted_accuracy
from advtopics.models.adversarial.bat import PairCritic
from advtopics.models.adversarial.tigan import VECTOR_LENGTH
from advtopics.models.storage import model_files, restore_model
from advtopics.nn.batches import Documents, dense
from advtopics.nn.cuda import ResidentDocuments

COUNTS, LABELS = planted_counts()
WITH_ENCODER = [name for name in NAMES if name != "atm"]
SUPERVISED = ["stomcat", "slda", "scholar-labels"]
# What they need to settle on a corpus of 240 short documents.
SETTLED = {"lda": {"alpha": 0.1}, "lda-kmeans": {"alpha": 0.1}, "sent2vec-kmeans": {"n_epochs": 200}}
SETTLED |= {name: {"n_steps": 500, "learning_rate": 0.003} for name in ("atm", "bat")}
SETTLED |= {name: {"n_steps": 500, "learning_rate": 0.004} for name in ("prodlda", "scholar", "scholar-labels")}
SETTLED |= {"nvdm": {"learning_rate": 0.01}, "tigan": {"n_trials": 5}}


@cache
def fitted(name):
    return fit(small(name, **SETTLED.get(name, {})), COUNTS, LABELS)


@pytest.mark.parametrize("name", [name for name in NAMES if name != "nvdm"])
def test_recovers_planted_topics(name):
    model = fitted(name)
    themes = model.top_word_numbers(5) // 12
    assert sorted(themes[:, 0]) == list(range(K))
    assert (themes == themes[:, :1]).mean() >= 0.9
    if model.infers_topics:
        counts, labels = planted_counts(seed=1)
        assert voted_accuracy(contingency(model.main_topic(counts, embeddings_for(model, counts)), labels, K, K)) > 0.9


def test_nvdm_separates_planted_topics():
    """Its dimensions have any sign and rotation, so a topic is a direction and not an axis."""
    shares = transform(fitted("nvdm"), COUNTS)
    centres = np.array([shares[label == LABELS].mean(axis=0) for label in range(K)])
    assert (np.linalg.norm(shares[:, None] - centres, axis=2).argmin(axis=1) == LABELS).mean() > 0.9


def test_prodlda_still_reads_short_documents_with_many_topics():
    draw = np.random.RandomState(0).multinomial
    counts = np.array([draw(3, np.eye(K)[label].repeat(12) / 12) for label in LABELS])
    authors, ours = (
        np.log(small("prodlda", n_topics=48, n_steps=600, **settings).fit_transform(counts)).std(axis=0).mean()
        for settings in ({"norm_epsilon": 1e-3}, {})
    )
    assert authors < 0.01 and ours > 0.5  # how far documents differ


def test_bats_critic_normalises_real_and_generated_pairs_apart():
    critic = PairCritic(3, 5, 8, torch.Generator().manual_seed(0))
    encoded, real, topics, fake = (
        torch.rand(6, n, generator=torch.Generator().manual_seed(s)) for s, n in enumerate([3, 5, 3, 5])
    )
    gap = critic.pair_gap(encoded, real, topics, fake).item()
    assert abs(gap) > 1e-3 and critic.pair_gap(encoded + 1, real, topics, fake).item() == pytest.approx(gap, abs=1e-5)


def test_tigans_vectors_are_alike_but_for_where_they_start():
    for classifier in ("pretrained", "random"):
        vectors = [
            fit(small("tigan", BRIEF, classifier=classifier, learning_rate=rate), COUNTS, LABELS).weights_[
                "encoder.vectors"
            ]
            for rate in (1e-9, 0.1)
        ]
        assert np.linalg.norm(vectors[0], axis=1) == pytest.approx(VECTOR_LENGTH, rel=1e-4)
        assert not np.allclose(np.linalg.norm(vectors[1], axis=1), VECTOR_LENGTH, rtol=1e-3)


def test_a_short_list_of_keywords_is_filled_from_its_own_theme():
    model = fit(small("keywords", n_added=1), COUNTS, LABELS)
    assert (model.top_word_numbers(10) // 12 == np.arange(K)[:, None]).all()


@pytest.mark.parametrize(
    ("name", "settings"),
    [("tomcat", {"lipschitz": "penalty"}), ("tomcat", {"word_cycle": 0}), ("tomcat", {"topic_cycle": 0})]
    + [("tigan", {"code_floor": 5}), ("tigan", {"autoencoder": False}), ("tigan", {"classifier": "random"})]
    + [("tigan", {"classifier": "linear"}), ("prodlda", {"log_counts": False})]
    + [("tigan", {"shared_optimiser": False}), ("tigan", {"encoder_noise": 0}), ("tomcat", {"small_start": False})],
)
def test_each_switch_changes_the_fit(name, settings):
    usual, switched = (fit(small(name, BRIEF, **s), COUNTS, LABELS) for s in ({}, settings))
    assert not np.allclose(transform(usual, COUNTS), transform(switched, COUNTS))


@pytest.mark.parametrize("name", ["graph-topics", "tigan-plus"])
def test_sentence_vectors_alone_place_a_document_with_no_known_word(name):
    model = fit(small(name, pretrained=True), COUNTS, LABELS)
    embeddings = embeddings_for(model, COUNTS)
    assert (model.main_topic(0 * COUNTS, embeddings) == model.main_topic(COUNTS, embeddings)).mean() > 0.95


@pytest.mark.parametrize("name", WITH_ENCODER)
def test_a_document_gets_the_same_answer_alone_twice_and_in_any_order(name):
    model, order = fitted(name), np.random.default_rng(0).permutation(240)
    shares = transform(model, COUNTS)
    assert shares.min() >= 0 and shares.sum(axis=1) == pytest.approx(1)
    np.testing.assert_array_equal(transform(model, COUNTS), shares)
    np.testing.assert_allclose(transform(model, COUNTS[order]), shares[order], atol=1e-9)
    np.testing.assert_allclose(transform(model, COUNTS[[7]]), shares[[7]], atol=1e-9)


@pytest.mark.parametrize("name", NAMES)
def test_awkward_documents(name):
    """An empty one, one-word ones, a word in all the rest, an unused word, and fewer documents than a batch."""
    rows = COUNTS[:17].toarray()
    rows[1:3], rows[:, 0], rows[:, 47], rows[5] = 0, 1, 0, 0
    counts = sparse.csr_array(rows)
    model = fit(small(name, BRIEF), counts, LABELS[:17])
    assert np.isfinite(model.components_).all() and model.components_.shape == (K, 48)
    if model.infers_topics:
        assert transform(model, counts).sum(axis=1) == pytest.approx(1.0 * (np.arange(17) != 5))
        assert np.flatnonzero(model.main_topic(counts, embeddings_for(model, counts)) == -1).tolist() == [5]
        assert not transform(model, counts[[5]]).any()


@pytest.mark.parametrize("name", NAMES)
def test_impossible_sizes_are_refused(name):
    with pytest.raises(InputError, match="n_topics=1"):
        small(name, n_topics=1)
    with pytest.raises(InputError, match="limit|less than or equal to 1000"):
        small(name, n_topics=1001)
    for counts, k in ((COUNTS[:3], 4), (COUNTS, 49)):
        with pytest.raises(InputError, match="Ask for fewer topics"):
            fit(small(name, n_topics=k), counts, LABELS[: counts.shape[0]])


@pytest.mark.parametrize("name", NAMES)
def test_a_seed_repeats_and_global_state_is_untouched(name):
    def state():
        return random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()

    before = state()
    first, second = (fit(small(name, BRIEF), COUNTS, LABELS) for _ in range(2))
    if first.infers_topics:
        transform(first, COUNTS)
    np.testing.assert_array_equal(first.components_, second.components_)
    assert state() == before and torch.tensor(1e-30) * 1e-10 > 0


@pytest.mark.parametrize("name", NAMES)
def test_saving_changes_nothing(name):
    model = fitted(name)
    restored = restore_model(model_files(model))
    assert restored.top_words(VOCABULARY) == model.top_words(VOCABULARY)
    assert restored.get_params() == model.get_params()
    if model.infers_topics:
        np.testing.assert_allclose(transform(restored, COUNTS), transform(model, COUNTS), atol=1e-12)


@pytest.mark.parametrize("name", [name for name in NAMES if name not in SUPERVISED])
def test_unsupervised_models_ignore_labels(name):
    with_labels, without = (fit(small(name, BRIEF), COUNTS, labels) for labels in (LABELS, None))
    np.testing.assert_array_equal(with_labels.components_, without.components_)


@pytest.mark.parametrize("name", SUPERVISED)
def test_no_label_is_seen_in_prediction(name):
    counts, labels = planted_counts(seed=1)
    assert fitted(name).score(counts, labels) > 0.9
    # Identical documents with different labels: only a leak could tell them apart, even in the training set.
    twins, twin_labels = sparse.vstack([COUNTS, COUNTS], format="csr"), np.repeat(["a", "b"], 240)
    model = small(name, BRIEF)
    shares = model.fit_transform(twins, twin_labels)
    np.testing.assert_allclose(shares[:240], shares[240:], atol=1e-9)
    assert model.score(twins, twin_labels) == 0.5
    with pytest.raises(InputError, match="one class"):
        model.fit(COUNTS, np.zeros(240))


def test_atm_says_that_it_has_no_encoder():
    with pytest.raises(InputError, match="no encoder"):
        fitted("atm").transform(COUNTS)


@pytest.mark.parametrize("name", ["tomcat", "tigan", "prodlda", "nvdm", "scholar", "atm", "bat"])
def test_a_nan_loss_stops_training_and_leaves_no_model(name):
    model = small(name, learning_rate=1e38)
    with pytest.raises(TrainingError, match="loss became"):
        fit(model, COUNTS, LABELS)
    assert not hasattr(model, "components_")


@pytest.mark.parametrize("name", [name for name in WITH_ENCODER if name not in ("keywords", "sentence-kmeans")])
def test_scikit_learns_checks(name):
    """ATM has no transform to check, and the two others need inputs that the checks cannot give."""
    model = small(name, BRIEF | {"n_steps": 2, "hidden": 4, "n_trials": 1}, n_topics=2)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for instance, check in estimator_checks_generator(model):
            if check.func.__name__ != "check_array_api_input":
                check(instance)


@pytest.mark.parametrize("name", ["tomcat", "stomcat", "tigan", "lda", "tomcat-plus"])
def test_pipeline_and_grid_search(name):
    pipeline = make_pipeline(BagOfWords(), small(name, BRIEF))
    texts, labels = planted_texts()
    search = GridSearchCV(pipeline, {f"{pipeline.steps[1][0]}__n_topics": np.array([2, 4])}, cv=2, error_score="raise")
    assert search.fit(texts, labels).transform(texts).shape == (240, search.best_estimator_[1].n_topics)
    assert np.isfinite(search.cv_results_["mean_test_score"]).all()


def test_a_large_sparse_corpus_is_never_made_dense():
    n = 300_000  # 240 GB if it were
    counts = sparse.csr_array((np.ones(n), np.arange(n) % 200_000, np.arange(n + 1)), shape=(n, 200_000))
    model = small("tomcat", BRIEF | {"n_steps": 1, "hidden": 2, "batch_size": 2}).fit(counts)
    assert model.transform(counts).shape == (n, K)


@given(st.lists(st.integers(0, 239), min_size=1, max_size=20))
def test_both_kinds_of_batch_hold_the_same_documents(rows):
    for documents in (Documents(COUNTS), ResidentDocuments(COUNTS, torch.device("cpu"))):
        np.testing.assert_array_equal(dense(documents.take(torch.tensor(rows))), COUNTS[rows].toarray())
