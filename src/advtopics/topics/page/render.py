"""The page of one fitted model: a single HTML file that loads nothing."""

from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from advtopics.evaluation.topics import word_distributions
from advtopics.files import write_text
from advtopics.topics.saving import SavedModel

TOP_WORDS = 12
MAX_LABELS = 30
MAP_SIZE = 480
CURVE_WIDTH, CURVE_HEIGHT = 240, 80
SEARCH_TOPICS = 4


def topic_map(distributions: np.ndarray, sizes: np.ndarray) -> list[dict[str, float]]:
    """Circles whose places keep the topics' Hellinger distances as well as a plane can, and whose areas are sizes."""
    roots = np.sqrt(distributions)
    roots -= roots.mean(axis=0)
    values, vectors = np.linalg.eigh(roots @ roots.T)
    places = vectors[:, -2:] * np.sqrt(np.abs(values[-2:]))
    radii = np.maximum(9, 0.2 * MAP_SIZE * np.sqrt(sizes / max(sizes.sum(), 1))) * min(1, 8 / len(sizes) ** 0.5)
    low, high = radii[:, None] + 2, MAP_SIZE - radii[:, None] - 2
    places = low + (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9) * (high - low)
    places += np.random.default_rng(0).normal(size=places.shape)  # so that identical topics can part
    for _ in range(100 if len(sizes) <= 200 else 0):  # nudge apart the circles that would hide each other
        offsets = places[:, None] - places
        distances = np.linalg.norm(offsets, axis=2) + 1e-9
        overlaps = np.maximum(radii[:, None] + radii + 2 - distances, 0)
        places = np.clip(places + 0.3 * (offsets * (overlaps / distances)[..., None]).sum(axis=1), low, high)
    return [{"x": round(x, 1), "y": round(y, 1), "r": round(r, 1)} for (x, y), r in zip(places, radii, strict=True)]


def _curves(history: dict[str, list[float]]) -> list[dict[str, Any]]:
    curves = []
    for name, values in history.items():
        if name != "step":
            xs = np.array(history["step"]) / history["step"][-1] * CURVE_WIDTH
            ys = 2 + (max(values) - np.array(values)) / (np.ptp(values) or 1) * (CURVE_HEIGHT - 4)
            points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
            curves.append({"name": name.replace("_", " "), "points": points, "first": values[0], "last": values[-1]})
    return curves


def _label_grid(about: dict[str, Any]) -> dict[str, Any] | None:
    if "classes" not in about:
        return None
    table = np.array(about["table"])
    shown = np.sort(np.argsort(-table.sum(axis=0), kind="stable")[:MAX_LABELS])
    shares = table / np.maximum(table.sum(axis=1, keepdims=True), 1)
    rows = [list(zip(counts[shown], share[shown], strict=True)) for counts, share in zip(table, shares, strict=True)]
    return {"names": [about["classes"][n] for n in shown], "rows": rows, "n_hidden": table.shape[1] - len(shown)}


def _search_index(components: np.ndarray, distributions: np.ndarray, vocabulary: list[str]) -> list[Any]:
    """Each word with the topics that give it most weight, and its rank in each."""
    ranks = np.argsort(np.argsort(-components, axis=1, kind="stable"), axis=1) + 1
    best = np.argsort(-distributions, axis=0, kind="stable")[:SEARCH_TOPICS]
    pairs = np.stack([best, np.take_along_axis(ranks, best, axis=0)], axis=2).transpose(1, 0, 2)
    return list(zip(vocabulary, pairs.tolist(), strict=True))


def write_page(model: SavedModel, path: Path, typical: list[Any] | None = None) -> None:
    """With no ``typical`` documents it shows none, but for those that a model of format 1 holds."""
    about, distributions = model.about, word_distributions(model.components)
    weights = -np.sort(-distributions, axis=1)[:, :TOP_WORDS]
    sizes = np.array(about.get("sizes", [1] * len(weights)))
    loader = jinja2.PackageLoader("advtopics.topics", "page")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    page = environment.get_template("page.html.jinja").render(
        about=about,
        typical=typical or about.get("typical"),
        words=model.words(TOP_WORDS),
        bars=(100 * weights / weights[:, :1]).round().astype(int).tolist(),
        order=np.argsort(-sizes, kind="stable").tolist(),
        circles=topic_map(distributions, sizes),
        curves=_curves(about["history"]),
        labels=_label_grid(about),
        search=_search_index(model.components, distributions, about["vocabulary"]),
        size={"map": MAP_SIZE, "width": CURVE_WIDTH, "height": CURVE_HEIGHT},
    )
    write_text(path, page)
