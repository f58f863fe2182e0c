"""The papers' own figures, read from ``results/published/``."""

from pathlib import Path

import pandas as pd

UNSTATED_K = 0  # for a mean over the sweep, or the number of classes


def published_scores(folder: Path) -> pd.DataFrame:
    """Every published score, with the columns of ``Results.scores`` and on its scale."""
    coherence = pd.read_csv(folder / "tomcat_table2.csv").melt(["corpus", "metric"], var_name="model")
    accuracy = pd.read_csv(folder / "tomcat_table4.csv").drop(columns=["min", "mean", "max", "range"])
    accuracy = accuracy.melt(["corpus", "model"], var_name="k").astype({"k": int})
    frames = [coherence.assign(study="topics", k=UNSTATED_K), accuracy.assign(study="topics", metric="accuracy")]
    for table, metric in (("tigan_table1", "voted"), ("tigan_table2", "gensim_c_v")):
        frame = pd.read_csv(folder / f"{table}.csv").melt(["model"], var_name="corpus")
        frames.append(frame.assign(study="clusters", metric=metric, k=UNSTATED_K, value=frame["value"] / 100))
    return pd.concat(frames, ignore_index=True).dropna().assign(seed=0, outdated=False, reason="")


def published_sizes(folder: Path) -> pd.DataFrame:
    return pd.read_csv(folder / "tomcat_table1.csv", index_col="corpus")
