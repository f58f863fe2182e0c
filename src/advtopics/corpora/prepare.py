"""The two papers' preparations of a corpus: ``topics`` is ToMCAT's and ``clusters`` is TIGAN's."""

import hashlib
import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from advtopics.corpora.dataset import Dataset
from advtopics.corpora.manifest import Manifest
from advtopics.corpora.readers import BAG_READERS
from advtopics.documents.document import Document
from advtopics.errors import InputError
from advtopics.text.counts import choose_vocabulary, count_words, project
from advtopics.text.tokeniser import Tokeniser
from advtopics.text.weighting import document_frequency

TIGAN_VOCABULARY = 3000


@dataclass(frozen=True)
class Preparation:
    study: str
    tokeniser: Tokeniser
    max_documents: int | None = None  # a profile's cap; the paper's own sizes come from the manifest
    max_vocabulary: int | None = None
    vocabulary: int | None = None  # in place of the paper's size

    @property
    def forms(self) -> Tokeniser:
        """It leaves words as they are written, so that each lemma can be named by one that is."""
        return replace(self.tokeniser, lemmas=False)

    def vocabulary_size(self, manifest: Manifest) -> int:
        return self.vocabulary or (manifest.vocabulary if self.study == "topics" else TIGAN_VOCABULARY)

    def train_size(self, manifest: Manifest) -> int | None:
        return manifest.train_documents if self.study == "topics" else None


def _smallest(*limits: int | None) -> int | None:
    return min((limit for limit in limits if limit is not None), default=None)


def _rank(document: Document) -> bytes:
    return hashlib.blake2b(document.text.encode("utf-8", "replace"), digest_size=8).digest()


def with_test_split(documents: Iterable[Document]) -> Iterator[Document]:
    """Hold out a fifth of the labelled documents, for a corpus with no split of its own. Copies fall on one side."""
    return (d._replace(held_out=d.label is not None and _rank(d)[-1] % 5 == 0) for d in documents)


def sample(
    documents: Iterable[Document], group: Callable[[Document], Hashable], limit: Callable[[Any], int | None]
) -> tuple[dict[Any, list[Document]], int]:
    """A shuffled, uniform sample of each group, in one pass and bounded memory; and the number of documents read.

    A hash of the text decides what is kept, so the order of the source changes nothing.
    """
    heaps: dict[Any, list[tuple[bytes, str, Document]]] = defaultdict(list)
    n_read = 0
    for document in documents:
        n_read += 1
        name = group(document)
        heap, size = heaps[name], limit(name)
        push = heapq.heappush if size is None or len(heap) < size else heapq.heappushpop
        push(heap, (_rank(document), repr(document.label), document))
    return {name: [entry[2] for entry in sorted(heap, reverse=True)] for name, heap in heaps.items()}, n_read


def _balanced(by_class: dict[Any, list[Document]], limit: int | None) -> list[Document]:
    """As many of each class as the smallest has, interleaved."""
    classes = [by_class[label] for label in sorted(label for label in by_class if label is not None)]
    return [document for group in zip(*classes, strict=False) for document in group][:limit]


def prepare_text(documents: Iterable[Document], manifest: Manifest, how: Preparation) -> tuple[Dataset, dict[str, Any]]:
    """Sample and count documents. Also returns what the tables must say of the source."""
    split = how.study == "topics"
    if manifest.balance:
        groups, n_read = sample(documents, lambda document: document.label, lambda _: how.max_documents)
        chosen = _balanced(groups, how.max_documents)
    else:
        limits = {False: _smallest(how.train_size(manifest), how.max_documents), True: how.max_documents}
        groups, n_read = sample(documents, lambda document: split and document.held_out, limits.get)
        chosen = groups.get(False, []) + groups.get(True, [])
    texts = [document.text for document in chosen]
    tokens = how.forms.encode(texts)
    classes = {label: n for n, label in enumerate(sorted({d.label for d in chosen if d.label is not None}))}
    labels = np.array([classes.get(document.label or "", -1) for document in chosen], np.int32)
    held_out = np.array([split and document.held_out for document in chosen], bool)
    return _finish(Dataset(count_words(tokens), tokens.words, labels, held_out, texts), n_read, manifest, how)


def prepare_bags(name: str, folder: Path, manifest: Manifest, how: Preparation) -> tuple[Dataset, dict[str, Any]]:
    """Sample a corpus that is published as counts."""
    limit = _smallest(how.train_size(manifest), how.max_documents)
    bags = BAG_READERS[name](folder, lambda n: np.sort(np.random.RandomState(0).permutation(n)[:limit]))
    forms = [found[0] if len(found) == 1 else "" for found in map(how.forms.words, bags.words)]
    words = sorted(set(forms) - {""})
    n_documents = bags.counts.shape[0]
    unlabelled = np.full(n_documents, -1), np.zeros(n_documents, bool)
    return _finish(Dataset(project(bags.counts, forms, words), words, *unlabelled), bags.size, manifest, how)


def _merged_by_lemma(every_form: Dataset, tokeniser: Tokeniser) -> Dataset:
    """One column for each lemma, named by the form that most training documents hold."""
    lemmas = ["".join(tokeniser.words(form)) for form in every_form.vocabulary]  # nothing, for a stop word's inflection
    frequency = document_frequency(every_form.counts[~every_form.held_out]).tolist()
    names: dict[str, str] = {}
    for _, form, lemma in sorted(zip((-n for n in frequency), every_form.vocabulary, lemmas, strict=True)):
        if lemma:
            names.setdefault(lemma, form)
    return replace(every_form, counts=project(every_form.counts, lemmas, list(names)), vocabulary=list(names.values()))


def _finish(every_form: Dataset, size: int, manifest: Manifest, how: Preparation) -> tuple[Dataset, dict[str, Any]]:
    every_word = _merged_by_lemma(every_form, how.tokeniser) if how.tokeniser.lemmas else every_form
    training = every_word.counts[~every_word.held_out]
    wanted = how.vocabulary_size(manifest)
    vocabulary = choose_vocabulary(training, every_word.vocabulary, min(wanted, how.max_vocabulary or wanted))
    if not vocabulary:
        raise InputError(f"{manifest.title} has no word that is in two documents or more.")
    counts: sparse.csr_array = project(every_word.counts, every_word.vocabulary, vocabulary)
    # ToMCAT's Table 1 counts only documents with a word left. TIGAN is scored on all of them.
    kept = np.flatnonzero(np.diff(counts.indptr) > 0 if how.study == "topics" else np.ones(counts.shape[0]))
    texts = None if every_word.texts is None else [every_word.texts[row] for row in kept]
    dataset = Dataset(counts[kept], vocabulary, every_word.labels[kept], every_word.held_out[kept], texts)
    largest_split = max(training.shape[0], int(every_word.held_out.sum()))
    fewer_documents = largest_split == how.max_documents and size > counts.shape[0]
    return dataset, dataset.describe() | {
        "upstream": manifest.size in (None, size),
        "capped": fewer_documents or len(vocabulary) == how.max_vocabulary != wanted,
        "tokeniser": how.tokeniser.settings(),
    }
