"""Our extension of ToMCAT: G and E start from clusters of neighbouring documents, and topic words are chosen."""

from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from torch import Tensor

from advtopics.models import tomcat
from advtopics.models.base import Count, Positive, Weight, estimator
from advtopics.models.batching import entries
from advtopics.models.engine import Losses, Step, train
from advtopics.models.graph_topics import GraphTopics
from advtopics.models.neural import BatchSize, Run
from advtopics.models.optimiser import Adam
from advtopics.models.variational import negative_log_likelihood


@estimator
class ToMCATPlus(tomcat.ToMCAT, GraphTopics):
    """G and E first imitate ``GraphTopics``, then train as in ToMCAT.

    ``anchor`` is the balancing factor of a loss that goes on holding E near its start. A document's topics are the
    geometric mean of E's and the start's, and a topic's words are read from the documents that it gets.
    """

    n_steps: Count = 150
    batch_size: BatchSize = 128
    learning_rate: Positive = 1e-3
    concentration: Positive = 0.1
    imitation_steps: Count = 300
    anchor: Weight = 3.0

    recipe: ClassVar[int] = 2

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        sample, start = self._cluster_sample(counts, seed)
        tomcat.ToMCAT._fit(self, sample, seed, labels=start * (start > 1e-6))
        self.components_ = self._topic_words(sample, normalize(self._transform(sample.astype(float)), "l1"))

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        return np.sqrt(tomcat.ToMCAT._transform(self, counts) * GraphTopics._transform(self, counts))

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

        train(step, self.imitation_steps, run.draws, "Imitating the start", self.verbose)


class Training(tomcat.Training):
    model: ToMCATPlus

    def objective(self, rows: Tensor) -> dict[str, tomcat.Term]:
        terms = super().objective(rows)
        encoded = terms["topic_adversarial"].output
        error = encoded.detach() - self.run.labels_of(rows)
        anchor = tomcat.Term(error.square().sum() / (2 * len(error)), encoded, error / len(error))
        return terms | {"anchor": tomcat.balance(anchor, terms["topic_adversarial"], self.model.anchor)}
