"""Parts of a corpus: that from whose texts vectors and sentences are made, and that on which a fit is scored."""

import numpy as np

from advtopics.corpora.dataset import Dataset

# Of each split. All of Gigaword would take an hour of fastText, and 6 GB of sentence vectors.
SAMPLED_DOCUMENTS = 200_000


def text_sample(dataset: Dataset) -> Dataset:
    """A prepared corpus is shuffled, so the start of each split is a fair sample."""
    splits = [np.flatnonzero(dataset.held_out == held_out)[:SAMPLED_DOCUMENTS] for held_out in (False, True)]
    rows = np.sort(np.concatenate(splits))
    texts = None if dataset.texts is None else [dataset.texts[row] for row in rows]
    return Dataset(dataset.counts[rows], dataset.vocabulary, dataset.labels[rows], dataset.held_out[rows], texts)


def scored_rows(dataset: Dataset) -> np.ndarray:
    """A mask of the test split, or of every document where there is none."""
    return dataset.held_out if dataset.held_out.any() else ~dataset.held_out
