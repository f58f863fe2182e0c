"""Coherence against gensim, and index building against merely reading.

python benchmarks/coherence.py score SHARD.jsonl.xz      100 ten-word NMF topics on one shard
python benchmarks/coherence.py build SHARD.jsonl.xz...   time and peak memory, once and at ten times the size
"""

import json
import lzma
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import measured, print_table, seconds, side_by_side


def texts(path):
    with lzma.open(path) as file:
        return [json.loads(line)["text"] for line in file]


def score(path):
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    from advtopics import NMF, build_index, score_topics
    from advtopics.text.counts import choose_vocabulary, count_words, project
    from advtopics.text.tokeniser import Tokeniser

    tokens = Tokeniser().encode(texts(path))  # the index's own, so that gensim sees the same words
    counts = count_words(tokens)
    vocabulary = choose_vocabulary(counts, tokens.words, 3000)
    model = NMF(100, n_iterations=20, random_state=0).fit(project(counts, tokens.words, vocabulary))
    topics, documents = model.top_words(vocabulary), tokens.documents()
    gensim = CoherenceModel(topics=topics, texts=documents, dictionary=Dictionary(documents), processes=1)
    start = time.perf_counter()
    expected = gensim.get_coherence_per_topic()
    theirs = time.perf_counter() - start
    with tempfile.TemporaryDirectory() as folder:
        build = seconds(
            subprocess.run, [sys.executable, "-m", "advtopics.cli", "index", path, "-o", folder], check=True
        )
        index = build_index(path, folder)
        np.testing.assert_allclose(
            score_topics(index, topics, ["gensim_c_v"]).scores["gensim_c_v"], expected, atol=1e-9
        )
        longer = [model.top_words(vocabulary, n)[:10] for n in (40, 160)]
        calls = [lambda: score_topics(index, topics, ["gensim_c_v"]), lambda: score_topics(index, topics)]
        one, six, short, long = side_by_side(calls + [lambda t=t: score_topics(index, t) for t in longer], 3)
    rows = {"gensim's c_v": theirs, "Our gensim_c_v": one, "The same, with the build": one + build, "All six": six}
    print_table(
        ["", "Seconds", "gensim / this"], [[name, f"{t:.3g}", f"{theirs / t:,.0f}"] for name, t in rows.items()]
    )
    print(f"Topics 4 times as long cost {long / short:.1f} times as much (16 is quadratic).")


def timed_build(paths):
    """Seconds, the peak of all processes' memory together, and bytes on disk for each token."""
    with tempfile.TemporaryDirectory() as folder:
        elapsed, peak = measured("-m", "advtopics.cli", "index", *paths, "-o", folder)
        size = sum(path.stat().st_size for path in Path(folder).iterdir())
        n_tokens = json.loads(Path(folder, "index.json").read_text())["n_tokens"]
    return [f"{n_tokens:,}", elapsed, f"{peak:.2f}", f"{size / n_tokens:.1f}"]


def build(*paths):
    reading = sum(seconds(texts, path) for path in paths)
    rows = []
    for copies in (1, 10):
        n_tokens, elapsed, *rest = timed_build(paths * copies)
        rows.append([n_tokens, f"{elapsed:.1f}", f"{elapsed / (copies * reading):.2f}", *rest])
    print_table(["Tokens", "Seconds", "Build / reading on one core", "Peak GB", "Bytes a token"], rows)


if __name__ == "__main__":
    {"score": score, "build": build}[sys.argv[1]](*sys.argv[2:])
