"""ToMCAT: Hu, Wang, Zhou and Xiong (2020), "Neural Topic Modeling with Cycle-Consistent Adversarial Training".

G maps topic proportions z to word shares x, and E maps them back. D_X and D_Z are their critics.

Eq. 1, 2   x = a document's TF-IDF, summing to one                       DirichletGAN._weigh
Eq. 3      L_adv(G) = E[D_X(x)] - E[D_X(G(z))]                           adversarial
Eq. 4      L_adv(E) = E[D_Z(z)] - E[D_Z(E(x))]                           adversarial
Eq. 5      L_cyc = E[|G(E(x)) - x|₁] and E[|E(G(z)) - z|₁]               cycle
Eq. 6      L = L_adv(G) + L_adv(E) + λ₁ L_cyc(x) + λ₂ L_cyc(z)           Training.objective
Eq. 9      λ = a factor times |∇L_adv| / |∇L_cyc|                        balance
"""

from typing import Any, Literal, NamedTuple

import torch
from torch import Tensor, nn

from advtopics.models.adversarial.dirichlet_gan import DirichletGAN
from advtopics.models.base import Positive, Weight, estimator
from advtopics.models.neural import Run
from advtopics.nn.batches import Batch, subtract
from advtopics.nn.critics import CLIP, ClippedCritic, PenalisedCritic
from advtopics.nn.engine import Losses, Step
from advtopics.nn.layers import Softmax, perceptron
from advtopics.nn.optimiser import Adam, balanced, descend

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


def cycle(returned: Tensor, original: Batch) -> Term:
    """E[|returned - original|₁] (Eq. 5)."""
    error = subtract(returned.detach(), original)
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
            "encoder": perceptron(n_words, self.hidden, self.n_topics, init).append(Softmax()),  # E, section 3.1.1
            "generator": perceptron(self.n_topics, self.hidden, n_words, init).append(Softmax()),  # G, section 3.1.2
            "word_critic": self._critic(n_words, init),  # D_X
            "topic_critic": self._critic(self.n_topics, init),  # D_Z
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
        for real, topics, fake in self.model._critic_batches(self.run):
            with torch.no_grad():
                encoded = self.encoder(real)
            word_gradients = self.word_critic.gradients(real, fake, self.run.draws)  # D_X maximises Eq. 3
            topic_gradients = self.topic_critic.gradients(topics, encoded, self.run.draws)  # D_Z maximises Eq. 4
            self.critics.apply([*word_gradients, *topic_gradients])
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
            words_cycle = cycle(self.generator(encoded), real)  # Eq. 5: G(E(x)) against x
            terms["word_cycle"] = balance(words_cycle, words_gap, model.word_cycle)  # Eq. 9
        if model.topic_cycle:
            topics_cycle = cycle(self.encoder(fake), topics)  # Eq. 5: E(G(z)) against z
            terms["topic_cycle"] = balance(topics_cycle, topics_gap, model.topic_cycle)  # Eq. 9
        return terms
