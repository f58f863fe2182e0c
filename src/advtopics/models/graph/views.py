"""Several views of each document as a vector, which our two models join to find its neighbours."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from advtopics.text.weighting import presence, smooth_idf, unit_tfidf, weighted_mean, with_values, word_shares
from advtopics.text.word_vectors import association_vectors, lsa_basis, standardised

WEIGHTS = {"association": 1.0, "lsa": 0.7, "word_vectors": 0.8, "sif": 0.5, "embeddings": 1.75}
SIF_A = 1e-3
HALF_TRUSTED_WORDS = 8  # LSA of a title says little more than which common word it holds

Arrays = dict[str, np.ndarray]


def learn_views(
    counts: sparse.csr_array, seed: int, word_vectors: np.ndarray | None = None, embeddings: np.ndarray | None = None
) -> tuple[Arrays, Arrays]:
    """What ``document_views`` needs, and these documents' views.

    Association vectors and LSA are always views; the further arguments add others.
    """
    idf = smooth_idf(counts)
    learned = {
        "idf": idf,
        "association": association_vectors(counts, seed),
        "lsa": lsa_basis(unit_tfidf(counts.log1p(), idf), seed),
    }
    if word_vectors is not None:
        learned["word_vectors"] = standardised(word_vectors, counts)
        learned["rarity"] = (SIF_A / (SIF_A + word_shares(presence(counts)))).astype(np.float32)
    raw = _raw(learned, counts, embeddings)
    learned |= {f"{name}_mean": view.mean(axis=0) for name, view in raw.items()}
    return learned, _weighted(learned, raw, counts)


def _raw(learned: Arrays, counts: sparse.csr_array, embeddings: np.ndarray | None) -> Arrays:
    weighted = unit_tfidf(counts.log1p(), learned["idf"])
    views = {name: weighted @ learned[name] for name in ("association", "lsa")}
    if "word_vectors" in learned:
        # Common words mark the topics of some corpora, and rare ones those of others.
        views["word_vectors"] = weighted_mean(presence(counts), learned["word_vectors"])
        views["sif"] = weighted_mean(with_values(counts, learned["rarity"][counts.indices]), learned["word_vectors"])
    return views if embeddings is None else views | {"embeddings": embeddings}


def _weighted(learned: Arrays, raw: Arrays, counts: sparse.csr_array) -> Arrays:
    views = {name: WEIGHTS[name] * normalize(view - learned[f"{name}_mean"]) for name, view in raw.items()}
    n_words = np.diff(counts.indptr)[:, None]
    views["lsa"] *= n_words / (n_words + HALF_TRUSTED_WORDS)
    return views


def document_views(learned: Arrays, counts: sparse.csr_array, embeddings: np.ndarray | None = None) -> Arrays:
    """Each view of the documents, centred, with rows as long as the view's weight."""
    return _weighted(learned, _raw(learned, counts, embeddings), counts)


def joined(views: Arrays) -> np.ndarray:
    """A unit vector for each document: its views side by side."""
    return normalize(np.hstack(list(views.values())), copy=False)
