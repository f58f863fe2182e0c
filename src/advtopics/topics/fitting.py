"""Finding topics in raw text."""

import zlib
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from advtopics.errors import InputError
from advtopics.models.base import MIN_TOPICS, TopicModel
from advtopics.models.registry import DEFAULT_MODEL, create
from advtopics.models.storage import model_files
from advtopics.progress import say
from advtopics.text.inputs import Text, as_documents, as_text
from advtopics.text.vectorizer import BagOfWords
from advtopics.text.vectors import train_word_vectors
from advtopics.topics.encoding import Encoder
from advtopics.topics.reading import Reading
from advtopics.topics.saving import WRITER_FILE
from advtopics.topics.summary import assess
from advtopics.topics.themes import Themes, checked_themes, keeping_theme_words, theme_columns, theme_names
from advtopics.topics.topics import Topics, with_arrays
from advtopics.topics.vectorizers import fit_vectorizer

DOCUMENTS_PER_TOPIC, MOST_TOPICS = 25, 20  # for a model that is not told how many topics, and cannot choose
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


def _in_fixed_order(documents: list[Text], labels: list[Any] | None) -> tuple[list[Text], list[Any] | None]:
    """Shuffled by their content, so that the order in which they came changes nothing."""

    def key(row: int) -> tuple[int, Text, str]:
        checksum = zlib.crc32(as_text(documents[row]).encode("utf-8", "replace"))
        return checksum, documents[row], str(labels[row]) if labels else ""

    rows = sorted(range(len(documents)), key=key)
    return [documents[row] for row in rows], labels and [labels[row] for row in rows]


def _training_rows(model: TopicModel, is_filled: np.ndarray, vectorizer: Any, labels: list[Any] | None) -> np.ndarray:
    """One of each document's copies, unless that leaves too few. A supervised model needs a label too."""
    rows = pd.DataFrame(
        {"original": vectorizer.originals_ if isinstance(vectorizer, BagOfWords) else range(len(is_filled))}
    )
    if model.supervised:
        rows["label"] = labels  # a copy may be the one with the label, or may have another
    rows = rows[is_filled].dropna()
    distinct = rows.drop_duplicates()
    return (distinct if len(distinct) >= (model.n_topics or MIN_TOPICS) else rows).index.to_numpy()


def _estimator(model: str, settings: dict[str, Any], device: str, encoder: str | Path | None) -> Any:
    estimator: Any = create(model, settings, device=device, **{} if encoder is None else {"pretrained": True})
    if encoder is not None and "embeddings" not in estimator.extra_inputs():
        raise InputError(f"{model} takes no encoder. These do: graph-topics, tigan-plus and sentence-kmeans.")
    _check_device(estimator, device)
    return estimator


@with_arrays()
def fit_topics(
    texts: Iterable[Any],
    n_topics: int | None = None,
    model: str = DEFAULT_MODEL,
    *,
    encoder: str | Path | None = None,
    themes: Themes | None = None,
    labels: Iterable[Any] | None = None,
    seed: int = 0,
    vectorizer: Any = None,
    device: str = "auto",
    sentences: bool = True,
    progress: bool = False,
    settings: dict[str, Any] | None = None,
) -> Topics:
    """Find topics in raw texts, or in lists of tokens. Their order does not matter.

    Without ``n_topics``, the default model chooses how many; most others take one for every 25 documents, from 2 to
    20. ``encoder`` is a sentence encoder's name on Hugging Face, or its folder. ``themes``, such as
    ``{"Fees": ["fee", "charge"]}``, are sure to be among the topics. ``labels`` (None for a document without one)
    train only a supervised model; for the rest they are just compared with the topics. ``vectorizer`` is a
    ``BagOfWords``, or any other, such as scikit-learn's ``CountVectorizer``. ``settings`` go to the estimator. With
    ``sentences``, a TIGAN also learns to write.
    """
    notes = list[str]()

    def note(*lines: str) -> None:
        notes.extend(lines)
        if progress and lines:
            say("\n".join(lines))

    documents = as_documents(texts)
    chosen: dict[str, Any] = {} if n_topics is None else {"n_topics": n_topics}
    chosen |= {"random_state": seed, "verbose": progress} | (settings or {})
    device = chosen.get("device", device)
    estimator = _estimator(model, chosen, device, encoder)
    known = checked_themes(themes or {})
    if known and "themes" not in estimator.get_params():
        raise InputError(f"{model} takes no themes. These do: graph-topics, tomcat-plus and tigan-plus.")
    is_guessed = "n_topics" not in chosen and not estimator.chooses_n_topics
    if is_guessed:
        estimator.n_topics = MIN_TOPICS
    documents, checked = _in_fixed_order(documents, _checked_labels(labels, len(documents), estimator))
    sentence_encoder = None
    if "embeddings" in estimator.extra_inputs():
        sentence_encoder = Encoder() if encoder is None else Encoder(str(encoder))
        sentence_encoder.check(device)

    vectorizer = BagOfWords(estimator.vocabulary_size) if vectorizer is None else vectorizer
    vectorizer, counts, described = fit_vectorizer(keeping_theme_words(vectorizer, known), documents)
    is_ours = isinstance(vectorizer, BagOfWords)
    note(*vectorizer.notes_ if is_ours else [])
    embeddings = sentence_encoder.vectors(documents, device, progress) if sentence_encoder else None
    reading = Reading(counts, vectorizer.n_unknown_ if is_ours else np.zeros(len(documents), int), embeddings)
    rows = _training_rows(estimator, reading.is_filled(), vectorizer, checked)
    if is_guessed:
        estimator.n_topics = len(known) + int(np.clip(len(rows) // DOCUMENTS_PER_TOPIC, MIN_TOPICS, MOST_TOPICS))
    if known:
        estimator.themes, missed = theme_columns(known, vectorizer)
        note(*missed)
    estimator.check_size(len(rows), counts.shape[1])
    if estimator.seeded:
        estimator.seed_words = _in_vocabularys_forms(estimator.seed_words, vectorizer)

    training = [documents[row] for row in rows]
    estimator.fit(
        counts[rows],
        np.array([checked[row] for row in rows]) if estimator.supervised and checked else None,
        embeddings=None if embeddings is None else embeddings[rows],
        **_word_inputs(estimator, training, vectorizer),
    )
    if estimator.n_topics is None:
        note(f"The documents fall into {len(estimator.components_)} topics. For more or fewer, use -k, or n_topics=.")
    elif is_guessed and not estimator.seeded:
        note(f"{model} cannot choose a number of topics, so it made {estimator.n_topics}. Use -k, or n_topics=.")

    about, files = assess(estimator, reading, rows, checked)
    about |= {"model": model, "vectorizer": described, "vocabulary": vectorizer.vocabulary_}
    if known:
        about |= theme_names(list(known), about)
    if n_unused := about.get("sizes", []).count(0):
        note(f"{n_unused} of the {len(estimator.components_)} topics got no document. There may be fewer themes.")
    if sentence_encoder:
        about["encoder"] = asdict(sentence_encoder)
    if sentences and estimator.writes_sentences:
        from advtopics.topics.sentences import fit_writer

        if writer := fit_writer(estimator, list(map(as_text, training)), vectorizer):
            about["writer"], files[WRITER_FILE] = writer
        else:
            note("The documents' first sentences share too few words, so this model writes no sentences.")
    topics = Topics(about, files | model_files(estimator.set_params(verbose=False)))
    topics.notes, topics.device = notes, device
    if described["kind"] == "own":
        topics.vectorizer = vectorizer
    return topics
