"""A fitted model as JSON and safetensors, never pickle. Importing this loads no model."""

import json
from typing import TYPE_CHECKING, Any

import numpy as np
import safetensors.numpy

from advtopics.models.registry import estimator_class, estimator_id

if TYPE_CHECKING:
    from advtopics.models.base import TopicModel

DESCRIPTION_FILE = "estimator.json"
WEIGHTS_FILE = "estimator.safetensors"
# What held for a model that was saved before these settings existed.
FIRST_SETTINGS = {"averaged_share": 0.0, "small_start": False, "norm_epsilon": 1e-3}


def pack(arrays: dict[str, np.ndarray]) -> bytes:
    # safetensors writes an array's memory as it lies, so a transposed one would come back scrambled.
    return safetensors.numpy.save({name: np.array(array, order="C") for name, array in arrays.items()})


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def model_files(model: "TopicModel") -> dict[str, bytes]:
    """File names and contents. Numeric arrays are stored as ``attribute`` or ``attribute/key``, the rest as JSON."""
    learned: dict[str, Any] = {}
    arrays: dict[str, np.ndarray] = {}
    for name, value in vars(model).items():
        if not name.endswith("_"):
            continue
        if isinstance(value, dict):
            learned[name] = {"keys": list(value)}
            arrays |= {f"{name}/{key}": array for key, array in value.items()}
        elif isinstance(value, np.ndarray) and value.dtype.kind in "fiub":
            arrays[name] = value
        else:
            learned[name] = {"strings" if isinstance(value, np.ndarray) else "value": _plain(value)}
    settings = {name: _plain(value) for name, value in model.get_params().items()}
    description = {"estimator": estimator_id(type(model)), "settings": settings, "learned": learned}
    return {DESCRIPTION_FILE: json.dumps(description, indent=1).encode(), WEIGHTS_FILE: pack(arrays)}


def restore_model(files: dict[str, bytes]) -> "TopicModel":
    description, arrays = json.loads(files[DESCRIPTION_FILE]), safetensors.numpy.load(files[WEIGHTS_FILE])
    model = estimator_class(description["estimator"])()
    first = {name: value for name, value in FIRST_SETTINGS.items() if name in model.get_params()}
    model.set_params(**first | description["settings"])
    learned: dict[str, Any] = {name: array for name, array in arrays.items() if "/" not in name}
    for name, entry in description["learned"].items():
        if "keys" in entry:
            learned[name] = {key: arrays[f"{name}/{key}"] for key in entry["keys"]}
        else:
            learned[name] = np.array(entry["strings"], dtype=object) if "strings" in entry else entry["value"]
    for name, value in learned.items():
        setattr(model, name, value)
    return model
