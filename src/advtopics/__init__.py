"""ToMCAT, TIGAN and their baselines. Names are imported on first use, so that the command starts at once."""

import importlib
from typing import Any

_MODULES = {
    "Topics": "topics.topics",
    "fit_topics": "topics.fitting",
    "load_topics": "topics.topics",
    "BagOfWords": "text.vectorizer",
    "Tokeniser": "text.tokeniser",
    "Index": "coherence.index",
    "build_index": "coherence.build",
    "score_topics": "coherence.scoring",
    "InputError": "errors",
    "TrainingError": "errors",
}


def _modules() -> dict[str, str]:
    from advtopics.models.registry import MODELS

    return _MODULES | {model.class_name: f"models.{model.module}" for model in MODELS.values()}


def __getattr__(name: str) -> Any:
    if not name.startswith("_") and (module := _modules().get(name)):
        return getattr(importlib.import_module(f"advtopics.{module}"), name)
    raise AttributeError(f"module 'advtopics' has no attribute '{name}'")


def __dir__() -> list[str]:
    return sorted(_modules())
