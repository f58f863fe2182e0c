"""Where the stages read and write, relative to the checkout. ``dvc.yaml`` names the same places."""

from pathlib import Path

RAW = Path("data/raw")
WIKIPEDIA = Path("data/wikipedia")
PROCESSED = Path("data/processed")
DATASETS_FILE = "datasets.json"
INDEX = Path("data/index.json")
INDEX_COPY = Path("data/index")
OUTSIDE = Path("outside")

CODE = Path("build/code")
WATCHED = Path("build/watched")
PLAN = Path("build/plan")
GRID = PLAN / "grid.json"
JOBS = PLAN / "jobs.json"
KNOWN = PLAN / "known.json"
RUNS = Path("build/runs.json")
SHARED = Path("build/fits")
SCORES = Path("build/scores.json")
LOSSES = Path("build/losses")

RESULTS = Path("results")
METRICS = RESULTS / "metrics.json"
RECIPES = RESULTS / "recipes.json"
REPORTS = Path("reports")
