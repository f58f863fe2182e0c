"""Non-negative matrix factorisation of TF-IDF, on scikit-learn."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import decomposition
from sklearn.exceptions import ConvergenceWarning

from advtopics.models.base import Count, TopicModel, estimator
from advtopics.text.weighting import smooth_idf, unit_tfidf

TRANSFORM_ITERATIONS = 20


@estimator
class NMF(TopicModel):
    """scikit-learn's ``NMF`` on its ``TfidfTransformer``'s weights, both with their defaults."""

    n_iterations: Count = 200
    log_counts: bool = False  # weigh a count as log(1 + count)

    def _weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        return unit_tfidf(counts.log1p() if self.log_counts else counts, self.idf_)

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        self.idf_ = smooth_idf(counts)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # n_iterations is a budget
            model = decomposition.NMF(self.n_topics, max_iter=self.n_iterations, random_state=seed)
            topics = model.fit(self._weigh(counts)).components_.astype(float) + 1e-12
        self.components_ = self.factors_ = topics / topics.sum(axis=1, keepdims=True)

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        # A fixed number of iterations: a tolerance would make one document's result depend on the others.
        return decomposition.non_negative_factorization(
            self._weigh(counts), H=self.factors_, update_H=False, tol=0, max_iter=TRANSFORM_ITERATIONS
        )[0]
