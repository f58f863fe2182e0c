"""What every model shares: the scikit-learn interface, the check of settings and the check of input."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import cache
from typing import Annotated, Any, ClassVar, Self, dataclass_transform, get_type_hints

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, check_non_negative, column_or_1d, validate_data

from advtopics.errors import InputError, TrainingError
from advtopics.evaluation.topics import selection_score
from advtopics.text.counts import MAX_VOCABULARY

MIN_TOPICS, MAX_TOPICS = 2, 1000
NO_TOPIC = -1
CHUNK_DOCUMENTS = 8192

Count = Annotated[int, Field(ge=1)]
TopicCount = Annotated[int, Field(ge=MIN_TOPICS, le=MAX_TOPICS)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Share = Annotated[float, Field(ge=0, lt=1)]


@dataclass_transform(kw_only_default=True, eq_default=False)
def estimator(cls: type[Any]) -> Any:
    """Give a model an ``__init__`` that only stores its annotated settings, which ``fit`` checks by their types."""
    return dataclass(cls, repr=False, eq=False, kw_only=True)


@cache
def _validators(cls: Any) -> dict[str, TypeAdapter[Any]]:
    hints = get_type_hints(cls, include_extras=True)
    return {setting.name: TypeAdapter(hints[setting.name]) for setting in fields(cls)}


@dataclass
class Snapshots:
    """Copies of a model as it stood part of the way through its training."""

    shares: Sequence[float] = ()  # of the training's length
    models: dict[int, Any] = field(default_factory=dict)  # by the number of steps or sweeps


@dataclass(repr=False, eq=False)
class TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A topic model over a count matrix of shape (documents, words).

    A subclass implements ``_fit``, which sets ``components_`` (topics, words), and ``_transform``. Whatever it learns
    goes into attributes ending in ``_``, as arrays or dictionaries of arrays, which is all that saving needs.
    """

    n_topics: TopicCount = 20
    _: KW_ONLY
    random_state: Annotated[int, Field(ge=0, lt=2**32)] | None = None
    verbose: bool = False

    recipe: ClassVar[int] = 1  # raise it whenever the same settings and seed give other numbers
    builds_on: ClassVar[tuple[type["TopicModel"], ...]] = ()  # models that it runs, whose recipes are part of its own

    # What it can do.
    infers_topics: ClassVar[bool] = True  # of a document, in `transform`
    supervised: ClassVar[bool] = False
    neural: ClassVar[bool] = False  # it has a `device`, and a GPU would train it
    seeded: ClassVar[bool] = False  # it has `seed_words`, which fix its number of topics
    writes_sentences: ClassVar[bool] = False
    takes_snapshots: ClassVar[bool] = False
    chooses_n_topics: ClassVar[bool] = False  # if `n_topics` is None
    vocabulary_size: ClassVar[int] = 3000  # that `fit_topics` gives it, unless told

    _snapshots = Snapshots()  # none are wanted, except within `fit_with_snapshots`

    def extra_inputs(self) -> tuple[str, ...]:
        """Names of the keyword arguments that ``fit`` takes: ``word_vectors``, ``embeddings`` or ``vocabulary``."""
        return ()

    def device_name(self) -> str:
        """What it trains on."""
        return "cpu"

    def check_settings(self) -> None:
        model_class: type = type(self)
        for name, validator in _validators(model_class).items():
            value = getattr(self, name)
            try:
                validator.validate_python(value.item() if isinstance(value, np.generic) else value, strict=True)
            except ValidationError as error:
                raise InputError(f"{name}={value!r}: {error.errors()[0]['msg']}.") from None

    def check_size(self, n_documents: int, n_words: int) -> None:
        n_topics = self.n_topics or MIN_TOPICS
        if n_topics > min(n_documents, n_words):
            raise InputError(
                f"{n_topics} topics need at least as many non-empty documents and as many words; there are "
                f"{n_documents} (n_samples={n_documents}) and {n_words} (n_features={n_words}). Ask for fewer topics."
            )
        if n_words > MAX_VOCABULARY:
            raise InputError(f"The vocabulary has {n_words:,} words, and the limit is {MAX_VOCABULARY:,}.")

    def fit(self, X: Any, y: Any = None, **inputs: Any) -> Self:
        """Learn topics from counts ``X``. Only supervised models look at ``y``. Empty documents are passed over."""
        self.check_settings()
        counts = self._counts(X, reset=True)
        inputs = self._checked_inputs(counts, inputs, self.extra_inputs())
        filled = self._filled(counts, inputs)
        self.check_size(int(filled.sum()), counts.shape[1])
        inputs |= self._labels(y, filled)
        if not filled.all():
            counts, inputs = counts[filled], inputs_of_rows(inputs, filled)
        self.history_: dict[str, np.ndarray] = {}
        seed = np.random.SeedSequence(self.random_state).generate_state(1)[0]
        self._fit(counts, int(seed) >> 1, **inputs)
        if not np.isfinite(self.components_).all():
            del self.components_
            raise TrainingError(f"{type(self).__name__} ended with topics that are not finite.")
        return self

    def fit_with_snapshots(self, shares: Sequence[float], X: Any, y: Any = None, **inputs: Any) -> dict[int, Self]:
        """Fit as ``fit`` does. Returns the model as it stood after about each share of its steps, by their number."""
        if shares and not self.takes_snapshots:
            raise InputError(f"{type(self).__name__} cannot be read part of the way through its training.")
        self._snapshots = Snapshots(shares)
        try:
            return self.fit(X, y, **inputs)._snapshots.models
        finally:
            del self._snapshots

    def transform(self, X: Any, embeddings: Any = None) -> np.ndarray:
        """Topic proportions of shape (documents, topics). The row of a document with no known word is all zeros."""
        return np.concatenate(list(self._transform_chunks(X, embeddings)))

    def fit_transform(self, X: Any, y: Any = None, **inputs: Any) -> Any:
        return self.fit(X, y, **inputs).transform(X, inputs.get("embeddings"))

    def main_topic(self, X: Any, embeddings: Any = None) -> np.ndarray:
        """Each document's largest topic, or -1 for a document with no known word."""
        return np.concatenate([largest_topic(chunk) for chunk in self._transform_chunks(X, embeddings)])

    def predict(self, X: Any, embeddings: Any = None) -> np.ndarray:
        """The main topic; a supervised model gives the class instead."""
        return self.main_topic(X, embeddings)

    def score(self, X: Any, y: Any = None) -> float:
        """For choosing settings without labels: how well the topics of ``X`` foretell its words. 0 is not at all.

        A model that cannot give topics from counts alone files each document under the topic with most of its words.
        """
        check_is_fitted(self, "components_")
        counts = self._counts(X, reset=False)
        if self.infers_topics and "embeddings" not in self.extra_inputs():
            return selection_score(counts, self.main_topic(X))
        matches = [counts[:, words].sum(axis=1) for words in self.top_word_numbers()]
        return selection_score(counts, np.argmax(matches, axis=0))

    def top_word_numbers(self, n_words: int = 10) -> np.ndarray:
        check_is_fitted(self, "components_")
        return np.argsort(-self.components_, axis=1, kind="stable")[:, :n_words]

    def top_words(self, vocabulary: Sequence[str], n_words: int = 10) -> list[list[str]]:
        return [[str(vocabulary[number]) for number in topic] for topic in self.top_word_numbers(n_words)]

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        self.components_: np.ndarray
        raise NotImplementedError

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        """Non-negative topic weights, in double precision, for documents that are not empty."""
        raise NotImplementedError

    def _labels(self, y: Any, filled: np.ndarray) -> dict[str, np.ndarray]:
        return {}

    def _transform_chunks(self, X: Any, embeddings: Any) -> Iterator[np.ndarray]:
        check_is_fitted(self, "components_")
        if not self.infers_topics:
            raise InputError(f"{type(self).__name__} has no encoder: it finds topics, but not a document's topics.")
        counts = self._counts(X, reset=False)
        wanted = tuple(name for name in self.extra_inputs() if name == "embeddings")
        inputs = self._checked_inputs(counts, {"embeddings": embeddings}, wanted)
        filled = self._filled(counts, inputs)
        for start in range(0, len(filled), CHUNK_DOCUMENTS):
            chunk = filled[start : start + CHUNK_DOCUMENTS]
            proportions, rows = np.zeros((len(chunk), len(self.components_))), start + np.flatnonzero(chunk)
            if len(rows):
                weights = (
                    self._transform(counts[rows].astype(float), **inputs_of_rows(inputs, rows)) + np.finfo(float).tiny
                )
                proportions[chunk] = weights / weights.sum(axis=1, keepdims=True)
            yield proportions

    def _counts(self, X: Any, reset: bool) -> sparse.csr_array:
        checked = validate_data(self, X, reset=reset, accept_sparse="csr", dtype="numeric")
        check_non_negative(checked, type(self).__name__)
        counts = sparse.csr_array(checked)
        counts = sparse.csr_array((counts.data.astype(np.float32), counts.indices, counts.indptr), shape=counts.shape)
        if not (counts.has_canonical_format and counts.data.all()):
            counts = counts.copy()
            counts.sum_duplicates()
            counts.eliminate_zeros()
        return counts

    def _checked_inputs(self, counts: sparse.csr_array, given: dict[str, Any], wanted: Sequence[str]) -> dict[str, Any]:
        inputs = {name: value for name, value in given.items() if value is not None}
        for name, value in inputs.items():
            if name not in wanted:
                raise InputError(f"{type(self).__name__} with these settings takes no `{name}`.")
            inputs[name] = list(value) if name == "vocabulary" else check_array(value, dtype=np.float32)
            size, unit = (counts.shape[0], "documents") if name == "embeddings" else (counts.shape[1], "words")
            if len(value) != size:
                raise InputError(f"`{name}` has {len(value)} rows, but X has {size} {unit}.")
        missing = [name for name in wanted if name not in inputs and name != "word_vectors"]  # those can be trained
        if missing:
            raise InputError(f"{type(self).__name__} needs `{missing[0]}=` beside the counts.")
        return inputs

    @staticmethod
    def _filled(counts: sparse.csr_array, inputs: dict[str, Any]) -> np.ndarray:
        return inputs["embeddings"].any(axis=1) if "embeddings" in inputs else np.diff(counts.indptr) > 0

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "components_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        if self.supervised:
            tags.estimator_type, tags.target_tags.required = "classifier", True  # so that folds are stratified
            tags.classifier_tags = ClassifierTags(poor_score=True)  # on points that are not counts of words
        return tags


class Supervised(TopicModel):
    """A model that learns from labels. ``_fit`` gets ``labels``, numbered from 0; prediction never does."""

    supervised: ClassVar[bool] = True

    def predict_proba(self, X: Any) -> np.ndarray:
        """Class probabilities, in the order of ``classes_``. An empty document gets the training set's shares."""
        proportions = np.concatenate(list(self._transform_chunks(X, None)))  # `transform` may give a data frame
        return np.where(proportions.any(axis=1, keepdims=True), self._classify(proportions), self.class_shares_)

    def predict(self, X: Any, embeddings: Any = None) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: Any, y: Any = None) -> float:
        """Accuracy."""
        return float(np.mean(self.predict(X) == column_or_1d(y)))

    def _classify(self, proportions: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _labels(self, y: Any, filled: np.ndarray) -> dict[str, np.ndarray]:
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
        if len(y) != len(filled):
            raise InputError(f"There are {len(y)} labels for {len(filled)} documents.")
        self.classes_, sizes = np.unique(y[filled], return_counts=True)
        if len(sizes) < 2:
            raise InputError(f"{type(self).__name__} needs two classes or more, but the labels hold one class.")
        self.class_shares_ = sizes / sizes.sum()
        return {"labels": np.searchsorted(self.classes_, y)}


def largest_topic(proportions: np.ndarray) -> np.ndarray:
    return np.where(proportions.any(axis=1), proportions.argmax(axis=1), NO_TOPIC)


def inputs_of_rows(inputs: dict[str, Any], rows: np.ndarray) -> dict[str, Any]:
    return {name: value[rows] if name in ("embeddings", "labels") else value for name, value in inputs.items()}
