import pytest

from pii.core.errors import PiiError
from pii.core.system.worker import Worker, is_abandoned


@pytest.fixture
def worker():
    made = Worker("a test", "importlib:import_module", "time")
    yield made
    made.close()


def test_work_that_runs_out_of_time_is_an_error_and_the_next_call_works(worker):
    with pytest.raises(PiiError, match="took over"):
        worker.call("sleep", 600, seconds=0.5)
    assert worker.call("gmtime", 0).tm_year == 1970


def test_a_failure_in_the_child_does_not_quote_its_input(worker):
    with pytest.raises(PiiError, match="ValueError") as raised:
        worker.call("strptime", "ines@fernpost.de")
    assert "fernpost" not in str(raised.value)


def test_a_child_that_was_killed_is_replaced(worker):
    worker.call("time")
    worker._process.kill()
    assert worker.call("gmtime", 0).tm_year == 1970


def test_nothing_is_started_for_a_caller_who_has_hung_up(worker):
    token = is_abandoned.set(lambda: True)
    with pytest.raises(PiiError, match="cancelled"):
        worker.call("time")
    is_abandoned.reset(token)
    assert not worker.running
