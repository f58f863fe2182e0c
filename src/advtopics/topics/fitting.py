"""Finding topics in raw text."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import gen_batches

from advtopics.errors import InputError
from advtopics.models.base import TopicModel, largest_topic
from advtopics.models.registry import DEFAULT_MODEL, create
from advtopics.models.storage import model_files, pack
from advtopics.progress import say
from advtopics.text.sentences import opening
from advtopics.text.vectorizer import BagOfWords, as_texts
from advtopics.text.vectors import train_word_vectors
from advtopics.topics.saving import WRITER_FILE
from advtopics.topics.summary import describe_documents, describe_labels, describe_words
from advtopics.topics.topics import Topics, sentence_vectors

DOCUMENTS_PER_TOPIC = 25  # when the number of topics is not given
SAMPLED_DOCUMENTS = 30_000  # for word vectors and the sentence writer
MAX_LABELS = 1000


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
    embeddings = sentence_vectors(estimator, documents, counts)
    inputs = _word_inputs(estimator, documents, bags) | {"embeddings": embeddings}
    if estimator.supervised and checked:
        rows = np.flatnonzero([label is not None for label in checked])
        estimator.fit(counts[rows], np.array([checked[row] for row in rows]), **inputs)
    else:
        estimator.fit(counts, **inputs)
    about = {"model": model, "tokeniser": bags.tokeniser.settings(), "vocabulary": bags.vocabulary_}
    about |= _describe(estimator, documents, counts, embeddings, checked)
    files = {}
    if sentences and estimator.writes_sentences:
        writer = _fit_writer(estimator, documents, bags)
        about["writer"], files[WRITER_FILE] = {"hidden": writer.hidden, "words": writer.words}, pack(writer.weights)
    return Topics(about, files | model_files(estimator.set_params(verbose=False)))
