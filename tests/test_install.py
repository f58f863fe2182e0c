"""tools/install.sh through the Makefile, with made-up interpreters that only note what they are asked."""

import os
import shutil
import subprocess

import pytest

INTERPRETER = """#!/bin/sh
echo "$*" >>"$LOG"
case "$*" in
  *version_info*) echo {version} ;;
  *_base_executable*) echo "$0" ;;
  *"venv --clear"*) rm -rf .venv && mkdir -p .venv/bin && cp "$0" .venv/bin/python ;;
  *"${{FAILS:-nothing}}"*) exit 1 ;;
esac
"""


@pytest.fixture
def setup(root, tmp_path):
    clone, tools = tmp_path / "a clone", tmp_path / "my tools"
    shutil.copytree(root / "tools", clone / "tools")
    for name in ("Makefile", "requirements.lock", "pyproject.toml"):
        shutil.copy(root / name, clone)
    scripts = {f"python{v}": INTERPRETER.format(version=v) for v in ("3.10", "3.11", "3.13", "3.14")}
    scripts |= {
        "python3": scripts["python3.11"],
        "uname": "#!/bin/sh\necho Linux",
        "nvidia-smi": '#!/bin/sh\n[ -n "$CARD" ]',
    }
    tools.mkdir()
    for name, script in scripts.items():
        (tools / name).write_text(script)
        (tools / name).chmod(0o755)

    def run(*choices, **variables):
        log = tmp_path / "log"
        log.write_text("")
        environment = {"PATH": f"{tools}{os.pathsep}{os.defpath}", "LOG": str(log)} | variables
        made = subprocess.run(
            [shutil.which("make"), "-s", "setup", *choices], cwd=clone, env=environment, capture_output=True, text=True
        )
        made.asked, made.clone = log.read_text(), clone
        return made

    return run


@pytest.mark.parametrize("python", ["python3.10", "python3.14", "python9"])
def test_an_unsupported_python_is_named_before_anything_installs(setup, python):
    made = setup(f"PYTHON={python}")
    message, _ = made.stderr.splitlines()  # the second line is make's own
    assert made.returncode and message.startswith(python) and "3.11, 3.12 or 3.13" in message
    assert not (made.clone / ".venv").exists()


def test_a_second_try_starts_afresh_and_a_finished_install_is_kept(setup):
    assert setup(FAILS="--requirement").returncode
    second = setup("PYTHON=python3.13")
    assert second.returncode == 0 and "echo 3.13" in (second.clone / ".venv/bin/python").read_text()
    assert setup().asked == ""
    os.utime(second.clone / ".venv/.installed", (0, 0))  # as if the lock had changed since
    again = setup()
    assert "--requirement" in again.asked and "--clear" not in again.asked
    assert "--clear" in setup("PYTHON=python3.11").asked


def test_cudas_libraries_are_for_those_with_a_card(setup):
    assert "+cpu" not in setup(CARD="yes").asked
    assert "+cpu" in setup("GPU=no").asked
    assert "--torch-backend cpu" in setup("GPU=no", FAILS="+cpu").asked
    neither = setup("GPU=no", FAILS="cpu")
    assert neither.returncode == 0 and "with CUDA's libraries" in neither.stderr
