"""Given the same weights and draws, the tuned steps give the plain transcriptions' losses and gradients."""

import numpy as np
import pytest
import torch
from harness import zipf_counts
from plain import PlainTIGAN, PlainToMCAT

from advtopics import TIGAN, SToMCAT, ToMCAT
from advtopics.models.adversarial import stomcat, tigan, tomcat
from advtopics.nn import cpu_kernels
from advtopics.nn.batches import Documents
from advtopics.nn.cuda import ResidentDocuments

K, WORDS, BATCH = 4, 60, 16


@pytest.fixture(autouse=True)
def double_precision():
    torch.set_default_dtype(torch.float64)
    yield
    torch.set_default_dtype(torch.float32)


@pytest.fixture(params=[False, True], ids=["as on a CPU", "as on a GPU"])
def resident(request, monkeypatch):
    monkeypatch.setattr(cpu_kernels, "serve", lambda tensor: not request.param)
    return request.param


class Recorder:
    def __init__(self, draws):
        self.draws, self.device, self.log = draws, draws.device, {}

    def __getattr__(self, name):
        def draw(*arguments):
            self.log.setdefault(name, []).append(getattr(self.draws, name)(*arguments))
            return self.log[name][-1]

        return draw


def begin(model, resident, **inputs):
    counts = model._counts(zipf_counts(100, WORDS, 12), reset=True).astype(float)
    run = model._begin(counts, 0, **inputs)
    matrix = run.documents.matrix
    run.documents = ResidentDocuments(matrix, torch.device("cpu")) if resident else Documents(matrix)
    run.draws = Recorder(run.draws)
    return run, torch.tensor(matrix.toarray())


def pair_up(networks, plain):
    """Copy our weights into the plain model, and return (ours, plain) for each parameter."""
    pairs = []
    for name, network in networks.items():
        ours, theirs = [p for p in network.parameters() if p.requires_grad], list(getattr(plain, name).parameters())
        if name in ("word_critic", "topic_critic"):  # ours has no BatchNorm shift or last bias, which cancel
            ours, theirs = ours[2:] + ours[:2], [*theirs[:3], theirs[4]]
        for mine, other in zip(ours, theirs, strict=True):
            other.data.copy_(as_plain(mine.data, other))
            pairs.append((mine, other))
    return pairs


def as_plain(ours, plain):
    return ours.T if ours.dim() == 2 else ours.reshape(plain.shape)


def assert_same(losses, plain_losses, pairs, optimisers, plain):
    assert losses.keys() == plain_losses.keys()
    for name in losses:
        torch.testing.assert_close(losses[name], plain_losses[name], rtol=1e-6, atol=1e-12)
    # Adam's first moment is a running mean of every gradient so far.
    means = {p: mean for optimiser in optimisers for p, mean in zip(optimiser.parameters, optimiser.means, strict=True)}
    state = plain.critics.state | plain.mappings.state
    assert len(means) == len(pairs)
    for mine, other in pairs:
        torch.testing.assert_close(as_plain(means[mine], other), state[other]["exp_avg"], rtol=1e-5, atol=1e-11)
        torch.testing.assert_close(as_plain(mine.data, other), other.data, rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize("supervised", [False, True])
def test_tomcat(supervised, resident):
    model = (SToMCAT if supervised else ToMCAT)(K, batch_size=BATCH, hidden=12, learning_rate=1e-4, device="cpu")
    labels = model._labels(np.arange(100) % 3, np.ones(100, bool))
    run, documents = begin(model, resident, targets=labels.get("labels"))
    for name in ("word_critic", "topic_critic"):  # weights at opposite bounds cancel, and rounding then picks a slope
        for parameter in run.networks[name].parameters():
            parameter.data.uniform_(-0.012, 0.012, generator=torch.Generator().manual_seed(parameter.numel()))
    training = (stomcat if supervised else tomcat).Training(model, run)
    plain = PlainToMCAT(WORDS, K, 12, 3 * supervised)
    pairs = pair_up(run.networks, plain)
    for _ in range(3):
        run.draws.log = {}
        losses = training.step()
        rows, (critic_priors, last_prior) = run.draws.log["integers"], run.draws.log["dirichlet"]
        batch_labels = run.targets[rows[-1]] if supervised else None
        expected = plain.step([documents[r] for r in rows], [*critic_priors, last_prior], batch_labels)
        assert_same(losses, expected, pairs, [training.critics, *training.optimisers], plain)


@pytest.mark.parametrize("width", [10, 20], ids=["a critic narrower than the batch", "a wider one"])
def test_tigan(width, resident):
    model = TIGAN(K, batch_size=BATCH, hidden=14, critic_hidden=width, noise_size=5, critic_steps=2, device="cpu")
    model.learning_rate = 5e-4
    run, documents = begin(model, resident, word_vectors=np.random.default_rng(0).normal(size=(WORDS, 7)))
    training, q = tigan.Training(model, run), run.networks["encoder"]
    plain = PlainTIGAN(q.vectors.data, q.frequency, K, 14, width, 5)
    pairs = pair_up(run.networks, plain)
    for _ in range(3):
        log = run.draws.log = {}
        losses = training.step()
        *noises, encoder_noise = log["normal"]
        batches = [documents[rows] for rows in log["integers"]]
        expected = plain.step(batches, log["one_hot"], noises, log["uniform"], encoder_noise)
        optimisers = [training.critic_optimiser, training.optimiser, training.noise_optimiser]
        assert_same(losses, expected, pairs, optimisers, plain)
