"""Teaching a TIGAN to write sentences without giving away those that it learned from."""

from typing import Any

import numpy as np
import safetensors.numpy

from advtopics.models.adversarial.tigan_writer import SentenceWriter, writable_words
from advtopics.models.storage import pack
from advtopics.text.forms import MARKS, read_forms
from advtopics.text.sentences import MAX_LENGTH, MIN_LENGTH, opening, sentence_hashes

SAMPLED_DOCUMENTS = 30_000
MIN_HOLDERS = 5  # distinct openings, for a word to be written at all
KNOWN = "known"  # among the writer's arrays: the hashes of the sentences that it may not write


def _plain_opening(forms: list[str]) -> str:
    """Without addresses and markup, which the forms lack, or anything with a digit, such as a telephone number."""
    kept = (form if form in MARKS else f" {form}" for form in forms if not any(map(str.isdigit, form)))
    return opening("".join(kept) + " ")


def fit_writer(model: Any, texts: list[str], vectorizer: Any) -> tuple[dict[str, Any], bytes] | None:
    """The writer's description and arrays, or None if the texts' openings share too few words to write with."""
    sample = [text[: 40 * MAX_LENGTH] for text in texts[:: 1 + len(texts) // SAMPLED_DOCUMENTS]]
    sentences = list(dict.fromkeys(map(_plain_opening, read_forms(sample).documents())))
    bags = vectorizer.transform(sentences)
    if not bags.nnz or len(writable_words(sentences, MIN_HOLDERS)) < MIN_LENGTH:
        return None
    writer = model.fit_writer(sentences, bags, int(np.clip(len(sentences) // 10, 200, 1500)), MIN_HOLDERS)
    known = np.array(sorted(sentence_hashes([*sentences, *sample])), np.uint32)
    return {"hidden": writer.hidden, "words": writer.words}, pack(writer.weights | {KNOWN: known})


def write_sentences(model: Any, about: dict[str, Any], arrays: bytes, topic: int, n: int, seed: int) -> list[str]:
    weights = safetensors.numpy.load(arrays)
    known = frozenset(weights.pop(KNOWN, np.empty(0)).tolist())
    noise = np.random.default_rng(seed).normal(size=(n, model.noise_size))
    return SentenceWriter(**about, weights=weights).write(model.sample_bags(np.full(n, topic), noise), known)
