"""One look for every figure, and one colour for each model."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import seaborn
from matplotlib.figure import Figure

from advtopics.files import atomic

# Okabe and Ito's colour-blind safe set, and Paul Tol's for our own models.
COLOURS = {
    "tomcat": "#D55E00",
    "lda": "#0072B2",
    "scholar": "#009E73",
    "prodlda": "#CC79A7",
    "nvdm": "#777777",
    "atm": "#E69F00",
    "bat": "#56B4E9",
    "tigan": "#000000",
    "tigan-plus": "#882255",
    "tigan-plus-pretrained": "#332288",
    "sentence-kmeans": "#44AA99",
    "mean-vectors-kmeans": "#999933",
    "sent2vec-kmeans": "#CC6677",
}
# A supervised model has the colour of its unsupervised form, and a dotted line.
UNSUPERVISED_FORM = {"stomcat": "tomcat", "slda": "lda", "scholar-labels": "scholar"}
MARKERS = "osD^vP<X>"


def look(model: str) -> dict[str, Any]:
    name = UNSUPERVISED_FORM.get(model, model)
    number = list(COLOURS).index(name) if name in COLOURS else zlib.crc32(name.encode())
    return {"color": list(COLOURS.values())[number % len(COLOURS)], "marker": MARKERS[number % len(MARKERS)]}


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
