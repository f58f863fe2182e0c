"""A fitted model with its preprocessing: what the command does with one, as a library."""

import html
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
from sklearn import config_context

from advtopics.errors import InputError
from advtopics.evaluation.topics import word_distributions
from advtopics.models.base import NO_TOPIC, TopicModel, largest_topic
from advtopics.models.storage import restore_model
from advtopics.text.inputs import Text, as_documents, as_text
from advtopics.topics import comparisons
from advtopics.topics.editing import edited
from advtopics.topics.encoding import Encoder
from advtopics.topics.likeness import Likeness
from advtopics.topics.reading import Placed, Reading, renumbered
from advtopics.topics.saving import LIKENESS_FILE, SHOWN_TOPICS, WRITER_FILE, SavedModel
from advtopics.topics.vectorizers import OwnVectorizer, count_known, restore_vectorizer

N_EXAMPLES = 3


def with_arrays() -> Any:
    """A decorator, under which estimators give arrays whatever a caller has asked of scikit-learn."""
    return config_context(transform_output="default")


class Topics(SavedModel):
    """A fitted model with its preprocessing. ``estimator`` and ``vectorizer`` are the scikit-learn objects.

    Topics are numbered by size here, and ``members`` has the estimator's own numbers for each.
    ``notes`` says what fitting found and set aside. They quote the documents, so they are not saved. Nor is ``device``,
    which is where a sentence encoder runs.
    """

    notes: Sequence[str] = ()
    device: str = "auto"

    @cached_property
    def estimator(self) -> TopicModel:
        return restore_model(self.files)

    @cached_property
    def vectorizer(self) -> Any:
        return restore_vectorizer(self.about)

    @cached_property
    def encoder(self) -> Encoder | None:
        return Encoder(**self.about.get("encoder", {})) if "embeddings" in self.estimator.extra_inputs() else None

    @cached_property
    def likeness(self) -> Likeness | None:
        """None for a model of format 1, which gives a topic to every document that has a known word."""
        return Likeness.restored(self.files[LIKENESS_FILE]) if LIKENESS_FILE in self.files else None

    def _repr_html_(self) -> str:
        table = self.table(8).drop(columns="coherence").head(SHOWN_TOPICS)
        more = f"<p>table() lists all {len(self.members)}.</p>" if len(self.members) > len(table) else ""
        shown = table.to_html(formatters={"share": "{:.0%}".format}, na_rep="", classes="tex2jax_ignore mathjax_ignore")
        return f"<p>{html.escape(self.title())}</p>{shown}{more}"

    def table(self, top: int = 10, texts: Iterable[Any] | None = None) -> pd.DataFrame:
        """A row for each topic: its training documents, its NPMI in them, its words, and its name.

        With ``texts``, the sizes are theirs, and ``examples`` has the most typical of them.
        """
        sizes, n_documents, examples = self.about.get("sizes"), self.about["n_documents"], {}
        if texts is not None:
            documents = self.documents(texts).sort_values("typicality", ascending=False, kind="stable")
            groups = [documents["text"][documents["topic"] == topic] for topic in range(len(self.members))]
            sizes, n_documents = list(map(len, groups)), len(documents)
            examples = {"examples": [group.drop_duplicates().head(N_EXAMPLES).tolist() for group in groups]}
        columns = {"size": sizes, "coherence": np.array(self.about["coherence"], float)}
        columns |= {"words": [" ".join(words) for words in self.words(top)], "name": self.names()}
        columns["share"] = np.array(sizes, float) / n_documents
        return pd.DataFrame(columns | examples).rename_axis("topic")

    def edit(
        self, merge: Iterable[Iterable[int]] = (), names: Mapping[int, str] | None = None, drop: Iterable[int] = ()
    ) -> "Topics":
        """A new model, such as by ``merge=[[2, 16]], names={3: "Fees"}, drop=[7]``. The numbers are this model's.

        After a merge or a drop, the topics are numbered by size again. A dropped topic's documents get no topic.
        """
        topics = Topics(edited(self, merge, names or {}, drop)[0], self.files)
        vars(topics).update(
            {name: vars(self)[name] for name in ("device", "vectorizer", "encoder") if name in vars(self)}
        )
        return topics

    def _read(self, texts: Iterable[Any]) -> tuple[list[Text], Reading]:
        documents = as_documents(texts)
        if not documents:
            raise InputError("There are no documents.")
        counts, n_unknown = count_known(self.vectorizer, documents)
        embeddings = self.encoder.vectors(documents, self.device) if self.encoder else None
        if embeddings is not None and not self.likeness:
            embeddings *= np.diff(counts.indptr)[:, None] > 0
        return documents, Reading(counts, n_unknown, embeddings)

    def transform(self, texts: Iterable[Any]) -> pd.DataFrame:
        """A row for each text: its main ``topic``, a supervised model's ``label``, and each topic's share.

        A text that fits no topic has shares, but no ``topic``. One with no known word has neither.
        """
        frame = self._topics_of(self._read(texts)[1])
        return frame.set_axis(texts.index) if isinstance(texts, pd.Series) else frame

    @with_arrays()
    def _topics_of(self, reading: Reading) -> pd.DataFrame:
        shares = reading.shares(self.estimator)
        largest = largest_topic(shares)
        shares[largest == NO_TOPIC] = np.nan
        frame = pd.DataFrame({f"topic_{n}": shares[:, members].sum(axis=1) for n, members in enumerate(self.members)})
        if self.estimator.supervised:
            frame.insert(0, "label", pd.Series(self.estimator.predict(reading.counts)).mask(largest == NO_TOPIC))
        topics = self._numbered(self.likeness.judged(reading, largest)[0] if self.likeness else largest)
        frame.insert(0, "topic", pd.Series(topics, dtype="Int64").mask(topics == NO_TOPIC))
        return frame

    def _numbered(self, topics: np.ndarray) -> np.ndarray:
        return renumbered(topics, self.members, len(self.member_sizes))

    def sentences(self, topic: int, n: int = 5, seed: int = 0) -> list[str]:
        """Sentences that TIGAN's generator writes for a topic. One seed gives every topic the same noises."""
        if WRITER_FILE not in self.files:
            raise InputError("This model writes no sentences. Fit the model tigan or tigan-plus, with sentences on.")
        if not 0 <= topic < len(self.components):
            raise InputError(f"There is no topic {topic}: this model's are 0 to {len(self.components) - 1}.")
        from advtopics.topics.sentences import write_sentences

        about, arrays = self.about["writer"], self.files[WRITER_FILE]
        return write_sentences(
            self.estimator, about, arrays, max(self.members[topic], key=self.member_sizes.__getitem__), n, seed
        )

    def pyldavis_inputs(self, texts: Iterable[Any]) -> dict[str, Any]:
        """The arguments of ``pyLDAvis.prepare``, for the texts that have shares. The topics keep their numbers."""
        _, reading = self._read(texts)
        shares = self._topics_of(reading).filter(like="topic_").dropna()
        counts = reading.counts[shares.index.to_numpy()]
        return {
            "topic_term_dists": word_distributions(self.components),
            "doc_topic_dists": word_distributions(shares.to_numpy()),
            "doc_lengths": counts.sum(axis=1),
            "vocab": self.about["vocabulary"],
            "term_frequency": counts.sum(axis=0),
            "sort_topics": False,
            "start_index": 0,
        }

    def save(self, folder: str | Path) -> None:
        self.write(Path(folder))

    def documents(self, texts: Iterable[Any]) -> pd.DataFrame:
        """A row for each ``text``: its ``topic``, ``topic_name``, that topic's ``share`` of it, and ``typicality``."""
        placed = self.place(texts)
        topics = pd.Series(placed.topics, dtype="Int64").mask(placed.topics == NO_TOPIC)
        frame = pd.DataFrame({"text": pd.Series(placed.texts, dtype=object), "topic": topics})
        frame["topic_name"] = np.array([*self.names(), None], object)[placed.topics]
        for name, values in (("share", placed.shares), ("typicality", placed.typicality)):
            frame[name] = np.where(topics.isna(), np.nan, values)
        return frame.set_axis(texts.index) if isinstance(texts, pd.Series) else frame

    def by_group(self, texts: Iterable[Any], groups: Iterable[Any]) -> pd.DataFrame:
        """A row for each topic and group: the ``share`` of the group's documents, with a 95% interval.

        ``differs`` says whether it is higher or lower than elsewhere, beyond chance.
        """
        return comparisons.by_group(self.place(texts).topics, len(self.members), groups).frame(self.names(), "group")

    def over_time(
        self, texts: Iterable[Any], dates: Iterable[Any], period: str | None = None, date_order: str | None = None
    ) -> pd.DataFrame:
        """As ``by_group``, for each ``period``: a day, week, month, quarter or year. Each topic also has a ``trend``.

        ``date_order`` is "dmy", "mdy" or "ymd", for dates such as 03/04/2024 that could be either.
        """
        timeline = comparisons.over_time(self.place(texts).topics, len(self.members), dates, period, date_order)
        for note in timeline.notes:
            warnings.warn(note, stacklevel=2)
        return timeline.frame(self.names())

    def report(
        self,
        path: str | Path,
        texts: Iterable[Any] | None = None,
        *,
        by: Mapping[str, Iterable[Any]] | pd.DataFrame | pd.Series | None = None,
        time: Iterable[Any] | None = None,
        period: str | None = None,
        date_order: str | None = None,
        source: str | None = None,
    ) -> list[str]:
        """Write the page that ``advtopics report`` writes, and return what it notes about the documents.

        It shows documents only if it is given ``texts``. ``by`` holds named columns to compare, and ``time`` the dates.
        ``source`` says what the texts are, such as a file's name.
        """
        from advtopics.topics.page.render import write_page

        if texts is None and (by is not None or time is not None):
            raise InputError("Groups and dates belong to documents. Give those too.")
        placed, n_topics = None if texts is None else self.place(texts), len(self.members)
        compared = list[tuple[str, comparisons.Comparison]]()
        if placed and time is not None:
            compared.append(("time", comparisons.over_time(placed.topics, n_topics, time, period, date_order)))
        if placed and by is not None:
            columns = by if isinstance(by, Mapping | pd.DataFrame) else {getattr(by, "name", None) or "group": by}
            compared += [(str(name), comparisons.by_group(placed.topics, n_topics, columns[name])) for name in columns]
        return write_page(self, Path(path), placed, compared, source)

    @with_arrays()
    def place(self, texts: Iterable[Any]) -> Placed:
        """The texts under their topics, without holding every share at once."""
        documents, reading = self._read(texts)
        largest, shares = reading.largest(self.estimator, self.members)
        topics, likeness = self.likeness.judged(reading, largest) if self.likeness else (largest, 1.0)
        is_numbered = isinstance(texts, pd.Series) and texts.index.dtype.kind == "i"
        numbers = np.array(cast(pd.Series, texts).index if is_numbered else range(len(documents)))
        plain = list(map(as_text, documents))
        return Placed(numbers, plain, reading.counts, self._numbered(topics), shares, shares * likeness)


def load_topics(
    folder: str | Path, vectorizer: Any = None, device: str = "auto", encoder: str | Path | None = None
) -> Topics:
    """``vectorizer`` is needed only if the model's runs the caller's own code, and ``encoder`` if its own has moved."""
    saved = SavedModel.read(Path(folder))
    topics = Topics(saved.about, saved.files)
    topics.device = device
    if vectorizer is not None:
        topics.vectorizer = OwnVectorizer(vectorizer, saved.about["vocabulary"])
    if encoder is not None:
        if topics.encoder is None:
            raise InputError(f"{folder} was fitted without an encoder, so it cannot use one.")
        topics.encoder = Encoder(str(encoder), topics.encoder.probe)
    return topics
