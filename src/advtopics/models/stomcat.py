"""sToMCAT: ToMCAT with a classifier on the encoder's output (section 3.2 of its paper)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from advtopics.models import tomcat
from advtopics.models.base import Positive, Supervised, estimator
from advtopics.models.engine import Step
from advtopics.models.layers import perceptron
from advtopics.models.neural import Classifying, Run
from advtopics.models.optimiser import Adam, balanced


@estimator
class SToMCAT(tomcat.ToMCAT, Classifying, Supervised):
    """``label_weight`` is the balancing factor of the predictive loss. ``predict`` gives classes."""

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
        self.optimisers.append(Adam([self.classifier], 1e-3, (0.9, 0.999)))

    def objective(self, rows: Tensor) -> dict[str, tomcat.Term]:
        """Eq. 8, with the predictive loss balanced against E's adversarial loss at E(x)."""
        terms = super().objective(rows)
        adversarial = terms["topic_adversarial"]
        loss = functional.cross_entropy(self.classifier(adversarial.output), self.run.labels_of(rows))  # Eq. 7
        (gradient,) = torch.autograd.grad(loss, adversarial.output, retain_graph=True)
        return terms | {"label": tomcat.Term(loss, loss, balanced(gradient, adversarial.gradient, self.label_weight))}
