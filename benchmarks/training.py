"""The tuned training steps against the plain ones, at the papers' widths.

python benchmarks/training.py    on one CPU core
"""

import numpy as np
import torch
from harness import print_table, side_by_side, zipf_counts
from plain import PlainTIGAN, PlainToMCAT

from advtopics import TIGAN, ToMCAT
from advtopics.nn.engine import training_on

BATCH, VOCABULARIES = 64, (2000, 10_000)
PAPER = {
    "ToMCAT": {"learning_rate": 1e-4},
    "TIGAN": {"learning_rate": 5e-4, "hidden": 1000, "critic_hidden": 500, "n_trials": 1},
}


def plain_step(name, counts, k, device):
    documents = torch.tensor(counts.toarray(), device=device)
    n_words = counts.shape[1]

    def batches(n):
        return [documents[torch.randint(len(documents), (BATCH,), device=device)] for _ in range(n)]

    if name == "ToMCAT":
        documents /= documents.sum(1, keepdim=True)
        model = PlainToMCAT(n_words, k).to(device)
        prior = torch.distributions.Dirichlet(torch.full((k,), 0.5 / k, device=device))
        return lambda: model.step(batches(6), [prior.sample((BATCH,)) for _ in range(6)])
    documents.clamp_(max=1)
    model = PlainTIGAN(torch.randn(n_words, 100), torch.full((n_words,), 1 / n_words), k).to(device)

    def step():
        codes = torch.eye(k, device=device)[torch.randint(k, (2, BATCH), device=device)]
        noises = torch.randn(3, BATCH, 200, device=device)
        return model.step(batches(2), codes, noises[:2], torch.rand(1, BATCH, 1, device=device), noises[2])

    return step


def tuned(name, counts, k, **settings):
    inputs = {"word_vectors": np.random.default_rng(0).normal(size=(counts.shape[1], 100))} if name == "TIGAN" else {}
    return {"ToMCAT": ToMCAT, "TIGAN": TIGAN}[name](k, batch_size=BATCH, **PAPER[name], **settings), inputs


def unavoidable_flops(name, n_words, k):
    """Products with a dense batch; those with the sparse real documents are not counted."""
    if name == "ToMCAT":
        # Five critic steps of G, D and D's weight gradient; then G twice, D and E forward, and seven backward.
        return 2 * BATCH * 100 * n_words * (5 * 3 + 4 + 7)
    generator, first = 1000 * (k + 200) + 2 * 1000**2 + 1000 * n_words, 1000 * (k + 200)
    words, hidden = 500 * n_words, 500**2
    critic_step = generator + 5 * words + (2 * 3 + 1 + 3) * hidden  # real and fake, the mixed point, and its slope
    gan_step = 3 * generator - first + 2 * (words + hidden) + 3 * n_words * (k + 1)
    return 2 * BATCH * (critic_step + gan_step + 3 * generator + 3 * 500 * 200)


def main():
    torch.set_num_threads(1)
    square, rows = torch.randn(1024, 1024), []
    for name in ("ToMCAT", "TIGAN"):
        for n_words in VOCABULARIES:
            counts = zipf_counts(5000, n_words, 100)
            model, inputs = tuned(name, counts, 20, device="cpu")
            step = model._step(model._begin(model._counts(counts, True), 0, **inputs))
            plain = plain_step(name, counts, 20, "cpu")

            def our_step(step=step):
                with training_on(torch.device("cpu")):
                    step()

            theirs, ours, product = side_by_side(
                [plain, our_step, lambda: square @ square], 9, 8 if name == "ToMCAT" else 2
            )
            floor = unavoidable_flops(name, n_words, 20) / (2 * 1024**3 / product)
            times = (f"{1000 * t:.1f}" for t in (theirs, ours, floor))
            rows.append([name, n_words, *times, f"{theirs / ours:.2f}", f"{ours / floor:.2f}", f"{floor / ours:.0%}"])
    print_table(["Model", "Words", "Plain ms", "Ours ms", "Floor ms", "Plain / ours", "Ours / floor", "Of peak"], rows)


if __name__ == "__main__":
    main()
