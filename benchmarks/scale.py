"""The estimators on large count matrices.

python benchmarks/scale.py
"""

import sys

from harness import measured, print_table, seconds, zipf_counts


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


def main():
    elapsed, peak = measured(__file__, "million")
    print_table(["", "Seconds", "Peak GB"], [["1,000,000 documents of 50 words", f"{elapsed:.1f}", f"{peak:.2f}"]])
    transform_rates()


if __name__ == "__main__":
    million() if sys.argv[1:] == ["million"] else main()
