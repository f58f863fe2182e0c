"""Text preparation, LDA and ProdLDA against their peers, on one core. Needs: pip install topmost

python benchmarks/peers.py FOLDER_WITH_20NG INDEX
"""

import sys
from pathlib import Path
from types import SimpleNamespace

import tomotopy
import torch
from harness import print_table, seconds, side_by_side
from sklearn.feature_extraction.text import CountVectorizer
from threadpoolctl import threadpool_limits

from advtopics import LDA, BagOfWords, Index, ProdLDA, score_topics
from advtopics.corpora.readers import read_newsgroups

EPOCHS, BATCH, K, SWEEPS = 50, 200, 20, 100


def tomotopy_alone(documents):
    sampler = tomotopy.LDAModel(k=K, alpha=50 / K, eta=0.1, seed=0)
    sampler.optim_interval = 0
    for words in documents:
        sampler.add_doc(words)
    sampler.train(SWEEPS, workers=1)


def topmost_topics(counts, vocabulary):
    import topmost

    rows = torch.tensor(counts.toarray(), dtype=torch.float32)
    dataset = SimpleNamespace(
        train_data=rows, train_dataloader=torch.utils.data.DataLoader(rows, BATCH, True), vocab=vocabulary
    )
    torch.manual_seed(0)
    trainer = topmost.BasicTrainer(topmost.ProdLDA(len(vocabulary), K), dataset, num_top_words=10, epochs=EPOCHS)
    found = []
    return seconds(lambda: found.extend(trainer.train()[0])), found


def main(folder, index):
    posts = list(read_newsgroups(Path(folder)))
    texts, bags = [post.text for post in posts], BagOfWords(2000)
    peer = CountVectorizer(max_features=2000, stop_words="english")
    preparations = [lambda: peer.fit_transform(texts), lambda: bags.fit_transform(texts)]
    times = {"Text: CountVectorizer, no lemmas": side_by_side(preparations, 2)}
    counts = bags.fit_transform(post.text for post in posts if not post.held_out)
    words = bags.get_feature_names_out()
    documents = [words[row.indices].repeat(row.data).tolist() for row in counts if row.nnz]
    lda = LDA(K, n_sweeps=SWEEPS, random_state=0)
    times["LDA: tomotopy alone"] = side_by_side([lambda: tomotopy_alone(documents), lambda: lda.fit(counts)], 1)
    theirs, their_topics = topmost_topics(counts, bags.vocabulary_)
    model = ProdLDA(K, n_steps=EPOCHS * -(-counts.shape[0] // BATCH), random_state=0, device="cpu")
    times[f"ProdLDA: topmost, {EPOCHS} epochs"] = theirs, seconds(model.fit, counts)
    rows = [[name, f"{peer:.2f}", f"{ours:.2f}", f"{peer / ours:.2f}"] for name, (peer, ours) in times.items()]
    print_table(["Peer", "Peer's seconds", "Ours", "Peer / ours"], rows)
    for name, topics in {"topmost": their_topics, "ours": model.top_words(words)}.items():
        result = score_topics(Index(index), topics, ["npmi"])
        print(f"ProdLDA, {name}: NPMI {result.scores['npmi'].mean():.3f}, diversity {result.diversity:.2f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])
