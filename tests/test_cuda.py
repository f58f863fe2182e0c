"""The GPU path. `make gpu` runs these and the GPU benchmark."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from planted import K, fit, planted_counts, planted_texts, small

from advtopics import fit_topics
from advtopics.nn import cuda

pytestmark = [pytest.mark.cuda, pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA GPU")]
NEURAL = ["tomcat", "stomcat", "tigan", "atm", "bat", "nvdm", "prodlda", "scholar", "scholar-labels"]
NEURAL += ["tomcat-plus", "tigan-plus"]


def brief_fit(name, seed=0):
    return fit(small(name, device="cuda", n_steps=20, random_state=seed), *planted_counts())


@pytest.mark.parametrize("name", NEURAL)
def test_a_replayed_graph_gives_what_eager_steps_give(name, monkeypatch):
    """Capture also fails if a step waits for the host."""
    graphed = brief_fit(name)
    monkeypatch.setattr(cuda, "WARM_UP_STEPS", 10**9)
    np.testing.assert_allclose(graphed.components_, brief_fit(name).components_, rtol=1e-2, atol=1e-4)


def test_a_fit_does_not_depend_on_its_neighbours_on_the_card():
    jobs = [(name, seed) for name in ("tomcat", "tigan", "prodlda") for seed in range(3)]
    with ThreadPoolExecutor(len(jobs)) as threads:
        together = list(threads.map(brief_fit, *zip(*jobs, strict=True)))
    for job, model in zip(jobs, together, strict=True):
        np.testing.assert_allclose(model.components_, brief_fit(*job).components_, rtol=1e-2, atol=1e-4)


@pytest.mark.parametrize("name", ["tomcat", "tigan"])
def test_a_model_fitted_on_a_gpu_loads_without_one(name, tmp_path):
    topics = fit_topics(planted_texts()[0], K, name, device="cuda", settings={"n_steps": 200})
    topics.save(tmp_path / "model")
    script = "import advtopics; t = advtopics.load_topics('model'); print(t.words(), t.transform(['orbit']).topic[0])"
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert printed.strip() == f"{topics.words()} {topics.transform(['orbit']).topic[0]}"
