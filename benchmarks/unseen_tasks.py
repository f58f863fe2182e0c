"""Our models and their peers on tasks that no recipe was tuned on, with even and with uneven classes.

python benchmarks/unseen_tasks.py FOLDER_WITH_HUFFPOST    needs the `pretrained` extra

The tasks are HuffPost's ten largest categories outside TIGAN's eleven: each headline with its description.
"""

import json
import sys
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from harness import print_table

from advtopics import BagOfWords
from advtopics.corpora.readers import HUFFPOST_CLASSES
from advtopics.evaluation.clusters import cluster_scores, contingency
from advtopics.models.registry import create
from advtopics.nn.encoder import embed_sentences
from advtopics.text.vectors import train_word_vectors

K, SEEDS = 10, range(3)
SIZES = {"Even": [500] * K, "Uneven": [500 // rank for rank in range(1, K + 1)]}
MODELS = {"nmf": {}, "lda": {"alpha": 0.1}, "tomcat-plus": {}, "mean-vectors-kmeans": {}, "tigan-plus": {}}
MODELS |= {"sentence-kmeans": {}, "tigan-plus-pretrained": {}}


def categories(folder):
    texts = defaultdict(list)
    with zipfile.ZipFile(Path(folder, "news-category-dataset.zip")) as archive:
        for record in map(json.loads, archive.open(max(archive.namelist()))):
            if record["category"] not in HUFFPOST_CLASSES:
                texts[record["category"]].append(f"{record['headline']}. {record['short_description']}")
    return sorted(texts.values(), key=len, reverse=True)[:K]


def accuracies(classes):
    """For each model: voted and one-to-one accuracy, as means over the seeds."""
    texts, labels = [text for group in classes for text in group], np.arange(K).repeat([len(c) for c in classes])
    bags = BagOfWords(phrases=False)
    counts = bags.fit_transform(texts)
    given = {"embeddings": embed_sentences(texts, "auto", "single")}
    given["word_vectors"] = train_word_vectors(bags.tokenise(texts).documents(), bags.vocabulary_)
    for name, settings in MODELS.items():
        scores = []
        for seed in SEEDS:
            model = create(name, settings | {"n_topics": K, "random_state": seed})
            inputs = {key: given[key] for key in model.extra_inputs()}
            found = model.fit(counts, **inputs).main_topic(counts, inputs.get("embeddings"))
            scores.append(cluster_scores(contingency(found, labels, K, K)))
        yield " / ".join(f"{100 * np.mean([s[key] for s in scores]):.1f}" for key in ("voted", "one_to_one"))


def main(folder):
    groups = categories(folder)
    tasks = {name: [g[:n] for g, n in zip(groups, sizes, strict=True)] for name, sizes in SIZES.items()}
    header = [f"{name} ({sum(map(len, classes)):,})" for name, classes in tasks.items()]
    print_table(["Voted / one-to-one", *header], zip(MODELS, *map(accuracies, tasks.values()), strict=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
