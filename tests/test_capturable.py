"""A replayed CUDA graph repeats one step's kernels on the same memory. With no card, this checks that it may.

Steps run on PyTorch's meta device, which takes the GPU's branches and holds no values: reading one on the host fails,
and so does an operation whose result's shape depends on them.
"""

import pytest
import torch
from planted import BRIEF, NEURAL, fit, planted_counts, small
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from advtopics.models import neural
from advtopics.models.adversarial import tigan_writer
from advtopics.models.graph import tomcat_plus
from advtopics.nn import cuda, engine
from advtopics.nn.draws import Draws

META = torch.device("meta")
VARIANTS = [(name, {}) for name in NEURAL] + [
    ("tomcat", {"lipschitz": "penalty"}),
    ("tomcat", {"word_cycle": 0, "topic_cycle": 0}),
    ("tigan", {"classifier": "linear", "critic_steps": 2}),
    ("tigan", {"classifier": "random", "autoencoder": False, "code_prior": [4, 3, 2, 1]}),
    ("prodlda", {"log_counts": False}),
]


class Trace(TorchDispatchMode):
    """What a step asks of the card."""

    def __init__(self):
        super().__init__()
        self.calls, self.read, self.made = [], {}, {}

    def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
        given = tree_leaves([arguments, keywords])
        result = operation(*arguments, **keywords or {})
        for tensor in filter(torch.is_tensor, [*given, *tree_leaves(result)]):
            assert tensor.is_meta or tensor.dim() == 0, f"{operation} uses a tensor of the host's"
        storages = {id(s): s for s in (value.untyped_storage() for value in given if torch.is_tensor(value))}
        self.read |= storages
        for tensor in filter(torch.is_tensor, tree_leaves(result)):
            if id(storage := tensor.untyped_storage()) not in storages:
                self.made[id(storage)] = storage
        self.calls.append([operation, *map(described, given)])
        return result


def described(value):
    if torch.is_tensor(value):
        return (value.shape, value.stride(), value.dtype) if value.is_meta else value.item()
    return None if isinstance(value, torch.Generator) else value


def check(step):
    totals, traces = engine._Totals(step), [Trace(), Trace()]
    for _ in range(cuda.WARM_UP_STEPS):
        totals()
    for trace in traces:
        with trace:
            totals()
    captured, following = traces
    assert captured.calls == following.calls, "the step depends on something that the host counts"
    assert not captured.made.keys() & following.read.keys(), "the step keeps its state in a new tensor"


class TracedError(Exception):
    pass


class MetaDraws(Draws):
    def __init__(self, seed, device):
        super().__init__(seed, torch.device("cpu"))
        self.device = device


@pytest.fixture
def traced(monkeypatch):
    """Fits go to the meta device, and their training loops are checked in place of being run."""

    def train(step, *arguments, activity, **options):
        check(step)
        if not activity.startswith("Imitating"):
            raise TracedError

    monkeypatch.setattr(tomcat_plus, "train", train)
    for module in (neural, tigan_writer):
        monkeypatch.setattr(module, "choose_device", lambda name: cuda.Choice(META, ""))
        monkeypatch.setattr(module, "Draws", MetaDraws)
        monkeypatch.setattr(module, "train", train)
    return pytest.raises(TracedError)


@pytest.mark.parametrize(("name", "settings"), VARIANTS, ids=str)
def test_a_models_step_can_be_captured(traced, name, settings):
    with traced:
        fit(small(name, BRIEF, **settings), *planted_counts())


def test_the_sentence_writers_step_can_be_captured(traced):
    with traced:
        tigan_writer.SentenceWriter().fit(["wheat and barley grow"] * 240, planted_counts()[0], 0)


def reads_a_value(state):
    return state["x"].sum() * state["x"].max().item()


def selects_by_value(state):
    return state["x"][state["x"] > 0].sum()


def uploads(state):
    return (state["x"] + torch.tensor([1.0, 2.0]).to(META)).sum()


def counts_on_the_host(state):
    state["n"] += 1
    return state["x"].sum() / state["n"]


def rebinds_its_state(state):
    state["x"] = state["x"] * 0.5
    return state["x"].sum()


@pytest.mark.parametrize("fault", [reads_a_value, selects_by_value, uploads, counts_on_the_host, rebinds_its_state])
def test_the_check_finds_each_fault(fault):
    state = {"x": torch.ones(2, device=META), "n": 0}
    check(lambda: {"loss": state["x"].mul_(0.5).sum()})
    with pytest.raises((AssertionError, RuntimeError)):
        check(lambda: {"loss": fault(state)})
