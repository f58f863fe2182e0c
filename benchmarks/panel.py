"""Our default model and its peers on labelled corpora: CSV files, which may be compressed, of `label,text`.

python benchmarks/panel.py quality FOLDER_OR_FILE... [--index INDEX] [--method NAME]... [--encoder NAME]
python benchmarks/panel.py speed FOLDER_OR_FILE...      from a file to a saved model, beside BERTopic
python benchmarks/panel.py shares FOLDER_OR_FILE...     mixed documents, and rows that fit no topic

Methods with an encoder need the `pretrained` extra, and BERTopic needs `pip install bertopic`.
"""

import argparse
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import panel_models
from harness import measured, print_table
from panel_measures import matched, word_measures
from panel_models import ENCODER, bertopic, ours, read
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from advtopics import Index, fit_topics, score_topics

SEEDS = (0, 1, 2)
CHOOSE_K = ("graph-topics", "graph-topics, encoder", "BERTopic")
FORMATS = {"One-to-one": ".1%", "AMI, no K": ".1%", "ARI, no K": ".1%", "Topics, no K": ".0f", "Seeds agree": ".0%"}
FORMATS |= {"Readback": ".3f", "Stray words": ".1%", "NPMI": ".3f"}
N_MIXTURES, SECOND_SHARE, LONG_WORDS = 300, 0.3, 100


def methods(encoder):
    embed = partial(panel_models.remember_vectors(), encoder=encoder)
    return {
        "graph-topics": ours,
        "graph-topics, encoder": partial(ours, encoder=encoder),
        "BERTopic": partial(bertopic, embed=embed),
        "sentence-kmeans": partial(ours, model="sentence-kmeans", encoder=encoder, settings={"centre": False}),
        "lda": partial(ours, model="lda", settings={"alpha": 0.1}),
        "nmf": partial(ours, model="nmf"),
    }


def scores(name, method, texts, labels, index):
    """Each measure's mean over the seeds."""
    found, runs = defaultdict(list), []
    for seed in SEEDS:
        topics, words = method(texts, len(set(labels)), seed)
        runs.append(topics)
        found["One-to-one"].append(matched(topics, labels))
        for measure, value in zip(("Readback", "Stray words"), word_measures(texts, topics, words), strict=True):
            found[measure].append(value)
        if index:
            found["NPMI"].append(score_topics(index, words, ["npmi"]).scores["npmi"].mean())
        if name in CHOOSE_K:
            topics, words = method(texts, None, seed)
            found["AMI, no K"].append(adjusted_mutual_info_score(labels, topics))
            found["ARI, no K"].append(adjusted_rand_score(labels, topics))
            found["Topics, no K"].append(len(words))
    found["Seeds agree"] = [matched(run, runs[n - 1]) for n, run in enumerate(runs)]
    return {measure: np.mean(values) for measure, values in found.items()}


def _cells(row):
    return ["" if pd.isna(value := row.get(name)) else format(value, style) for name, style in FORMATS.items()]


def quality(files, options):
    index, every, rows = options.index and Index(options.index), methods(options.encoder), {}

    def lines():
        for path in files:
            for name in options.method or every:
                method = every.get(name) or partial(ours, model=name)
                rows[name, path] = scores(name, method, *read(path), index)
                yield [path.name.partition(".")[0], name, *_cells(rows[name, path])]

    print_table(["Corpus", "Method", *FORMATS], lines())
    means = pd.DataFrame(rows).T.groupby(level=0, sort=False).mean()
    print_table(["Mean", *FORMATS], ([name, *_cells(row)] for name, row in means.iterrows()))


def speed(files, options):
    def line(path):
        with tempfile.TemporaryDirectory() as folder:
            fit = ["-m", "advtopics.cli", "fit", path, "--text-column", "text", "-o", f"{folder}/ours"]
            plain, encoded = measured(*fit)[0], measured(*fit, "--encoder", ENCODER)[0]
            peer = measured(panel_models.__file__, path, f"{folder}/peer")[0]
        return [path.name, *(f"{value:.1f}" for value in (peer, plain, peer / plain, encoded, peer / encoded))]

    print_table(["Corpus", "BERTopic s", "Ours s", "Ratio", "With the encoder s", "Ratio"], map(line, files))


def _second_share(model, texts):
    """The median share of the second theme, where 70% of the words are one long document's and 30% another's."""
    random, topics = np.random.default_rng(0), model.transform(texts)["topic"]
    long = [row for row in topics.dropna().index if len(texts[row].split()) >= LONG_WORDS]
    pairs = [pair for pair in random.choice(long, (N_MIXTURES, 2)) if topics[pair].nunique() == 2] if long else []
    mixed = []
    for first, second in ((texts[a].split(), texts[b].split()) for a, b in pairs):
        total = min(len(first) / (1 - SECOND_SHARE), len(second) / SECOND_SHARE)
        mixed.append(" ".join(first[: int((1 - SECOND_SHARE) * total)] + second[: int(SECOND_SHARE * total)]))
    if not mixed:
        return ""
    frame = model.transform(mixed)
    return f"{np.nanmedian([frame.at[n, f'topic_{topics[b]}'] for n, (_, b) in enumerate(pairs)]):.2f}"


def shares(files, options):
    """A model of three quarters of each corpus, on the last quarter of every corpus."""
    corpora = {path.name.partition(".")[0]: read(path)[0] for path in files}
    new = {name: texts[3 * len(texts) // 4 :] for name, texts in corpora.items()}

    def line(name):
        model = fit_topics(corpora[name][: -len(new[name])], encoder=options.encoder if options.with_encoder else None)
        aside = (f"{model.transform(texts)['topic'].isna().mean():.0%}" for texts in new.values())
        return [name, _second_share(model, new[name]), *aside]

    print_table(["Model of", "Second theme's share", *(f"No topic: {name}" for name in new)], map(line, corpora))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["quality", "speed", "shares"])
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--index", type=Path, help="to score NPMI on")
    parser.add_argument("--method", action="append", help="one of those in this file, or any model's name")
    parser.add_argument("--encoder", default=ENCODER)
    parser.add_argument("--with-encoder", action="store_true", help="for `shares`")
    given = parser.parse_args()
    found = [path for source in given.sources for path in (sorted(source.glob("*.csv*")) or [source])]
    labelled = [path for path in found if {"label", "text"} <= set(pd.read_csv(path, nrows=0))]
    {"quality": quality, "speed": speed, "shares": shares}[given.what](labelled, given)
