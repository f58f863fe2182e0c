"""One look for every figure. Each model's colour and marker are in the registry."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib
import seaborn
from matplotlib.figure import Figure

from advtopics.files import atomic
from advtopics.models.registry import MODELS

OUTDATED_LOOK: dict[str, Any] = {"color": "#B00020", "marker": "x", "markersize": 8, "linestyle": "none", "zorder": 3}
SPARE_COLOURS, SPARE_MARKERS = ("#AA4499", "#117733", "#661100", "#6699CC"), "*Xp"


def looks(models: Iterable[str], newcomers: Iterable[str] = ()) -> dict[str, dict[str, Any]]:
    """How to draw those of the models that are drawn: the registry's that have a look, and the newcomers."""
    found = {name: MODELS[name].look for name in models if name in MODELS}
    found |= zip(newcomers, zip(cycle(SPARE_COLOURS), cycle(SPARE_MARKERS), strict=False), strict=False)
    return {name: {"color": look[0], "marker": look[1]} for name, look in found.items() if look}


@contextmanager
def figure(stem: Path, width: float, height: float) -> Iterator[Figure]:
    """A figure that is saved as PNG and PDF when the block ends."""
    settings = seaborn.axes_style("ticks") | seaborn.plotting_context("paper")
    settings |= {"axes.spines.top": False, "axes.spines.right": False, "pdf.fonttype": 42, "text.parse_math": False}
    with matplotlib.rc_context(settings):
        drawn = Figure((width, height), layout="constrained")
        yield drawn
        for suffix, metadata in ((".png", {}), (".pdf", {"CreationDate": None})):
            with atomic(stem.with_suffix(suffix)) as scratch:
                drawn.savefig(scratch, dpi=150, metadata=metadata)
