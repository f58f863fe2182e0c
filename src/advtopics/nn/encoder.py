"""Sentence vectors from a pretrained encoder."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from advtopics.errors import InputError
from advtopics.progress import is_watched

SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
SENTENCE_TOKENS = 128


def embed_sentences(
    texts: Sequence[str],
    device: str,
    precision: Literal["single", "fastest"],
    progress: bool = False,
    encoder: str = SENTENCE_MODEL,
) -> np.ndarray:
    """A unit vector for each text's first 128 word pieces. ``encoder`` is a name on Hugging Face, or a folder.

    The ``fastest`` precision depends on the processor, so it is not for vectors that are kept under a key.
    """
    import torch

    from advtopics.nn import cuda

    target = cuda.choose_device(device).device
    halved = precision == "fastest" and target.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    openings = [text[: 12 * SENTENCE_TOKENS] for text in texts]
    with cuda.own_stream(target) if target.type == "cuda" else nullcontext():
        model = _load(encoder, str(target), SENTENCE_TOKENS, halved)
        bar = progress and is_watched()
        return model.encode(openings, batch_size=32, normalize_embeddings=True, show_progress_bar=bar)


@lru_cache(maxsize=1)
def _load(encoder: str, device: str, n_tokens: int, halved: bool) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise InputError('A sentence encoder needs an extra. In a clone, run: pip install ".[pretrained]"') from error
    try:
        model = SentenceTransformer(encoder, revision=REVISION if encoder == SENTENCE_MODEL else None, device=device)
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(
            f'The encoder "{encoder}" could not be loaded: {reason}. Name a model on Hugging Face, or its folder.'
        ) from error
    if (model.max_seq_length or 0) > n_tokens:
        model.max_seq_length = n_tokens
    return model.bfloat16() if halved else model  # twice as fast
