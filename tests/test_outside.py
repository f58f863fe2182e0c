"""Models from elsewhere, private corpora, sharing and the table for a paper, without DVC."""

import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
import yaml
from planted import planted_texts

from advtopics import InputError
from advtopics.experiments import paths, sharing
from advtopics.experiments.backlog import fill_ledger
from advtopics.experiments.ledger import Ledger
from advtopics.experiments.params import load_params, loose_ends
from advtopics.experiments.reference import make_index
from advtopics.experiments.sources import download_wikipedia
from advtopics.experiments.store import Store
from advtopics.reporting.paper_table import compare
from advtopics.reporting.report import render
from advtopics.reporting.results import Results
from advtopics.reporting.style import looks

BORROWED = {"estimator": "sklearn.cluster.KMeans", "studies": ["topics"]}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"estimator": "nowhere.Model"}, "No module named 'nowhere'"),
        ({"estimator": "sklearn.svm.SVC"}, "needs an argument for its number of topics"),
        ({"settings": {"n_clusters": 3}}, "n_clusters is set by each job"),
        ({"settings": {"n_innit": 3}}, "n_innit.*Its settings are: n_clusters"),
        ({"folder": "outside/x"}, "either an estimator or a folder"),
    ],
)
def test_a_bad_entry_is_refused_before_anything_trains(planned, entry, message):
    with pytest.raises(InputError, match=f"models.new: .*{message}"):
        planned({"models.new": BORROWED | entry})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "holds no topics"),
        ({"K3.topics.txt": "a b"}, "is not named as"),
        ({"k3-seed0.assignments.txt": "1"}, "no topics file beside it"),
        ({"k3-seed0.topics.txt": "a b\nc d"}, "has 2 topics, and its name says 3"),
        ({"k3-seed0.topics.txt": "a b\nc d\ne f", "k3-seed0.assignments.txt": "0\n1"}, "has 2 lines, and there are"),
        ({"k3-seed0.topics.txt": "a b\nc d\ne f", "k3-seed0.assignments.txt": "3\n" * 240}, "a topic from 0 to 2"),
    ],
)
def test_a_bad_folder_of_topics_is_refused(planned, files, message):
    Path("theirs/stackoverflow/topics").mkdir(parents=True)
    for name, text in files.items():
        Path("theirs/stackoverflow/topics", name).write_text(text)
    with pytest.raises(InputError, match=message):
        jobs = planned({"models.new": {"folder": "theirs", "studies": ["topics"]}})
        fill_ledger([job for job in jobs if job.model == "new"], Store.default())


def test_a_new_model_has_its_rivals_seeds_and_a_look_in_the_figures(planned):
    jobs = planned({"models.new": BORROWED, "profiles.cpu.headline_seeds": [1]})
    assert [job.slot for job in jobs if job.model == "new"] == [job.slot for job in jobs if job.model == "tomcat"]
    fill_ledger([job for job in jobs if job.model != "tomcat"], Store.default())
    assert list(looks(["lda", "nmf"], Results("cpu").newcomers("topics"))) == ["lda", "new"]


@pytest.mark.parametrize("section", ["models", "corpora"])
def test_any_entry_of_the_real_parameters_can_be_deleted_alone(root, tmp_path, section):
    text = (root / "params.yaml").read_text()
    start = text.index(f"\n{section}:\n")
    assert not loose_ends(load_params(root / "params.yaml")) and "&" not in text[start:].replace("(&name)", "")
    for name in yaml.safe_load(text)[section]:
        values = yaml.safe_load(text)
        del values[section][name]
        (tmp_path / "params.yaml").write_text(yaml.safe_dump(values))
        assert name not in getattr(load_params(tmp_path / "params.yaml"), section)


@pytest.mark.parametrize("publish", [False, True])
def test_a_users_words_enter_no_tracked_file_unless_published(planned, command, publish):
    texts, labels = planted_texts()
    pd.DataFrame({"text": [text.replace("violin", "zorblax") for text in texts], "kind": labels}).to_csv("mine.csv")
    entry = {"source": "mine.csv", "label_column": "kind", "studies": ["topics"], "profiles": ["cpu"]}
    changes = {"corpora.mine": entry | {"publish": publish}, "models.tomcat.curves": ["mine"]}
    jobs = [job for job in planned(changes) if job.corpus == "mine"]
    fill_ledger(jobs, Store.default())
    sharing.share(jobs, Store.default())
    render("cpu", paths.RESULTS, Path("reports"))
    for folder in ("results/cpu", paths.SHARED):
        assert any(b"zorblax" in path.read_bytes() for path in Path(folder).rglob("*.*")) == publish
    assert publish or not any(b"zorblax" in path.read_bytes() for path in Path("reports").rglob("*.*"))
    assert all("npmi" in row["scores"] for row in Ledger("cpu").rows())
    assert "zorblax" in command("bench", "topics", "nmf", "mine", "-k", 4).out
    sharing.take_shared(jobs, other := Store(Path("other")))
    assert [other.result(job.key) for job in jobs] == [Store.default().result(job.key) for job in jobs]


def test_no_sentence_of_a_restricted_corpus_is_shared(planned):
    job, store = planned()[0], Store.default()
    store.put(job.key, {"topics": ["a b"], "sentences": [["written from it"]]}, {})
    paths.GRID.write_text(paths.GRID.read_text().replace('"open_text": true', '"open_text": false'))
    sharing.share([job], store)
    assert sharing.SHARED.result(job.key) == {"topics": ["a b"]}


def test_a_pulled_index_spares_wikipedias_download(planned):
    planned()
    built = make_index(None).id
    shutil.rmtree(Store.default().root)
    shutil.rmtree(paths.WIKIPEDIA)
    download_wikipedia(load_params().model_copy(update={"mirror": None}))
    assert make_index(None).id == built


@pytest.fixture
def scored(root):
    """tomcat leads clearly in NPMI, and in diversity within the seeds' spread. K = 30 has one seed."""
    results = Results("full", root / "results")
    means = {"npmi": {"tomcat": 0.1, "lda": -0.05}, "diversity": {"tomcat": 0.801, "lda": 0.8}}
    rows = [
        ["topics", "nyt", model, k, seed, metric, mean + seed / 100 + (k == 30), False, ""]
        for metric in means
        for model, mean in means[metric].items()
        for k, seed in [(20, -1), (20, 0), (20, 1), (30, 0)]
    ]
    results.scores = results.all_scores = pd.DataFrame(rows, columns=results.scores.columns)
    return results


def test_bold_is_only_for_a_lead_that_the_seeds_support(scored):
    found = compare(scored, ["lda", "tomcat"])
    assert found.markdown().splitlines()[2:4] == [
        "| LDA | −0.050 ± 0.025 | 0.800 ± 0.025 |",
        "| ToMCAT | **0.100** ± 0.025 | 0.801 ± 0.025 |",
    ]
    assert "3 seeds, at K = 20," in found.caption() and found.latex().count(r"\textbf") == 1
    assert "ToMCAT,NYT,npmi,20,0.1,0.075159,0.124841,3,True,False" in found.csv()
    assert "**" not in compare(scored, ["lda", "tomcat"], ks=[30]).markdown()
    scored.scores.loc[scored.scores["model"] == "lda", "outdated"] = True
    assert r"\textbf" not in compare(scored, ["lda", "tomcat"]).latex()
    with pytest.raises(InputError, match='no recorded measure "nmpi". Did you mean "npmi"'):
        compare(scored, measures=["nmpi"])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_table_compiles_in_a_plain_article(root, tmp_path):
    table = compare(Results("cpu", root / "results"), ["tomcat", "lda"], ["20ng", "nyt"], ["c_a", "voted"]).latex()
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{table}\end{{document}}"
    )
    run = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, capture_output=True, input=b"")
    assert run.returncode == 0 and b"Overfull" not in run.stdout, run.stdout[-1500:]
