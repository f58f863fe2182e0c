"""One record for each model. Nothing is imported until a model is asked for."""

import importlib
import inspect
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from advtopics.errors import InputError, unknown

if TYPE_CHECKING:
    from advtopics.models.base import TopicModel

PACKAGE = "advtopics.models"
DEFAULT_MODEL = "graph-topics"


@dataclass(frozen=True)
class Model:
    name: str  # for --model, and for its entry in params.yaml
    id: str  # in saved models, recorded results and params.yaml, so it never changes; it ends in the class's name
    module: str  # where the class is, under advtopics.models
    title: str  # in tables and figures
    preset: dict[str, Any] = field(default_factory=dict)  # settings that the name stands for
    look: tuple[str, str] | None = None  # a colour and a marker; a model that has them is drawn in its study's figure
    peers: tuple[str, ...] = ()  # entries of params.yaml that the report gives its lead over
    start: tuple[str, ...] = ()  # names of the entry that is this model without its networks

    @property
    def class_name(self) -> str:
        return self.id.rpartition(".")[2]


# The colours are Okabe and Ito's colour-blind safe set, and Paul Tol's. A supervised model looks like its plain form.
# fmt: off
MODELS = {model.name: model for model in [
    Model("graph-topics", "graph_topics.GraphTopics", "graph.graph_topics", "graph-topics"),
    Model("tomcat-plus", "tomcat_plus.ToMCATPlus", "graph.tomcat_plus", "tomcat-plus",
          peers=("nmf", "lda", "lda-auto"), start=("graph-topics", "tomcat-plus-start")),
    Model("tigan-plus-pretrained", "tigan_plus.TIGANPlus", "graph.tigan_plus", "tigan-plus-pretrained",
          preset={"pretrained": True}, look=("#332288", "o"),
          peers=("sentence-kmeans",), start=("tigan-plus-pretrained-start",)),
    Model("tigan-plus", "tigan_plus.TIGANPlus", "graph.tigan_plus", "tigan-plus", look=("#882255", ">"),
          peers=("mean-vectors-kmeans", "sent2vec-kmeans", "lda-kmeans"), start=("tigan-plus-start",)),
    Model("tomcat-plus-start", "graph_topics.GraphTopics", "graph.graph_topics", "tomcat-plus-start"),
    Model("tigan-plus-start", "neighbours.NeighbourClusters", "graph.neighbours", "tigan-plus-start"),
    Model("tigan-plus-pretrained-start", "neighbours.NeighbourClusters", "graph.neighbours",
          "tigan-plus-pretrained-start", preset={"pretrained": True}),
    Model("nmf-coherent-words", "coherent_nmf.CoherentNMF", "graph.coherent_nmf", "NMF with our choice of words"),

    Model("tomcat", "tomcat.ToMCAT", "adversarial.tomcat", "ToMCAT", look=("#D55E00", "o")),
    Model("stomcat", "stomcat.SToMCAT", "adversarial.stomcat", "sToMCAT", look=("#D55E00", "o")),
    Model("tigan", "tigan.TIGAN", "adversarial.tigan", "TIGAN", look=("#000000", "h")),
    Model("atm", "atm.ATM", "adversarial.atm", "ATM", look=("#E69F00", "P")),
    Model("bat", "bat.BAT", "adversarial.bat", "BAT", look=("#56B4E9", "<")),

    Model("nvdm", "nvdm.NVDM", "variational.nvdm", "NVDM", look=("#777777", "v")),
    Model("prodlda", "prodlda.ProdLDA", "variational.prodlda", "ProdLDA", look=("#CC79A7", "^")),
    Model("scholar", "scholar.Scholar", "variational.scholar", "Scholar", look=("#009E73", "D")),
    Model("scholar-labels", "scholar.SupervisedScholar", "variational.scholar", "Scholar with labels",
          look=("#009E73", "D")),

    Model("lda", "lda.LDA", "classical.lda", "LDA", look=("#0072B2", "s")),
    Model("slda", "slda.SLDA", "classical.slda", "sLDA", look=("#0072B2", "s")),
    Model("nmf", "nmf.NMF", "classical.nmf", "NMF"),
    Model("keywords", "keywords.KeywordEnrichment", "classical.keywords",
          "Keyword enrichment (weakly supervised approximation)"),

    Model("mean-vectors-kmeans", "mean_vectors.MeanVectorKMeans", "kmeans.mean_vectors", "Mean word vector + k-means",
          look=("#999933", "D")),
    Model("sent2vec-kmeans", "sent2vec.Sent2VecKMeans", "kmeans.sent2vec", "sent2vec + k-means", look=("#CC6677", "^")),
    Model("lda-kmeans", "lda_kmeans.LDAKMeans", "kmeans.lda_kmeans", "LDA + k-means"),
    Model("sentence-kmeans", "sentence_kmeans.SentenceKMeans", "kmeans.sentence_kmeans", "Sentence vectors + k-means",
          look=("#44AA99", "s")),
]}
# fmt: on


def estimator_class(name: str) -> "type[TopicModel]":
    """The class for a model's name or id. A class with no record is ``module.Class``, under ``advtopics.models``."""
    from advtopics.models.base import TopicModel

    record = next((model for model in MODELS.values() if name in (model.name, model.id)), None)
    module, _, class_name = name.rpartition(".")
    if record:
        module, class_name = record.module, record.class_name
    found = _find(module, class_name)
    if not (inspect.isclass(found) and issubclass(found, TopicModel)):
        raise unknown("model", name, dict.fromkeys(model.id for model in MODELS.values()) if module else MODELS)
    return found


def _find(module: str, name: str) -> Any:
    if not all(part.isidentifier() for part in module.split(".")):
        return None
    try:
        return getattr(importlib.import_module(f"{PACKAGE}.{module}"), name, None)
    except ModuleNotFoundError as error:
        if not (error.name or "").startswith(PACKAGE):  # the model is there, and lacks a library
            raise
        return None


def estimator_id(estimator: "type[TopicModel]") -> str:
    module = estimator.__module__.removeprefix(f"{PACKAGE}.")
    ids = (model.id for model in MODELS.values() if (model.module, model.class_name) == (module, estimator.__name__))
    return next(ids, f"{module}.{estimator.__name__}")


def create(name: str, settings: dict[str, Any], **if_accepted: Any) -> "TopicModel":
    """A model with checked settings. Those in ``if_accepted``, such as ``device``, go only to models that have them."""
    return configured(estimator_class(name)(**MODELS[name].preset if name in MODELS else {}), settings, if_accepted)


def configured(model: "TopicModel", settings: dict[str, Any], if_accepted: dict[str, Any]) -> "TopicModel":
    accepted = model.get_params()
    for key in settings:
        if key not in accepted:
            raise InputError(f"{type(model).__name__}: {unknown('setting', key, accepted)}")
    model.set_params(**{key: value for key, value in if_accepted.items() if key in accepted} | settings)
    model.check_settings()
    return model
