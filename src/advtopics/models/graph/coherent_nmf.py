"""NMF with our choice of words: a control that shows how much of the graph models' coherence is that choice."""

from typing import Any, ClassVar

from scipy import sparse

from advtopics.models.base import estimator
from advtopics.models.classical.nmf import NMF
from advtopics.models.graph.topic_words import describing_words
from advtopics.text.word_vectors import association_vectors


@estimator
class CoherentNMF(NMF):
    """``NMF``, whose topics get the words that describe the documents that they lead."""

    log_counts: bool = True

    recipe: ClassVar[int] = 2

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        super()._fit(counts, seed)
        clusters = self._transform(counts.astype(float)).argmax(axis=1)
        self.components_ = describing_words(counts, clusters, self.n_topics, association_vectors(counts, seed))
