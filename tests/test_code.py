"""The digest of code: it follows everything that can change a result, and nothing else."""

import shutil
import subprocess
import sys

import pytest

from advtopics.experiments import code
from advtopics.experiments.fitting import fitting_code

FILES = {
    "model.py": '''
"""A model."""
import numpy as np
from math import floor
from advtopics import layers
from advtopics.errors import InputError
from .sizes import WIDTH as SIZE

RATE = 0.1  # per step
OPTIONS = {"a": 1}
OPTIONS["b"] = 2

def unused():
    return 5

class Model(layers.Base):
    steps: int = 3

    def fit(self, x: list, scale=2) -> float:
        """Fits."""
        from advtopics.late import finish
        if not x:
            raise InputError(f"{x!r:>{SIZE}} is empty.")
        say("Fitting")
        for step in track(range(self.steps), "Steps"):
            x = train(np.exp(x), activity="Training") * RATE * SIZE * OPTIONS["b"]
        return finish(floor(x), f"{x:.{SIZE}f} done", open("words.txt"))
''',
    "layers.py": "class Base:\n    depth = 7\n\nclass Other:\n    depth = 8\n",
    "sizes.py": "WIDTH = 64\nHEIGHT = 9\n",
    "late.py": "def finish(x, *rest):\n    return x + 11\n",
    "errors.py": 'class InputError(ValueError):\n    hint = "Try again."\n',
    "words.txt": "the of",
}


@pytest.fixture
def digest_after(tmp_path, monkeypatch):
    """A function from replacements in a made-up package to the digest of its model."""
    monkeypatch.setattr(code, "SOURCE", tmp_path)
    (tmp_path / "advtopics").mkdir()

    def run(*replacements):
        assert all(old in "".join(FILES.values()) for old, _ in replacements)
        for name, text in FILES.items():
            for old, new in replacements:
                text = text.replace(old, new)
            (tmp_path / "advtopics" / name).write_text(text)
        code._module.cache_clear()
        return code.code_digest("advtopics.model.Model")

    yield run
    code._module.cache_clear()


@pytest.mark.parametrize(
    ("old", "new"),
    [("# per step", "# a step\n\n"), ("A model.", "Ours."), ("Fits.", "Trains."), ("x: list", "x: tuple")]
    + [("-> float", ""), ("steps: int", "steps: Count"), ("is empty.", "has nothing."), ("Try again.", "Retry.")]
    + [('say("Fitting")', ""), ('"Steps"', '"Going"'), ('"Training"', '"Learning"'), ("0.1", "1e-1")]
    + [("return 5", "return 6"), ("depth = 8", "depth = 1"), ("HEIGHT = 9", "HEIGHT = 1")]
    + [("import numpy as np", "import os\nimport numpy as np")],
)
def test_what_cannot_change_a_result_keeps_the_digest(digest_after, old, new):
    assert digest_after((old, new)) == digest_after()


@pytest.mark.parametrize(
    ("old", "new"),
    [("0.1", "0.2"), ("= 3", "= 4"), ("scale=2", "scale=2.0"), ("if not x", "if x"), ('["b"] = 2', '["b"] = 3')]
    + [("depth = 7", "depth = 1"), ("WIDTH = 64", "WIDTH = 32"), ("x + 11", "x + 12"), ("the of", "the")]
    + [("import numpy as np", "import cupy as np"), ("import floor", "import ceil as floor"), (" done", " over")]
    + [("WIDTH as", "HEIGHT as"), ("range(self.steps)", "range(1, self.steps)"), ("raise InputError", "print")],
)
def test_what_can_changes_it(digest_after, old, new):
    assert digest_after((old, new)) != digest_after()


def test_moving_a_definition_to_another_file_keeps_it(digest_after):
    moved = ("from advtopics.late import finish", "from advtopics.sizes import finish")
    assert digest_after(moved, ("HEIGHT = 9\n", FILES["late.py"])) == digest_after()


@pytest.mark.parametrize("name", ["tomcat-plus", "tigan-plus", "lda-kmeans", "scholar-labels"])
def test_it_reaches_every_function_that_a_fit_calls(name, monkeypatch):
    import fingerprints

    from advtopics.models.registry import MODELS, create

    reached, called, definition = set(), set(), code._definition

    def note_definition(module, name):
        reached.add((str(module.path), name))
        return definition(module, name)

    def note_call(frame, event, argument):
        if event == "call" and frame.f_code.co_filename.startswith(str(code.SOURCE)):
            called.add((frame.f_code.co_filename, frame.f_code.co_qualname.partition(".")[0]))

    def traced(*arguments, run=fingerprints.run_job):
        sys.setprofile(note_call)
        try:
            return run(*arguments)
        finally:
            sys.setprofile(None)

    monkeypatch.setattr(code, "_definition", note_definition)
    monkeypatch.setattr(fingerprints, "run_job", traced)
    fitting_code.__wrapped__(MODELS[name].id, False)
    settings = create(name, {}, **fingerprints.SHORT | {"n_steps": 1}).get_params()
    fingerprints.of_model(name, settings)
    missed = {(path, name) for path, name in called - reached if not path.endswith(("registry.py", "progress.py"))}
    assert len(called) > 20 and {name for _, name in missed if not name.startswith("<")} == set()


def test_it_is_the_same_under_other_pythons(root):
    """Committed results hold digests."""
    script = "from advtopics.experiments.code import code_digest; print(code_digest('stages.render', 'stages.plan'))"
    others = [
        found
        for minor in (11, 12, 13)
        if minor != sys.version_info.minor and (found := shutil.which(f"python3.{minor}"))
    ]
    runs = [
        subprocess.run([python, "-c", script], cwd=root / "src", capture_output=True, text=True) for python in others
    ]
    if not (printed := {run.stdout.strip() for run in runs if run.returncode == 0}):
        pytest.skip("needs a second Python")
    assert printed == {code.code_digest("stages.render", "stages.plan")}
