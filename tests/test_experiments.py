"""Parameters, the plan, the ledger, executors and archives, without DVC."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from planted import THEMES, planted_texts
from project import write_mirror

from advtopics import InputError, TrainingError
from advtopics.evaluation.clusters import voted_accuracy
from advtopics.experiments import executors, inputs, plan, samples
from advtopics.experiments.executors import run_jobs
from advtopics.experiments.fitting import run_job
from advtopics.experiments.inputs import prepare
from advtopics.experiments.ledger import Ledger
from advtopics.experiments.store import Store
from advtopics.models.kmeans import vector_clusters
from advtopics.reporting.report import report_texts
from advtopics.reporting.results import Results


def fit(jobs, store=None):
    store = store or Store.default()
    return {job.key: store.result(job.key) for job in run_jobs(jobs, store, lambda job: prepare(job, store))}


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("kk", 3, "kk is not a known key"),
        ("k", "many", "k: Input should be a valid integer"),
        ("k", 500, "models.tomcat: 500 topics need"),
        ("profile", "gpu", 'profile: There is no profile "gpu"'),
        ("mirror", "nowhere", "mirror: .*nowhere is not a folder"),
        ("profiles.cpu.sweep", [1], "profiles.cpu.sweep.0"),
        ("profiles.demo.settings.ToMCAT.word_cycle", -1, "models.tomcat: word_cycle=-1"),
        ("profiles.cpu.settings.Tomcat", {}, 'Did you mean "ToMCAT"|no estimator "Tomcat"'),
        ("models.tomcat.settings.step", 3, 'models.tomcat: .*no setting "step"'),
        ("models.tomcat.settings.learning_rate", -1, "learning_rate=-1"),
        ("models.tomcat.settings.n_topics", 3, "n_topics is set by each job"),
        ("models.nmf.estimator", "nmf.Missing", 'models.nmf: There is no model "nmf.Missing"'),
        ("models.nmf.sentences", ["stackoverflow"], "models.nmf: only TIGAN"),
        ("models.nmf.curves", ["stackoverflow"], "models.nmf: .*no learning curves"),
    ],
)
def test_a_bad_parameter_is_named(planned, key, value, message):
    with pytest.raises(InputError, match=message):
        planned({key: value})


def test_a_key_follows_everything_that_makes_a_fit(planned, monkeypatch):
    def key(changes=()):
        return planned(changes)[0].key

    keys = [key(), key({"models.tomcat.settings.hidden": 9}), key({"profiles.cpu.seeds": [1]}), key({"refit": "again"})]
    assert key({"k": 9, "models.nmf.settings.n_iterations": 7}) == keys[0]
    write_mirror(Path("mirror"), seed=1)
    keys.append(key())
    monkeypatch.setattr(plan, "fitting_code", lambda estimator, writes: "edited")
    keys.append(key())
    monkeypatch.setattr(plan, "library_versions", lambda: {"torch": "99"})
    assert len({*keys, key()}) == len(keys) + 1


def test_one_entry_adds_a_users_corpus_to_the_tables(planned, command):
    texts, labels = planted_texts()
    pd.DataFrame({"answer": texts, "kind": labels}).to_excel("survey.xlsx", index=False)
    entry = {"source": "survey.xlsx", "label_column": "kind", "studies": ["topics", "clusters"], "profiles": ["cpu"]}
    tigan = {
        "estimator": "tigan.TIGAN",
        "studies": ["clusters"],
        "sentences": ["my_survey"],
        "settings": {"n_steps": 4},
    }
    changes = {"corpora.my_survey": entry, "corpora.stackoverflow.skip": "no | <licence>", "models.tigan": tigan}
    planned(changes | {"profiles.cpu.writer_steps": 2})
    command("jobs", "run")
    texts = report_texts(Results("cpu"))
    assert all(
        "my_survey" in texts[f"tables/{name}.md"] for name in ("tomcat_table2", "tigan_table1", "topics_my_survey")
    )
    assert r"skipped: no \| \<licence\>" in texts["README.md"] and "skipped" in texts["tables/tigan_table1.md"]
    (row,) = (row for row in Ledger("cpu").rows() if row["model"] == "tigan")
    assert "code_recovered" in row["scores"] and "sentences" not in row  # its licence is not known to be open


def test_a_failed_job_discards_no_other_and_workers_change_no_result(planned, monkeypatch):
    jobs = planned()
    alone = fit(jobs, Store(Path("alone")))
    broken = replace(jobs[0], settings=jobs[0].settings | {"learning_rate": 1e38})
    monkeypatch.setenv("ADVTOPICS_WORKERS", "2")
    with pytest.raises(TrainingError, match="1 of 5 fits failed.*\n.*loss became"):
        fit([broken, *jobs])
    store = Store.default()
    assert not store.has(broken.key) and {job.key: store.result(job.key) for job in jobs} == alone


def test_a_learning_curve_reaches_the_report_and_changes_no_score(planned, command):
    lda = {"estimator": "lda.LDA", "studies": ["topics"], "settings": {"n_sweeps": 500}}
    variant = {"estimator": "lda.LDA", "studies": ["topics"], "varies": "lda", "settings": {"n_sweeps": 500}}
    changes = {"models.lda": lda | {"curves": ["stackoverflow"]}, "models.unwatched": variant}
    planned(changes | {"profiles.cpu.sweep": [3, 4, 5], "profiles.cpu.seeds": [0, 1]})
    command("jobs", "run", "--model", "lda", "--model", "unwatched")
    rows = [row for row in Ledger("cpu").rows() if "curve" in row]
    assert [(row["model"], row["k"]) for row in rows] == [("lda", 3)] * 2 + [("lda", 5)] * 2
    assert [point["step"] for point in rows[0]["curve"]] == [50, 100, 200, 350]
    assert all(point["scores"].keys() == row["scores"].keys() for row in rows for point in row["curve"])
    texts = report_texts(Results("cpu"))
    assert texts["tables/curves_topics.md"].count("| LDA | 2 |") == 2
    assert texts["tables/variants_topics.md"].count("+0.000 ± 0.000 | +0.000 ± 0.000 | +0.0 ± 0.0") == 3


def test_fits_wait_for_memory_but_one_always_runs(planned, monkeypatch):
    jobs, lock, running, most = planned(), threading.Lock(), set(), {}

    def work(job, *inputs):
        with lock:
            running.add(job.key)
            most[memory] = max(most.get(memory, 0), len(running))
        time.sleep(0.2)
        running.remove(job.key)

    monkeypatch.setattr(executors, "_work", work)
    monkeypatch.setattr(executors, "_memory_needed", lambda dataset, inputs: 10)
    for memory in (5, 25, 100):
        with ThreadPoolExecutor(3) as threads:
            pool = executors.Pool(threads.submit, lambda: 3, memory)
            assert len(list(executors._run_on(pool, jobs, lambda job: (None, {}), "cpu"))) == len(jobs)
    assert most == {5: 1, 25: 2, 100: 3}


def test_vectors_come_from_a_sample_of_a_large_corpus(planned, monkeypatch):
    models = {"estimator": "sentence_kmeans.SentenceKMeans", "studies": ["topics"], "sweep": [4]}
    (job,) = (job for job in planned({"models.sentences": models}) if job.model == "sentences")
    monkeypatch.setattr(samples, "SAMPLED_DOCUMENTS", 100)
    monkeypatch.setattr(vector_clusters, "MAX_DOCUMENTS", 60)

    def embed(texts, *arguments, **options):
        return np.array([[sum(word in text for word in theme.split()) for theme in THEMES.values()] for text in texts])

    monkeypatch.setattr(inputs, "embed_sentences", embed)
    dataset, given = prepare(job, Store.default())
    table = np.array(run_job(job, dataset, given, "cpu").result["clusters"])
    assert len(dataset.labels) == 240 and len(given["embeddings"]) == table.sum() == 100
    assert voted_accuracy(table) == 1  # so each vector met its own document's label


def test_an_export_can_be_kept_to_the_headline_fits_that_need_a_gpu(planned, command):
    planned({"models.bat": {"estimator": "bat.BAT", "studies": ["topics"], "headline": False}})
    for options, n_jobs in ([], 6), (["--headline"], 4), (["--neural"], 4), (["--headline", "--neural"], 2):
        assert f"Wrote {n_jobs} of {n_jobs}" in command("jobs", "export", "-o", "jobs.zip", *options).err


def test_a_dask_cluster_survives_a_killed_worker(planned, monkeypatch, tmp_path_factory):
    distributed = pytest.importorskip("distributed")
    jobs = planned({"profiles.cpu.seeds": [0, 1], "models.tomcat.settings.n_steps": 150})
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir(tmp_path_factory.mktemp("no_shared_disk"))
        cluster = distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, distributed.Client(cluster) as client:
        monkeypatch.setenv("ADVTOPICS_SCHEDULER", cluster.scheduler_address)
        store, pids = Store.default(), client.run(os.getpid)
        running = run_jobs(jobs, store, lambda job: prepare(job, store))
        finished, deadline = [next(running)], time.monotonic() + 60
        while not (busy := [worker for worker, tasks in client.processing().items() if tasks]):
            finished.append(next(running))
            assert time.monotonic() < deadline
        os.kill(pids[busy[0]], signal.SIGKILL)
        assert {job.key for job in [*finished, *running]} == {job.key for job in jobs}


def test_a_dask_worker_with_other_code_is_refused(planned, monkeypatch, root, tmp_path):
    distributed = pytest.importorskip("distributed")
    jobs = [job for job in planned() if job.model == "nmf"]
    shutil.copytree(root / "src", tmp_path / "other", ignore=shutil.ignore_patterns("__pycache__"))
    edited = tmp_path / "other/advtopics/models/classical/nmf.py"
    edited.write_text(edited.read_text().replace("random_state=seed", "random_state=seed + 1"))
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        command = ["dask", "worker", cluster.scheduler_address, "--host=127.0.0.1", "--no-nanny", "--no-dashboard"]
        monkeypatch.setenv("ADVTOPICS_SCHEDULER", cluster.scheduler_address)
        with subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(tmp_path / "other")}) as worker:
            try:
                with pytest.raises(InputError, match=rf"\(process {worker.pid}\) has other code for nmf"):
                    fit(jobs)
            finally:
                worker.kill()
    assert not any(Store.default().has(job.key) for job in jobs)


def test_jobs_go_to_a_bare_host_and_their_runs_come_back(planned, command, tmp_path):
    tigan = {
        "estimator": "tigan.TIGAN",
        "studies": ["topics"],
        "sentences": ["stackoverflow"],
        "settings": {"n_steps": 4},
    }
    jobs = planned({"models.tigan": tigan, "profiles.cpu.writer_steps": 2})
    assert "Wrote 4 of 6" in command("jobs", "export", "-o", "part.zip", "--max-mb", 0.005).err
    (tmp_path / "host").mkdir()
    command("jobs", "export", "-o", "host/jobs.zip")
    bare = "import sys, socket; sys.modules.update(dvc=None, gensim=None); socket.socket.connect = None\n"
    work = [sys.executable, "-c", bare + "from advtopics.cli import main; main()", "jobs", "work", "jobs.zip"]
    subprocess.run([*work, "-o", "runs.zip", "--weights"], cwd="host", check=True)
    assert "not an archive of runs" in command("jobs", "import", "host/jobs.zip", fails=True).err
    assert "Imported 6 runs" in command("jobs", "import", "host/runs.zip").err
    assert "0 to fit" in command("jobs", "run").err and len(Ledger("cpu").rows()) == 6
    assert "estimator.safetensors" in Store.default().model_files(jobs[0].key)
