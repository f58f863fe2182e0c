"""Raw text to topics: what the command does, as a library."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import safetensors.numpy
from scipy import sparse
from sklearn.utils import gen_batches

from advtopics.errors import InputError
from advtopics.evaluation.summary import describe_documents, describe_labels, describe_words
from advtopics.evaluation.topics import word_distributions
from advtopics.models.base import NO_TOPIC, Supervised, TopicModel, largest_topic
from advtopics.models.registry import DEFAULT_MODEL, create
from advtopics.models.storage import model_files, restore_model
from advtopics.progress import say
from advtopics.saving import WRITER_FILE, SavedModel, pack
from advtopics.text.sentences import opening
from advtopics.text.vectorizer import BagOfWords, as_texts
from advtopics.text.vectors import embed_sentences, train_word_vectors

DOCUMENTS_PER_TOPIC = 25  # when the number of topics is not given
SAMPLED_DOCUMENTS = 30_000  # for word vectors and the sentence writer
MAX_LABELS = 1000


class Topics(SavedModel):
    """A fitted model with its preprocessing. ``estimator`` and ``vectorizer`` are the scikit-learn objects."""

    @cached_property
    def estimator(self) -> TopicModel:
        return restore_model(self.files)

    @cached_property
    def vectorizer(self) -> BagOfWords:
        return BagOfWords.fitted(self.about["vocabulary"], self.about["tokeniser"])

    def table(self, top: int = 10) -> pd.DataFrame:
        """A row for each topic: how many training documents it leads, its NPMI in them, and its words."""
        columns = {"size": self.about.get("sizes"), "coherence": self.about["coherence"]}
        return pd.DataFrame(columns | {"words": [" ".join(words) for words in self.words(top)]}).rename_axis("topic")

    def transform(self, texts: Iterable[str]) -> pd.DataFrame:
        """A row for each text: its main ``topic``, a supervised model's ``label``, and each topic's share.

        A text with no known word keeps its row, with missing values.
        """
        index, documents = texts.index if isinstance(texts, pd.Series) else None, list(as_texts(texts))
        if not documents:
            raise InputError("There are no documents.")
        counts = self.vectorizer.transform(documents)
        shares = self.estimator.transform(counts, _embeddings(self.estimator, documents, counts))
        topics = largest_topic(shares)
        frame = pd.DataFrame(shares, columns=[f"topic_{n}" for n in range(shares.shape[1])])
        if isinstance(self.estimator, Supervised):
            frame.insert(0, "label", self.estimator.predict(counts))
        frame.insert(0, "topic", pd.array(topics, dtype="Int64"))
        frame = frame.mask(pd.Series(topics == NO_TOPIC), axis=0)
        return frame if index is None else frame.set_axis(index)

    def sentences(self, topic: int, n: int = 5, seed: int = 0) -> list[str]:
        """Sentences that TIGAN's generator writes for a topic. One seed gives every topic the same noises."""
        if WRITER_FILE not in self.files:
            raise InputError("This model writes no sentences. Fit the model tigan or tigan-plus, with sentences on.")
        if not 0 <= topic < len(self.components):
            raise InputError(f"There is no topic {topic}: this model's are 0 to {len(self.components) - 1}.")
        from advtopics.models.writer import SentenceWriter

        writer = SentenceWriter(**self.about["writer"], weights=safetensors.numpy.load(self.files[WRITER_FILE]))
        model: Any = self.estimator
        noise = np.random.default_rng(seed).normal(size=(n, model.noise_size))
        return writer.write(model.sample_bags(np.full(n, topic), noise))

    def pyldavis_inputs(self, texts: Iterable[str]) -> dict[str, Any]:
        """The arguments of ``pyLDAvis.prepare``, for the texts that have a topic."""
        documents = list(as_texts(texts))
        shares = self.transform(documents).filter(like="topic_").dropna()
        counts = self.vectorizer.transform(documents)[shares.index.to_numpy()]
        return {
            "topic_term_dists": word_distributions(self.components),
            "doc_topic_dists": shares.to_numpy(),
            "doc_lengths": counts.sum(axis=1),
            "vocab": self.about["vocabulary"],
            "term_frequency": counts.sum(axis=0),
        }

    def save(self, folder: str | Path) -> None:
        self.write(Path(folder))

    def report(self, path: str | Path) -> None:
        """Write the page that ``advtopics report`` writes."""
        from advtopics.reporting.page import write_page

        write_page(self, Path(path))


def load_topics(folder: str | Path) -> Topics:
    saved = SavedModel.read(Path(folder))
    return Topics(saved.about, saved.files)


def _embeddings(model: TopicModel, texts: list[str], counts: sparse.csr_array) -> np.ndarray | None:
    if "embeddings" not in model.extra_inputs():
        return None
    return embed_sentences(texts, model.verbose) * (np.diff(counts.indptr) > 0)[:, None]  # no known word, no topic


def _word_inputs(model: TopicModel, texts: list[str], bags: BagOfWords) -> dict[str, Any]:
    inputs: dict[str, Any] = {"vocabulary": bags.vocabulary_} if "vocabulary" in model.extra_inputs() else {}
    if "word_vectors" in model.extra_inputs():
        if model.verbose:
            say("Training word vectors ...")
        rows = np.random.default_rng(0).permutation(len(texts))[:SAMPLED_DOCUMENTS]
        inputs["word_vectors"] = train_word_vectors(bags.tokenise(texts[r] for r in rows).documents(), bags.vocabulary_)
    return inputs


def _checked_labels(labels: Iterable[Any] | None, n_documents: int, model: TopicModel) -> list[Any] | None:
    values = None if labels is None else [None if pd.isna(label) else label for label in labels]
    if values is not None and len(values) != n_documents:
        raise InputError(f"There are {len(values)} labels for {n_documents} documents.")
    n_classes = len(set(values or []) - {None})
    if n_classes > MAX_LABELS:
        raise InputError(
            f"The labels have {n_classes:,} distinct values; the limit is {MAX_LABELS:,}. Is it the right column?"
        )
    if model.supervised and not n_classes:
        raise InputError(f"{type(model).__name__} learns from labels. Give them with --label-column, or labels=.")
    return values if n_classes else None


def _fit_writer(model: Any, texts: list[str], bags: BagOfWords) -> Any:
    sentences = [opening(text) for text in texts[:: 1 + len(texts) // SAMPLED_DOCUMENTS]]
    return model.fit_writer(sentences, bags.transform(sentences), int(np.clip(len(sentences) // 10, 200, 1500)))


def _describe(
    model: TopicModel,
    texts: list[str],
    counts: sparse.csr_array,
    embeddings: np.ndarray | None,
    labels: list[Any] | None,
) -> dict[str, Any]:
    top_words = model.top_word_numbers()
    about = describe_words(counts, top_words) | {"history": {name: v.tolist() for name, v in model.history_.items()}}
    if not model.infers_topics:
        return about
    topics, shares = np.empty(len(texts), int), np.empty(len(texts))
    for rows in gen_batches(len(texts), 50_000):
        proportions = model.transform(counts[rows], None if embeddings is None else embeddings[rows])
        topics[rows], shares[rows] = largest_topic(proportions), proportions.max(axis=1)
    about |= describe_documents(texts, counts, top_words, topics, shares)
    if labels is not None:
        about |= describe_labels(labels, topics, model.n_topics)
    if labels is not None and model.supervised:
        hits = [guess == label for guess, label in zip(model.predict(counts), labels, strict=True) if label is not None]
        about["scores"]["accuracy"] = float(np.mean(hits))
    return about


def fit_topics(
    texts: Iterable[str],
    n_topics: int | None = None,
    model: str = DEFAULT_MODEL,
    *,
    labels: Iterable[Any] | None = None,
    seed: int = 0,
    vectorizer: BagOfWords | None = None,
    device: str = "auto",
    sentences: bool = True,
    progress: bool = False,
    settings: dict[str, Any] | None = None,
) -> Topics:
    """Find topics in raw texts.

    ``n_topics`` defaults to one for every 25 documents, from 2 to 20. ``labels`` (None for a document without one)
    train only a supervised model; for the rest they are just compared with the topics. ``settings`` go to the
    estimator. With ``sentences``, a TIGAN also learns to write.
    """
    documents = list(as_texts(texts))
    if n_topics is None:
        n_topics = int(np.clip(sum(map(bool, documents)) // DOCUMENTS_PER_TOPIC, 2, 20))
    chosen = {"n_topics": n_topics, "random_state": seed, "verbose": progress} | (settings or {})
    estimator, bags = create(model, chosen, device=device), vectorizer or BagOfWords()
    checked = _checked_labels(labels, len(documents), estimator)
    counts = bags.fit_transform(documents)
    estimator.check_size(int(np.count_nonzero(np.diff(counts.indptr))), counts.shape[1])
    embeddings = _embeddings(estimator, documents, counts)
    inputs = _word_inputs(estimator, documents, bags) | {"embeddings": embeddings}
    if estimator.supervised and checked:
        rows = np.flatnonzero([label is not None for label in checked])
        estimator.fit(counts[rows], np.array([checked[row] for row in rows]), **inputs)
    else:
        estimator.fit(counts, **inputs)
    about = {"model": model, "tokeniser": bags.tokeniser.settings(), "vocabulary": bags.vocabulary_}
    about |= _describe(estimator, documents, counts, embeddings, checked)
    files = {}
    if sentences and hasattr(estimator, "sample_bags"):
        writer = _fit_writer(estimator, documents, bags)
        about["writer"], files[WRITER_FILE] = {"hidden": writer.hidden, "words": writer.words}, pack(writer.weights)
    return Topics(about, files | model_files(estimator.set_params(verbose=False)))
