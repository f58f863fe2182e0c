"""A fitted model with its preprocessing: what the command does with one, as a library."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import config_context
from sklearn.utils import gen_batches

from advtopics.errors import InputError
from advtopics.evaluation.topics import word_distributions
from advtopics.models.base import CHUNK_DOCUMENTS, NO_TOPIC, TopicModel, largest_topic
from advtopics.models.storage import restore_model
from advtopics.nn.encoder import embed_sentences
from advtopics.text.inputs import Text, as_documents, as_text
from advtopics.topics.saving import WRITER_FILE, SavedModel
from advtopics.topics.summary import typical_documents
from advtopics.topics.vectorizers import OwnVectorizer, restore_vectorizer


def with_arrays() -> Any:
    """A decorator, under which estimators give arrays whatever a caller has asked of scikit-learn."""
    return config_context(transform_output="default")


class Topics(SavedModel):
    """A fitted model with its preprocessing. ``estimator`` and ``vectorizer`` are the scikit-learn objects.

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

    def table(self, top: int = 10) -> pd.DataFrame:
        """A row for each topic: how many training documents it leads, its NPMI in them, and its words."""
        columns = {"size": self.about.get("sizes"), "coherence": self.about["coherence"]}
        return pd.DataFrame(columns | {"words": [" ".join(words) for words in self.words(top)]}).rename_axis("topic")

    def _read(self, texts: Iterable[Any]) -> tuple[list[Text], sparse.csr_array]:
        documents = as_documents(texts)
        if not documents:
            raise InputError("There are no documents.")
        return documents, self.vectorizer.transform(documents)

    def transform(self, texts: Iterable[Any]) -> pd.DataFrame:
        """A row for each text: its main ``topic``, a supervised model's ``label``, and each topic's share.

        A text with no known word keeps its row, with missing values.
        """
        frame = self._topics_of(*self._read(texts))
        return frame.set_axis(texts.index) if isinstance(texts, pd.Series) else frame

    @with_arrays()
    def _topics_of(self, documents: list[Text], counts: sparse.csr_array) -> pd.DataFrame:
        shares = self.estimator.transform(counts, sentence_vectors(self.estimator, documents, counts, self.device))
        topics = largest_topic(shares)
        shares[topics == NO_TOPIC] = np.nan
        frame = pd.DataFrame(shares, columns=[f"topic_{n}" for n in range(shares.shape[1])])
        if self.estimator.supervised:
            frame.insert(0, "label", pd.Series(self.estimator.predict(counts)).mask(topics == NO_TOPIC))
        frame.insert(0, "topic", pd.Series(topics, dtype="Int64").mask(topics == NO_TOPIC))
        return frame

    def sentences(self, topic: int, n: int = 5, seed: int = 0) -> list[str]:
        """Sentences that TIGAN's generator writes for a topic. One seed gives every topic the same noises."""
        if WRITER_FILE not in self.files:
            raise InputError("This model writes no sentences. Fit the model tigan or tigan-plus, with sentences on.")
        if not 0 <= topic < len(self.components):
            raise InputError(f"There is no topic {topic}: this model's are 0 to {len(self.components) - 1}.")
        from advtopics.topics.sentences import write_sentences

        return write_sentences(self.estimator, self.about["writer"], self.files[WRITER_FILE], topic, n, seed)

    def pyldavis_inputs(self, texts: Iterable[Any]) -> dict[str, Any]:
        """The arguments of ``pyLDAvis.prepare``, for the texts that have a topic. The topics keep their numbers."""
        documents, counts = self._read(texts)
        shares = self._topics_of(documents, counts).filter(like="topic_").dropna()
        counts = counts[shares.index.to_numpy()]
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

    def _typical(self, texts: Iterable[Any]) -> list[Any]:
        documents, counts = self._read(texts)
        found = main_topics(self.estimator, counts, sentence_vectors(self.estimator, documents, counts, self.device))
        return typical_documents(list(map(as_text, documents)), counts, self.estimator.top_word_numbers(), *found)


def load_topics(folder: str | Path, vectorizer: Any = None, device: str = "auto") -> Topics:
    """``vectorizer`` is needed only if the model was fitted with one that runs the caller's own code."""
    saved = SavedModel.read(Path(folder))
    topics = Topics(saved.about, saved.files)
    topics.device = device
    if vectorizer is not None:
        topics.vectorizer = OwnVectorizer(vectorizer, saved.about["vocabulary"])
    return topics


def sentence_vectors(
    model: TopicModel, documents: list[Text], counts: sparse.csr_array, device: str
) -> np.ndarray | None:
    """The documents' sentence vectors, if the model takes them."""
    if "embeddings" not in model.extra_inputs():
        return None
    vectors = embed_sentences(list(map(as_text, documents)), device, "fastest", model.verbose)
    return vectors * (np.diff(counts.indptr) > 0)[:, None]  # no known word, no topic


@with_arrays()
def main_topics(model: TopicModel, counts: sparse.csr_array, embeddings: Any) -> tuple[np.ndarray, np.ndarray]:
    """Each document's main topic and that topic's share, without holding every share at once."""
    topics, shares = np.empty(counts.shape[0], int), np.empty(counts.shape[0])
    for rows in gen_batches(len(topics), CHUNK_DOCUMENTS):
        proportions = model.transform(counts[rows], None if embeddings is None else embeddings[rows])
        topics[rows], shares[rows] = largest_topic(proportions), proportions.max(axis=1)
    return topics, shares
