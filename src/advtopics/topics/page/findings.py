"""The few differences that a page puts first: the largest of those that chance does not explain."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from advtopics.topics.comparisons import Comparison, Timeline

N_FINDINGS = 6


def findings(compared: Sequence[tuple[str, Comparison]]) -> list[dict[str, Any]]:
    """For each comparison, its name and its findings."""
    return [
        {"name": found.period, "trends": _trends(found)}
        if isinstance(found, Timeline)
        else {"name": name, "leads": _leads(found)}
        for name, found in compared
    ]


def _trends(timeline: Timeline) -> list[dict[str, Any]]:
    """Each with its shares of the earlier and the later half of the documents."""
    before = timeline.totals.cumsum()
    middle = 1 + int(np.abs(before[:-1] - before[-1] / 2).argmin()) if len(before) > 1 else 1
    found = []
    for topic, trend in enumerate(timeline.trends):
        if trend in ("rising", "falling"):
            halves = slice(middle), slice(middle, None)
            early, late = (timeline.counts[topic, half].sum() / timeline.totals[half].sum() for half in halves)
            found.append(
                {"topic": topic, "trend": trend, "early": early, "late": late, "from": timeline.labels[middle]}
            )
    return sorted(found, key=lambda entry: -abs(entry["late"] - entry["early"]))[:N_FINDINGS]


def _leads(comparison: Comparison) -> list[dict[str, Any]]:
    """For each group, the topic that has most documents beyond what the other groups would suggest."""
    counts, totals = comparison.counts, comparison.totals
    elsewhere = (counts.sum(axis=1, keepdims=True) - counts) / np.maximum(totals.sum() - totals, 1)
    excess = np.where(comparison.differences > 0, counts - elsewhere * totals, 0)
    groups = [group for group in np.argsort(-excess.max(axis=0), kind="stable")[:N_FINDINGS] if excess[:, group].any()]
    return [
        {"topic": topic, "group": comparison.labels[group], "share": comparison.shares[topic, group]}
        | {"elsewhere": elsewhere[topic, group]}
        for group, topic in zip(groups, excess.argmax(axis=0)[groups].tolist(), strict=True)
    ]
