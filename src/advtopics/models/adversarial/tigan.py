"""TIGAN: Wang, Lee and Chen (2020), "Learning Interpretable and Discrete Representations with Adversarial Training
for Unsupervised Text Classification".

G maps a one-hot code c and noise z to a bag of words x. D is its critic; Q reads c from a bag, and E reads z.

Eq. 6, in place of 1   L_D = E[D(G(c, z))] - E[D(x)], with a gradient penalty    Training.critic_steps
Eq. 4, in place of 2   L_Q = E[max(cross-entropy(c, Q(G(c, z))), α)]             code_loss
Eq. 3                  G and Q minimise -L_D + λ L_Q                             Training.gan_step
Eq. 5                  G, Q and E minimise E[BCE(x, G(Q(x), E(x)))]              Training.autoencoder_step
"""

from functools import partial
from typing import Any, ClassVar, Literal

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from advtopics.errors import InputError
from advtopics.evaluation.clusters import mutual_information
from advtopics.models.adversarial.tigan_writer import SentenceWriter
from advtopics.models.base import NO_TOPIC, Count, Positive, Share, Weight, estimator
from advtopics.models.neural import CALIBRATION_ROWS, Networks, NeuralModel, Run
from advtopics.nn.batches import Batch, entries, stored_values
from advtopics.nn.critics import PenalisedCritic
from advtopics.nn.draws import Draws
from advtopics.nn.engine import History, Losses, Step
from advtopics.nn.layers import BatchNorm, Linear, output_bias, pass_through_norms
from advtopics.nn.optimiser import Adam, descend
from advtopics.nn.products import multiply
from advtopics.text.vectors import DIMENSIONS
from advtopics.text.weighting import document_frequency, presence, word_shares
from advtopics.text.word_vectors import standardised, vectors_for

BETAS = (0.5, 0.999)
CODE_WEIGHT = 0.1  # lambda in Eq. 3
PENALTY_WEIGHT = 10.0
LEAK = 0.2
# What the paper leaves open. docs/models.md declares each one.
RECONSTRUCTION_WEIGHT = 0.1
TRIAL_SHARE = 0.2
FIRST_SIF_A = 3e-3
SIF_A_PACE = 15.0
VECTOR_LENGTH = 10.0
FIRST_CODE_GAIN = 5.0
FIRST_CLASSIFIER_GAIN = 0.1


class SIFClassifier(nn.Module):
    """Q of section 3.6: a linear layer on the mean word vector, each word weighted by a / (a + p(w))."""

    frequency: Tensor

    def __init__(self, n_words: int, dimensions: int, n_topics: int, init: torch.Generator) -> None:
        super().__init__()
        self.vectors = nn.Parameter(torch.empty(n_words, dimensions).normal_(generator=init))
        self.growth = nn.Parameter(torch.zeros(()))  # of a, on a log scale so that it stays positive
        self.linear = Linear(dimensions, n_topics, init)
        self.register_buffer("frequency", torch.zeros(n_words))

    def word_scores(self) -> Tensor:
        """The transpose of C = M Wᵀ (appendix B), of shape (words, topics)."""
        return self.vectors @ self.linear.weight

    def forward(self, bags: Batch) -> Tensor:
        a = FIRST_SIF_A * (SIF_A_PACE * self.growth).exp()
        weights = (a / (a + self.frequency)).unsqueeze(1)
        # The mean and the linear layer commute, and there are fewer topics than dimensions.
        sums = multiply(bags, torch.cat([weights * self.word_scores(), weights], dim=1))
        return sums[:, :-1] / sums[:, -1:].clamp(min=1e-12) + self.linear.bias


class LinearClassifier(Linear):
    """Q of the "linear Q" ablation."""

    def word_scores(self) -> Tensor:
        return self.weight


def code_loss(scores: Tensor, codes: Tensor, floor: float) -> Tensor:
    """E[max(cross-entropy, alpha)] (Eq. 4)."""
    return -(codes * scores.log_softmax(dim=1)).sum(dim=1).clamp(max=-floor).mean()


def reconstruction_loss(scores: Tensor, bags: Batch) -> Tensor:
    """Binary cross-entropy (Eq. 5), summed over words and averaged over documents."""
    return (functional.softplus(scores).sum() - entries(bags, scores) @ stored_values(bags)) / len(scores)


@estimator
class TIGAN(NeuralModel):
    """An InfoGAN over binary bags of words, trained in turn with an auto-encoder.

    The ablations are ``code_floor=0``, ``autoencoder=False``, ``classifier="random"`` and ``classifier="linear"``.
    ``code_prior`` gives the topics' relative sizes (appendix D). ``encoder_noise`` is the share of E's output variance
    that is replaced by noise. With ``shared_optimiser``, one Adam serves Eq. 3 and Eq. 5, and Eq. 5's larger gradient
    leads; without, they move G and Q equally far. ``fit`` takes ``word_vectors`` of shape (words, dimensions), or
    trains its own. Each of ``n_trials`` trials trains new networks for a fifth of the steps, and the one whose
    clusters say most about the words goes on. ``components_`` holds Q's signed score of each word for each topic.
    """

    n_steps: Count = 800
    n_trials: Count = 5
    hidden: Count = 128  # of G; the paper has 1000
    critic_hidden: Count = 64  # of D and E; the paper has 500
    noise_size: Count = 200
    critic_steps: Count = 1
    code_floor: Weight = 0.15
    autoencoder: bool = True
    encoder_noise: Share = 0.9
    shared_optimiser: bool = True
    classifier: Literal["pretrained", "random", "linear"] = "pretrained"
    code_prior: list[Positive] | None = None

    recipe: ClassVar[int] = 3
    writes_sentences: ClassVar[bool] = True
    kept_networks: ClassVar[tuple[str, ...]] = ("encoder", "generator")

    def extra_inputs(self) -> tuple[str, ...]:
        return ("word_vectors",) if self.classifier == "pretrained" else ()

    def check_size(self, n_documents: int, n_words: int) -> None:
        super().check_size(n_documents, n_words)
        if self.code_prior is not None and len(self.code_prior) != self.n_topics:
            raise InputError(f"code_prior has {len(self.code_prior)} shares, but there are {self.n_topics} topics.")

    def sample_bags(self, topics: np.ndarray, noise: np.ndarray) -> np.ndarray:
        """G(c, z): word probabilities for topic numbers (n,) and standard normal noise (n, noise_size)."""
        inputs = np.hstack([np.eye(self.n_topics)[topics], noise])
        return self._fitted_networks("generator")["generator"](torch.from_numpy(inputs)).sigmoid().numpy()

    def fit_writer(
        self, sentences: list[str], bags: sparse.csr_array, n_steps: int, min_holders: int = 1
    ) -> SentenceWriter:
        """Train G' (section 4), which turns the bags of ``sample_bags`` into sentences."""
        writer = SentenceWriter(n_steps, min_holders=min_holders)
        return writer.fit(sentences, bags, self.random_state or 0, self.device, self.verbose)

    def topic_of_bags(self, counts: sparse.csr_array) -> np.ndarray:
        """The code that Q reads from each bag of words, or -1 for an empty one."""
        scores = NeuralModel._transform(self, sparse.csr_array(counts, dtype=float))
        return np.where(np.diff(counts.indptr) > 0, scores.argmax(axis=1), NO_TOPIC)

    def _fit_networks(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        if self.classifier == "pretrained":
            inputs["word_vectors"] = standardised(vectors_for(counts, inputs.get("word_vectors")), counts)
        super()._fit_networks(counts, seed, **inputs)

    def _train(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> tuple[Run, History]:
        n_trial_steps = int(TRIAL_SHARE * self.n_steps)
        if self.n_trials == 1 or not n_trial_steps:
            return super()._train(counts, seed, **inputs)
        judged = np.random.default_rng(seed).permutation(counts.shape[0])[:CALIBRATION_ROWS]

        def trial(number: int) -> tuple[float, Run, Step, History]:
            run = self._begin(counts, seed + 3 * number, **inputs)
            step = self._step(run)
            history = self._take_steps(run, step, n_trial_steps, activity=f"Trial {number + 1} of {self.n_trials}")
            with torch.no_grad():
                scores = run.networks["encoder"](run.documents.take(torch.tensor(judged, device=run.draws.device)))
            words_by_topic = run.documents.matrix[judged].T @ np.eye(self.n_topics)[scores.argmax(dim=1).cpu().numpy()]
            return mutual_information(words_by_topic), run, step, history

        _, run, step, first = max(map(trial, range(self.n_trials)), key=lambda outcome: outcome[0])
        rest = self._take_steps(run, step, self.n_steps - n_trial_steps, activity=type(self).__name__)
        rest["step"] += n_trial_steps
        return run, {name: np.concatenate([first[name], rest[name]]) for name in first}

    def _begin(self, counts: sparse.csr_array, seed: int, targets: np.ndarray | None = None, **inputs: Any) -> Run:
        self.n_dimensions_ = inputs["word_vectors"].shape[1] if self.classifier == "pretrained" else DIMENSIONS
        return super()._begin(counts, seed, targets, **inputs)

    def _networks(self, init: torch.Generator) -> dict[str, nn.Module]:
        n_words, width = self.n_features_in_, self.critic_hidden
        generator = nn.Sequential()
        for n_in in (self.n_topics + self.noise_size, self.hidden, self.hidden):
            generator.extend([Linear(n_in, self.hidden, init, bias=False), BatchNorm(self.hidden), nn.LeakyReLU(LEAK)])
        return {
            "generator": generator.append(Linear(self.hidden, n_words, init)),  # G, before its sigmoid
            "critic": PenalisedCritic(n_words, width, 2, LEAK, PENALTY_WEIGHT, init),  # D
            "encoder": (  # Q
                LinearClassifier(n_words, self.n_topics, init)
                if self.classifier == "linear"
                else SIFClassifier(n_words, self.n_dimensions_, self.n_topics, init)
            ),
            "noise_predictor": nn.Sequential(  # E
                Linear(n_words, width, init),
                nn.LeakyReLU(LEAK),
                Linear(width, self.noise_size, init),
                BatchNorm(self.noise_size, scale=False, shift=False),
            ),
        }

    def _weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        return presence(counts)

    def _initialise(self, networks: Networks, documents: sparse.csr_array, seed: int, **inputs: Any) -> None:
        occurs = (document_frequency(documents) + 1) / (documents.shape[0] + 2)
        output_bias(networks["generator"]).copy_(torch.from_numpy(np.log(occurs / (1 - occurs))))
        networks["generator"][0].weight.detach()[: self.n_topics] *= FIRST_CODE_GAIN  # or 200 noises drown it
        classifier = networks["encoder"]
        if isinstance(classifier, SIFClassifier):
            classifier.frequency.copy_(torch.from_numpy(word_shares(documents)))
            classifier.linear.weight.detach().mul_(FIRST_CLASSIFIER_GAIN)
            vectors = classifier.vectors.detach()
            first = torch.from_numpy(inputs["word_vectors"]) if self.classifier == "pretrained" else vectors
            vectors.copy_(VECTOR_LENGTH * functional.normalize(first))

    def _code_shares(self, device: torch.device) -> Tensor:
        shares = torch.tensor(self.code_prior or [1.0] * self.n_topics, device=device)
        return shares / shares.sum()

    def _step(self, run: Run) -> Step:
        return Training(self, run).step

    def _encode(self, networks: Networks, batch: Batch) -> Tensor:
        return networks["encoder"](batch).softmax(dim=1)

    def _calibrate(self, networks: Networks, sample: Batch, draws: Draws) -> None:
        codes = draws.one_hot(self._code_shares(draws.device), CALIBRATION_ROWS // 4)
        pass_through_norms(networks["generator"], torch.cat([codes, draws.normal(len(codes), self.noise_size)], dim=1))

    def _topics(self, networks: Networks) -> Tensor:
        return networks["encoder"].word_scores().T


class Training:
    """Section 3.4: the critic's steps, one InfoGAN step of G and Q, then one auto-encoder step of G, Q and E."""

    def __init__(self, model: TIGAN, run: Run) -> None:
        self.model, self.run = model, run
        self.generator, self.critic = run.networks["generator"], run.networks["critic"]
        self.classifier, self.noise_predictor = run.networks["encoder"], run.networks["noise_predictor"]
        self.shares = model._code_shares(run.draws.device)
        self.critic_optimiser = Adam([self.critic], model.learning_rate, BETAS)
        new_optimiser = partial(Adam, [self.generator, self.classifier], model.learning_rate, BETAS)
        self.optimiser = new_optimiser()
        self.autoencoder_optimiser = self.optimiser if model.shared_optimiser else new_optimiser()
        self.noise_optimiser = Adam([self.noise_predictor], model.learning_rate, BETAS)

    def step(self) -> Losses:
        losses = self.critic_steps() | self.gan_step()
        if self.model.autoencoder:
            losses |= self.autoencoder_step()
        return losses

    def generate(self) -> tuple[Tensor, Tensor]:
        """Codes c and their bags G(c, z)."""
        codes = self.run.draws.one_hot(self.shares, self.model.batch_size)
        noise = self.run.draws.normal(self.model.batch_size, self.model.noise_size)
        return codes, self.generator(torch.cat([codes, noise], dim=1)).sigmoid()

    def critic_steps(self) -> Losses:
        """D minimises Eq. 6 and the gradient penalty."""
        for _ in range(self.model.critic_steps):
            with torch.no_grad():
                _, fake = self.generate()
            loss, parts = self.critic.losses(self.run.batch(), fake, self.run.draws)
            self.critic_optimiser.minimise(loss)
        return parts

    def gan_step(self) -> Losses:
        """G and Q minimise Eq. 3."""
        codes, fake = self.generate()
        adversarial = -self.critic.score(fake)
        code = code_loss(self.classifier(fake), codes, self.model.code_floor)
        self.optimiser.minimise(adversarial + CODE_WEIGHT * code)
        return {"adversarial": adversarial, "code": code}

    def autoencoder_step(self) -> Losses:
        """G, Q and E minimise Eq. 5."""
        rows = self.run.rows()
        real = self.run.documents.take(rows)
        losses = self.autoencoder_losses(rows, real, self.classifier(real))
        total = RECONSTRUCTION_WEIGHT * torch.stack(list(losses.values())).sum()
        descend([self.autoencoder_optimiser, self.noise_optimiser], [total], [torch.ones_like(total)])
        return losses

    def autoencoder_losses(self, rows: Tensor, real: Batch, scores: Tensor) -> Losses:
        # A clean E(x) would carry the whole document, and leave the code nothing to say.
        noise, share = self.noise_predictor(real), self.model.encoder_noise
        noise = (1 - share) ** 0.5 * noise + share**0.5 * self.run.draws.normal(*noise.shape)
        rebuilt = self.generator(torch.cat([scores.softmax(dim=1), noise], dim=1))
        return {"reconstruction": reconstruction_loss(rebuilt, real)}
