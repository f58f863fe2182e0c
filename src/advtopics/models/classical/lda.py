"""LDA by collapsed Gibbs sampling, on tomotopy."""

import warnings
from copy import copy
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from advtopics.models.base import Count, Positive, TopicModel, estimator
from advtopics.progress import track

SWEEPS_AT_A_TIME = 50


@estimator
class LDA(TopicModel):
    """GibbsLDA++'s priors by default. Fractional counts are rounded up.

    ``alpha=None`` is 50 / n_topics. ``learn_alpha`` re-estimates it every ten sweeps, as tomotopy does by default.
    """

    alpha: Positive | None = None
    beta: Positive = 0.1
    n_sweeps: Count = 300
    learn_alpha: bool = False

    takes_snapshots: ClassVar[bool] = True

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # its extension module warns on import
            import tomotopy

        sampler = tomotopy.LDAModel(k=self.n_topics, alpha=self.alpha or 50 / self.n_topics, eta=self.beta, seed=seed)
        sampler.optim_interval = 10 if self.learn_alpha else 0
        names = np.arange(counts.shape[1]).astype(str).astype(object)
        repeats = np.ceil(counts.data).astype(int)
        for start, end in zip(counts.indptr[:-1], counts.indptr[1:], strict=True):
            sampler.add_doc(names[counts.indices[start:end].repeat(repeats[start:end])].tolist())
        for done in track(range(0, self.n_sweeps, SWEEPS_AT_A_TIME), type(self).__name__, show=self.verbose):
            end = min(done + SWEEPS_AT_A_TIME, self.n_sweeps)
            sampler.train(end - done, workers=1)  # more would not repeat a seed
            if any(done < share * self.n_sweeps <= end for share in self._snapshots.shares):
                self._snapshots.models[end] = copy(self)._read(sampler)
        self._read(sampler)

    def _read(self, sampler: Any) -> Self:
        topics = np.full((self.n_topics, self.n_features_in_), self.beta)
        seen = np.array(list(sampler.used_vocabs), dtype=int)
        topics[:, seen] = [sampler.get_topic_word_dist(k, normalize=False) for k in range(self.n_topics)]
        self.components_ = topics / topics.sum(axis=1, keepdims=True)
        self.alpha_ = np.array(sampler.alpha, float)
        return self

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        from advtopics.models.classical.lda_inference import expected_topic_counts

        return expected_topic_counts(counts, self.components_, self.alpha_) + self.alpha_
