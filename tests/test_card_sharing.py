"""Choosing a card and sharing it between fits, on a stand-in for ``torch.cuda`` that notes what breaks its rules."""

import itertools
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from planted import K, planted_texts
from threadpoolctl import threadpool_info, threadpool_limits

from advtopics import InputError, TrainingError, fit_topics, load_topics
from advtopics.experiments import executors, fitting
from advtopics.experiments.inputs import prepare
from advtopics.experiments.store import Store
from advtopics.nn import cuda, encoder
from advtopics.nn.engine import train, training_on

CARD = torch.device("cuda", 0)


@dataclass(frozen=True)
class Stream:
    number: int

    def record_event(self):
        return SimpleNamespace(synchronize=lambda: time.sleep(0.001))

    def synchronize(self):
        pass


class Card:
    """Like PyTorch, it hands out 32 streams in rotation."""

    def __init__(self):
        self.numbers, self.local = itertools.cycle(range(32)), threading.local()
        self.users, self.graphs, self.capturer = {}, {}, None
        self.faults, self.most_users, self.n_replays = [], 0, 0

    def ask(self):
        if self.capturer not in (None, threading.get_ident()):
            self.faults.append("a call during another thread's capture")

    @contextmanager
    def stream(self, stream):
        if self.users.setdefault(stream, threading.get_ident()) != threading.get_ident():
            self.faults.append("two fits on one stream")
        self.local.stream, self.most_users = stream, max(self.most_users, len(self.users))
        try:
            yield
        finally:
            if stream in self.graphs:
                self.faults.append("a graph outlives its hold on its stream")
            self.users.pop(stream, None)

    @contextmanager
    def capture(self, graph, stream, capture_error_mode):
        self.ask()
        self.capturer, self.graphs[stream] = threading.get_ident(), graph
        time.sleep(0.001)  # the other threads get their chance
        try:
            yield
        finally:
            self.capturer = None

    def graph(self):
        def replay():
            self.ask()
            self.n_replays += 1

        def reset():
            self.ask()
            self.graphs.pop(self.local.stream, None)

        return SimpleNamespace(register_generator_state=lambda generator: None, replay=replay, reset=reset)


@pytest.fixture
def card(monkeypatch):
    card = Card()
    parts = {"Stream": lambda device: Stream(next(card.numbers)), "stream": card.stream, "device": nullcontext}
    parts |= {"current_stream": lambda: card.local.stream, "CUDAGraph": card.graph, "graph": card.capture}
    for name, part in parts.items():
        monkeypatch.setattr(torch.cuda, name, part)
    return card


def fit_on(card, n_steps, loss=lambda: 1.0):
    def step():
        card.ask()
        return {"loss": torch.tensor(loss())}

    with training_on(CARD):
        card.ask()  # uploading
        train(step, n_steps, SimpleNamespace(device=CARD, generator=None), activity="Fit", progress=False)
        card.ask()  # downloading


def test_more_fits_than_streams_never_share_one_or_disturb_a_capture(card):
    lengths = [200] * 34 + [6] * 40  # the slow ones outlast a rotation of the streams
    with ThreadPoolExecutor(48) as threads:
        list(threads.map(lambda n: fit_on(card, n), lengths))
    assert card.faults == [] and card.n_replays == sum(n - cuda.WARM_UP_STEPS for n in lengths)
    assert 1 < card.most_users <= 32


def test_a_failed_fit_gives_back_its_stream_and_its_turn(card):
    for _ in range(33):
        with pytest.raises(TrainingError, match="became nan"):
            fit_on(card, 300, lambda: float("nan"))
    assert card.faults == [] and not cuda._STREAMS_IN_USE


def test_a_failed_capture_names_the_switch_and_the_switch_captures_nothing(card, monkeypatch):
    def loss():
        if card.capturer:
            raise RuntimeError("operation not permitted when stream is capturing\nand more")
        return 1.0

    with pytest.raises(TrainingError, match=r"stream is capturing\). Set ADVTOPICS_EAGER=1"):
        fit_on(card, 10, loss)
    monkeypatch.setenv("ADVTOPICS_EAGER", "1")
    fit_on(card, 10, loss)
    assert card.faults == [] and card.n_replays == 0


@pytest.fixture
def machine(monkeypatch):
    """A function that sets which cards there are, as whether each can run a kernel."""

    def set_up(*cards, warning=None, built=True):
        def is_available():
            if warning:
                warnings.warn(warning, stacklevel=1)
            return bool(cards)

        def run_kernel(card):
            if not cards[card.index]:
                raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore.")

        monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: built)
        monkeypatch.setattr(torch.cuda, "is_available", is_available)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: len(cards))
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda card: f"Card {card.index}")
        monkeypatch.setattr(cuda, "_run_kernel", run_kernel)
        cuda.choose_device.cache_clear()

    yield set_up
    cuda.choose_device.cache_clear()


@pytest.mark.parametrize(
    ("cards", "options", "device", "said"),
    [
        ([True, True], {}, "cuda:0", "Device: Card 0, because it is the first GPU that ran"),
        ([False, True], {}, "cuda:1", "Device: Card 1"),
        ([False], {}, "cpu", "cuda:0 could not run a test kernel (CUDA error: no kernel image is available"),
        ([], {"warning": "The NVIDIA driver on your system is too old."}, "cpu", "driver on your system is too old"),
        ([], {"built": False}, "cpu", "this build of PyTorch has no CUDA"),
    ],
)
def test_auto_takes_a_card_only_if_it_runs_a_kernel_and_says_why(machine, cards, options, device, said):
    machine(*cards, **options)
    choice = cuda.choose_device("auto")
    assert str(choice.device) == device and said in str(choice)


@pytest.mark.parametrize(
    ("name", "message"), [("cuda", "no kernel image"), ("cuda:2", "only 2 GPU"), ("gpu", "must be auto, cpu, cuda")]
)
def test_a_card_that_was_asked_for_is_never_replaced(machine, name, message):
    machine(False, True)
    with pytest.raises(InputError, match=message):
        cuda.choose_device(name)


def test_the_command_says_which_device_it_chose(machine, command, reviews):
    machine(False)
    said = command("fit", reviews, "-o", "model", "--model", "tomcat", "--set", "n_steps=2").err
    assert "Device: cpu, because cuda:0 could not run a test kernel" in said


@pytest.fixture
def encoders(monkeypatch, machine, card):
    """The sentence encoders that get made, on a machine with a card and with short floats."""
    made = []

    class Encoder:
        max_seq_length = 256

        def __init__(self, name, revision, device):
            self.revision, self.device, self.is_short = revision, device, False
            made.append(self)

        def bfloat16(self):
            self.is_short = True
            return self

        def encode(self, texts, **options):
            assert bool(card.users) == (self.device != "cpu")
            return np.random.default_rng(0).normal(size=(len(texts), 8))

    machine(True)
    monkeypatch.setattr(encoder, "_load", lru_cache(encoder._load.__wrapped__))
    monkeypatch.setitem(sys.modules, "sentence_transformers", SimpleNamespace(SentenceTransformer=Encoder))
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True})
    return made


def test_the_sentence_encoder_runs_on_the_chosen_device(encoders, command, reviews):
    texts = planted_texts()[0]
    fit_topics(texts, K, "sentence-kmeans", device="cpu").transform(texts)
    command("fit", reviews, "-o", "model", "--model", "sentence-kmeans", "--device", "cpu")
    command("transform", "model", reviews, "-o", "out.csv", "--device", "cpu")
    command("report", "model", reviews, "-o", "out.html", "--device", "cpu")
    load_topics("model").transform(texts)
    assert [made.device for made in encoders] == ["cpu", "cuda:0"]


def test_the_pipelines_sentence_vectors_have_one_revision_and_precision(encoders, planned, monkeypatch):
    monkeypatch.setenv("ADVTOPICS_DEVICE", "cpu")
    jobs = planned({"models.sentences": {"estimator": "sentence_kmeans.SentenceKMeans", "studies": ["topics"]}})
    prepare(next(job for job in jobs if job.model == "sentences"), Store.default())
    assert [(e.device, len(e.revision), e.is_short) for e in encoders] == [("cpu", 40, False)]


def test_a_job_that_ends_lifts_no_other_jobs_limit_on_threads(monkeypatch):
    def blas_threads():
        return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    def run_job(job, *arguments):
        job.entered.set()
        job.leave.wait(30)
        return blas_threads()

    monkeypatch.setattr(fitting, "run_job", run_job)
    jobs = [SimpleNamespace(estimator="nmf.NMF", entered=threading.Event(), leave=threading.Event()) for _ in range(2)]
    with threadpool_limits(2, "blas"):
        before, futures = blas_threads(), []
        with executors._gpu_threads() as pool:
            for job in jobs:
                futures.append(pool.submit(executors._work, job, None, {}, "cuda"))
                job.entered.wait(30)
            for job, future in zip(jobs, futures, strict=True):
                job.leave.set()
                assert future.result() <= {1}
        assert blas_threads() == before
