"""Finding topics in raw text."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from advtopics.errors import InputError
from advtopics.models.base import TopicModel
from advtopics.models.registry import DEFAULT_MODEL, create
from advtopics.models.storage import model_files
from advtopics.progress import say
from advtopics.text.inputs import Text, as_documents, as_text
from advtopics.text.vectorizer import BagOfWords
from advtopics.text.vectors import train_word_vectors
from advtopics.topics.saving import WRITER_FILE
from advtopics.topics.summary import describe_labels, describe_words
from advtopics.topics.topics import Topics, main_topics, sentence_vectors, with_arrays
from advtopics.topics.vectorizers import fit_vectorizer

DOCUMENTS_PER_TOPIC = 25  # when the number of topics is not given
SAMPLED_DOCUMENTS = 30_000  # for word vectors
MAX_LABELS = 1000


def _word_inputs(model: TopicModel, documents: list[Text], vectorizer: Any) -> dict[str, Any]:
    """With a caller's own vectorizer, a model trains its word vectors on the counts."""
    inputs: dict[str, Any] = {}
    if "vocabulary" in model.extra_inputs():
        inputs["vocabulary"] = [word.lower() for word in vectorizer.vocabulary_]
    if "word_vectors" in model.extra_inputs() and isinstance(vectorizer, BagOfWords):
        if model.verbose:
            say("Training word vectors ...")
        sample = [documents[row] for row in np.random.default_rng(0).permutation(len(documents))[:SAMPLED_DOCUMENTS]]
        inputs["word_vectors"] = train_word_vectors(vectorizer.tokenise(sample).documents(), vectorizer.vocabulary_)
    return inputs


def _in_vocabularys_forms(seed_words: list[str], vectorizer: Any) -> list[str]:
    """Each topic's seed words, with the form that the vocabulary has of each."""
    words, found = (
        np.array(vectorizer.vocabulary_),
        vectorizer.transform([entry.replace(" ", ", ") for entry in seed_words]),
    )
    return [" ".join(dict.fromkeys([*entry.split(), *words[found[[n]].indices]])) for n, entry in enumerate(seed_words)]


def _check_device(model: Any, device: str) -> None:
    """Before the slow work, and only if the model would use one."""
    if model.neural or "embeddings" in model.extra_inputs():
        from advtopics.nn.cuda import choose_device

        choice = choose_device(device)
        if model.verbose:
            say(str(choice))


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


def _training_rows(
    model: TopicModel, counts: sparse.csr_array, vectorizer: Any, labels: list[Any] | None
) -> np.ndarray:
    """One of each document's copies, unless that leaves too few. A supervised model needs a label too."""
    rows = pd.DataFrame(
        {"original": vectorizer.originals_ if isinstance(vectorizer, BagOfWords) else range(counts.shape[0])}
    )
    if model.supervised:
        rows["label"] = labels  # a copy may be the one with the label, or may have another
    rows = rows[np.diff(counts.indptr) > 0].dropna()
    distinct = rows.drop_duplicates()
    return (distinct if len(distinct) >= model.n_topics else rows).index.to_numpy()


def _describe(model: TopicModel, counts: sparse.csr_array, embeddings: Any, labels: list[Any] | None) -> dict[str, Any]:
    about: dict[str, Any] = {"history": {name: values.tolist() for name, values in model.history_.items()}}
    if not model.infers_topics:
        return about
    topics, _ = main_topics(model, counts, embeddings)
    about["sizes"] = np.bincount(topics[topics >= 0], minlength=model.n_topics).tolist()
    if labels is not None:
        about |= describe_labels(labels, topics, model.n_topics)
    if labels is not None and model.supervised:
        hits = [guess == label for guess, label in zip(model.predict(counts), labels, strict=True) if label is not None]
        about["scores"]["accuracy"] = float(np.mean(hits))
    return about


@with_arrays()
def fit_topics(
    texts: Iterable[Any],
    n_topics: int | None = None,
    model: str = DEFAULT_MODEL,
    *,
    labels: Iterable[Any] | None = None,
    seed: int = 0,
    vectorizer: Any = None,
    device: str = "auto",
    sentences: bool = True,
    progress: bool = False,
    settings: dict[str, Any] | None = None,
) -> Topics:
    """Find topics in raw texts, or in lists of tokens.

    ``n_topics`` defaults to one for every 25 documents, from 2 to 20. ``labels`` (None for a document without one)
    train only a supervised model; for the rest they are just compared with the topics. ``vectorizer`` is a
    ``BagOfWords``, or any other, such as scikit-learn's ``CountVectorizer``. ``settings`` go to the estimator. With
    ``sentences``, a TIGAN also learns to write.
    """
    documents = as_documents(texts)
    chosen = {"n_topics": 2 if n_topics is None else n_topics, "random_state": seed, "verbose": progress}
    device = (settings or {}).get("device", device)
    estimator: Any = create(model, chosen | (settings or {}), device=device)
    _check_device(estimator, device)
    checked = _checked_labels(labels, len(documents), estimator)
    vectorizer, counts, described = fit_vectorizer(BagOfWords() if vectorizer is None else vectorizer, documents)
    notes = list(vectorizer.notes_) if isinstance(vectorizer, BagOfWords) else []
    if progress and notes:
        say("\n".join(notes))
    rows = _training_rows(estimator, counts, vectorizer, checked)
    if n_topics is None and "n_topics" not in (settings or {}):
        estimator.n_topics = int(np.clip(len(rows) // DOCUMENTS_PER_TOPIC, 2, 20))
    estimator.check_size(len(rows), counts.shape[1])
    if estimator.seeded:
        estimator.seed_words = _in_vocabularys_forms(estimator.seed_words, vectorizer)

    training, embeddings = [documents[row] for row in rows], sentence_vectors(estimator, documents, counts, device)
    estimator.fit(
        counts[rows],
        np.array([checked[row] for row in rows]) if estimator.supervised and checked else None,
        embeddings=None if embeddings is None else embeddings[rows],
        **_word_inputs(estimator, training, vectorizer),
    )
    about = {"model": model, "vectorizer": described, "vocabulary": vectorizer.vocabulary_}
    about |= describe_words(counts, rows, estimator.top_word_numbers())
    about |= _describe(estimator, counts, embeddings, checked)
    files = {}
    if sentences and estimator.writes_sentences:
        from advtopics.topics.sentences import fit_writer

        if writer := fit_writer(estimator, list(map(as_text, training)), vectorizer):
            about["writer"], files[WRITER_FILE] = writer
        elif progress:
            say("The documents' first sentences share too few words, so this model writes no sentences.")
    topics = Topics(about, files | model_files(estimator.set_params(verbose=False)))
    topics.notes, topics.device = notes, device
    if described["kind"] == "own":
        topics.vectorizer = vectorizer
    return topics
