"""Word vectors trained on a corpus, and pretrained sentence vectors."""

from collections.abc import Sequence

import numpy as np

from advtopics.errors import InputError

# Raise one whenever the same texts would give other vectors: it outdates every recorded fit that used them.
RECIPES = {"word_vectors": 1, "embeddings": 1}

DIMENSIONS = 100  # TIGAN, appendix A
WINDOW = 5
TRAINING_TOKENS = 3_000_000
SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCE_TOKENS = 128


def train_word_vectors(
    documents: Sequence[Sequence[str]], vocabulary: Sequence[str], subwords: bool = True
) -> np.ndarray:
    """Skip-gram fastText vectors of shape (len(vocabulary), 100). One thread and a fixed seed make them repeatable.

    A small corpus gets more passes (5 to 40), so that every corpus is trained on about as many tokens.
    """
    from gensim.models import FastText

    n_tokens = sum(map(len, documents))
    model = FastText(
        documents,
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


def embed_sentences(texts: Sequence[str], progress: bool = False) -> np.ndarray:
    """Unit vectors of shape (len(texts), 384) from all-MiniLM-L6-v2, over each text's first 128 word pieces."""
    import torch

    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise InputError(
            'Pretrained sentence vectors need an extra. In a clone, run: pip install ".[pretrained]"'
        ) from error
    model = SentenceTransformer(SENTENCE_MODEL)
    model.max_seq_length = SENTENCE_TOKENS
    if model.device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        model.bfloat16()  # twice as fast
    openings = [text[: 12 * SENTENCE_TOKENS] for text in texts]
    return model.encode(openings, batch_size=32, normalize_embeddings=True, show_progress_bar=progress)
