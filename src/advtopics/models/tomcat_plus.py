"""Our extension of ToMCAT: G and E start from NMF, and topic words are chosen for coherence in the training corpus."""

from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from torch import Tensor

from advtopics.models import tomcat
from advtopics.models.base import Count, Positive, Weight, estimator
from advtopics.models.batching import entries
from advtopics.models.coherent_words import promote_coherent_words
from advtopics.models.engine import Losses, Step, train
from advtopics.models.graph import centred, neighbour_graph, sample_rows
from advtopics.models.neural import BatchSize, Run
from advtopics.models.nmf import NMF
from advtopics.models.optimiser import Adam
from advtopics.models.variational import negative_log_likelihood
from advtopics.models.word_vectors import lsa_basis

N_NEIGHBOURS = 15
SHARPENING = 4  # the power that brings NMF's proportions near the sparse Dirichlet prior


@estimator
class CoherentNMF(NMF):
    """``ToMCATPlus`` without its networks: the NMF that it starts from, with the same choice of words."""

    n_iterations: Count = 60
    log_counts: bool = True
    coherent_words: bool = True

    recipe: ClassVar[int] = 1

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        super()._fit(counts[sample_rows(counts, seed)], seed)
        if self.coherent_words:
            self.components_ = promote_coherent_words(self.components_, counts)


@estimator
class ToMCATPlus(tomcat.ToMCAT):
    """G and E first imitate NMF, smoothed over neighbouring documents; then they train as in ToMCAT.

    ``anchor`` is the balancing factor of a loss that goes on holding E near its start. A topic is the mean of G's word
    distribution and that of the documents which E gives the topic. It trains on 30,000 documents at most.
    """

    n_steps: Count = 150
    batch_size: BatchSize = 128
    learning_rate: Positive = 1e-3
    concentration: Positive = 0.1
    imitation_steps: Count = 300
    anchor: Weight = 3.0
    coherent_words: bool = True

    recipe: ClassVar[int] = 1

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        sample = counts[sample_rows(counts, seed)]
        nmf = CoherentNMF(self.n_topics, coherent_words=False, random_state=seed).fit(sample)
        weighted = nmf._weigh(sample)
        graph = neighbour_graph(centred(weighted @ lsa_basis(weighted, seed)).astype(np.float32), N_NEIGHBOURS)
        start = normalize(normalize(graph @ (graph @ nmf.transform(sample)), "max") ** SHARPENING, "l1")
        super()._fit(sample, seed, labels=(start * (start > 1e-6)).astype(np.float32))
        encoded = self._transform(sample.astype(float))
        self.components_ = (self.components_ + normalize((weighted.T @ encoded).T, "l1")) / 2
        if self.coherent_words:
            self.components_ = promote_coherent_words(self.components_, counts)

    def _step(self, run: Run) -> Step:
        self._imitate(run)
        return Training(self, run).step

    def _imitate(self, run: Run) -> None:
        """Teach E to give each document's starting proportions, and G to give the document from them."""
        encoder, generator = run.networks["encoder"], run.networks["generator"]
        optimiser = Adam([encoder, generator], 5e-3, (0.9, 0.99))

        def step() -> Losses:
            rows = run.rows()
            real, topics = run.documents.take(rows), run.labels_of(rows)
            encoding = -(topics * (encoder(real) + 1e-12).log()).sum(dim=1).mean()
            decoding = negative_log_likelihood((entries(real, generator(topics)) + 1e-12).log(), real)
            optimiser.minimise(encoding + decoding)
            return {"encoding": encoding, "decoding": decoding}

        train(step, self.imitation_steps, run.draws, "Starting from NMF", self.verbose)


class Training(tomcat.Training):
    model: ToMCATPlus

    def objective(self, rows: Tensor) -> dict[str, tomcat.Term]:
        terms = super().objective(rows)
        encoded = terms["topic_adversarial"].output
        error = encoded.detach() - self.run.labels_of(rows)
        anchor = tomcat.Term(error.square().sum() / (2 * len(error)), encoded, error / len(error))
        return terms | {"anchor": tomcat.balance(anchor, terms["topic_adversarial"], self.model.anchor)}
