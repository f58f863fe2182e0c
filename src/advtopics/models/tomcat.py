"""ToMCAT: Hu, Wang, Zhou and Xiong (2020), "Neural Topic Modeling with Cycle-Consistent Adversarial Training"."""

from typing import Any, Literal, NamedTuple

import torch
from torch import Tensor, nn

from advtopics.models.adversarial import DirichletGAN
from advtopics.models.base import Positive, Weight, estimator
from advtopics.models.batching import Batch, dense
from advtopics.models.critics import CLIP, ClippedCritic, PenalisedCritic
from advtopics.models.engine import Losses, Step
from advtopics.models.layers import Softmax, perceptron
from advtopics.models.neural import Run
from advtopics.models.optimiser import Adam, balanced, descend

BETAS = (0.5, 0.999)


class Term(NamedTuple):
    """One loss of the objective, as its value and its weighted gradient at the network output that it judges."""

    loss: Tensor
    output: Tensor
    gradient: Tensor


def adversarial(critic: Any, real: Batch, fake: Tensor) -> Term:
    """E[D(real)] - E[D(fake)] (Eq. 3 and 4)."""
    gap, gradient = critic.judge(real, fake)
    return Term(gap, fake, gradient)


def cycle(returned: Tensor, original: Tensor) -> Term:
    """E[|returned - original|₁] (Eq. 5)."""
    error = returned.detach() - original
    gradient = error.sign().div_(len(error))
    return Term(torch.dot(error.ravel(), gradient.ravel()), returned, gradient)


def balance(weighted: Term, reference: Term, factor: float) -> Term:
    """Weigh a loss by ``factor`` times the ratio of the adversarial gradient's norm to its own (Eq. 9).

    As the paper's prose says, each gradient is taken at the output of the network just before its loss.
    """
    return weighted._replace(gradient=weighted.gradient.mul_(balanced(weighted.gradient, reference.gradient, factor)))


@estimator
class ToMCAT(DirichletGAN):
    """A generator G from topics to words and an encoder E back, tied by two critics and two cycle losses.

    ``word_cycle`` and ``topic_cycle`` are the balancing factors of Eq. 9; 0 turns that loss off.
    ``lipschitz="penalty"`` is the variant of footnote 1. ``components_`` holds each topic's word distribution.
    """

    word_cycle: Weight = 2.0
    topic_cycle: Weight = 0.2
    lipschitz: Literal["clip", "penalty"] = "clip"
    penalty_weight: Positive = 0.1

    def _networks(self, init: torch.Generator) -> dict[str, nn.Module]:
        n_words = self.n_features_in_
        return {
            "encoder": perceptron(n_words, self.hidden, self.n_topics, init).append(Softmax()),
            "generator": perceptron(self.n_topics, self.hidden, n_words, init).append(Softmax()),
            "word_critic": self._critic(n_words, init),
            "topic_critic": self._critic(self.n_topics, init),
        }

    def _critic(self, n_in: int, init: torch.Generator) -> nn.Module:
        if self.lipschitz == "penalty":
            return PenalisedCritic(n_in, self.hidden, 1, 0.1, self.penalty_weight, init)
        return ClippedCritic(n_in, self.hidden, init)

    def _step(self, run: Run) -> Step:
        return Training(self, run).step


class Training:
    """Section 3.3: five steps of the critics, then one of G and E."""

    def __init__(self, model: ToMCAT, run: Run) -> None:
        self.model, self.run = model, run
        self.encoder, self.generator = run.networks["encoder"], run.networks["generator"]
        self.word_critic, self.topic_critic = run.networks["word_critic"], run.networks["topic_critic"]
        clip = CLIP if model.lipschitz == "clip" else None
        self.critics = Adam([self.word_critic, self.topic_critic], model.learning_rate, BETAS, clip)
        self.optimisers = [Adam([self.generator, self.encoder], model.learning_rate, BETAS)]

    def step(self) -> Losses:
        for topics, fake in zip(*self.model._critic_fakes(self.run), strict=True):
            real = self.run.batch()
            with torch.no_grad():
                encoded = self.encoder(real)
            words = self.word_critic.gradients(real, fake, self.run.draws)  # maximises Eq. 3
            self.critics.apply([*words, *self.topic_critic.gradients(topics, encoded, self.run.draws)])  # and Eq. 4
        terms = self.objective(self.run.rows())
        descend(self.optimisers, [t.output for t in terms.values()], [t.gradient for t in terms.values()])
        return {name: t.loss for name, t in terms.items()}

    def objective(self, rows: Tensor) -> dict[str, Term]:
        """Eq. 6, which G and E minimise."""
        model = self.model
        real, topics = self.run.documents.take(rows), model._prior(self.run.draws, model.batch_size)  # x, z
        fake, encoded = self.generator(topics), self.encoder(real)  # G(z): (batch, words); E(x): (batch, topics)
        words_gap = adversarial(self.word_critic, real, fake)  # Eq. 3
        topics_gap = adversarial(self.topic_critic, topics, encoded)  # Eq. 4
        terms = {"word_adversarial": words_gap, "topic_adversarial": topics_gap}
        if model.word_cycle:
            terms["word_cycle"] = balance(cycle(self.generator(encoded), dense(real)), words_gap, model.word_cycle)
        if model.topic_cycle:
            terms["topic_cycle"] = balance(cycle(self.encoder(fake), topics), topics_gap, model.topic_cycle)
        return terms
