"""Import this first. Under `dvc exp run --temp` an editable install would give a stage the workspace's code."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "src"))
