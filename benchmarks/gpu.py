"""A GPU's speed against plain PyTorch on it, and its scores against the CPU's. It needs no data and no network.

python benchmarks/gpu.py [DEVICE [STEPS]]    `cpu 2` tries the script on a machine with no card
"""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from harness import print_table, seconds, zipf_counts
from scipy import sparse
from training import VOCABULARIES, plain_step, tuned

from advtopics import TIGAN, ToMCAT
from advtopics.evaluation.clusters import contingency, voted_accuracy
from advtopics.nn.cuda import choose_device

NAMES, SWEEP, SEEDS, N_THEMES = ("ToMCAT", "TIGAN"), (20, 30, 50, 75, 100), range(3), 10


def plain_seconds(name, counts, k, device, n_steps):
    """Of a whole fit, from a tenth of its steps."""
    step, n_timed = plain_step(name, counts, k, device), max(1, n_steps // 10)

    def steps(n):
        losses = [step() for _ in range(n)]
        next(iter(losses[-1].values())).item()  # waits for the card

    steps(min(3, n_timed))
    return seconds(steps, n_timed) * n_steps / n_timed


def speed_row(name, n_words, device, n_steps):
    counts = zipf_counts(5000, n_words, 100)

    def fit(k, seed):
        model, inputs = tuned(name, counts, k, device=device, n_steps=n_steps, random_state=seed)
        model.fit(counts, **inputs)

    fit(SWEEP[0], 0)  # loads the kernels
    plain, one = [plain_seconds(name, counts, k, device, n_steps) for k in SWEEP], seconds(fit, SWEEP[0], 0)
    jobs = [(k, seed) for k in SWEEP for seed in SEEDS]
    with ThreadPoolExecutor(len(jobs)) as threads:
        sweep = seconds(lambda: list(threads.map(fit, *zip(*jobs, strict=True))))
    ratios = plain[0] / one, len(SEEDS) * sum(plain) / sweep
    return [name, f"{n_words:,}", f"{1000 * one / n_steps:.2f}", *(f"{ratio:.1f}" for ratio in ratios)]


def themed_corpus(n_documents=4000, n_words=1000):
    """Counts, labels and word vectors. The themes are faint, so that worse training would show as lower accuracy."""
    random, labels = np.random.default_rng(0), np.arange(n_documents) % N_THEMES
    themes = random.dirichlet(np.full(n_words, 0.05), N_THEMES)
    counts = sparse.csr_array(random.poisson(5 * themes[labels])) + zipf_counts(n_documents, n_words, 15)
    return (
        counts,
        labels,
        np.sqrt(themes.T) @ random.normal(size=(N_THEMES, 100)) + random.normal(0, 0.1, (n_words, 100)),
    )


def score_row(name, device, n_steps):
    counts, labels, vectors = themed_corpus()
    model_class, inputs = (TIGAN, {"word_vectors": vectors}) if name == "TIGAN" else (ToMCAT, {})
    steps = min(n_steps, model_class().n_steps)

    def scores(device, seed):
        model = model_class(N_THEMES, n_steps=steps, device=device, random_state=seed).fit(counts, **inputs)
        return voted_accuracy(contingency(model.main_topic(counts), labels, N_THEMES, N_THEMES)), model.score(counts)

    on_cpu, on_card = (np.array([scores(place, seed) for seed in SEEDS]) for place in ("cpu", device))
    columns = on_cpu[:, 0], on_card[:, 0], on_cpu[:, 1], on_card[:, 1]
    return [name, *(f"{column.mean():.3f} ± {column.std(ddof=1):.3f}" for column in columns)]


def main(device="cuda", steps="2000"):
    print(f"{choose_device(device).name}, torch {torch.__version__}. Scores are means of three seeds.\n")
    header = ["Model", "Accuracy, CPU", "Accuracy, GPU", "`score`, CPU", "`score`, GPU"]
    print_table(header, (score_row(name, device, int(steps)) for name in NAMES))
    header = ["Model", "Words", "Our ms a step", "One fit: plain / ours", "15 fits: plain / ours"]
    print_table(header, (speed_row(name, n, device, int(steps)) for name in NAMES for n in VOCABULARIES))


if __name__ == "__main__":
    main(*sys.argv[1:])
