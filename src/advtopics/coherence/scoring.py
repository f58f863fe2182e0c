"""Scoring topics against an index."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from advtopics.coherence.index import Counts, Index
from advtopics.coherence.measures import GENSIM_C_V, PALMETTO, WINDOWS, gensim_c_v
from advtopics.errors import InputError, unknown
from advtopics.evaluation.topics import collapse_warning, diversity

if TYPE_CHECKING:
    import pandas as pd

PALMETTO_TOKENS = 1_179_196_408
MAX_TOPIC_WORDS = 1000
UNSEEN_WINDOW = WINDOWS["npmi"]


@dataclass(frozen=True)
class Coherence:
    """Scores of each topic, with what they depend on."""

    scores: dict[str, np.ndarray]  # measure -> a value for each topic
    coverage: np.ndarray  # share of each topic's words that the index holds
    unseen_pairs: np.ndarray  # share of each topic's pairs that never meet within ten words
    missing_words: list[str]
    diversity: float  # share of distinct words, which a collapsed model's high coherence would hide
    warning: str | None
    index: dict[str, Any]

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        frame = pd.DataFrame(self.scores | {"coverage": self.coverage, "unseen_pairs": self.unseen_pairs})
        frame.attrs["index"] = self.index
        return frame.rename_axis("topic")


def normalise_topic(index: Index, topic: Sequence[str]) -> list[str]:
    """A topic's words as the index would hold them, each lemma once. A pretokenized index takes them as given."""
    if index.tokeniser.pretokenized:
        return [word.replace(" ", "_") for word in topic]
    return list(dict.fromkeys(term for given in topic for term in _terms(index, given)))


def _terms(index: Index, given: str) -> list[str]:
    """A stop word is kept as a missing word, and a phrase as one term: the other way would reward the topic."""
    words = index.tokeniser.words(given)
    if not words:
        return [given.lower().replace(" ", "_")]
    return [" ".join(words)]


def _floor_scale(floor: str, index: Index) -> float:
    scales = {"scaled": index.n_tokens / PALMETTO_TOKENS, "palmetto": 1.0, "none": 0.0}
    if floor not in scales:
        raise unknown("floor", floor, scales)
    return scales[floor]


def _check(topics: Sequence[Sequence[str]], measures: Sequence[str], gammas: Iterable[float]) -> None:
    for name in measures:
        if name not in WINDOWS:
            raise unknown("measure", name, WINDOWS)
    for gamma in gammas:
        if not (gamma >= 1 and float(gamma).is_integer()):
            raise InputError(f"Gamma must be a whole number from 1, since NPMI can be negative; got {gamma}.")
    if not topics:
        raise InputError("There are no topics to score.")
    for number, topic in enumerate(topics):
        if not 2 <= len(topic) <= MAX_TOPIC_WORDS:
            raise InputError(
                f"Topic {number} has {len(topic)} word(s); it needs 2 to {MAX_TOPIC_WORDS}, separated by spaces."
            )


class _Query:
    """The distinct words and pairs of a set of topics, so that each is counted once."""

    def __init__(self, topics: list[list[str]]) -> None:
        number = {word: n for n, word in enumerate(dict.fromkeys(word for topic in topics for word in topic))}
        self.words = list(number)
        self.slots = [np.array([number[word] for word in topic]) for topic in topics]
        codes = [(np.minimum.outer(s, s) * len(number) + np.maximum.outer(s, s))[_below(len(s))] for s in self.slots]
        distinct, inverse = np.unique(np.concatenate(codes), return_inverse=True)
        self.pairs = np.column_stack(np.divmod(distinct, len(number)))
        self.pair_numbers = np.split(inverse, np.cumsum([len(code) for code in codes])[:-1])

    def joint(self, topic: int, counts: Counts, floor: float, neutral_unseen: bool) -> np.ndarray:
        slots = self.slots[topic]
        matrix = np.zeros((len(slots), len(slots)))
        matrix[_below(len(slots))] = counts.pairs[self.pair_numbers[topic]]
        matrix += matrix.T + np.diag(counts.words[slots])
        joint = np.where(matrix >= floor, matrix, 0) / counts.total
        return np.where(joint > 0, joint, np.outer(joint.diagonal(), joint.diagonal())) if neutral_unseen else joint


def _below(size: int) -> np.ndarray:
    return np.tri(size, k=-1, dtype=bool)


def score_topics(
    index: Index,
    topics: Iterable[Sequence[str] | str],
    measures: Sequence[str] = tuple(PALMETTO),
    *,
    gamma: float | Mapping[str, float] = 1,
    floor: str = "scaled",
    neutral_unseen: bool = False,
) -> Coherence:
    """Score topics, each a list of words (best first) or one string of them.

    ``gamma`` is the power in C_A and C_V: one number, or one for each measure by name. ``floor`` is ``scaled``
    (Palmetto's count floors times this index's share of Palmetto's size), ``palmetto`` or ``none``. A topic left with
    one lemma scores 0. With ``neutral_unseen``, two words that never meet, or less often than the floor, are taken to
    meet as often as by chance: their NPMI is then 0, where it would be far below.
    """
    given = [topic.split() if isinstance(topic, str) else list(topic) for topic in topics]
    measures = [measures] if isinstance(measures, str) else measures
    gammas = {name: gamma.get(name, 1) if isinstance(gamma, Mapping) else gamma for name in measures}
    _check(given, measures, gammas.values())
    scale = _floor_scale(floor, index)
    normalised = [normalise_topic(index, topic) for topic in given]
    query = _Query([topic if len(topic) > 1 else [*topic, ""] for topic in normalised])
    counts = index.count(query.words, query.pairs, list({UNSEEN_WINDOW, *(WINDOWS[name] for name in measures)}))

    def score(name: str, topic: int) -> float:
        counted = counts[WINDOWS[name]]
        if counted.total <= 0:
            raise InputError(f"{name} is undefined on {index.folder}: its documents average four words or fewer.")
        if len(normalised[topic]) == 1:
            return 0.0
        if name == GENSIM_C_V:
            return gensim_c_v(query.joint(topic, counted, 0, neutral_unseen), query.slots[topic])
        joint = query.joint(topic, counted, PALMETTO[name].floor * scale, neutral_unseen)
        return PALMETTO[name].score(joint, int(gammas[name]))

    seen = counts[UNSEEN_WINDOW]
    return Coherence(
        scores={name: np.array([score(name, topic) for topic in range(len(given))]) for name in measures},
        coverage=np.array([(seen.words[s[: len(t)]] > 0).mean() for s, t in zip(query.slots, normalised, strict=True)]),
        unseen_pairs=np.array([(seen.pairs[numbers] == 0).mean() for numbers in query.pair_numbers]),
        missing_words=[
            word.replace(" ", "_") for word, n in zip(query.words, seen.words, strict=True) if word and n == 0
        ],
        diversity=diversity(normalised),
        warning=collapse_warning(normalised),
        index=index.describe(),
    )
