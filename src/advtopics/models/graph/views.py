"""Several views of each document as a vector, which are joined to find its neighbours."""

import numpy as np
from scipy import sparse, special
from sklearn.preprocessing import normalize

from advtopics.text.weighting import presence, smooth_idf, unit_tfidf, weighted_mean, with_values, word_shares
from advtopics.text.word_vectors import association_vectors, lsa_basis, standardised

# The one rule for weighing views: each is centred and given this length. Saved models depend on these constants.
WEIGHTS = {"association": 1.0, "lsa": 0.7, "word_vectors": 0.8, "sif": 0.5, "embeddings": 1.75}
SIF_A = 1e-3
HALF_TRUSTED_WORDS = 8  # LSA of a title says little more than which common word it holds

UNPLACED_HOLDERS = 5  # imagined for each word, so that a rare one does not seem topical by chance

Arrays = dict[str, np.ndarray]


def learn_words(counts: sparse.csr_array, seed: int, word_vectors: np.ndarray | None = None) -> Arrays:
    """Each word's weight and vectors. Association vectors and LSA are always views; ``word_vectors`` adds two."""
    idf = smooth_idf(counts)
    learned = {
        "idf": idf,
        "association": association_vectors(counts, seed),
        "lsa": lsa_basis(unit_tfidf(counts.log1p(), idf), seed),
    }
    if word_vectors is not None:
        learned["word_vectors"] = standardised(word_vectors, counts)
        learned["rarity"] = (SIF_A / (SIF_A + word_shares(presence(counts)))).astype(np.float32)
    return learned


def stress_topical_words(learned: Arrays, holders: np.ndarray) -> Arrays:
    """Give more weight to the words that keep to a few clusters. ``holders`` has shape (clusters, words)."""
    expected = holders.sum(axis=1, keepdims=True) / holders.sum()
    found = (holders + UNPLACED_HOLDERS * expected) / (holders.sum(axis=0) + UNPLACED_HOLDERS)
    return learned | {"idf": learned["idf"] * np.sqrt(special.rel_entr(found, expected).sum(axis=0) + 1e-3)}


def centred(learned: Arrays, counts: sparse.csr_array, embeddings: np.ndarray | None) -> tuple[Arrays, np.ndarray]:
    """All that ``document_vectors`` needs, with each view centred on these documents; and their own vectors."""
    raw = _raw(learned, counts, embeddings)
    learned = learned | {f"{name}_mean": view.mean(axis=0) for name, view in raw.items()}
    return learned, _joined(learned, raw, counts)


def document_vectors(learned: Arrays, counts: sparse.csr_array, embeddings: np.ndarray | None) -> np.ndarray:
    """A unit vector for each document: its views side by side."""
    return _joined(learned, _raw(learned, counts, embeddings), counts)


def _raw(learned: Arrays, counts: sparse.csr_array, embeddings: np.ndarray | None) -> Arrays:
    weighted = unit_tfidf(counts.log1p(), learned["idf"])
    views = {name: weighted @ learned[name] for name in ("association", "lsa")}
    if "word_vectors" in learned:
        # Common words mark the topics of some corpora, and rare ones those of others.
        views["word_vectors"] = weighted_mean(presence(counts), learned["word_vectors"])
        views["sif"] = weighted_mean(with_values(counts, learned["rarity"][counts.indices]), learned["word_vectors"])
    return views if embeddings is None else views | {"embeddings": embeddings}


def _joined(learned: Arrays, raw: Arrays, counts: sparse.csr_array) -> np.ndarray:
    n_words = np.diff(counts.indptr)[:, None]
    views = {name: WEIGHTS[name] * normalize(view - learned[f"{name}_mean"]) for name, view in raw.items()}
    views["lsa"] *= n_words / (n_words + HALF_TRUSTED_WORDS)
    for name in views.keys() - {"embeddings"}:
        views[name] *= n_words > 0
    return normalize(np.hstack(list(views.values())), copy=False)
