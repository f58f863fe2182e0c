"""TIGAN's text generator G' (section 4): an LSTM that writes a sentence from a bag of words."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from advtopics.errors import InputError
from advtopics.nn.batches import dense
from advtopics.nn.cuda import choose_device
from advtopics.nn.draws import Draws
from advtopics.nn.engine import Losses, place, train, training_on
from advtopics.nn.layers import Linear
from advtopics.nn.optimiser import Adam
from advtopics.text.sentences import MAX_LENGTH, MIN_LENGTH, sentence_hash

RECIPE = 1  # raise it whenever the same fit would write other sentences, or they would be measured otherwise
END, UNKNOWN = 0, 1
MAX_WORDS = 4000
MAX_SENTENCES = 200_000
BATCH_SIZE = 64
REMOVAL = 0.2  # the chance that a word is dropped from a training bag
INTRUDERS = 1.0  # the mean number of random words added to one


class Network(nn.Module):
    """A feed-forward network sets the LSTM's first state from the bag, and reminds it at every word."""

    def __init__(self, n_bag_words: int, n_words: int, hidden: int, init: torch.Generator) -> None:
        super().__init__()
        self.start = nn.Sequential(Linear(n_bag_words, hidden, init, xavier=True), nn.Tanh())
        self.embedding = nn.Parameter(torch.empty(n_words, hidden).normal_(std=0.1, generator=init))
        self.lstm = nn.LSTM(2 * hidden, hidden, device="meta").to_empty(device=self.embedding.device)
        for parameter in self.lstm.parameters():
            parameter.detach().uniform_(-(hidden**-0.5), hidden**-0.5, generator=init)
        self.output = Linear(hidden, n_words, init)

    def forward(self, bags: Tensor, previous: Tensor) -> Tensor:
        """States (length, batch, hidden) after the words ``previous`` (length, batch)."""
        summary = self.start(bags).unsqueeze(0)
        inputs = torch.cat([functional.embedding(previous, self.embedding), summary.expand(len(previous), -1, -1)], 2)
        return self.lstm(inputs, (summary, summary))[0]


@dataclass
class SentenceWriter:
    n_steps: int = 1500
    hidden: int = 128
    min_holders: int = 1  # of the sentences, for a word to be written
    words: list[str] = field(default_factory=list)  # what it can write, stop words included
    weights: dict[str, np.ndarray] = field(default_factory=dict)

    def fit(
        self, sentences: Sequence[str], bags: sparse.csr_array, seed: int, device: str = "auto", verbose: bool = False
    ) -> Self:
        """Learn to write each of ``sentences`` (from ``opening``) from a noised copy of its row of ``bags``."""
        rows = np.flatnonzero(np.diff(bags.indptr))[:MAX_SENTENCES]
        if not len(rows):
            raise InputError("No document opens with a sentence that holds a word of the vocabulary.")
        target = choose_device(device).device
        with training_on(target, BATCH_SIZE * MAX_LENGTH * self.hidden * MAX_WORDS):
            targets = torch.tensor(self._number([sentences[row] for row in rows]), device=target)
            documents = place((bags[rows] > 0).astype(np.float32), target)
            network = Network(bags.shape[1], len(self.words), self.hidden, torch.Generator().manual_seed(seed))
            optimiser, draws = Adam([network.to(target)], 4e-3, (0.9, 0.99)), Draws(seed, target)

            def step() -> Losses:
                batch = draws.integers(len(rows), BATCH_SIZE)
                clean, chance = dense(documents.take(batch)), draws.uniform(BATCH_SIZE, bags.shape[1])
                noised = torch.where(clean > 0, chance >= REMOVAL, chance < INTRUDERS / bags.shape[1]).to(clean.dtype)
                words = targets[batch].T
                states = network(noised, functional.pad(words[:-1].clamp(min=0), (0, 0, 1, 0), value=END))
                states, words = states.flatten(0, 1), words.flatten()
                if target.type == "cpu":  # skip the padding; a CUDA graph needs a fixed shape instead
                    states, words = states[words >= 0], words[words >= 0]
                loss = functional.cross_entropy(network.output(states), words, ignore_index=-1)
                optimiser.minimise(loss)
                return {"words": loss}

            train(step, self.n_steps, draws, activity="Sentence writer", progress=verbose)
            self.weights = {name: value.cpu().numpy() for name, value in network.state_dict().items()}
        return self

    def _number(self, sentences: list[str]) -> np.ndarray:
        self.words = ["", "UNK", *writable_words(sentences, self.min_holders)]
        number = {word: n for n, word in enumerate(self.words)}
        numbers = np.full((len(sentences), MAX_LENGTH), -1)
        for row, sentence in zip(numbers, sentences, strict=True):
            words = [*(number.get(word, UNKNOWN) for word in sentence.split()), END]
            row[: len(words)] = words
        return numbers

    @torch.no_grad()
    def write(self, bags: np.ndarray, known: Collection[int] = ()) -> list[str]:
        """The likeliest sentence, word by word, for each bag of word probabilities. It never writes UNK.

        Nor does any run of its words have one of the ``known`` sentence hashes.
        """
        network = Network(bags.shape[1], len(self.words), self.hidden, torch.Generator())
        network.load_state_dict({name: torch.tensor(value) for name, value in self.weights.items()})
        present = torch.from_numpy(likeliest_words(bags))
        written = torch.full((1, len(bags)), END)
        in_use = torch.zeros(len(bags), len(self.words))
        for length in range(MAX_LENGTH):
            scores = network.output(network(present, written)[-1]) - in_use  # greedy decoding loops unless it is pushed
            scores[:, [UNKNOWN] if length >= MIN_LENGTH else [UNKNOWN, END]] = -torch.inf
            if known:
                for row, so_far in zip(scores, written[1:].T.tolist(), strict=True):
                    self._forbid(row, so_far, known)
            written = torch.cat([written, scores.argmax(dim=1).unsqueeze(0)])
            in_use[torch.arange(len(bags)), written[-1]] += 2
        sentences = ([*row, END] for row in written[1:].T.tolist())
        return [" ".join(self.words[n] for n in row[: row.index(END)]) for row in sentences]

    def _forbid(self, scores: Tensor, so_far: list[int], known: Collection[int]) -> None:
        """Strike out the best next words for as long as they would finish a known sentence."""
        while (best := int(scores.argmax())) != END:
            words = [self.words[number] for number in [*so_far, best]]
            if not any(sentence_hash(words[start:]) in known for start in range(len(words) - MIN_LENGTH + 1)):
                return
            scores[best] = -torch.inf


def writable_words(sentences: Sequence[str], min_holders: int) -> list[str]:
    """The commonest words, of those that enough of the sentences hold."""
    uses = Counter(word for sentence in sentences for word in sentence.split())
    holders = Counter(word for sentence in sentences for word in set(sentence.split()))
    return [word for word, _ in uses.most_common() if holders[word] >= min_holders][:MAX_WORDS]


def likeliest_words(bags: np.ndarray) -> np.ndarray:
    """Binary bags like the training ones: each keeps as many top words as it expects, within a sentence's worth."""
    sizes = bags.sum(axis=1, keepdims=True).round().clip(3, MAX_LENGTH // 2)
    return ((-bags).argsort(axis=1).argsort(axis=1) < sizes).astype(np.float32)
