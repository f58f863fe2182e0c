"""Our extension of ToMCAT: G and E start from NMF, and topic words are chosen for coherence in the training corpus."""

from typing import Any, ClassVar

import numpy as np
import torch
from scipy import sparse

from advtopics.models.base import Count, Positive, estimator
from advtopics.models.batching import entries
from advtopics.models.coherent_words import promote_coherent_words
from advtopics.models.engine import Losses, train
from advtopics.models.neural import BatchSize, Run
from advtopics.models.nmf import NMF
from advtopics.models.optimiser import Adam
from advtopics.models.tomcat import ToMCAT
from advtopics.models.variational import negative_log_likelihood

NMF_DOCUMENTS = 30_000
SHARPENING = 3  # the power that brings NMF's proportions near the sparse Dirichlet prior


@estimator
class CoherentNMF(NMF):
    """``ToMCATPlus`` without its networks: the NMF that it starts from, with the same choice of words."""

    n_iterations: Count = 60
    log_counts: bool = True
    coherent_words: bool = True

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        rows = np.random.default_rng(seed).permutation(counts.shape[0])[:NMF_DOCUMENTS]
        super()._fit(counts[np.sort(rows)], seed)
        if self.coherent_words:
            self.components_ = promote_coherent_words(self.components_, counts)


@estimator
class ToMCATPlus(ToMCAT):
    """G and E imitate NMF for ``imitation_steps``, and then train as in ToMCAT."""

    n_steps: Count = 200
    batch_size: BatchSize = 128
    learning_rate: Positive = 2e-3
    concentration: Positive = 0.1
    imitation_steps: Count = 200
    coherent_words: bool = True

    recipe: ClassVar[int] = 1

    def _begin(self, counts: sparse.csr_array, seed: int, labels: np.ndarray | None = None, **inputs: Any) -> Run:
        run = super()._begin(counts, seed)
        rows = np.random.default_rng(seed).permutation(counts.shape[0])[:NMF_DOCUMENTS]
        start = CoherentNMF(self.n_topics, coherent_words=False, random_state=seed).fit_transform(counts[rows])
        self._imitate(run, rows, start**SHARPENING / (start**SHARPENING).sum(axis=1, keepdims=True))
        return run

    def _imitate(self, run: Run, rows: np.ndarray, proportions: np.ndarray) -> None:
        """Teach E to give these documents' proportions, and G to give the documents from them."""
        encoder, generator = run.networks["encoder"], run.networks["generator"]
        optimiser = Adam([encoder, generator], 5e-3, (0.9, 0.99))
        known_rows = torch.tensor(rows, device=run.draws.device)
        targets = torch.tensor(proportions * (proportions > 1e-6), dtype=torch.float32, device=run.draws.device)

        def step() -> Losses:
            drawn = run.draws.integers(len(rows), self.batch_size)
            real, topics = run.documents.take(known_rows[drawn]), targets[drawn]
            encoding = -(topics * (encoder(real) + 1e-12).log()).sum(dim=1).mean()
            decoding = negative_log_likelihood((entries(real, generator(topics)) + 1e-12).log(), real)
            optimiser.minimise(encoding + decoding)
            return {"encoding": encoding, "decoding": decoding}

        train(step, self.imitation_steps, run.draws, "Starting from NMF", self.verbose)

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        super()._fit(counts, seed)
        if self.coherent_words:
            self.components_ = promote_coherent_words(self.components_, counts)
