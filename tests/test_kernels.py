"""The shared layers' short cuts give what autograd and torch's own operations give."""

import numpy as np
import pytest
import torch
from fingerprints import networks_in_double_precision, on_any_processor
from hypothesis import given
from hypothesis import strategies as st
from planted import BRIEF, NEURAL, fit, planted_counts, small
from scipy import sparse, stats
from torch import nn

from advtopics.models import neural
from advtopics.nn import cpu_kernels, critics
from advtopics.nn.average import Average
from advtopics.nn.batches import SparseRows, dense, entries, subtract
from advtopics.nn.cuda import ResidentDocuments
from advtopics.nn.draws import Draws
from advtopics.nn.layers import Linear, log_softmax_at, softmax_
from advtopics.nn.optimiser import Adam
from advtopics.nn.products import differentiate, multiply_transposed

CPU = torch.device("cpu")
seeds, sizes = st.integers(0, 2**20), st.integers(1, 70)


def sparse_batch(seed, n_rows, n_columns):
    values = np.random.default_rng(seed).poisson(0.4, (n_rows, n_columns))
    return SparseRows.whole(sparse.csr_array(values.astype(np.float32)))


@given(seeds, sizes, st.sampled_from([1e-3, 1, 30, 1e6]), st.sampled_from([-1e4, 0, 50]))
def test_softmax(seed, width, scale, shift):
    scores = scale * Draws(seed, CPU).normal(3, width) + shift
    torch.testing.assert_close(softmax_(scores.clone()), scores.softmax(dim=1), rtol=2e-5, atol=1e-29)


@pytest.mark.parametrize("bad", [float("nan"), -float("nan"), float("inf")])
def test_a_number_that_is_not_finite_stays_in_sight(bad):
    scores = torch.zeros(2, 40)
    scores[0, 7] = bad
    assert softmax_(scores).isnan().all(dim=1).tolist() == [True, False]
    layer = Linear(40, 2, torch.Generator(), bias=False)
    Adam([layer], 0.1, (0.5, 0.9), clip=0.01).apply([torch.full((40, 2), bad)])
    assert layer.weight.isnan().all()


@given(seeds, sizes, sizes)
def test_log_softmax_at_a_sparse_batchs_entries(seed, n_rows, width):
    batch, scores = sparse_batch(seed, n_rows, width), Draws(seed, CPU).normal(n_rows, width).requires_grad_()
    ours, plain = log_softmax_at(batch, 3 * scores), entries(batch, (3 * scores).log_softmax(dim=1))
    slopes = Draws(seed + 1, CPU).normal(len(plain))
    torch.testing.assert_close(ours, plain)
    torch.testing.assert_close(*(torch.autograd.grad(y, scores, slopes) for y in (ours, plain)), rtol=1e-4, atol=1e-4)
    torch.testing.assert_close(subtract(scores.detach(), batch), scores.detach() - dense(batch))


@given(seeds, sizes, sizes)
def test_the_clipped_critics_slopes(seed, size, width):
    hidden, weights = Draws(seed, CPU).normal(2 * size, width).double(), Draws(seed + 1, CPU).normal(width).double()
    torch.testing.assert_close(critics._gap_slopes_on_cpu(hidden.clone(), weights), critics.gap_slopes(hidden, weights))


@given(seeds, st.lists(st.sampled_from(["dense", "sparse", "transposed", "direct"]), min_size=1, max_size=4))
def test_a_kept_gradient_is_autograds_however_the_weight_is_used(seed, uses):
    layer, draws = Linear(40, 3, torch.Generator().manual_seed(seed)), Draws(seed, CPU)
    words, hidden, batch = draws.normal(5, 40).requires_grad_(), draws.normal(5, 3), sparse_batch(seed, 5, 40)
    ways = {"dense": lambda: layer(words), "sparse": lambda: layer(batch), "direct": lambda: layer.weight}
    ways["transposed"] = lambda: multiply_transposed(hidden, layer.weight)

    def loss():
        return sum(ways[use]().sin().sum() for use in uses) + words.sum() + layer.bias.sum()

    wanted = [layer.weight, layer.bias, words]
    expected = torch.autograd.grad(loss(), wanted)
    Adam([layer], 0.1, (0.5, 0.9))
    differentiate([loss()], [words])  # a pass that does not want the weight's gradient must leave nothing behind
    for _ in range(2):
        torch.testing.assert_close(differentiate([loss()], wanted), list(expected))


@pytest.mark.parametrize("on_cpu", [True, False], ids=["the CPU's gammas", "the GPU's"])
@pytest.mark.parametrize(("alpha", "k"), [(0.0003, 100), (0.01, 100), (0.1, 5), (3.0, 4)])
def test_the_dirichlet_prior(monkeypatch, on_cpu, alpha, k):
    monkeypatch.setattr(cpu_kernels, "serve", lambda tensor: on_cpu)
    draws = Draws(0, CPU).dirichlet(alpha, 20_000, k).numpy()
    assert draws.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert not (draws.max(axis=1) == draws.min(axis=1)).any()  # as a row is whose gammas have all underflowed
    for share in (1e-6, 0.05, 0.5, 0.95):
        assert k * (draws > share).mean() == pytest.approx(k * stats.beta.sf(share, alpha, (k - 1) * alpha), abs=0.04)


def test_the_average_remembers_its_share_of_the_steps():
    layer = nn.Linear(1, 1)
    average = Average(layer, 0.25)
    for step in range(1, 1001):
        layer.weight.detach().fill_(step)
        average.update(1)
    assert average.weights()["weight"].item() == pytest.approx(800, rel=0.01)  # the mean of t under a density of t³


def test_averaging_changes_the_topics_and_not_the_training():
    last, averaged = (fit(small("tomcat", n_steps=30, averaged_share=s), *planted_counts()) for s in (0, 0.5))
    np.testing.assert_equal(last.history_, averaged.history_)
    assert not np.allclose(last.components_, averaged.components_, rtol=1e-3)


@pytest.mark.parametrize("name", NEURAL)
def test_the_gpus_batches_and_operations_give_the_cpus_losses(name, monkeypatch):
    monkeypatch.setattr(Draws, "_gamma", lambda draws, alpha, shape: draws.uniform(*shape) + 0.5)

    def losses():
        with on_any_processor(), networks_in_double_precision():
            return fit(small(name, BRIEF), *planted_counts()).history_

    on_cpu = losses()
    monkeypatch.setattr(cpu_kernels, "serve", lambda tensor: False)
    monkeypatch.setattr(neural, "place", ResidentDocuments)
    for loss, values in losses().items():
        np.testing.assert_allclose(values, on_cpu[loss], rtol=1e-5, err_msg=loss)


@pytest.mark.parametrize("name", ["stomcat", "tigan", "nvdm"])
def test_a_snapshot_is_what_a_shorter_fit_gives_and_leaves_the_training_alone(name):
    counts, labels = planted_counts()
    settings = {"classifier": "linear", "n_trials": 1} if name == "tigan" else {}
    watched, whole, short = (small(name, n_steps=n, averaged_share=0.5, **settings) for n in (20, 20, 5))
    snapshots = watched.fit_with_snapshots([0.25, 0.5], counts, labels)
    assert list(snapshots) == [5, 10]
    for found, expected in (watched, whole.fit(counts, labels)), (snapshots[5], short.fit(counts, labels)):
        np.testing.assert_array_equal(found.components_, expected.components_)
        np.testing.assert_array_equal(found.transform(counts), expected.transform(counts))
