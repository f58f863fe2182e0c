"""A small copy of the project, with a mirror beside it, for running the real pipeline."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import yaml
from planted import THEMES, planted_texts

from advtopics.experiments.describe import write_recipes
from advtopics.experiments.job import planned_jobs
from advtopics.experiments.ledger import Ledger
from advtopics.experiments.params import load_params
from advtopics.experiments.plan import make_plan
from advtopics.experiments.preprocess import preprocess
from advtopics.experiments.reference import make_index
from advtopics.experiments.sources import download_corpus, download_wikipedia

ROOT = Path(__file__).resolve().parents[1]
GIT_IDENTITY = {
    f"GIT_{role}_{part}": "test@example.org" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
}


def small_params():
    profile = {"sweep": [3, 4], "seeds": [0], "max_documents": None, "max_vocabulary": None, "wikipedia_files": None}
    corpus = {
        "source": "src/advtopics/corpora/manifest.yaml",
        "studies": ["topics"],
        "profiles": ["demo"],
        "skip": None,
    }
    tomcat = {"estimator": "tomcat.ToMCAT", "settings": {"n_steps": 60, "batch_size": 16, "hidden": 8}}
    models = {"tomcat": tomcat, "nmf": {"estimator": "nmf.NMF"}}
    return {"k": 4, "profile": "demo", "mirror": "../mirror", "refit": None, "profiles": {"demo": profile}} | {
        "compare": list(models),
        "corpora": {"stackoverflow": corpus},
        "models": {name: model | {"studies": ["topics"], "headline": True} for name, model in models.items()},
    }


def write_mirror(folder, seed=0):
    texts, labels = planted_texts(seed=seed)
    for path, lines in {
        "corpora/stackoverflow/title_StackOverflow.txt": texts,
        "corpora/stackoverflow/label_StackOverflow.txt": [str(list(THEMES).index(label)) for label in labels],
        "wikipedia/articles.txt": planted_texts(seed=9)[0],
    }.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text("\n".join(lines))


def write_params(changes=()):
    """Small parameters with the `cpu` profile, in the current folder. ``changes`` has values by dotted name."""
    values = small_params() | {"mirror": "mirror", "profile": "cpu"}
    values["profiles"]["cpu"] = dict(values["profiles"]["demo"])
    values["corpora"]["stackoverflow"]["profiles"] = ["cpu"]
    values["models"]["tomcat"]["settings"]["n_steps"] = 5
    for key, value in dict(changes).items():
        *parents, name = key.split(".")
        section = values
        for parent in parents:
            section = section.setdefault(parent, {})
        section[name] = value
    Path("params.yaml").write_text(yaml.safe_dump(values, sort_keys=False))
    return load_params()


def plan_in_process(changes=()):
    params = write_params(changes)
    write_recipes(params)
    download_wikipedia(params)
    for corpus in filter(params.is_used, params.corpora):
        download_corpus(params, corpus)
        preprocess(params, corpus)
    make_index(params.active.wikipedia_files)
    make_plan(params)
    return planned_jobs()


class Project:
    def __init__(self, parent):
        self.folder = parent / "project"
        for name in ("src", "stages", "outside", "results/published"):
            shutil.copytree(ROOT / name, self.folder / name)  # with numba's compiled kernels
        for name in (
            "dvc.yaml",
            ".dvcignore",
            ".gitignore",
            ".gitattributes",
            "Makefile",
            "requirements.lock",
            ".dvc/config",
            ".dvc/.gitignore",
        ):
            (self.folder / name).parent.mkdir(exist_ok=True)
            shutil.copy(ROOT / name, self.folder / name)
        (self.folder / "params.yaml").write_text(yaml.safe_dump(small_params(), sort_keys=False))
        write_mirror(parent / "mirror")
        self.environment = os.environ | GIT_IDENTITY | {"ADVTOPICS_WORKERS": "1", "COLUMNS": "200"}
        self.run("git", "init", "--initial-branch=main")
        self.commit()

    def start(self, *command):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "start_new_session": True}
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **options)

    def run(self, *command, fails=False):
        process = self.start(*command)
        output = process.communicate(timeout=600)[0]
        assert bool(process.returncode) == fails, output
        return output

    def commit(self):
        self.run("git", "add", "--all")
        self.run("git", "commit", "--allow-empty", "-m", "state")

    def append(self, path, text):
        with (self.folder / path).open("a") as file:
            file.write(text)

    def replace(self, path, old, new):
        text = (self.folder / path).read_text()
        assert old in text
        (self.folder / path).write_text(text.replace(old, new))

    def rows(self):
        return Ledger("demo", self.folder / "results").rows()

    def n_stored(self):
        return len(list(self.folder.glob(".runstore/runs/[!.]*")))


def stages(output):
    return set(re.findall(r"Running stage '(.*)'", output))


def fits(output):
    return sorted((model, int(k)) for model, k in re.findall(r"Fitted (\S+) on .*k=(\d+)", output))
