"""The page of one fitted model: a single HTML file that loads nothing."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from advtopics.evaluation.topics import word_distributions
from advtopics.files import write_text
from advtopics.topics.comparisons import Comparison, Timeline
from advtopics.topics.naming import similarities
from advtopics.topics.page.documents import page_documents, stored_excerpts
from advtopics.topics.page.findings import findings
from advtopics.topics.page.search import search_index
from advtopics.topics.reading import Placed
from advtopics.topics.topics import Topics

TOP_WORDS = 15
N_SIMILAR, SIMILAR = 4, 0.1
PRINTED_TOPICS = 40
CURVE_WIDTH, CURVE_HEIGHT = 240, 60
DIGITS = 4

Compared = Sequence[tuple[str, Comparison]]  # each with its column's name


def _topics(model: Topics, sizes: Sequence[int] | None) -> list[dict[str, Any]]:
    distributions = word_distributions(model.components)
    weights, alike = -np.sort(-distributions, axis=1)[:, :TOP_WORDS], similarities(model.components)
    np.fill_diagonal(alike, 0)
    return [
        {
            "name": name,
            "size": None if sizes is None else sizes[topic],
            "words": [word.replace("_", " ") for word in words],
            "weights": (weights[topic] / weights[topic, 0]).round(2).tolist(),
            "similar": [n for n in np.argsort(-alike[topic])[:N_SIMILAR].tolist() if alike[topic, n] >= SIMILAR],
        }
        for topic, (name, words) in enumerate(zip(model.names(), model.words(TOP_WORDS), strict=True))
    ]


def _comparison(name: str, comparison: Comparison) -> dict[str, Any]:
    low, high = (np.nan_to_num(bound).round(DIGITS) for bound in comparison.interval)
    arrays = {"counts": comparison.counts, "totals": comparison.totals, "low": low, "high": high}
    data = {key: array.tolist() for key, array in (arrays | {"differs": comparison.differences}).items()}
    data |= {"name": name, "labels": comparison.labels, "isOrdered": comparison.is_ordered}
    return data | ({"name": comparison.period, "trends": comparison.trends} if isinstance(comparison, Timeline) else {})


def _curves(history: dict[str, list[float]]) -> list[dict[str, Any]]:
    curves = []
    for name, values in history.items():
        if name != "step":
            xs = np.array(history["step"]) / history["step"][-1] * CURVE_WIDTH
            ys = 2 + (max(values) - np.array(values)) / (np.ptp(values) or 1) * (CURVE_HEIGHT - 4)
            points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
            curves.append({"name": name.replace("_", " "), "points": points, "first": values[0], "last": values[-1]})
    return curves


def _as_data(value: Any) -> Markup:
    """JSON that cannot end the element that holds it. Jinja's own would spell out every letter beyond ASCII."""
    return Markup(json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))


def _template() -> jinja2.Template:
    loader = jinja2.PackageLoader("advtopics.topics", "page")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"data": _as_data, "count": "{:,}".format}
    environment.filters["percent"] = lambda share: f"{share:.1%}" if 0 < share < 0.095 else f"{share:.0%}"
    environment.globals["source_of"] = lambda name: Markup(loader.get_source(environment, name)[0])
    return environment.get_template("page.html.jinja")


def write_page(model: Topics, path: Path, placed: Placed | None, compared: Compared, source: str | None) -> list[str]:
    """Returns its notes on the documents. With none ``placed``, it describes those that the model was fitted on."""
    about, notes = model.about, list[str]()
    if placed:
        total, sizes = len(placed.topics), np.bincount(placed.topics + 1, minlength=len(model.members) + 1)[1:].tolist()
        documents, notes = page_documents(placed, [comparison.codes for _, comparison in compared])
    else:
        total, sizes, source = about["n_documents"], about.get("sizes"), source or about.get("source")
        documents = stored_excerpts(about["typical"]) if "typical" in about else {}
        if "table" in about:
            table = np.array(about["table"])
            compared = [("label", Comparison(about["classes"], table, table.sum(axis=0)))]
    timeline = next((comparison for _, comparison in compared if isinstance(comparison, Timeline)), None)
    notes += timeline.notes if timeline else []
    topics = _topics(model, sizes)
    held = len(documents.get("row", []))
    is_sampled = not placed or held < sum(map(bool, placed.texts))
    summary = {"total": total, "topics": topics, "comparisons": [_comparison(*entry) for entry in compared]}
    summary["documents"] = {"held": held, "given": bool(placed), "sampled": is_sampled}
    page = _template().render(
        about=about,
        source=source,
        summary=summary,
        notes=notes,
        timeline=timeline,
        n_without_topic=total - sum(sizes) if sizes else 0,
        order=sorted(range(len(topics)), key=lambda topic: -(topics[topic]["size"] or 0)),
        n_printed=PRINTED_TOPICS,
        findings=findings(compared),
        duplicates=model.near_duplicates(),
        curves=_curves(about["history"]),
        curve_size=(CURVE_WIDTH, CURVE_HEIGHT),
        documents=documents,
        search=search_index(model, placed, documents["text"] if placed else []),
    )
    write_text(path, page.encode("utf-8", "replace").decode())
    return notes
