"""Documents as unit vectors that join several views of them, for our two models' neighbour graphs."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from advtopics.models.word_vectors import association_vectors, lsa_basis, standardised
from advtopics.text.weighting import presence, smooth_idf, unit_tfidf, weighted_mean, word_shares

WEIGHTS = {"association": 1.0, "lsa": 0.7, "word_vectors": 1.0, "embeddings": 2.5}
HALF_TRUSTED_WORDS = 8  # the views made from counts alone are mostly noise for a title
SIF_A = 1e-3

Views = dict[str, np.ndarray]


def learn_views(
    counts: sparse.csr_array, seed: int, word_vectors: np.ndarray | None = None, embeddings: np.ndarray | None = None
) -> Views:
    """What ``joined_views`` needs. Association vectors and LSA are always views; each further argument adds one."""
    idf = smooth_idf(counts)
    views = {
        "idf": idf,
        "association": association_vectors(counts, seed),
        "lsa": lsa_basis(unit_tfidf(counts.log1p(), idf), seed),
    }
    if word_vectors is not None:
        views["word_vectors"] = standardised(word_vectors, counts)
        views["sif"] = (SIF_A / (SIF_A + word_shares(presence(counts)))).astype(np.float32)
    return views | {f"{name}_mean": view.mean(axis=0) for name, view in _separate(views, counts, embeddings).items()}


def _separate(views: Views, counts: sparse.csr_array, embeddings: np.ndarray | None) -> dict[str, np.ndarray]:
    weighted = unit_tfidf(counts.log1p(), views["idf"])
    found = {name: weighted @ views[name] for name in ("association", "lsa")}
    if "word_vectors" in views:
        rarity = sparse.csr_array(presence(counts).multiply(views["sif"]))
        found["word_vectors"] = weighted_mean(rarity, views["word_vectors"])
    return found if embeddings is None else found | {"embeddings": embeddings}


def joined_views(views: Views, counts: sparse.csr_array, embeddings: np.ndarray | None = None) -> np.ndarray:
    """A unit vector for each document: its views side by side, each centred and scaled to its weight."""
    n_words = np.diff(counts.indptr).astype(counts.dtype)[:, None]
    trust = dict.fromkeys(("association", "lsa"), n_words / (n_words + HALF_TRUSTED_WORDS))
    parts = [
        WEIGHTS[name] * trust.get(name, 1) * normalize(view - views[f"{name}_mean"])
        for name, view in _separate(views, counts, embeddings).items()
    ]
    return normalize(np.hstack(parts))
