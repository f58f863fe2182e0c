"""The ``render`` stage: a profile's README, tables and figures, from its ledger alone."""

from importlib.resources import files
from pathlib import Path

import jinja2

from advtopics.documents.csv_output import csv_text
from advtopics.files import atomic, write_text
from advtopics.reporting import score_tables, word_tables
from advtopics.reporting.claims import claim_tables
from advtopics.reporting.curves import curve_points, curve_table, learning_curves
from advtopics.reporting.figures import clustering_accuracy, coherence_by_k
from advtopics.reporting.leads import lead_tables
from advtopics.reporting.results import IDENTITY, Results
from advtopics.reporting.setup_tables import data_table, schedule_table
from advtopics.reporting.table import Table
from advtopics.reporting.variants import variant_table

LATEX_DOCUMENT = r"""\documentclass{article}
\usepackage[a3paper,landscape,margin=15mm]{geometry}
\usepackage{booktabs,longtable,caption}
\setlength{\LTcapwidth}{0.8\linewidth}
\begin{document}
%s\end{document}
"""


def sections(results: Results) -> dict[str, list[Table]]:
    claims, comparisons = claim_tables(results)
    tomcat_words, tigan_words = word_tables.tomcat_topics(results), word_tables.tigan_topics(results)
    return {
        "claims": [claims],
        "setup": [data_table(results), schedule_table(results)],
        "tomcat_evidence": [score_tables.coherence_by_k(results), *variant_table(results, "topics")],
        "tomcat_curves": curve_table(results, "topics"),
        "tigan_evidence": variant_table(results, "clusters"),
        "tigan_curves": curve_table(results, "clusters"),
        "tomcat": [score_tables.corpus_statistics(results), score_tables.coherence(results), tomcat_words[0]]
        + [score_tables.accuracy(results)],
        "tigan": [*score_tables.clustering(results), score_tables.cluster_coherence(results), tigan_words[0]]
        + [*word_tables.tigan_sentences(results), score_tables.disentanglement(results)],
        "beyond": lead_tables(results) + score_tables.beyond_tomcat(results) + word_tables.own_topics(results),
        "appendix": [comparisons, *tomcat_words[1:], *tigan_words[1:]],
    }


def report_texts(results: Results) -> dict[str, str]:
    """Every text file of the report, by its path within it."""
    parts = sections(results)
    tables = [table for section in parts.values() for table in section]
    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    template = environment.from_string(files("advtopics.reporting").joinpath("report.md.jinja").read_text("utf-8"))
    indexes = {fit["index"]["id"]: fit["index"] for fit in results.fits}
    devices = sorted({fit["device"] for fit in results.fits})
    scores = results.all_scores.round({"value": 6}).drop(columns="reason")
    outdated = results.all_scores.query("outdated").drop_duplicates([*IDENTITY, "reason"])["reason"].value_counts()
    facts = {"indexes": list(indexes.values()), "devices": devices, "outdated": outdated.sort_index().to_dict()}
    texts = {
        "README.md": template.render(results=results, **facts, **parts),
        "scores.csv": csv_text([scores.columns, *scores.itertuples(index=False)]),
        "tables.tex": LATEX_DOCUMENT % "".join(f"\\input{{tables/{table.name}}}\n" for table in tables),
    }
    for table in tables:
        forms = {"md": f"# {table.title}\n\n{table.markdown()}", "tex": table.latex(), "csv": table.csv()}
        texts |= {f"tables/{table.name}.{suffix}": text for suffix, text in forms.items()}
    return texts


def render(profile: str, root: Path, folder: Path) -> None:
    """Replace ``folder`` with a fresh report; if anything fails, the old one stays."""
    results = Results(profile, root)
    with atomic(folder) as scratch:
        for name, text in report_texts(results).items():
            write_text(scratch / name, text)
        coherence_by_k(results, scratch / "figures" / "coherence_by_k")
        clustering_accuracy(results, scratch / "figures" / "clustering_accuracy")
        for study in sorted(set(curve_points(results)["study"])):
            learning_curves(results, study, scratch / "figures" / f"curves_{study}")
