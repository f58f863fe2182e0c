"""A corpus with four planted topics, and a small version of every model."""

import numpy as np
from scipy import sparse

from advtopics.models.registry import MODELS, create

THEMES = {
    "farm": "wheat barley tractor harvest soil cattle barn orchard plough meadow sheep fence",
    "music": "violin melody chord concert piano rhythm singer tempo guitar choir flute drum",
    "sea": "anchor harbour sailor tide wave coral lighthouse reef dolphin vessel island compass",
    "space": "orbit comet galaxy rocket planet telescope nebula crater asteroid satellite eclipse gravity",
}
VOCABULARY = " ".join(THEMES.values()).split()
K = len(THEMES)
SMALL = {"n_steps": 150, "batch_size": 32, "hidden": 32, "critic_hidden": 16, "n_sweeps": 60}
SMALL |= {"n_iterations": 8, "n_restarts": 3, "n_trials": 3, "imitation_steps": 60, "dimensions": 16, "lda_topics": 6}
SMALL |= {"seed_words": ["wheat", "violin", "anchor", "orbit"], "device": "cpu"}
BRIEF = SMALL | {"n_steps": 5, "imitation_steps": 3, "n_sweeps": 5, "n_iterations": 2, "n_restarts": 1, "n_epochs": 1}
NAMES = [name for name, model in MODELS.items() if not model.preset and name != "tomcat-plus-start"]
NEURAL = [name for name in NAMES if create(name, {}).neural]


def planted_counts(n_documents=240, seed=0):
    random = np.random.RandomState(seed)
    labels = np.arange(n_documents) % K
    shares = 0.95 * np.eye(K).repeat(12, axis=1) / 12 + 0.05 / len(VOCABULARY)
    return sparse.csr_array(np.array([random.multinomial(12, shares[label]) for label in labels])), labels


def planted_texts(n_documents=240, seed=0):
    counts, labels = planted_counts(n_documents, seed)
    texts = ["The " + " and ".join(np.repeat(VOCABULARY, row)) + "." for row in counts.toarray()]
    return texts, [list(THEMES)[label] for label in labels]


def small(name, size=SMALL, **settings):
    return create(name, {"n_topics": K, "random_state": 0} | settings, **size)


def embeddings_for(model, counts):
    if "embeddings" in model.extra_inputs():
        return counts @ np.random.RandomState(1).normal(size=(counts.shape[1], 24))
    return None


def fit(model, counts, labels):
    """Fit any model, with whatever inputs it needs beside the counts."""
    random = np.random.RandomState(2)
    vectors = random.normal(size=(K, 16)).repeat(12, axis=0) + 0.3 * random.normal(size=(len(VOCABULARY), 16))
    inputs = {"word_vectors": vectors, "vocabulary": VOCABULARY, "embeddings": embeddings_for(model, counts)}
    return model.fit(counts, labels, **{name: inputs[name] for name in model.extra_inputs()})


def transform(model, counts):
    return model.transform(counts, embeddings_for(model, counts))
