"""Why ToMCAT's NPMI is below LDA's: the ledger's topics on growing indexes, and a vocabulary without jargon.

python benchmarks/tomcat_gap.py FOLDER_WITH_20NG SHARD...
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import simplemma
from harness import print_table

from advtopics import LDA, BagOfWords, ToMCAT, build_index, score_topics
from advtopics.corpora.readers import read_newsgroups
from advtopics.reporting.results import Results


def described(index, topics):
    result = score_topics(index, topics, ["npmi"])
    return f"{result.scores['npmi'].mean():.3f} ({result.unseen_pairs.mean():.0%} unseen)"


def main(folder, *shards):
    fits = [fit for fit in Results("cpu").fits if (fit["corpus"], fit["study"], fit["seed"]) == ("20ng", "topics", 0)]
    topics = [[topic for fit in fits if fit["model"] == name for topic in fit["topics"]] for name in ("tomcat", "lda")]
    with tempfile.TemporaryDirectory() as scratch:
        rows = []
        for n in (1, 2, 4, 8):
            index = build_index(shards[:n], Path(scratch, str(n)))
            rows.append([f"{index.n_tokens:,}", *(described(index, found) for found in topics)])
        print_table(["Index tokens", "ToMCAT", "LDA"], rows)
        bags = BagOfWords(4000, phrases=False)
        counts = bags.fit_transform(post.text for post in read_newsgroups(Path(folder)) if not post.held_out)
        words = bags.get_feature_names_out()
        kept = np.flatnonzero([len(word) > 3 and simplemma.is_known(word, "en") for word in words])[:2000]
        models = (model(20, random_state=0).fit(counts[:, kept]) for model in (ToMCAT, LDA))
        row = [
            "Dictionary words of four letters or more",
            *(described(index, m.top_words(words[kept])) for m in models),
        ]
        print_table(["Vocabulary, at K = 20", "ToMCAT", "LDA"], [row])


if __name__ == "__main__":
    main(*sys.argv[1:])
