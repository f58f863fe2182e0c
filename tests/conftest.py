import csv
import gc
import os
import sys
from pathlib import Path
from types import SimpleNamespace

# Tests run side by side, and their arrays are tiny.
os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
os.environ["PATH"] = str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"]
for name in [name for name in os.environ if name.startswith(("ADVTOPICS_", "DVC_"))]:
    del os.environ[name]
gc.set_threshold(100_000)  # or much of the time goes to looking for garbage among the libraries' objects

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")
ROOT = Path(__file__).resolve().parents[1]


def pytest_collection_modifyitems(items):
    """The longest file starts first, so that no worker is left alone with it at the end."""
    items.sort(key=lambda item: item.path.name != "test_pipeline.py")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "coherence").is_dir():
        pytest.skip("needs the real corpora and golden values in ../shared")
    return folder


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Run `advtopics` in this process, in an empty folder. An error other than a clean exit fails the test."""
    from advtopics.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["advtopics", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        assert bool(stop.value.code) == fails, (stop.value.code, err)
        return SimpleNamespace(out=out, err=err + str(stop.value.code or ""))

    return run


@pytest.fixture
def reviews(tmp_path):
    from planted import planted_texts

    with (tmp_path / "reviews.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "answer", "kind"), *zip(range(240), *planted_texts(), strict=True)])
    return tmp_path / "reviews.csv"


@pytest.fixture
def planned(tmp_path, monkeypatch, root):
    """A function that changes parameters by dotted name, runs the stages up to `plan`, and returns the jobs."""
    from project import plan_in_process, write_mirror

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ADVTOPICS_WORKERS", "1")
    write_mirror(tmp_path / "mirror")
    (tmp_path / "results").mkdir()
    (tmp_path / "results" / "published").symlink_to(root / "results" / "published")
    return plan_in_process
