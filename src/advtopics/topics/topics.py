"""A fitted model with its preprocessing: what the command does with one, as a library."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context

from advtopics.errors import InputError
from advtopics.evaluation.topics import word_distributions
from advtopics.models.base import NO_TOPIC, TopicModel, largest_topic
from advtopics.models.storage import restore_model
from advtopics.text.inputs import Text, as_documents, as_text
from advtopics.topics.encoding import Encoder
from advtopics.topics.likeness import Likeness
from advtopics.topics.reading import Reading
from advtopics.topics.saving import LIKENESS_FILE, WRITER_FILE, SavedModel
from advtopics.topics.summary import typical_documents
from advtopics.topics.vectorizers import OwnVectorizer, count_known, restore_vectorizer


def with_arrays() -> Any:
    """A decorator, under which estimators give arrays whatever a caller has asked of scikit-learn."""
    return config_context(transform_output="default")


class Topics(SavedModel):
    """A fitted model with its preprocessing. ``estimator`` and ``vectorizer`` are the scikit-learn objects.

    Topics are numbered by size here, and ``order`` has the estimator's own number for each.
    ``notes`` says what fitting found and set aside. They quote the documents, so they are not saved. Nor is ``device``,
    which is where a sentence encoder runs.
    """

    notes: Sequence[str] = ()
    device: str = "auto"

    @cached_property
    def estimator(self) -> TopicModel:
        return restore_model(self.files)

    @cached_property
    def vectorizer(self) -> Any:
        return restore_vectorizer(self.about)

    @cached_property
    def encoder(self) -> Encoder | None:
        return Encoder(**self.about.get("encoder", {})) if "embeddings" in self.estimator.extra_inputs() else None

    @cached_property
    def likeness(self) -> Likeness | None:
        """None for a model of format 1, which gives a topic to every document that has a known word."""
        return Likeness.restored(self.files[LIKENESS_FILE]) if LIKENESS_FILE in self.files else None

    def table(self, top: int = 10) -> pd.DataFrame:
        """A row for each topic: how many training documents it leads, its NPMI in them, and its words."""
        columns = {"size": self.about.get("sizes"), "coherence": self.about["coherence"]}
        return pd.DataFrame(columns | {"words": [" ".join(words) for words in self.words(top)]}).rename_axis("topic")

    def _read(self, texts: Iterable[Any]) -> tuple[list[Text], Reading]:
        documents = as_documents(texts)
        if not documents:
            raise InputError("There are no documents.")
        counts, n_unknown = count_known(self.vectorizer, documents)
        embeddings = self.encoder.vectors(documents, self.device) if self.encoder else None
        if embeddings is not None and not self.likeness:
            embeddings *= np.diff(counts.indptr)[:, None] > 0
        return documents, Reading(counts, n_unknown, embeddings)

    def transform(self, texts: Iterable[Any]) -> pd.DataFrame:
        """A row for each text: its main ``topic``, a supervised model's ``label``, and each topic's share.

        A text that fits no topic has shares, but no ``topic``. One with no known word has neither.
        """
        frame = self._topics_of(self._read(texts)[1])
        return frame.set_axis(texts.index) if isinstance(texts, pd.Series) else frame

    @with_arrays()
    def _topics_of(self, reading: Reading) -> pd.DataFrame:
        shares = reading.shares(self.estimator)
        largest = largest_topic(shares)
        shares[largest == NO_TOPIC] = np.nan
        frame = pd.DataFrame(shares[:, self.order], columns=[f"topic_{n}" for n in range(shares.shape[1])])
        if self.estimator.supervised:
            frame.insert(0, "label", pd.Series(self.estimator.predict(reading.counts)).mask(largest == NO_TOPIC))
        topics = self._numbered(self.likeness.fitting(reading, largest) if self.likeness else largest)
        frame.insert(0, "topic", pd.Series(topics, dtype="Int64").mask(topics == NO_TOPIC))
        return frame

    def _numbered(self, topics: np.ndarray) -> np.ndarray:
        return renumbered(topics, self.order)

    def sentences(self, topic: int, n: int = 5, seed: int = 0) -> list[str]:
        """Sentences that TIGAN's generator writes for a topic. One seed gives every topic the same noises."""
        if WRITER_FILE not in self.files:
            raise InputError("This model writes no sentences. Fit the model tigan or tigan-plus, with sentences on.")
        if not 0 <= topic < len(self.components):
            raise InputError(f"There is no topic {topic}: this model's are 0 to {len(self.components) - 1}.")
        from advtopics.topics.sentences import write_sentences

        about, arrays = self.about["writer"], self.files[WRITER_FILE]
        return write_sentences(self.estimator, about, arrays, self.order[topic], n, seed)

    def pyldavis_inputs(self, texts: Iterable[Any]) -> dict[str, Any]:
        """The arguments of ``pyLDAvis.prepare``, for the texts that have shares. The topics keep their numbers."""
        _, reading = self._read(texts)
        shares = self._topics_of(reading).filter(like="topic_").dropna()
        counts = reading.counts[shares.index.to_numpy()]
        return {
            "topic_term_dists": word_distributions(self.components),
            "doc_topic_dists": shares.to_numpy(),
            "doc_lengths": counts.sum(axis=1),
            "vocab": self.about["vocabulary"],
            "term_frequency": counts.sum(axis=0),
            "sort_topics": False,
            "start_index": 0,
        }

    def save(self, folder: str | Path) -> None:
        self.write(Path(folder))

    def report(self, path: str | Path, texts: Iterable[Any] | None = None) -> None:
        """Write the page that ``advtopics report`` writes. It shows documents only if it is given ``texts``."""
        from advtopics.topics.page.render import write_page

        write_page(self, Path(path), None if texts is None else self._typical(texts))

    @with_arrays()
    def _typical(self, texts: Iterable[Any]) -> list[Any]:
        documents, reading = self._read(texts)
        largest, shares = reading.largest(self.estimator)
        filled = np.flatnonzero(largest != NO_TOPIC)
        likeness = self.likeness or Likeness.learned(reading.of_rows(filled), largest[filled], len(self.order))
        topics = self._numbered(likeness.fitting(reading, largest))
        merits = shares * likeness.of(reading, largest)
        return typical_documents(list(map(as_text, documents)), topics, merits, len(self.order))


def renumbered(topics: np.ndarray, order: Sequence[int]) -> np.ndarray:
    return np.append(np.argsort(order), NO_TOPIC)[topics]


def load_topics(
    folder: str | Path, vectorizer: Any = None, device: str = "auto", encoder: str | Path | None = None
) -> Topics:
    """``vectorizer`` is needed only if the model's runs the caller's own code, and ``encoder`` if its own has moved."""
    saved = SavedModel.read(Path(folder))
    topics = Topics(saved.about, saved.files)
    topics.device = device
    if vectorizer is not None:
        topics.vectorizer = OwnVectorizer(vectorizer, saved.about["vocabulary"])
    if encoder is not None:
        if topics.encoder is None:
            raise InputError(f"{folder} was fitted without an encoder, so it cannot use one.")
        topics.encoder = Encoder(str(encoder), topics.encoder.probe)
    return topics
