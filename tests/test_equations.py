"""Each of the papers' equations against a value worked by hand."""

from math import e, exp, log, sqrt

import numpy as np
import pytest
import torch
from planted import BRIEF, SMALL, fit, planted_counts, small
from scipy import sparse, special
from sklearn.metrics import normalized_mutual_info_score

from advtopics.evaluation.clusters import cluster_scores, contingency
from advtopics.models.adversarial import stomcat, tigan, tomcat
from advtopics.models.classical.lda_inference import exp_digamma
from advtopics.models.classical.slda import _label_pass
from advtopics.models.variational.vae import ProductNorm, divergence, negative_log_likelihood
from advtopics.nn.batches import SparseRows
from advtopics.nn.critics import ClippedCritic, PenalisedCritic
from advtopics.nn.draws import Draws
from advtopics.nn.products import differentiate
from advtopics.text.weighting import inverse_document_frequency, normalised_tfidf

T = torch.tensor
CPU = torch.device("cpu")


def begin(name, **inputs):
    counts, labels = planted_counts()
    model = small(name, SMALL | {"small_start": False})  # which would shrink some gradients to rounding's size
    return model, model._begin(
        model._counts(counts, True), 0, model._labels(labels, labels >= 0).get("labels"), **inputs
    )


def test_tomcat_1_and_2_normalised_tfidf():
    counts = sparse.csr_array(np.array([[2, 1, 0], [0, 1, 0], [0, 0, 1], [0, 0, 1]], float))
    idf = inverse_document_frequency(counts)
    assert idf == pytest.approx([log(4 / 2), log(4 / 3), log(4 / 3)])
    first, second = 2 / 3 * log(2), 1 / 3 * log(4 / 3)
    assert normalised_tfidf(counts, idf).toarray()[0] == pytest.approx(np.array([first, second, 0]) / (first + second))


def test_a_word_in_every_document_keeps_a_positive_weight():
    counts = sparse.csr_array(np.array([[1, 0], [1, 3], [2, 0]], float))
    weights = normalised_tfidf(counts, inverse_document_frequency(counts))
    assert (weights.data > 0).all() and weights.sum(axis=1) == pytest.approx(1)


def test_tomcat_3_and_4_wasserstein_gap():
    critic = ClippedCritic(1, 1, torch.Generator())
    critic.load_state_dict({"first.weight": T([[1.0]]), "first.bias": T([0.0]), "scale": T([2.0]), "last": T([3.0])})
    # Activations 4, 2 | 1, -1 have mean 1.5 and variance 3.25, and the halves' means differ by 3.
    gap, _ = critic.judge(T([[4.0], [2.0]]), T([[1.0], [-10.0]]))
    assert gap.item() == pytest.approx(2 * 3 * 3 / sqrt(3.25), rel=1e-5)


def test_tomcat_5_cycle_loss():
    term = tomcat.cycle(T([[0.5, 0.5], [0.9, 0.1]]), T([[1.0, 0.0], [0.7, 0.3]]))
    assert term.loss.item() == pytest.approx((1.0 + 0.4) / 2)
    assert term.gradient.tolist() == [[-0.5, 0.5], [0.5, -0.5]]


def test_tomcat_9_balancing():
    cycle, adversarial = (tomcat.Term(None, None, T(g)) for g in ([[6.0, 8.0]], [[0.0, 0.5]]))
    assert tomcat.balance(cycle, adversarial, 2).gradient[0].tolist() == pytest.approx(
        [0.6, 0.8]
    )  # lambda = 2 × 0.5 / 10


def test_tomcat_6_and_8_weigh_each_loss_and_the_adversarial_gradient_is_not_zero():
    model, run = begin("stomcat")
    training = stomcat.Training(model, run)
    training.step()
    assert all(p.abs().max() <= 0.01 for p in training.critics.parameters)
    terms = training.objective(run.rows())
    norms = {name: term.gradient.norm().item() for name, term in terms.items()}
    assert norms["word_cycle"] == pytest.approx(2 * norms["word_adversarial"], rel=1e-4)
    assert norms["topic_cycle"] == pytest.approx(0.2 * norms["topic_adversarial"], rel=1e-4)
    label, words = terms["label"], terms["word_adversarial"]
    (at_encoding,) = torch.autograd.grad(label.output, terms["topic_adversarial"].output, label.gradient)
    assert at_encoding.norm().item() == pytest.approx(norms["topic_adversarial"], rel=1e-4)
    gradients = differentiate([words.output], list(training.generator.parameters()), [words.gradient])
    assert all(gradient.norm() > 1e-7 for gradient in gradients)


def test_tomcat_7_predictive_loss():
    model, run = begin("stomcat")
    training = stomcat.Training(model, run)
    training.classifier[-1].load_state_dict({"weight": torch.zeros(32, 4), "bias": T([0.1, 0.2, 0.3, 0.4]).log()})
    rows = T([0, 3] * 16)  # of classes 0 and 3
    assert training.objective(rows)["label"].loss.item() == pytest.approx(-(log(0.1) + log(0.4)) / 2)


def test_tigan_4_clips_each_sample():
    scores = T([[0.9, 0.1], [0.5, 0.5]]).log().requires_grad_()
    loss = tigan.code_loss(scores, T([[1.0, 0.0], [1.0, 0.0]]), 0.15)
    assert loss.item() == pytest.approx((0.15 + log(2)) / 2)
    assert torch.autograd.grad(loss, scores)[0][0].tolist() == [0, 0]


@pytest.mark.parametrize("sparse_batch", [False, True])
def test_tigan_5_reconstruction(sparse_batch):
    bag = np.array([[1, 0]], np.float32)
    batch = SparseRows.whole(sparse.csr_array(bag)) if sparse_batch else T(bag)
    assert tigan.reconstruction_loss(T([[0.8, 0.4]]).logit(), batch).item() == pytest.approx(-log(0.8) - log(0.6))


def test_tigan_6_gap_and_gradient_penalty():
    critic = PenalisedCritic(2, 1, 1, 0.2, 10.0, torch.Generator())
    weights = {"first.weight": T([[3.0], [4.0]]), "first.bias": T([1.0]), "rest.1.weight": T([[0.5]])}
    critic.load_state_dict(weights | {"rest.1.bias": T([7.0])})
    loss, parts = critic.losses(T([[1.0, 1.0]]), T([[1.0, 0.0]]), Draws(0, CPU))
    assert parts["wasserstein"].item() == pytest.approx(0.5 * 4)
    assert parts["penalty"].item() == pytest.approx((0.5 * 5 - 1) ** 2)
    assert loss.item() == pytest.approx(10 * 2.25 - 2)


def test_tigan_sif_classifier_and_topic_words():
    q, a = tigan.SIFClassifier(3, 2, 2, torch.Generator()), tigan.FIRST_SIF_A
    weights = {"vectors": T([[1.0, 0], [0, 1], [5, 5]]), "frequency": T([a, 3 * a, a]), "growth": T(0.0)}
    q.load_state_dict(weights | {"linear.weight": T([[3.0, 0], [0, 6]]), "linear.bias": T([1.0, 0])})
    # Weights 1/2 and 1/4 give the mean (2/3, 1/3).
    assert q(T([[1.0, 1, 0]]))[0].tolist() == pytest.approx([3, 2])
    assert q.word_scores().T.tolist() == [[3, 0, 15], [0, 6, 30]]


def test_tigans_adversarial_gradient_is_not_zero_and_a_and_the_vectors_are_learned():
    model, run = begin("tigan", word_vectors=np.random.default_rng(0).normal(size=(48, 8)))
    training = tigan.Training(model, run)
    vectors = training.classifier.vectors.clone()
    training.step()
    gradients = differentiate([training.critic.score(training.generate()[1])], list(training.generator.parameters()))
    assert all(gradient.norm() > 0 for gradient in gradients)
    assert training.classifier.growth != 0 and not torch.equal(vectors, training.classifier.vectors)


def test_tigans_code_prior_sets_the_codes_shares():
    model = fit(small("tigan", BRIEF, code_prior=[5, 3, 1, 1]), *planted_counts())
    codes = Draws(0, CPU).one_hot(model._code_shares(CPU), 20_000)
    assert codes.mean(dim=0).tolist() == pytest.approx([0.5, 0.3, 0.1, 0.1], abs=0.01)
    with pytest.raises(ValueError, match="2 shares, but there are 4 topics"):
        fit(small("tigan", code_prior=[1, 1]), *planted_counts())


def test_the_vaes_bound():
    assert divergence(T([[1.0]]), T([[1.0]]), 2.0).item() == pytest.approx(((e + 1) / 2 - 1 + log(2) - 1) / 2)
    assert negative_log_likelihood(T([0.25, 0.75]).log(), T([[2.0, 1.0]])).item() == pytest.approx(-log(3 / 64))


def test_product_norm_is_batch_norm_of_the_product():
    proportions, topics = Draws(0, CPU).uniform(9, 3), Draws(1, CPU).normal(3, 5)
    expected = torch.nn.functional.batch_norm(proportions @ topics, None, None, training=True, eps=1e-3)
    torch.testing.assert_close(ProductNorm(5)(proportions, topics), expected)


def test_slda_update_for_one_word():
    phi, pull = np.array([[0.5, 0.5]]), np.ones((1, 2))
    _label_pass(phi, pull, np.array([[1.0, 1.0]]), np.array([1.0]), np.array([[1.0, 0.0], [0.0, 0.0]]), 0)
    h = np.array([e, 1.0])  # the free class's exp(eta); the fixed class gives the 1 below
    expected = np.array([exp(1), exp(0)]) * np.exp(-h / (1 + h @ [0.5, 0.5]))
    assert phi[0] == pytest.approx(expected / expected.sum())


@pytest.mark.parametrize("x", [0.02, 0.5, 3.9, 4.1, 250.0])
def test_exp_digamma(x):
    assert exp_digamma(x) == pytest.approx(exp(special.digamma(x)), rel=1e-5)


def test_voted_and_one_to_one_accuracy():
    topics, labels = np.array([0, 0, 0, 1, 1, 1, -1, 1]), np.array([0, 0, 1, 0, 0, 1, 1, -1])
    scores = cluster_scores(contingency(topics, labels, 2, 2))
    nmi = normalized_mutual_info_score(labels[:7], topics[:7])
    assert scores == pytest.approx({"voted": 4 / 7, "one_to_one": 3 / 7, "nmi": nmi})
