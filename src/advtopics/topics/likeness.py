"""How like its topic's training documents a document is. One that is too unlike them fits no topic."""

from dataclasses import dataclass, fields

import numpy as np
import safetensors.numpy
from scipy import sparse
from sklearn.preprocessing import normalize

from advtopics.evaluation.clusters import membership
from advtopics.models.base import NO_TOPIC
from advtopics.models.storage import pack
from advtopics.text.weighting import presence, smooth_idf, with_values
from advtopics.topics.reading import Reading

# A document fits if it is likelier than this share of the training documents were, each judged without itself ...
UNLIKE_SHARE = 0.05
# ... but these parts of their median bound that: clean data loses no rows, and junk does not excuse junk.
LOWEST_LIMIT, HIGHEST_LIMIT = 0.15, 0.55
ENOUGH = 0.08  # a cosine with the topic's words that always fits, however alike the training documents were
# One shared word is little evidence where documents are long. So each is padded with half their median, up to this.
MAX_PADDING_WORDS = 10
TINY = 1e-9


@dataclass
class Likeness:
    """A cosine with the topic's words and, with an encoder, one with its vectors; 1 is the training median."""

    holders: np.ndarray  # (topics, words): training documents that hold each word
    sums: np.ndarray  # (topics, dimensions): of their sentence vectors. It has no columns if there were none.
    idf: np.ndarray
    padding: np.ndarray
    medians: np.ndarray  # of the two cosines
    limit: np.ndarray

    @classmethod
    def learned(cls, reading: Reading, topics: np.ndarray, n_topics: int) -> "Likeness":
        """From distinct documents that all have a topic."""
        members, present = membership(topics, n_topics), presence(reading.counts).astype(np.float32)
        idf = smooth_idf(present).astype(np.float32)
        sums = np.zeros((n_topics, 0), np.float32) if reading.embeddings is None else members @ reading.embeddings
        n_padding = min(np.median(np.diff(present.indptr)) / 2, MAX_PADDING_WORDS)
        padding = n_padding * (present @ idf**2).sum() / max(present.nnz, 1)
        likeness = cls((members @ present).toarray(), sums, idf, np.array(padding), np.ones(2), np.array(0.0))
        cosines = likeness._cosines(reading, topics, own=1)
        if (medians := np.median(cosines, axis=0))[0] > 0:  # if not, too few documents share words to judge by
            likeness.medians = np.maximum(medians, TINY)
            limit = np.quantile(likeness._combined(cosines), UNLIKE_SHARE)
            likeness.limit = np.array(np.clip(limit, LOWEST_LIMIT, HIGHEST_LIMIT))
        return likeness

    @classmethod
    def restored(cls, content: bytes) -> "Likeness":
        return cls(**safetensors.numpy.load(content))

    def packed(self) -> bytes:
        return pack({field.name: getattr(self, field.name) for field in fields(self)})

    def judged(self, reading: Reading, topics: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The topics, with -1 for each document that is too unlike its own; and each document's likeness."""
        cosines = self._cosines(reading, topics, own=0)
        likeness = self._combined(cosines)
        return np.where((likeness >= self.limit) | (cosines[:, 0] >= ENOUGH), topics, NO_TOPIC), likeness

    def _combined(self, cosines: np.ndarray) -> np.ndarray:
        by_words, by_vector = (cosines / self.medians).T
        if not self.sums.size:
            return by_words
        return (by_vector + np.maximum(by_words, by_vector / 2)) / 2  # an encoder also knows other words and languages

    def _cosines(self, reading: Reading, topics: np.ndarray, own: int) -> np.ndarray:
        """Of shape (documents, 2). ``own`` is 1 if the documents are among the topics' own, and must be taken out."""
        cosines, lengths = np.zeros((len(topics), 2)), np.linalg.norm(self.holders * self.idf, axis=1) + TINY
        for rows in reading.chunks():
            (counts, n_unknown, embeddings), chosen = reading.of_rows(rows), topics[rows]
            cosines[rows, 0] = self._word_products(counts, n_unknown, chosen, own) / lengths[chosen]
            if embeddings is not None:
                cosines[rows, 1] = (embeddings * normalize(self.sums[chosen] - own * embeddings)).sum(axis=1)
        return cosines

    def _word_products(
        self, counts: sparse.csr_array, n_unknown: np.ndarray, topics: np.ndarray, own: int
    ) -> np.ndarray:
        """Of each document's unit vector of IDF, in which an unknown word is a rare one, with its topic's."""
        others = self.holders[np.repeat(topics, np.diff(counts.indptr)), counts.indices] - own
        squares = presence(counts) @ self.idf**2 + n_unknown * self.idf.max() ** 2 + self.padding
        return with_values(counts, others) @ self.idf**2 / np.sqrt(squares + TINY)
