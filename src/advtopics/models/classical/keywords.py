"""An approximation of keyword enrichment (Haj-Yahia, Sieg and Deleris 2019), a weakly supervised baseline."""

from typing import Any, ClassVar

import numpy as np
from scipy import sparse, special
from sklearn.preprocessing import normalize

from advtopics.errors import InputError
from advtopics.models.base import Count, TopicModel, estimator
from advtopics.text.weighting import smooth_idf, unit_tfidf
from advtopics.text.word_vectors import lsa_basis, standardised, vectors_for

CLOSEST_SHARE = 0.05  # of a class's share of the documents
SEED_WEIGHT = 3  # each source that adds a word gives it 1
TIE_BREAK = 0.1


@estimator
class KeywordEnrichment(TopicModel):
    """Grows each class's seed words, then gives a document the class whose words are nearest in LSA space.

    ``seed_words`` has one string of words for each topic. The lists grow by neighbours among the corpus's word vectors
    and by words of the closest documents; the original also draws on WordNet, GloVe and experts.
    """

    seed_words: list[str] | None = None
    n_added: Count = 1000  # words from each source, at most; short lists leave short texts with no keyword

    recipe: ClassVar[int] = 2
    seeded: ClassVar[bool] = True

    def extra_inputs(self) -> tuple[str, ...]:
        return ("vocabulary", "word_vectors")

    def check_size(self, n_documents: int, n_words: int) -> None:
        super().check_size(n_documents, n_words)
        if len(self.seed_words or []) != self.n_topics:
            raise InputError(f"seed_words needs one string of words for each of the {self.n_topics} topics.")

    def _seeds(self, vocabulary: list[str]) -> np.ndarray:
        seeds = np.array([np.isin(vocabulary, entry.lower().split()) for entry in self.seed_words or []], float)
        for entry, found in zip(self.seed_words or [], seeds, strict=True):
            if not found.any():
                raise InputError(f'None of the seed words "{entry}" is in the vocabulary.')
        return seeds

    def _best(self, scores: np.ndarray) -> np.ndarray:
        """Each class's best-scoring words, among those that score higher for it than for any other class."""
        own = np.where(scores == scores.max(axis=0), scores, -np.inf)
        chosen = np.zeros(scores.shape)
        np.put_along_axis(chosen, np.argsort(-own, axis=1)[:, : self.n_added], 1, axis=1)
        return chosen * (own > 0)

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        seeds = self._seeds(inputs["vocabulary"])
        self.idf_ = smooth_idf(counts)
        documents = unit_tfidf(counts, self.idf_)
        self.lsa_ = lsa_basis(documents, seed).astype(float)
        vectors = standardised(vectors_for(counts, inputs.get("word_vectors")), counts)
        nearness = normalize(seeds @ vectors) @ vectors.T
        # Words of equal weight, and those that fill a short list, come in order of their nearness to the seeds.
        self.components_ = SEED_WEIGHT * seeds + self._best(nearness) + TIE_BREAK * nearness
        n_closest = max(1, int(CLOSEST_SHARE * counts.shape[0] / self.n_topics))
        closest = np.argsort(-self._cosines(counts), axis=0)[:n_closest].T
        self.components_ += self._best(np.array([documents[rows].sum(axis=0) for rows in closest]))

    def _cosines(self, counts: sparse.csr_array) -> np.ndarray:
        weights = np.rint(self.components_)  # the keywords' whole weights, without what orders them
        keywords = normalize((weights * self.idf_) @ self.lsa_)
        return normalize(unit_tfidf(counts, self.idf_) @ self.lsa_) @ keywords.T

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        return special.softmax(10 * self._cosines(counts), axis=1)
