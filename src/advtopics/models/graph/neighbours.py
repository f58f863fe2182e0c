"""The graph model for clusters of similar sizes. It also teaches ``TIGANPlus``."""

from typing import Any, ClassVar

from scipy import sparse

from advtopics.models.base import Count, estimator
from advtopics.models.graph.graph_topics import GraphTopics
from advtopics.text.word_vectors import vectors_for


@estimator
class NeighbourClusters(GraphTopics):
    """``GraphTopics`` with word vectors as further views. Given a number of topics, it always evens their sizes."""

    n_restarts: Count = 24

    recipe: ClassVar[int] = 3
    needs_even_sizes: ClassVar[bool] = True

    def extra_inputs(self) -> tuple[str, ...]:
        return ("word_vectors", *super().extra_inputs())

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        super()._fit(counts, seed, **inputs | {"word_vectors": vectors_for(counts, inputs.get("word_vectors"))})
