#!/bin/sh
# Runs the tests. Their environment and the hosts go into .cache. Arguments go to pytest.
set -eu
cd "$(dirname "$0")"

if ! cmp -s pyproject.toml .cache/venv/installed.toml; then
  python3 -m venv .cache/venv
  .cache/venv/bin/pip install --quiet --editable '.[dev]'
  cp pyproject.toml .cache/venv/installed.toml
fi
# The tests start pii a thousand times, which takes seconds each time where Python may not save bytecode.
.cache/venv/bin/python -m compileall -q adapters/ cli/ core/ installer/ service/
exec .cache/venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist worksteal "$@"
