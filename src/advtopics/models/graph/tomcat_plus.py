"""Our extension of ToMCAT: G and E are taught by clusters of neighbouring documents, and topic words are chosen."""

from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from torch import Tensor

from advtopics.models.adversarial import tomcat
from advtopics.models.base import Count, Positive, Share, TopicModel, Weight, estimator
from advtopics.models.graph.assigner import Assigner
from advtopics.models.graph.graph_topics import GraphTopics, ThemeColumns, sample_rows
from advtopics.models.graph.topic_words import describing_words
from advtopics.models.neural import BatchSize, Run
from advtopics.models.variational.vae import negative_log_likelihood
from advtopics.nn.batches import entries
from advtopics.nn.engine import Losses, Step, train
from advtopics.nn.optimiser import Adam

NEGLIGIBLE_SHARE = 1e-6  # products of smaller ones would be denormal, and slow


@estimator
class ToMCATPlus(tomcat.ToMCAT):
    """G and E first imitate a teacher, ``GraphTopics``, then train as in ToMCAT.

    ``anchor`` is the balancing factor of a loss that goes on holding E near the teacher. A document's topics are the
    geometric mean of E's and the teacher's, and a topic's words are read from the documents that it gets.
    """

    n_steps: Count = 150
    batch_size: BatchSize = 128
    averaged_share: Share = 0.0
    concentration: Positive = 0.1
    small_start: bool = False
    imitation_steps: Count = 300
    anchor: Weight = 3.0
    # The teacher's settings.
    n_restarts: Count = 12
    balance: Weight = 9.0
    coherent_words: bool = True
    themes: ThemeColumns = None

    recipe: ClassVar[int] = 4
    takes_snapshots: ClassVar[bool] = False  # its topics are not its networks'
    builds_on: ClassVar[tuple[type[TopicModel], ...]] = (GraphTopics,)

    def _fit(self, counts: sparse.csr_array, seed: int, labels: np.ndarray | None = None, **inputs: Any) -> None:
        settings = {name: getattr(self, name) for name in ("n_restarts", "balance", "themes")}
        teacher = GraphTopics(self.n_topics, random_state=self.random_state, **settings)
        assigner, sample = Assigner.of(teacher.fit(counts)), counts[sample_rows(counts, None, self.themes, seed)]
        assigner.store_in(self)
        shares = assigner.shares(sample).astype(np.float32)
        self._fit_networks(sample, seed, targets=np.where(shares > NEGLIGIBLE_SHARE, shares, 0))
        clusters = self._transform(sample.astype(float)).argmax(axis=1)
        company = assigner.views["association"] if self.coherent_words else None
        self.components_ = describing_words(sample, clusters, self.n_topics, company)

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        return np.sqrt(super()._transform(counts) * Assigner.of(self).shares(counts))

    def _step(self, run: Run) -> Step:
        self._imitate(run)
        return Training(self, run).step

    def _imitate(self, run: Run) -> None:
        """Teach E to give the teacher's proportions of each document, and G to give the document from them."""
        encoder, generator = run.networks["encoder"], run.networks["generator"]
        optimiser = Adam([encoder, generator], 5e-3, (0.9, 0.99))

        def step() -> Losses:
            rows = run.rows()
            real, topics = run.documents.take(rows), run.targets_of(rows)
            encoding = -(topics * (encoder(real) + 1e-12).log()).sum(dim=1).mean()
            decoding = negative_log_likelihood((entries(real, generator(topics)) + 1e-12).log(), real)
            optimiser.minimise(encoding + decoding)
            return {"encoding": encoding, "decoding": decoding}

        train(step, self.imitation_steps, run.draws, activity="Imitating the clusters", progress=self.verbose)


class Training(tomcat.Training):
    model: ToMCATPlus

    def objective(self, rows: Tensor) -> dict[str, tomcat.Term]:
        terms = super().objective(rows)
        encoded = terms["topic_adversarial"].output
        error = encoded.detach() - self.run.targets_of(rows)
        anchor = tomcat.Term(error.square().sum() / (2 * len(error)), encoded, error / len(error))
        return terms | {"anchor": tomcat.balance(anchor, terms["topic_adversarial"], self.model.anchor)}
