"""The base class of the neural models, which ties a model's networks and training step to the engine."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Self

import numpy as np
import torch
from pydantic import Field
from scipy import sparse
from torch import Tensor, nn

from advtopics.models.base import Count, Positive, Share, TopicModel, estimator
from advtopics.nn.average import Average
from advtopics.nn.batches import Batch, Documents, SparseRows
from advtopics.nn.cuda import choose_device
from advtopics.nn.draws import Draws
from advtopics.nn.engine import History, Step, place, train, training_on
from advtopics.nn.layers import calibrating

CALIBRATION_ROWS = 8192
Weights = dict[str, Tensor]
BatchSize = Annotated[int, Field(ge=2)]
Device = Annotated[str, Field(pattern=r"^(auto|cpu|cuda(:\d+)?)$")]


class Networks(nn.ModuleDict):
    """A model's networks by name, each of whatever type the model gave it."""

    def __getitem__(self, name: str) -> Any:
        return super().__getitem__(name)


@dataclass
class Run:
    """What a training step works on, all of it on the training device."""

    networks: Networks
    documents: Documents
    draws: Draws
    batch_size: int
    targets: Tensor | None = None  # a row for each document: its class, or the topics that a teacher gave it
    average: Average | None = None
    n_steps_taken: int = 0
    snapshot_steps: Sequence[float] = ()
    snapshots: dict[int, Weights] = field(default_factory=dict)  # by the number of steps taken

    def weights(self) -> Weights:
        """A copy on the CPU of the weights that the fit would keep if it ended now."""
        state = self.networks.state_dict() | (self.average.weights() if self.average else {})
        return {name: values.to("cpu", copy=True) for name, values in state.items()}

    def count_steps(self, n_steps: int) -> None:
        self.n_steps_taken += n_steps
        if any(self.n_steps_taken - n_steps < step <= self.n_steps_taken for step in self.snapshot_steps):
            self.snapshots[self.n_steps_taken] = self.weights()

    def rows(self) -> Tensor:
        """A batch's document numbers, drawn with replacement so that every batch is full."""
        return self.draws.integers(self.documents.n_documents, self.batch_size)

    def targets_of(self, rows: Tensor) -> Tensor:
        assert self.targets is not None
        return self.targets[rows]

    def batch(self) -> Batch:
        return self.documents.take(self.rows())


@estimator
class NeuralModel(TopicModel):
    """A subclass gives ``_networks``, ``_step``, ``_topics`` and whichever other hooks it needs."""

    n_steps: Count = 400
    batch_size: BatchSize = 64
    learning_rate: Positive = 2e-3
    hidden: Count = 100
    averaged_share: Share = 0.0  # of the steps, over the last of which the final weights are averaged
    device: Device = "auto"

    neural: ClassVar[bool] = True
    takes_snapshots: ClassVar[bool] = True
    kept_networks: ClassVar[tuple[str, ...]] = ("encoder",)  # the rest are needed only for training

    def device_name(self) -> str:
        return choose_device(self.device).name

    def _networks(self, init: torch.Generator) -> dict[str, nn.Module]:
        raise NotImplementedError

    def _weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        """The representation of documents that the networks see."""
        return counts

    def _initialise(self, networks: Networks, documents: sparse.csr_array, seed: int, **inputs: Any) -> None:
        """Set the first weights that depend on the data."""

    def _step(self, run: Run) -> Step:
        """Make the optimisers, and return a function that takes one training step and returns its losses."""
        raise NotImplementedError

    def _topics(self, networks: Networks) -> Tensor:
        """Word weights of shape (topics, words)."""
        raise NotImplementedError

    def _encode(self, networks: Networks, batch: Batch) -> Tensor:
        """Topic proportions of a batch."""
        return networks["encoder"](batch)

    def _calibrate(self, networks: Networks, sample: Batch, draws: Draws) -> None:
        """Pass each kept network the inputs whose statistics its BatchNorm should keep."""
        self._encode(networks, sample)

    def _begin(self, counts: sparse.csr_array, seed: int, targets: np.ndarray | None = None, **inputs: Any) -> Run:
        device = choose_device(self.device).device
        documents = self._weigh(counts)
        networks = Networks(self._networks(torch.Generator().manual_seed(seed)))
        self._initialise(networks, documents, seed, **inputs)
        on_device = None if targets is None else torch.tensor(targets, device=device)
        run = Run(networks.to(device), place(documents, device), Draws(seed + 1, device), self.batch_size, on_device)
        run.average = Average(networks, self.averaged_share) if self.averaged_share else None
        run.snapshot_steps = [share * self.n_steps for share in self._snapshots.shares]
        return run

    def _train(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> tuple[Run, History]:
        run = self._begin(counts, seed, **inputs)
        return run, self._take_steps(run, self._step(run), self.n_steps, activity=type(self).__name__)

    def _take_steps(self, run: Run, step: Step, n_steps: int, activity: str) -> History:
        return train(
            step,
            n_steps,
            run.draws,
            activity=activity,
            progress=self.verbose,
            average=run.average,
            after_stretch=run.count_steps,
        )

    def _fit(self, counts: sparse.csr_array, seed: int, labels: np.ndarray | None = None, **inputs: Any) -> None:
        self._fit_networks(counts, seed, targets=labels, **inputs)

    def _fit_networks(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        with training_on(choose_device(self.device).device, self.batch_size * self.hidden * counts.shape[1]):
            run, self.history_ = self._train(counts, seed, **inputs)
            weights = run.weights()
            run.networks.cpu()
        for n_steps, earlier in run.snapshots.items():
            self._snapshots.models[n_steps] = copy(self)._finish(run, earlier, seed)
        self._finish(run, weights, seed)

    @torch.no_grad()
    def _finish(self, run: Run, weights: Weights, seed: int) -> Self:
        """Set BatchNorm's statistics for these weights. Keep the topics, and the weights that ``_transform`` needs."""
        networks, matrix = run.networks.eval(), run.documents.matrix
        networks.load_state_dict(weights, assign=True)
        rows = np.random.default_rng(seed).permutation(matrix.shape[0])[:CALIBRATION_ROWS]
        with calibrating(networks):
            self._calibrate(networks, SparseRows.take(matrix, rows), Draws(seed + 2, torch.device("cpu")))
        state = networks.state_dict()
        self.weights_ = {name: state[name].numpy() for name in state if name.partition(".")[0] in self.kept_networks}
        self.components_ = self._topics(networks).detach().numpy().astype(float)
        return self

    def _fitted_networks(self, *names: str) -> Networks:
        """Networks with the learned weights, in double precision so that no result depends on its batch."""
        with torch.device("meta"):  # shapes only
            built = self._networks(torch.Generator())
        networks = Networks({name: built[name] for name in names})
        state = {name: torch.tensor(self.weights_[name], dtype=torch.float64) for name in networks.state_dict()}
        networks.load_state_dict(state, assign=True)
        return networks.eval().requires_grad_(False)

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        return self._encode(self._fitted_networks("encoder"), SparseRows.whole(self._weigh(counts))).numpy()


class Classifying(NeuralModel):
    """A neural model with a ``classifier`` network from topic proportions to class scores."""

    kept_networks: ClassVar[tuple[str, ...]] = ("encoder", "classifier")

    def _calibrate(self, networks: Networks, sample: Batch, draws: Draws) -> None:
        super()._calibrate(networks, sample, draws)
        networks["classifier"](self._encode(networks, sample))

    def _classify(self, proportions: np.ndarray) -> np.ndarray:
        classifier = self._fitted_networks("classifier")["classifier"]
        return classifier(torch.from_numpy(proportions)).softmax(dim=1).numpy()
