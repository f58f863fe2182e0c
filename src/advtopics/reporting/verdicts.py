"""What a cell's differences say of a claim, and the count of what all its cells say."""

from collections import Counter
from math import isfinite

from advtopics.reporting.differences import Difference
from advtopics.reporting.results import OUTDATED

HOLDS, FAILS, INCONCLUSIVE = "holds", "fails", "inconclusive"
WITHHELD, NOT_RUN, ONE_SEED = "not ours to give", "not run", "one seed"
JUDGED = (HOLDS, FAILS, INCONCLUSIVE)
Bounds = tuple[float, float]


def _against_one(lead: Difference, bounds: Bounds) -> str:
    if lead.outdated:
        return OUTDATED
    if not isfinite(lead.margin):
        return ONE_SEED
    low, high = lead.mean - lead.margin, lead.mean + lead.margin
    if bounds[0] < low and high < bounds[1]:
        return HOLDS
    return FAILS if high < bounds[0] or low > bounds[1] else INCONCLUSIVE


def verdict(leads: list[Difference], n_rivals: int, bounds: Bounds) -> str:
    """It holds if the lead over every rival lies within the bounds. One rival is enough to make it fail."""
    found = {_against_one(lead, bounds) for lead in leads}
    if len(leads) < max(1, n_rivals):
        found.add(NOT_RUN)
    return next(name for name in (FAILS, OUTDATED, NOT_RUN, ONE_SEED, INCONCLUSIVE, HOLDS) if name in found)


def tally(verdicts: list[str]) -> str:
    """Such as "holds in 8 of 10, fails in 1; 2 not run". Cells on one seed are mentioned only if there is no other."""
    counts = Counter(verdicts)
    rest = [name for name in (WITHHELD, OUTDATED, NOT_RUN) if counts[name]]
    parts = [f"{counts[name]} {name}" for name in rest]
    if n_judged := sum(counts[name] for name in JUDGED):
        return "; ".join([f"{HOLDS} in {counts[HOLDS]} of {n_judged}, {FAILS} in {counts[FAILS]}", *parts])
    if len(rest) == 1:
        return rest[0]
    return "; ".join(parts) or (ONE_SEED if verdicts else NOT_RUN)
