import os
import sys
from pathlib import Path

import pytest

from benchmarks.tasks.catalogue import TASKS, set_up

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("number", range(1, len(TASKS) + 1), ids=lambda number: TASKS[number - 1].__name__)
def test_a_check_passes_on_the_solution_alone(tmp_path, monkeypatch, number):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    prompts = set()
    for way in ("mistake", "solution"):
        (tmp_path / way).mkdir()
        project, task = set_up(number, tmp_path / way, int(os.environ.get("PII_TEST_SEED", 1)))
        prompts.add((task.prompt, frozenset(project.planted)))
        assert not task.is_done("Done.")
        assert task.is_done(project.run("bash", "-ec", getattr(task, way))) == (way == "solution")
    assert len(prompts) == 1
