"""Word vectors trained on a corpus."""

from collections.abc import Sequence

import numpy as np

# Raise one whenever the same texts would give other vectors: it outdates every recorded fit that used them.
RECIPES = {"word_vectors": 2, "embeddings": 1}

DIMENSIONS = 100  # TIGAN, appendix A
WINDOW = 5
TRAINING_TOKENS = 3_000_000
MAX_PIECE = 10_000  # tokens; gensim drops the rest of a longer text


def train_word_vectors(
    documents: Sequence[Sequence[str]], vocabulary: Sequence[str], subwords: bool = True
) -> np.ndarray:
    """Skip-gram fastText vectors of shape (len(vocabulary), 100). One thread and a fixed seed make them repeatable.

    A small corpus gets more passes (5 to 40), so that every corpus is trained on about as many tokens.
    """
    from gensim.models import FastText

    n_tokens = sum(map(len, documents))
    model = FastText(
        [words[start : start + MAX_PIECE] for words in documents for start in range(0, len(words), MAX_PIECE)],
        vector_size=DIMENSIONS,
        sg=1,
        alpha=0.05,
        window=WINDOW,
        min_count=5 if n_tokens > 100_000 else 1,
        epochs=int(np.clip(TRAINING_TOKENS / max(n_tokens, 1), 5, 40)),
        min_n=5,
        max_n=6 if subwords else 0,
        bucket=200_000 if subwords else 0,
        workers=1,
        seed=0,
    )
    absent = np.zeros(DIMENSIONS, np.float32)
    return np.array([model.wv[word] if word in model.wv else absent for word in vocabulary])
