"""Sentence vectors from a pretrained encoder."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Literal

import numpy as np

from advtopics.errors import InputError

SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
SENTENCE_TOKENS = 128


def embed_sentences(
    texts: Sequence[str], device: str, precision: Literal["single", "fastest"], progress: bool = False
) -> np.ndarray:
    """Unit vectors of shape (len(texts), 384) from all-MiniLM-L6-v2, over each text's first 128 word pieces.

    The ``fastest`` precision depends on the processor, so it is not for vectors that are kept under a key.
    """
    import torch

    from advtopics.nn import cuda

    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise InputError(
            'Pretrained sentence vectors need an extra. In a clone, run: pip install ".[pretrained]"'
        ) from error
    target = cuda.choose_device(device).device
    openings = [text[: 12 * SENTENCE_TOKENS] for text in texts]
    with cuda.own_stream(target) if target.type == "cuda" else nullcontext():
        model = SentenceTransformer(SENTENCE_MODEL, revision=REVISION, device=str(target))
        model.max_seq_length = SENTENCE_TOKENS
        if precision == "fastest" and target.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
            model.bfloat16()  # twice as fast
        return model.encode(openings, batch_size=32, normalize_embeddings=True, show_progress_bar=progress)
