"""Our default model and its peers, each as a function from texts to each row's topic and each topic's words.

python benchmarks/panel_models.py FILE FOLDER    BERTopic from a file to a saved model, for timing
"""

import sys
from functools import lru_cache

import numpy as np
import pandas as pd

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ENCODED_TOKENS = 128


def read(path):
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    return table["text"].tolist(), table["label"].to_numpy()


def remember_vectors():
    """Encode each text once, whatever the model and the seed. Returns the function that does."""
    from advtopics.topics import encoding

    embed, known = encoding.embed_sentences, {}

    def remembered(texts, device="auto", precision="fastest", progress=False, encoder=ENCODER):
        if new := [text for text in dict.fromkeys(texts) if (encoder, text) not in known]:
            vectors = embed(new, device, precision, progress, encoder)
            known.update(zip(((encoder, text) for text in new), vectors, strict=True))
        return np.array([known[encoder, text] for text in texts], np.float32)

    encoding.embed_sentences = remembered
    return remembered


def ours(texts, k, seed, model="graph-topics", **options):
    from advtopics import fit_topics

    fitted = fit_topics(texts, k, model, seed=seed, sentences=False, **options)
    shares = fitted.transform(texts).filter(regex=r"topic_\d").fillna(0).to_numpy()
    return np.where(shares.any(axis=1), shares.argmax(axis=1), -1), fitted.words(10)


def bertopic_model(k, seed, reducer=None, encoder=None):
    """Its defaults, with English stop words. Told the number of topics, it uses k-means."""
    from bertopic import BERTopic
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import CountVectorizer

    clusters = KMeans(k, n_init=10, random_state=seed) if k else None
    words = CountVectorizer(stop_words="english")
    return BERTopic(embedding_model=encoder, umap_model=reducer, hdbscan_model=clusters, vectorizer_model=words)


class Reduced:
    """BERTopic's own UMAP, run once for both of a seed's fits."""

    def __init__(self, vectors, seed):
        from umap import UMAP

        self.points = UMAP(15, 5, metric="cosine", min_dist=0.0, random_state=seed, n_jobs=1).fit_transform(vectors)

    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return self.points


@lru_cache(maxsize=1)
def _reduced(texts, seed, embed):
    return Reduced(embed(texts), seed)


def bertopic(texts, k, seed, embed):
    """Its outliers go to the nearest topic."""
    model = bertopic_model(k, seed, _reduced(tuple(texts), seed, embed))
    topics, _ = model.fit_transform(texts, embed(texts))
    if -1 in topics and max(topics) >= 0:
        topics = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=embed(texts))
    return np.array(topics), [[word for word, _ in model.get_topic(n) if word] for n in range(max(topics) + 1)]


def main(source, folder):
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(ENCODER)
    encoder.max_seq_length = ENCODED_TOKENS
    model = bertopic_model(None, 0, encoder=encoder).fit(read(source)[0])
    model.save(folder, "safetensors", save_embedding_model=ENCODER, save_ctfidf=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
