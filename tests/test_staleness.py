"""Which recorded results are kept, scored again, fitted again or marked, after each kind of change."""

import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from project import write_mirror, write_params

from advtopics import NMF, ToMCAT
from advtopics.evaluation.clusters import CLUSTER_MEASURES
from advtopics.experiments import preprocess, reference, scoring
from advtopics.experiments.describe import write_recipes
from advtopics.experiments.ledger import FIRST_MEASURES, Ledger
from advtopics.experiments.store import Store
from advtopics.files import read_json, write_json
from advtopics.models.base import Count, estimator
from advtopics.models.classical import nmf
from advtopics.reporting import figures
from advtopics.reporting.report import report_texts, sections
from advtopics.reporting.results import OUTDATED, Results, select

STORED = Path(__file__).with_name("fixtures") / "format-1"


@pytest.fixture
def recorded(planned, command):
    """A ledger of two models at two topic numbers."""
    assert len(planned()) == 4
    command("jobs", "run")
    return planned


@pytest.fixture
def change_measure(monkeypatch):
    def change(name, measure):
        monkeypatch.setitem(CLUSTER_MEASURES, name, measure)
        scoring.measure_ids.cache_clear()

    yield change
    scoring.measure_ids.cache_clear()


def marks(changes=()):
    """Each model's and score's reason, from the first stage alone, as `make reports` finds it."""
    write_recipes(write_params(changes))
    outdated = select(Results("cpu").scores, outdated=True)
    return {(row.model, row.metric, row.reason) for row in outdated.itertuples()}


def models_and_reasons(found):
    return {(model, reason) for model, _, reason in found}


def test_the_ledger_spares_fits_until_a_recipe_changes(recorded, command, monkeypatch):
    assert recorded() == [] and marks() == set() and len(recorded({"refit": True})) == 4
    monkeypatch.setattr(ToMCAT, "recipe", 99, raising=False)
    assert models_and_reasons(marks()) == {("tomcat", "older recipe")}
    assert [job.model for job in recorded()] == ["tomcat"] * 2
    command("jobs", "run")
    assert marks() == set() and len(Ledger("cpu").rows()) == 6


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"models.nmf.settings.n_iterations": 7}, {("nmf", "other settings")}),
        (
            {"models.nmf.estimator": "coherent_nmf.CoherentNMF", "models.nmf.settings.log_counts": False},
            {("nmf", "older recipe")},
        ),
        ({"profiles.cpu.max_vocabulary": 20}, {("nmf", "older data"), ("tomcat", "older data")}),
        ({"profiles.cpu.wikipedia_files": 1}, {("nmf", "older index"), ("tomcat", "older index")}),
        ({"models.nmf.settings.n_iterations": 200, "models.nmf.title": "Factors", "k": 9}, set()),
    ],
)
def test_a_parameter_marks_what_it_would_change(recorded, changes, expected):
    assert models_and_reasons(marks(changes)) == expected


def test_a_new_argument_orphans_nothing_until_its_default_changes(recorded, monkeypatch):
    def add_argument(default):
        @estimator
        class Later(NMF):
            patience: Count = default

        Later.__name__, Later.__module__ = NMF.__name__, NMF.__module__
        monkeypatch.setattr(nmf, "NMF", Later)

    add_argument(5)
    assert recorded() == [] and marks() == set()
    assert len(recorded({"models.nmf.settings.patience": 6})) == 2
    add_argument(6)
    assert models_and_reasons(marks()) == {("nmf", "other settings")} and len(recorded()) == 2
    assert recorded({"models.nmf.settings.patience": 5}) == []


def test_edited_preparation_marks_rows_until_it_gives_the_same_data_again(recorded, command, monkeypatch):
    monkeypatch.setattr(preprocess, "code_digest", lambda *roots, ignoring=(): "edited")
    assert {reason for *_, reason in marks()} == {"older data"}
    assert recorded() == []
    command("jobs", "run")
    assert marks() == set()


def test_rows_of_other_data_stay_in_the_tables_with_a_mark(recorded, command):
    write_mirror(Path("mirror"), seed=1)
    assert len(recorded()) == 4
    command("jobs", "run", "--model", "nmf")
    assert models_and_reasons(marks()) == {("tomcat", "older data")}
    assert Results("cpu").cell("topics", "stackoverflow", "tomcat", "npmi").note == "out of date: older data"


def test_edited_indexing_marks_only_the_scores_of_words(recorded, command, monkeypatch):
    monkeypatch.setattr(reference, "code_digest", lambda *roots: "edited")
    marked = {metric for _, metric, _ in marks()}
    assert {"npmi", "c_a", "quality"} <= marked and not marked & set(CLUSTER_MEASURES)


def test_a_changed_accuracy_is_scored_again_from_the_table(recorded, command, change_measure):
    change_measure("voted", lambda table: table[:-1].min(axis=1).sum() / table.sum())
    assert marks() == {("nmf", "voted", "older measure"), ("tomcat", "voted", "older measure")}
    assert recorded() == []
    command("jobs", "run")
    assert marks() == set()
    for row in Ledger("cpu").rows():
        table = np.array(row["tables"]["clusters"])
        assert row["scores"]["voted"] == pytest.approx(table[:-1].min(axis=1).sum() / table.sum(), abs=1e-6)


def test_an_accuracy_written_another_way_is_the_same_measure(change_measure):
    before = scoring.measure_ids()
    change_measure("voted", lambda table: sum(max(row) for row in table[:-1]) / table.sum())
    assert scoring.measure_ids() == before
    change_measure("voted", lambda table: table[:-1].max(axis=1).sum() / table[:-1].sum())  # no topic no longer wrong
    assert scoring.measure_ids()["voted"] != before["voted"]


@pytest.fixture(scope="module")
def outdated_cpu(root, tmp_path_factory):
    """The committed results, as they would stand if every corpus's preparation had changed."""
    folder, recipes = tmp_path_factory.mktemp("results"), read_json(root / "results" / "recipes.json")
    for name in ("cpu", "published"):
        (folder / name).symlink_to(root / "results" / name)
    recipes["profiles"]["cpu"]["datasets"] = dict.fromkeys(recipes["profiles"]["cpu"]["datasets"], "edited")
    write_json(folder / "recipes.json", recipes)
    results = Results("cpu", folder)
    return results, [table for section in sections(results).values() for table in section]


def test_every_row_of_every_table_is_marked_and_no_claim_has_a_verdict(outdated_cpu):
    _, tables = outdated_cpu
    assert len(tables) > 20
    for table in tables:
        for line in table.csv().splitlines()[1:]:
            assert OUTDATED in line or "skipped" in line or "not run" in line, (table.name, line)
    claims = next(table for table in tables if table.name == "claims")
    verdicts = {row[claims.header.index("Verdict")] for row in claims.rows}
    assert OUTDATED in verdicts and not any("holds" in verdict or "fails" in verdict for verdict in verdicts)


@pytest.mark.parametrize("draw", [figures.coherence_by_k, figures.clustering_accuracy])
def test_every_figure_is_marked(outdated_cpu, draw, monkeypatch, tmp_path):
    drawn = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, path, **options: drawn.append(figure) or path.touch())
    draw(outdated_cpu[0], tmp_path / "figure")
    assert any(OUTDATED in text.get_text() for text in drawn[0].findobj(Text))
    assert all(any(line.get_marker() == "x" for line in axes.lines) for axes in drawn[0].axes if axes.lines)


@pytest.fixture
def first_results(planned):
    """What release 0.1 recorded of the small project."""
    shutil.copytree(STORED / "results", "results", dirs_exist_ok=True)
    return [json.loads(line) for path in sorted(Path("results/cpu/fits").iterdir()) for line in path.open()]


def test_results_of_format_1_are_read_as_they_are(first_results):
    results = Results("cpu")
    assert [fit["scores"] for fit in results.fits] == [row["scores"] for row in first_results]
    assert not results.scores["outdated"].any() and "4 of the 4 planned fits" in report_texts(results)["README.md"]


def test_results_of_format_1_spare_their_fits_and_keep_their_scores(first_results, planned, command):
    assert [job.model for job in planned()] == ["tomcat"] * 2  # its recipe has changed since
    command("jobs", "run", "--model", "nmf")
    assert models_and_reasons(marks()) == {("tomcat", "older recipe")}
    for fit, row in zip(Results("cpu").fits, first_results, strict=True):
        assert row["scores"].items() <= fit["scores"].items()


def test_with_no_table_a_changed_accuracy_needs_a_new_fit(first_results, planned, command, change_measure):
    assert FIRST_MEASURES.items() <= scoring.measure_ids().items()
    change_measure("nmi", lambda table: 0.5)
    assert [job.model for job in planned()].count("nmf") == 2
    command("jobs", "run", "--model", "tomcat")
    assert marks() == {("nmf", "nmi", "older measure")}


def test_a_run_store_of_format_1_spares_its_fits(planned, command, monkeypatch):
    shutil.copytree(STORED / "project-store", ".runstore")
    versions = json.loads((STORED / "project-versions.json").read_text())
    monkeypatch.setattr("advtopics.experiments.plan.library_versions", lambda: versions)
    stored = {path.read_text() for path in Path(".runstore").glob("runs/*/result.json")}
    assert not any(Store.default().has(job.first_key) for job in planned({"models.nmf.settings.n_iterations": 9}))
    planned()
    assert "2 to fit, 2 in the run store" in command("jobs", "run").err  # ToMCAT's recipe has changed since
    assert {path.read_text() for path in Path(".runstore").glob("runs/*/result.json")} > stored
    assert all(row["tables"]["clusters"] for row in Ledger("cpu").rows())


def test_archives_of_format_1_are_worked_and_imported(planned, command, monkeypatch):
    command("jobs", "work", STORED / "jobs.zip", "-o", "runs.zip")
    runs = json.loads(zipfile.ZipFile("runs.zip").read("contents.json"))["runs"]
    first_keys = {path.name for path in (STORED / "project-store" / "runs").iterdir()}
    # A fit by a later recipe must not pass for the first one's.
    found = sorted(
        (len(run["result"]["topics"]), bool(run["result"]["history"]), run["key"] in first_keys) for run in runs
    )
    assert found == [(k, is_tomcat, not is_tomcat) for k in (3, 4) for is_tomcat in (False, True)]
    monkeypatch.setenv("ADVTOPICS_STORE", "another")
    assert "Imported 4 runs" in command("jobs", "import", STORED / "runs.zip").err


def test_an_archive_from_other_code_is_refused(planned, command, monkeypatch):
    planned()
    command("jobs", "export", "-o", "jobs.zip")
    monkeypatch.setattr("advtopics.experiments.archives.code_of", lambda job: "edited")
    assert "other code for tomcat" in command("jobs", "work", "jobs.zip", "-o", "runs.zip", fails=True).err
