#!/bin/sh
# Makes .venv, with the locked packages and this checkout. The Makefile calls it, and passes on:
#   PYTHON   the interpreter; by default the one that .venv has, or python3
#   GPU      yes or no; by default, whether NVIDIA's driver lists a card
set -eu
cd "$(dirname "$0")/.."

# Written last, so that a failed install leaves none. It holds the interpreter and the choice of GPU, a line each.
marker=.venv/.installed
if [ -s $marker ]; then
  : "${PYTHON:=$(sed -n 1p $marker)}" "${GPU:=$(sed -n 2p $marker)}"
fi
: "${PYTHON:=python3}" "${GPU:=$(nvidia-smi -L >/dev/null 2>&1 && echo yes || echo no)}"

fail() {
  echo "$1" >&2
  exit 1
}
case $GPU in yes | no) ;; *) fail "GPU must be yes or no, not $GPU." ;; esac
advice="advtopics needs Python 3.11, 3.12 or 3.13. Name one, as in: make setup PYTHON=python3.12"
version=$("$PYTHON" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null) || fail "$PYTHON does not run, and $advice"
case $version in 3.11 | 3.12 | 3.13) ;; *) fail "$PYTHON is Python $version, but $advice" ;; esac

# Outside any environment, which this may be about to empty.
interpreter=$("$PYTHON" -c 'import os, sys; print(os.path.realpath(sys._base_executable))')
wanted=$(printf '%s\n%s' "$interpreter" "$GPU")
if [ "$(cat $marker 2>/dev/null)" != "$wanted" ]; then
  "$interpreter" -m venv --clear .venv
fi
rm -f $marker

install() { .venv/bin/python -m pip install --quiet "$@"; }

# On Linux, PyTorch's usual build brings 3 GB of CUDA libraries. Look for its CPU build in pip's index, and then where
# PyTorch publishes it, which uv knows.
if [ "$GPU" = no ] && [ "$(uname)" = Linux ]; then
  torch=$(grep '^torch==' requirements.lock)
  install --no-deps "$torch+cpu" 2>/dev/null ||
    { install uv && .venv/bin/python -m uv pip install --quiet --no-deps --torch-backend cpu "$torch"; } ||
    echo "PyTorch's CPU build cannot be had from here, so its usual build is installed, with CUDA's libraries." >&2
fi

echo "Installing into .venv with Python $version. It takes a few minutes." >&2
install --requirement requirements.lock --constraint requirements-cuda.lock
install --no-deps --no-build-isolation --editable .
echo "$wanted" >$marker
