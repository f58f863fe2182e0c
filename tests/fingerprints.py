"""A few numbers for each part of the pipeline that has a recipe version. They change if the part's results do.

They must not change with the processor. So networks train in double precision, where rounding stays far below Adam's
epsilon, and libraries whose results depend on the processor have stand-ins that answer by what they are told.
"""

import sys
import zlib
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from scipy import sparse

from advtopics.corpora.dataset import Dataset
from advtopics.evaluation.disentanglement import disentanglement
from advtopics.experiments.fitting import run_job
from advtopics.experiments.inputs import MAKERS
from advtopics.experiments.job import Job
from advtopics.models.adversarial.tigan_writer import SentenceWriter
from advtopics.models.neural import NeuralModel
from advtopics.models.registry import create
from advtopics.models.storage import restore_model
from advtopics.nn import encoder
from advtopics.nn.optimiser import Adam
from advtopics.text.plain_bags import PlainBags

K, N_DOCUMENTS, N_WORDS = 3, 160, 72
SHORT = {"n_steps": 10, "imitation_steps": 4, "n_iterations": 3, "n_epochs": 3, "n_restarts": 2, "n_trials": 2}
SHORT |= {"batch_size": 24, "hidden": 16, "critic_hidden": 12, "dimensions": 16, "lda_topics": 5}
SHORT |= {"seed_words": ["w0 w1", "w2 w3", "w4 w5"]}
TOLERANCE = 1e-3  # of a number's scale, which is about 1
AS_WRITTEN = {"language": "none", "lemmas": False, "extra_stop_words": []}


def corpus():
    """Overlapping themes of uneven sizes, so that no two methods give one answer."""
    random = np.random.RandomState(0)
    themes = random.dirichlet(np.full(N_WORDS, 0.6), 5)
    shares = random.dirichlet([0.6, 0.4, 0.3, 0.2, 0.2], N_DOCUMENTS)
    counts = np.array([random.multinomial(random.randint(8, 50), row @ themes) for row in shares])
    words = np.array([f"w{number}" for number in range(N_WORDS)])
    texts = [" ".join(random.permutation(words.repeat(row))) for row in counts]
    labels, held_out = shares[:, :K].argmax(axis=1), np.arange(N_DOCUMENTS) % 5 == 0
    inputs = {
        "vocabulary": words.tolist(),
        "word_vectors": 30 * themes.T @ random.normal(size=(5, 12)) + random.normal(size=(N_WORDS, 12)),
        "embeddings": shares @ random.normal(size=(5, 20)) + 0.6 * random.normal(size=(N_DOCUMENTS, 20)),
    }
    return Dataset(sparse.csr_array(counts), words.tolist(), labels, held_out, texts), inputs


def rounded_otherwise(dataset, inputs):
    """The same corpus, a few of a single-precision number's last bits away."""
    random = np.random.RandomState(3)
    dataset.counts = dataset.counts.astype(float)
    dataset.counts.data *= 1 - 5e-7 * random.random_sample(dataset.counts.nnz)
    for name in ("word_vectors", "embeddings"):
        inputs[name] *= 1 + 3e-7 * random.normal(size=inputs[name].shape)
    return dataset, inputs


def summary(array):
    """The log of its size, and two random projections of its shape, which see every entry and its place."""
    values = np.asarray(array, float).ravel()
    size = np.linalg.norm(values) + 1e-30
    return [np.log(size), *(np.random.RandomState(1).normal(size=(2, len(values))) @ values / size)]


def told(*parts):
    """A random generator that follows from all that a library was told."""
    return np.random.RandomState(zlib.crc32(repr(parts).encode()))


class Sampler:
    """In place of tomotopy's."""

    def __init__(self, **settings):
        self.log, self.used_vocabs, self.alpha = [sorted(settings.items())], {}, [settings["alpha"]] * settings["k"]

    def add_doc(self, words):
        self.log.append(words)
        self.used_vocabs |= dict.fromkeys(words)

    def train(self, *sweeps, **options):
        self.log.append((sweeps, options, self.optim_interval))

    def get_topic_word_dist(self, *topic, **options):
        return told(self.log, topic, options).gamma(0.5, 20, len(self.used_vocabs))


def fast_text(documents, **settings):
    """In place of gensim's."""
    random = told(len(documents), documents[:200], sorted(settings.items()))
    words = sorted({word for document in documents[:200] for word in document})
    return SimpleNamespace(wv={word: random.normal(size=settings["vector_size"]) for word in words})


class Encoder:
    """In place of sentence-transformers'. Its revision and device are no part of the recipe."""

    def __init__(self, name, **options):
        self.name, self.max_seq_length = name, 512

    def encode(self, texts, batch_size=None, show_progress_bar=None, **options):
        return told(vars(self), texts, options).normal(size=(len(texts), 8))


def clipping_unevenly(method):
    """Weights at opposite bounds cancel exactly, and rounding would then choose a LeakyReLU's slope."""

    def unevenly(optimiser, *arguments):
        method(optimiser, *arguments)
        if optimiser.clip is not None:
            for number, value in enumerate(optimiser.values):
                value *= 1 - 1e-3 * (torch.arange(value.numel()) + 0.3 * number).sin().square().view_as(value)

    return unevenly


@contextmanager
def on_any_processor():
    with pytest.MonkeyPatch.context() as patch:
        for name in ("_clip", "_apply_on_cpu"):
            patch.setattr(Adam, name, clipping_unevenly(getattr(Adam, name)))
        patch.setitem(sys.modules, "tomotopy", SimpleNamespace(LDAModel=Sampler))
        patch.setitem(sys.modules, "gensim.models", SimpleNamespace(FastText=fast_text))
        patch.setitem(sys.modules, "sentence_transformers", SimpleNamespace(SentenceTransformer=Encoder))
        patch.setattr(encoder, "_load", encoder._load.__wrapped__)
        yield


@contextmanager
def networks_in_double_precision():
    fit_networks = NeuralModel._fit_networks

    def fit_doubles(model, counts, seed, targets=None, **inputs):
        targets = targets.astype(float) if targets is not None and targets.dtype == np.float32 else targets
        return fit_networks(model, counts.astype(float), seed, targets=targets, **inputs)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(NeuralModel, "_fit_networks", fit_doubles)
        torch.set_default_dtype(torch.float64)
        try:
            yield
        finally:
            torch.set_default_dtype(torch.float32)


def of_model(estimator, settings):
    """From a job to its result, as the pipeline runs it."""
    dataset, inputs = corpus()
    names = list(create(estimator, settings).extra_inputs())
    job = Job("", estimator, "", "", "topics", "", K, 0, settings, None, False, names, {}, "", 0)
    given = {name: inputs[name] for name in names}
    with on_any_processor(), networks_in_double_precision():
        outcome = run_job(job, dataset, given, "cpu")
    model, result = restore_model(outcome.model_files), outcome.result
    arrays = [model.components_, [len(topic.split()) for topic in result["topics"]]]
    if model.infers_topics:
        arrays += [model.transform(dataset.counts, given.get("embeddings")), np.sum(result["clusters"], axis=0)]
    if model.supervised:
        arrays.append(model.predict_proba(dataset.counts))
    return [number for array in [*arrays, *result["history"].values()] for number in summary(array)]


def of_vectors(name):
    """At three sizes, since the length of training follows the corpus's."""
    dataset, _ = corpus()
    numbers = []
    for copies in (1, 40, 160):
        texts = [f"{text} " * 40 if row == 1 else text for row, text in enumerate(dataset.texts)] * copies
        larger = Dataset(dataset.counts, dataset.vocabulary, dataset.labels, np.tile(dataset.held_out, copies), texts)
        with on_any_processor():
            numbers += summary(MAKERS[name](larger, AS_WRITTEN))
    return numbers


def of_writer():
    """Its weights after a few steps, what it then writes for a made-up generator, and the scores of that."""
    dataset, inputs = corpus()
    bags, sentences = PlainBags(dataset.vocabulary, AS_WRITTEN), MAKERS["sentences"](dataset, AS_WRITTEN)
    writer = SentenceWriter(n_steps=6).fit(sentences, bags.transform(sentences), 0, "cpu")
    vectors = inputs["word_vectors"]
    generator = SimpleNamespace(
        n_topics=K,
        noise_size=4,
        sample_bags=lambda codes, noise: 1 / (1 + np.exp(4 - np.c_[np.eye(K)[codes], noise] @ vectors.T[: K + 4])),
        topic_of_bags=lambda counts: (counts @ vectors[:, :K]).argmax(axis=1),
    )
    written = disentanglement(generator, writer, bags, 0)
    arrays = [np.concatenate([weights.ravel() for weights in writer.weights.values()])]
    arrays += [list(written["disentanglement"].values()), bags.transform(sum(written["sentences"], [])).toarray()]
    return [number for array in arrays for number in summary(array)]
