"""A model's vectorizer, ours or the caller's own: fitting it, and what is saved of it."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.preprocessing import normalize

from advtopics.errors import InputError
from advtopics.text.inputs import Text, as_text
from advtopics.text.plain_bags import PlainBags
from advtopics.text.vectorizer import BagOfWords
from advtopics.text.vocabulary import MIN_DOCUMENTS
from advtopics.text.weighting import document_frequency

# The settings of scikit-learn's vectorizers that still matter once the vocabulary is chosen.
ANALYSIS = ("analyzer", "binary", "lowercase", "ngram_range", "preprocessor", "stop_words", "strip_accents")
ANALYSIS += ("token_pattern", "tokenizer")  # type: ignore[assignment]


@dataclass
class OwnVectorizer:
    """A caller's fitted vectorizer, narrowed to a model's words."""

    vectorizer: Any
    vocabulary_: list[str]

    def transform(self, documents: list[Text]) -> sparse.csr_array:
        column = {word: number for number, word in enumerate(_words(self.vectorizer))}
        if missing := [word for word in self.vocabulary_ if word not in column]:
            raise InputError(f'This vectorizer is not the one that the model was fitted with: it lacks "{missing[0]}".')
        return sparse.csr_array(self.vectorizer.transform(documents))[:, [column[word] for word in self.vocabulary_]]

    def get_feature_names_out(self) -> np.ndarray:
        return np.array(self.vocabulary_, dtype=object)


@dataclass
class SavedCounter:
    """What a ``CountVectorizer`` or ``TfidfVectorizer`` did, rebuilt from its settings."""

    vocabulary_: list[str]
    state: dict[str, Any]

    def transform(self, documents: list[Text]) -> sparse.csr_array:
        settings = self.state["analysis"] | {"ngram_range": tuple(self.state["analysis"]["ngram_range"])}
        counter = CountVectorizer(vocabulary=self.state["terms"], dtype=float, **settings)
        counts = sparse.csr_array(counter.transform(list(map(as_text, documents))))
        if weighing := self.state["weighing"]:
            counts.data = 1 + np.log(counts.data) if weighing["sublinear_tf"] else counts.data
            counts.data *= np.array(weighing["idf"])[counts.indices]
            return normalize(counts, weighing["norm"]) if weighing["norm"] else counts
        return counts

    def get_feature_names_out(self) -> np.ndarray:
        return np.array(self.vocabulary_, dtype=object)


def _words(vectorizer: Any) -> list[str]:
    return [str(word).replace(" ", "_") for word in vectorizer.get_feature_names_out()]


def count_known(vectorizer: Any, documents: list[Text]) -> tuple[sparse.csr_array, np.ndarray]:
    """The counts, and each document's number of unknown words, which only our own vectorizer tells."""
    if isinstance(vectorizer, BagOfWords):
        return vectorizer.count(documents)
    return vectorizer.transform(documents), np.zeros(len(documents), int)


def fit_vectorizer(vectorizer: Any, documents: list[Text]) -> tuple[Any, sparse.csr_array, dict[str, Any]]:
    """The fitted vectorizer, the documents' counts, and what a saved model says of it."""
    if isinstance(vectorizer, BagOfWords):
        counts = vectorizer.fit_transform(documents)
        return vectorizer, counts, {"kind": "words", **vectorizer.state()}
    if not (hasattr(vectorizer, "fit_transform") and hasattr(vectorizer, "get_feature_names_out")):
        raise InputError(
            f"A vectorizer needs fit_transform and get_feature_names_out; {type(vectorizer).__name__} lacks one."
        )
    counts = sparse.csr_array(vectorizer.fit_transform(documents))
    counts.eliminate_zeros()
    kept = np.flatnonzero(document_frequency(counts) >= MIN_DOCUMENTS)
    if not len(kept):
        raise InputError(f"No word of this vectorizer is in two of the {len(documents)} document(s).")
    words, state = _words(vectorizer), _counter_state(vectorizer, kept)
    vocabulary = [words[column] for column in kept]
    if state is None:
        return OwnVectorizer(vectorizer, vocabulary), counts[:, kept], {"kind": "own"}
    counter = SavedCounter(vocabulary, state)
    return counter, counter.transform(documents) if state["weighing"] else counts[:, kept], state


def _counter_state(vectorizer: Any, kept: np.ndarray) -> dict[str, Any] | None:
    """None unless it is one of scikit-learn's two, with no function among its settings: code is never saved."""
    if type(vectorizer) not in (CountVectorizer, TfidfVectorizer) or vectorizer.input != "content":
        return None
    analysis = {name: getattr(vectorizer, name) for name in ANALYSIS}
    if any(map(callable, analysis.values())):
        return None
    weighing = None
    if isinstance(vectorizer, TfidfVectorizer):
        idf = vectorizer.idf_[kept] if vectorizer.use_idf else np.ones(len(kept))
        weighing = {"idf": idf.tolist(), "norm": vectorizer.norm, "sublinear_tf": vectorizer.sublinear_tf}
    terms = vectorizer.get_feature_names_out()[kept].tolist()
    plain = json.loads(json.dumps(analysis, default=sorted))
    return {"kind": "scikit-learn", "analysis": plain, "terms": terms, "weighing": weighing}


def restore_vectorizer(about: dict[str, Any]) -> Any:
    vocabulary = about["vocabulary"]
    if "vectorizer" not in about:  # format 1
        return PlainBags(vocabulary, about["tokeniser"])
    match about["vectorizer"]["kind"]:
        case "words":
            return BagOfWords.restored(vocabulary, about["vectorizer"])
        case "scikit-learn":
            return SavedCounter(vocabulary, about["vectorizer"])
    raise InputError(
        "This model was fitted with a vectorizer that runs your own code, which is not saved. Give the fitted "
        "vectorizer again: load_topics(folder, vectorizer=...)."
    )
