"""The sentence encoder that a model was fitted with."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from advtopics.errors import InputError
from advtopics.nn.encoder import SENTENCE_MODEL, embed_sentences
from advtopics.text.inputs import Text, as_text

PROBE = "The same encoder gives this sentence the same vector."
SAME_COSINE = 0.99


@dataclass
class Encoder:
    """``probe`` is its vector of a fixed sentence, by which a folder or a name that holds another model is noticed."""

    name: str = SENTENCE_MODEL
    probe: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise InputError("The encoder has no name. Name a model on Hugging Face, or its folder.")
        self.name = str(Path(self.name).resolve()) if Path(self.name).is_dir() else self.name

    def check(self, device: str) -> None:
        """Load it, and note its probe or compare with the one noted."""
        found = embed_sentences([PROBE], device, "fastest", encoder=self.name)[0]
        self.probe = self.probe or found.tolist()
        if len(found) != len(self.probe) or found @ self.probe < SAME_COSINE:
            raise InputError(
                f'"{self.name}" is not the encoder that this model was fitted with: it gives other vectors. '
                "Name that one with --encoder, or encoder=."
            )

    def vectors(self, documents: list[Text], device: str, progress: bool = False) -> np.ndarray:
        """Zeros for a document without a letter. Copies are encoded once."""
        self.check(device)
        numbers = dict[str, int]()
        texts = (as_text(document).encode("utf-8", "replace").decode() for document in documents)
        rows = [numbers.setdefault(text, len(numbers)) for text in texts]
        vectors = embed_sentences(list(numbers), device, "fastest", progress, self.name)
        vectors[[not any(map(str.isalpha, text)) for text in numbers]] = 0
        return vectors[rows]
