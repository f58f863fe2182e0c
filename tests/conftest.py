import csv
import os
import sys
from pathlib import Path
from types import SimpleNamespace

# Tests run side by side, and their arrays are tiny.
os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
os.environ["PATH"] = str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"]
for name in [name for name in os.environ if name.startswith(("ADVTOPICS_", "DVC_"))]:
    del os.environ[name]

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")
ROOT = Path(__file__).resolve().parents[1]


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
