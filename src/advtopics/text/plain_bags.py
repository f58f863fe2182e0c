"""Counts over a vocabulary that is already chosen, by the papers' kind of tokeniser."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from advtopics.text.counts import count_words, project
from advtopics.text.inputs import Text, as_text
from advtopics.text.tokeniser import Tokeniser


class PlainBags:
    """For the pipeline's corpora, and for models of format 1. ``tokeniser`` is ``Tokeniser.settings()``."""

    def __init__(self, vocabulary: list[str], tokeniser: dict[str, Any]) -> None:
        self.vocabulary_, self.tokeniser = vocabulary, Tokeniser.stored(tokeniser)
        # Version 1 named a word by its lemma, and later ones by its commonest form.
        self.lemmas = vocabulary if self.tokeniser.version == 1 else list(map(self.tokeniser.lemma, vocabulary))

    def transform(self, texts: Iterable[Text]) -> sparse.csr_array:
        tokens = self.tokeniser.encode(as_text(text) for text in texts)
        return project(count_words(tokens), tokens.words, self.lemmas)

    def get_feature_names_out(self) -> np.ndarray:
        return np.array(self.vocabulary_, dtype=object)
