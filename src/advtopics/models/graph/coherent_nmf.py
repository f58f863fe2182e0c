"""NMF with our choice of words: a control that shows how much of ``ToMCATPlus``'s coherence is that choice."""

from typing import Any

from scipy import sparse

from advtopics.models.base import estimator
from advtopics.models.classical.nmf import NMF
from advtopics.models.graph.coherent_words import promote_coherent_words
from advtopics.text.word_vectors import association_vectors


@estimator
class CoherentNMF(NMF):
    """``NMF``, with ten coherent words promoted in each topic."""

    log_counts: bool = True

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        super()._fit(counts, seed)
        self.components_ = promote_coherent_words(self.components_, counts, association_vectors(counts, seed))
