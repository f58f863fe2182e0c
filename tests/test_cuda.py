"""What only a real card can test. `make gpu` runs these and the GPU benchmark."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from planted import NEURAL, K, fit, planted_counts, planted_texts, small

from advtopics import fit_topics
from advtopics.models.adversarial.tigan_writer import SentenceWriter
from advtopics.nn import cuda
from advtopics.nn.draws import Draws

HAS_CARD = cuda.choose_device("auto").device.type == "cuda"
pytestmark = [pytest.mark.cuda, pytest.mark.skipif(not HAS_CARD, reason="needs an NVIDIA GPU")]


def trained(name, seed=0, n_steps=20):
    """What the card computed. Some models' topic words come from the CPU, and would agree whatever it did."""
    model = fit(small(name, device="cuda", n_steps=n_steps, random_state=seed), *planted_counts())
    return model.history_ | model.weights_


def assert_same(first, second):
    assert first.keys() == second.keys() and len(first) > 1
    for name in first:
        np.testing.assert_allclose(
            first[name], second[name], rtol=1e-2, atol=1e-3 * abs(second[name]).max(), err_msg=name
        )


@pytest.mark.parametrize("name", NEURAL)
def test_a_replayed_graph_gives_what_eager_steps_give(name, monkeypatch):
    graphed = trained(name)
    monkeypatch.setenv(cuda.EAGER_VARIABLE, "1")
    assert_same(graphed, trained(name))


def test_the_sentence_writer_is_replayed_too(monkeypatch):
    def weights():
        sentences = [" ".join(text.lower().split()[:9]) for text in planted_texts()[0]]
        return SentenceWriter(n_steps=20).fit(sentences, planted_counts()[0], 0, "cuda").weights

    graphed = weights()
    monkeypatch.setenv(cuda.EAGER_VARIABLE, "1")
    assert_same(graphed, weights())


def test_a_fit_does_not_depend_on_its_neighbours_on_the_card():
    """There are more fits than streams, and the slow ones outlast many captures of the quick ones."""
    jobs = [("prodlda", seed, 2000) for seed in range(3)]
    jobs += [(name, seed, 20) for seed in range(15) for name in ("tomcat", "tigan", "prodlda")]
    with ThreadPoolExecutor(40) as threads:
        together = list(threads.map(trained, *zip(*jobs, strict=True)))
    for job, arrays in zip(jobs, together, strict=True):
        assert_same(arrays, trained(*job))


def test_a_small_alpha_gives_no_uniform_rows():
    draws = Draws(0, cuda.choose_device("cuda").device).dirichlet(0.0003, 20_000, 100)
    assert draws.amax(dim=1).min() > 0.2 and torch.allclose(draws.sum(dim=1), draws.new_ones(()))


@pytest.mark.parametrize("name", ["tomcat", "tigan"])
def test_a_model_fitted_on_a_gpu_loads_without_one(name, tmp_path):
    topics = fit_topics(planted_texts()[0], K, name, device="cuda", settings={"n_steps": 200})
    topics.save(tmp_path / "model")
    script = "import advtopics; t = advtopics.load_topics('model'); print(t.words(), t.transform(['orbit']).topic[0])"
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert printed.strip() == f"{topics.words()} {topics.transform(['orbit']).topic[0]}"
