"""sToMCAT: ToMCAT with a classifier C on the encoder's output (section 3.2 of its paper).

Eq. 7   L_cls = -E[y log C(E(x))]
Eq. 8   L = ToMCAT's objective + λ₃ L_cls, with λ₃ balanced as in Eq. 9
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from advtopics.models.adversarial import tomcat
from advtopics.models.base import Count, Positive, Supervised, estimator
from advtopics.models.neural import Classifying, Run
from advtopics.nn.engine import Step
from advtopics.nn.layers import perceptron
from advtopics.nn.optimiser import Adam, balanced

CLASSIFIER_RATE = 1e-3  # section 3.3
CLASSIFIER_BETAS = (0.9, 0.999)


@estimator
class SToMCAT(tomcat.ToMCAT, Classifying, Supervised):
    """``label_weight`` is the balancing factor of the predictive loss. ``predict`` gives classes."""

    n_steps: Count = 1500
    label_weight: Positive = 1.0

    def _networks(self, init: torch.Generator) -> dict[str, nn.Module]:
        return super()._networks(init) | {
            "classifier": perceptron(self.n_topics, self.hidden, len(self.classes_), init)
        }

    def _step(self, run: Run) -> Step:
        return Training(self, run).step


class Training(tomcat.Training):
    def __init__(self, model: SToMCAT, run: Run) -> None:
        super().__init__(model, run)
        self.classifier, self.label_weight = run.networks["classifier"], model.label_weight
        self.optimisers.append(Adam([self.classifier], CLASSIFIER_RATE, CLASSIFIER_BETAS))

    def objective(self, rows: Tensor) -> dict[str, tomcat.Term]:
        """Eq. 8, with the predictive loss balanced against E's adversarial loss at E(x)."""
        terms = super().objective(rows)
        adversarial = terms["topic_adversarial"]
        loss = functional.cross_entropy(self.classifier(adversarial.output), self.run.targets_of(rows))  # Eq. 7
        (gradient,) = torch.autograd.grad(loss, adversarial.output, retain_graph=True)
        return terms | {"label": tomcat.Term(loss, loss, balanced(gradient, adversarial.gradient, self.label_weight))}
