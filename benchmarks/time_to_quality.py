"""How soon ToMCAT reaches the paper's NPMI on 20NG: ours with its defaults, and the plain one at the paper's rate.

python benchmarks/time_to_quality.py INDEX [RATIO]

Run the `cpu` profile's preprocess@20ng first; INDEX is of its 8 Wikipedia files. The plain one is given up once it has
taken RATIO times as long as ours.

The plain one gets release 0.1's prior and output bias. It is scored as it goes, off the clock, and stops as soon as its
mean over the seeds is high enough, which favours it: ours is scored once, at its end.
"""

import sys
from itertools import count
from pathlib import Path

import numpy as np
import torch
from harness import print_table, seconds
from plain import PlainToMCAT

from advtopics import ToMCAT
from advtopics.coherence.index import Index
from advtopics.coherence.scoring import score_topics
from advtopics.corpora.dataset import Dataset
from advtopics.text.weighting import inverse_document_frequency, normalised_tfidf

K, BATCH, SEEDS, TARGET, STRETCH = 20, 64, range(3), 0.066, 250


class PlainFit:
    def __init__(self, documents, seed):
        torch.manual_seed(seed)
        self.documents, self.model = documents, PlainToMCAT(documents.shape[1], K)
        self.model.generator[-2].bias.data = documents.mean(dim=0).log()
        self.prior = torch.distributions.Dirichlet(torch.full((K,), 0.5 / K))

    def train(self, n_steps):
        self.model.train()
        for _ in range(n_steps):
            batches = self.documents[torch.randint(len(self.documents), (6, BATCH))]
            self.model.step(batches, self.prior.sample((6, BATCH)))

    def topics(self):
        return self.model.eval().generator(torch.eye(K)).detach().numpy()


def main(index_folder, ratio="50"):
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # or the plain one would be several times slower
    index, corpus = Index(Path(index_folder)), Dataset.load(Path("data/processed/20ng/topics"))
    counts, words = corpus.counts[~corpus.held_out].astype(np.float32), np.array(corpus.vocabulary)

    def npmi(fits):
        tops = (words[np.argsort(-topics)[:, :10]].tolist() for topics in fits)
        return np.array([score_topics(index, top, ["npmi"]).scores["npmi"].mean() for top in tops])

    def row(name, n_steps, elapsed, scores):
        return [name, f"{n_steps:,}", f"{elapsed:.1f}", f"{scores.mean():.3f} ± {scores.std(ddof=1):.3f}"]

    ToMCAT(K, n_steps=1, device="cpu").fit(counts)  # loads the kernels
    models = [ToMCAT(K, random_state=seed, device="cpu") for seed in SEEDS]
    ours = np.mean([seconds(model.fit, counts) for model in models])
    rows = [row("Ours", models[0].n_steps, ours, npmi(model.components_ for model in models))]
    print(*rows[0], file=sys.stderr)

    documents = torch.tensor(
        normalised_tfidf(counts, inverse_document_frequency(counts)).toarray(), dtype=torch.float32
    )
    fits, plain = [PlainFit(documents, seed) for seed in SEEDS], 0.0
    for n_steps in count(STRETCH, STRETCH):
        plain += np.mean([seconds(fit.train, STRETCH) for fit in fits])
        scores = npmi(fit.topics() for fit in fits)
        print(n_steps, scores.round(3), file=sys.stderr)
        if scores.mean() >= TARGET or plain > float(ratio) * ours:
            break
    print_table(["", "Steps", "Seconds", "NPMI"], [*rows, row("Plain", n_steps, plain, scores)])
    print(f"Plain / ours: {'' if scores.mean() >= TARGET else 'more than '}{plain / ours:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
