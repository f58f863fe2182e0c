"""``make compare``: DVC's experiments side by side, a column each, the same on a terminal and in a pipe."""

import pandas as pd

from advtopics.experiments.collect import METRICS

PARAMETERS = ("k", "profile", "refit", "profiles", "corpora", "models")


def experiments_table() -> str:
    """The parameters and the metrics in which they differ. A metric's name says what data it is of."""
    import dvc.api

    runs = {run.get("Experiment") or run["rev"]: run for run in dvc.api.exp_show()}
    table = pd.DataFrame(runs, dtype=object).dropna(how="all")
    is_parameter = table.index.str.partition(".").get_level_values(0).isin(PARAMETERS)
    is_metric = table.index.str.rpartition(".").get_level_values(2).isin(METRICS) & ~is_parameter
    cells = pd.concat([table[is_parameter], table[is_metric].sort_index()]).map(_cell)
    differing = cells[cells.nunique(axis="columns") > 1]
    return differing.to_string() if len(differing) else "No experiment differs from the last commit."


def _cell(value: object) -> str:
    text = f"{value:g}" if isinstance(value, float) else str(value)
    return "" if text in ("None", "nan") else text
