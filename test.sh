#!/bin/sh
# Sets up .venv and runs the tests, which fetch the models and the hosts into .cache. Arguments go to pytest.
set -eu
cd "$(dirname "$0")"

if ! cmp -s pyproject.toml .venv/installed.toml; then
  python3 -m venv .venv
  .venv/bin/pip install --quiet --editable '.[dev]'
  cp pyproject.toml .venv/installed.toml
fi
exec .venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist worksteal "$@"
