"""Models by name. Nothing is imported until a model is asked for."""

import importlib.util
import inspect
from typing import TYPE_CHECKING, Any

from advtopics.errors import InputError, unknown

if TYPE_CHECKING:
    from advtopics.models.base import TopicModel

DEFAULT_MODEL = "tomcat-plus-start"  # as coherent as tomcat-plus, in half the time
ESTIMATORS = {
    "tomcat-plus": "tomcat_plus.ToMCATPlus",
    "tigan-plus": "tigan_plus.TIGANPlus",
    "tomcat-plus-start": "graph_topics.GraphTopics",
    "tigan-plus-start": "neighbours.NeighbourClusters",
    "tomcat": "tomcat.ToMCAT",
    "stomcat": "stomcat.SToMCAT",
    "tigan": "tigan.TIGAN",
    "lda": "lda.LDA",
    "slda": "slda.SLDA",
    "nmf": "nmf.NMF",
    "nmf-coherent-words": "coherent_nmf.CoherentNMF",
    "nvdm": "nvdm.NVDM",
    "prodlda": "prodlda.ProdLDA",
    "scholar": "scholar.Scholar",
    "scholar-labels": "scholar.SupervisedScholar",
    "atm": "atm.ATM",
    "bat": "bat.BAT",
    "mean-vectors-kmeans": "mean_vectors.MeanVectorKMeans",
    "sent2vec-kmeans": "sent2vec.Sent2VecKMeans",
    "lda-kmeans": "lda_kmeans.LDAKMeans",
    "sentence-kmeans": "sentence_kmeans.SentenceKMeans",
    "keywords": "keywords.KeywordEnrichment",
}
VARIANTS: dict[str, tuple[str, dict[str, Any]]] = {"tigan-plus-pretrained": ("tigan-plus", {"pretrained": True})}
MODEL_NAMES = [*ESTIMATORS, *VARIANTS]


def estimator_class(name: str) -> "type[TopicModel]":
    """The class for a model's name, or for ``module.Class`` under ``advtopics.models``."""
    from advtopics.models.base import TopicModel

    module, _, attribute = ESTIMATORS.get(name, name).partition(".")
    is_module = attribute and module.isidentifier() and importlib.util.find_spec(f"advtopics.models.{module}")
    found = getattr(importlib.import_module(f"advtopics.models.{module}"), attribute, None) if is_module else None
    if not (inspect.isclass(found) and issubclass(found, TopicModel)):
        raise unknown("model", name, ESTIMATORS.values() if attribute else MODEL_NAMES)
    return found


def estimator_path(model: "TopicModel") -> str:
    return f"{type(model).__module__.removeprefix('advtopics.models.')}.{type(model).__name__}"


def create(name: str, settings: dict[str, Any], **if_accepted: Any) -> "TopicModel":
    """A model with checked settings. Those in ``if_accepted``, such as ``device``, go only to models that have them."""
    name, preset = VARIANTS.get(name, (name, {}))
    model = estimator_class(name)(**preset)
    accepted = model.get_params()
    for key in settings:
        if key not in accepted:
            raise InputError(f"{type(model).__name__}: {unknown('setting', key, accepted)}")
    model.set_params(**{key: value for key, value in if_accepted.items() if key in accepted} | settings)
    model.check_settings()
    return model
