"""Each stage's time and peak memory in the `full` profile, on made-up files of the upstream formats and sizes.

python benchmarks/full_profile.py FOLDER [SCALE]    FOLDER gets 5 GB, and a second call goes on from what is there

The whole grid is planned and its headline cells are exported. Then each estimator trains for a few steps on the three
largest corpora, at the largest K. Sentence vectors are made up too, and Wikipedia is small: `coherence.py` times it.
"""

import os
import shutil
import sys
from pathlib import Path

import numpy as np
import yaml
from harness import measured, print_table
from made_up import write_mirror

from advtopics.experiments import inputs
from advtopics.experiments.job import planned_jobs
from advtopics.experiments.store import Store
from advtopics.models.registry import create

ROOT = Path(__file__).resolve().parents[1]
LARGEST = ("nyt", "yahoo", "gigaword")
BRIEF = {"n_steps": 10, "imitation_steps": 5, "n_sweeps": 1, "n_iterations": 1, "n_epochs": 1, "n_restarts": 1}


def whole_grid():
    params = yaml.safe_load((ROOT / "params.yaml").read_text()) | {"profile": "full", "mirror": "mirror"}
    params["corpora"]["grolier"]["skip"] = None
    return params


def brief_grid():
    """The first entry of each estimator, and those on sentence vectors."""
    params, kept = whole_grid(), {}
    for name, entry in params["models"].items():
        kept.setdefault((entry["estimator"], entry.get("settings", {}).get("pretrained")), name)
    params["models"] = {name: params["models"][name] for name in kept.values()}
    for entry in params["models"].values():
        brief = {key: value for key, value in BRIEF.items() if key in create(entry["estimator"], {}).get_params()}
        entry |= {"settings": entry.get("settings", {}) | brief, "corpora": list(LARGEST), "sweep": None}
    params["profiles"]["full"] |= {"sweep": [100], "seeds": [0], "writer_steps": 10, "k_corpora": ["20ng"]}
    return params


def make_inputs(name):
    def made_up(texts, *arguments, **options):
        return np.random.default_rng(0).standard_normal((len(texts), 384), np.float32)

    inputs.embed_sentences = made_up
    for job in planned_jobs():
        if name in job.inputs:
            inputs.prepare(job, Store.default())


def main(folder, scale="1"):
    folder, rows = Path(folder).resolve(), []
    shutil.copytree(ROOT / "results/published", folder / "results/published", dirs_exist_ok=True)
    os.chdir(folder)
    if not Path("mirror/wikipedia").exists():
        write_mirror(folder / "mirror", float(scale))

    def timed(title, *command):
        seconds, peak = measured(*command)
        rows.append([title, f"{seconds:.0f}", f"{peak:.1f}"])
        print(*rows[-1], file=sys.stderr)

    def stage(name, *arguments):
        timed(" ".join([name, *arguments]), ROOT / f"stages/{name}.py", *arguments)

    Path("params.yaml").write_text(yaml.safe_dump(whole_grid(), sort_keys=False))
    stage("describe")
    for name in [*whole_grid()["corpora"], "wikipedia"]:
        measured(ROOT / "stages/download.py", name)
        if name != "wikipedia" and not Path("data/processed", name, "datasets.json").exists():
            stage("preprocess", name)
    stage("index")
    stage("plan")
    export = "-m", "advtopics.cli", "jobs", "export", "--headline", "--neural", "--model", "tomcat", "-o", "jobs.zip"
    timed("jobs export", *export)

    Path("params.yaml").write_text(yaml.safe_dump(brief_grid(), sort_keys=False))
    measured(ROOT / "stages/describe.py")
    measured(ROOT / "stages/plan.py")
    timed("word vectors", __file__, "inputs", "word_vectors")
    measured(__file__, "inputs", "embeddings")
    for name in ("train", "score", "collect"):
        stage(name)
    stage("render", "full")
    print_table(["Stage", "Seconds", "Peak GB"], rows)


if __name__ == "__main__":
    make_inputs(sys.argv[2]) if sys.argv[1] == "inputs" else main(*sys.argv[1:])
