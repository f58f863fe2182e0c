"""Why ToMCAT's NPMI is below LDA's at large K: the ledger's topics on growing indexes, and a vocabulary without jargon.

python benchmarks/tomcat_gap.py FOLDER_WITH_20NG SHARD...
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import simplemma
from harness import print_table

from advtopics import BagOfWords, build_index, score_topics
from advtopics.corpora.readers import read_newsgroups
from advtopics.models.registry import create
from advtopics.reporting.results import Results


def described(index, topics):
    result = score_topics(index, topics, ["npmi"])
    return f"{result.scores['npmi'].mean():.3f} ({result.unseen_pairs.mean():.0%} unseen)"


def main(folder, *shards):
    results, names = Results("cpu"), ("tomcat", "lda")
    header = [f"{name}, K = {k}" for k in (20, 100) for name in ("ToMCAT", "LDA")]
    fits = [results.seeds(name, "20ng", "topics", k) for k in (20, 100) for name in names]
    topics = [[topic for fit in seeds for topic in fit["topics"]] for seeds in fits]
    with tempfile.TemporaryDirectory() as scratch:
        rows = []
        for n in (1, 2, 4, 8):
            index = build_index(shards[:n], Path(scratch, str(n)))
            rows.append([f"{index.n_tokens:,}", *(described(index, found) for found in topics)])
        print_table(["Index tokens", *header], rows)
        bags = BagOfWords(4000, phrases=False)
        counts = bags.fit_transform(post.text for post in read_newsgroups(Path(folder)) if not post.held_out)
        words = bags.get_feature_names_out()
        kept = np.flatnonzero([len(word) > 3 and simplemma.is_known(word, "en") for word in words])[:2000]
        models = (create(name, results.recipes.settings("cpu", name), n_topics=100, random_state=0) for name in names)
        scores = (described(index, model.fit(counts[:, kept]).top_words(words[kept])) for model in models)
        print_table(["Vocabulary", *header[2:]], [["Dictionary words of four letters or more", *scores]])


if __name__ == "__main__":
    main(*sys.argv[1:])
