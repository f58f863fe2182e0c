"""A fitted model with its preprocessing: what the command does with one, as a library."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import safetensors.numpy
from scipy import sparse

from advtopics.errors import InputError
from advtopics.evaluation.topics import word_distributions
from advtopics.models.base import NO_TOPIC, Supervised, TopicModel, largest_topic
from advtopics.models.storage import restore_model
from advtopics.text.vectorizer import BagOfWords, as_texts
from advtopics.text.vectors import embed_sentences
from advtopics.topics.saving import WRITER_FILE, SavedModel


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
        shares = self.estimator.transform(counts, sentence_vectors(self.estimator, documents, counts))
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
        from advtopics.models.adversarial.tigan_writer import SentenceWriter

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
        from advtopics.topics.page.render import write_page

        write_page(self, Path(path))


def load_topics(folder: str | Path) -> Topics:
    saved = SavedModel.read(Path(folder))
    return Topics(saved.about, saved.files)


def sentence_vectors(model: TopicModel, texts: list[str], counts: sparse.csr_array) -> np.ndarray | None:
    """The texts' sentence vectors, if the model takes them."""
    if "embeddings" not in model.extra_inputs():
        return None
    return embed_sentences(texts, model.verbose) * (np.diff(counts.indptr) > 0)[:, None]  # no known word, no topic
