"""Raw text to a count matrix, as a scikit-learn transformer."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from advtopics.errors import InputError
from advtopics.text.counts import choose_vocabulary, count_words, project
from advtopics.text.tokeniser import Tokeniser, Tokens

MAX_CHARACTERS = 10_000_000
MAX_VOCABULARY = 200_000


def as_texts(texts: Iterable[Any]) -> Iterator[str]:
    """Check users' documents. A missing value (None, NaN) is an empty document."""
    if isinstance(texts, str | bytes) or getattr(texts, "ndim", 1) != 1:
        raise InputError(f"Expected a list or a column of documents, got one {type(texts).__name__}.")
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            if str(text) not in ("None", "nan", "<NA>"):
                raise InputError(f"Document {number} is {type(text).__name__}, not text.")
            text = ""
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"Document {number} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}. Split it."
            )
        yield text


class BagOfWords(TransformerMixin, BaseEstimator):
    """Counts of the ``vocabulary_size`` words that are in most documents, and in two at least."""

    def __init__(
        self, vocabulary_size: int = 3000, language: str = "en", lemmas: bool = True, stop_words: Sequence[str] = ()
    ) -> None:
        self.vocabulary_size = vocabulary_size
        self.language = language
        self.lemmas = lemmas
        self.stop_words = stop_words

    @classmethod
    def fitted(cls, vocabulary: list[str], tokeniser: dict[str, Any]) -> Self:
        """A vectorizer for a vocabulary that is already chosen, given ``Tokeniser.settings()``."""
        bags = cls(len(vocabulary), tokeniser["language"], tokeniser["lemmas"], tokeniser["extra_stop_words"])
        bags.vocabulary_ = vocabulary
        return bags

    @property
    def tokeniser(self) -> Tokeniser:
        return Tokeniser(self.language, self.lemmas, self.stop_words)  # type: ignore[arg-type]

    def tokenise(self, texts: Iterable[str]) -> Tokens:
        return self.tokeniser.encode(as_texts(texts))

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None) -> sparse.csr_array:
        if not 2 <= self.vocabulary_size <= MAX_VOCABULARY:
            raise InputError(f"The vocabulary size must be from 2 to {MAX_VOCABULARY:,}, not {self.vocabulary_size:,}.")
        tokens = self.tokenise(X)
        counts = count_words(tokens)
        vocabulary = choose_vocabulary(counts, tokens.words, self.vocabulary_size)
        if not vocabulary:
            raise InputError(
                f"No word is in two of the {counts.shape[0]} document(s), stop words and numbers aside. "
                "Is this the right column, and are its words separated by spaces?"
            )
        self.vocabulary_ = vocabulary
        return project(counts, tokens.words, vocabulary)

    def transform(self, X: Iterable[str]) -> sparse.csr_array:
        check_is_fitted(self)
        tokens = self.tokenise(X)
        return project(count_words(tokens), tokens.words, self.vocabulary_)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(self.vocabulary_, dtype=object)
