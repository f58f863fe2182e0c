import shutil
import subprocess
import sys

import pandas as pd
import pytest

from advtopics.reporting.leads import lead_tables
from advtopics.reporting.published import published_scores
from advtopics.reporting.report import LATEX_DOCUMENT
from advtopics.reporting.results import Results, select
from advtopics.reporting.table import Cell, Table

AWKWARD = Table(
    "t", "A & B", "50% of #1", ["a_b", "[x]"], [["=1+1 | <b>$x$</b> \\end{table}", Cell(-0.25, 0.01, "3", 0.3)]]
)


def test_published_values_agree_with_the_papers_own_summaries(root):
    table = pd.read_csv(root / "results/published/tomcat_table4.csv")
    by_k = table[["20", "30", "50", "75", "100"]]
    for name, ours in {"min": by_k.min(axis=1), "mean": by_k.mean(axis=1), "max": by_k.max(axis=1)}.items():
        assert ours.tolist() == pytest.approx(table[name].tolist(), abs=0.00051)
    assert (table["max"] - table["min"]).tolist() == pytest.approx(table["range"].tolist())
    scores = published_scores(root / "results/published")
    assert len(scores) == 102 + 30 + 69 + 20
    # What the two texts say of their tables.
    unsupervised = scores[~scores["model"].isin(["slda", "scholar-labels", "stomcat"]) & (scores["study"] == "topics")]
    assert set(unsupervised.loc[unsupervised.groupby(["corpus", "metric"])["value"].idxmax(), "model"]) == {"tomcat"}
    voted = select(scores, metric="voted").pivot(index="corpus", columns="model", values="value")
    rivals = ["mean-vectors-kmeans", "sent2vec-kmeans", "lda-kmeans", "nvdm", "prodlda", "lda-few", "tigan-no-clipping"]
    assert (voted["tigan"] > voted[[*rivals, "tigan-no-autoencoder"]].max(axis=1)).all()


def test_a_lead_is_over_the_best_peer_and_the_start(root):
    results = Results("full", root / "results")
    means = {"tomcat-plus": 0.12, "tomcat-plus-start": 0.13, "nmf": 0.08, "lda": 0.1, "scholar": 0.5}
    rows = [
        ["topics", "nyt", model, 20, seed, "npmi", mean + seed / 1000, False, ""]
        for model, mean in means.items()
        for seed in (-1, 0, 1)
    ]
    results.scores = pd.DataFrame(rows, columns=results.scores.columns)
    (table,) = lead_tables(results)
    assert table.rows == [["tomcat-plus", "NYT", "20", "+0.020 ± 0.002 over LDA", "−0.010 ± 0.000", "", ""]]


def test_text_stays_text_in_every_form():
    assert r"| =1+1 \| \<b\>\$x\$\</b\> \\end{table} | −0.250 ± 0.010 (3)<br>paper 0.300 |" in AWKWARD.markdown()
    assert AWKWARD.csv().splitlines()[1] == "'=1+1 | <b>$x$</b> \\end{table},-0.25,0.01,3,0.3,"
    assert r"\textbackslash{}end\{table\}" in AWKWARD.latex()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("profile", ["cpu", "full"])
def test_the_latex_compiles(root, tmp_path, profile):
    shutil.copytree(root / "reports" / profile, tmp_path, dirs_exist_ok=True)
    (tmp_path / "awkward.tex").write_text(LATEX_DOCUMENT % AWKWARD.latex())
    for name in ("tables.tex", "awkward.tex"):
        run = subprocess.run(
            ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", name], cwd=tmp_path, capture_output=True
        )
        assert run.returncode == 0, run.stdout[-1500:]


def test_reporting_imports_no_torch():
    script = "import sys, advtopics.reporting.report, advtopics.topics.page.render; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
