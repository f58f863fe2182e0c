"""Every stage imports this first."""

import atexit
import gc
import sys
from pathlib import Path

# Under `dvc exp run --temp` an editable install would give a stage the workspace's code.
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "src"))

# Looking for garbage among the libraries' objects takes a quarter of the time to import them and to exit.
gc.set_threshold(100_000)
atexit.register(gc.freeze)
