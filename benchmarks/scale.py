"""How time and memory grow, through the library and through the command.

python benchmarks/scale.py [FILE]    FILE, if given, is also timed through `advtopics fit`
"""

import sys
import tempfile
from itertools import product
from pathlib import Path

from harness import measured, print_table, seconds, zipf_counts


def cells(*command):
    elapsed, peak = measured(*command)
    return f"{elapsed:.1f}", f"{peak:.2f}"


def million():
    from advtopics import ToMCAT

    counts = zipf_counts(1_000_000, 10_000, 50)
    ToMCAT(n_steps=20, random_state=0, device="cpu").fit(counts).transform(counts)


def transform_rates():
    from advtopics import LDA, NMF, TIGAN, ToMCAT

    counts = zipf_counts(100_000, 2000, 100)
    models = [ToMCAT(n_steps=2), TIGAN(n_steps=2, classifier="random"), LDA(n_sweeps=2), NMF(n_iterations=2)]
    for model in models:
        model.fit(counts[:2000]).transform(counts[:10])
    rows = [[type(model).__name__, f"{counts.shape[0] / seconds(model.transform, counts):,.0f}"] for model in models]
    print_table(["transform", "Documents a second"], rows)


def main(*files):
    rows = [["Library: 1,000,000 documents of 50 words", *cells(__file__, "million")]]
    with_networks = "--model", "tomcat-plus"
    with tempfile.TemporaryDirectory() as folder:
        source, model, command = Path(folder, "texts.txt"), Path(folder, "model"), ("-m", "advtopics.cli")
        for n in (20_000, 200_000):
            counts = zipf_counts(n, 20_000, 50)
            documents = (
                counts.indices[start:end] for start, end in zip(counts.indptr, counts.indptr[1:], strict=False)
            )
            source.write_text("".join(" ".join(f"w{word}" for word in words.tolist()) + "\n" for words in documents))
            rows.append([f"fit: {n:,} documents", *cells(*command, "fit", source, "-o", model, *with_networks)])
            rows.append([f"transform: {n:,}", *cells(*command, "transform", model, source, "-o", f"{model}.csv")])
        for file, options in product(files, [(), with_networks]):
            rows.append(
                [" ".join(["fit:", Path(file).name, *options]), *cells(*command, "fit", file, "-o", model, *options)]
            )
    print_table(["", "Seconds", "Peak GB"], [*rows, ["--help", cells(*command, "--help")[0], ""]])
    transform_rates()


if __name__ == "__main__":
    million() if sys.argv[1:] == ["million"] else main(*sys.argv[1:])
