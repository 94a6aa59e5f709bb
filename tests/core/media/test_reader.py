import random
from contextlib import closing
from types import SimpleNamespace

import pytest

from pii.core.errors import PiiError
from pii.core.media.reader import Interrupted, MediaReader, Withheld
from tests.core.media.drawing import pdf_of, typed

PAGES = [typed(f"Chapter {number}", 20, 250) for number in range(12)]


def test_a_child_process_that_runs_out_of_time_is_replaced(monkeypatch):
    with closing(MediaReader()) as reader:
        with monkeypatch.context() as patch, pytest.raises(Interrupted, match="took over"):
            patch.setattr("pii.core.media.reader.MAX_SECONDS", 0.01)
            reader.read(pdf_of(PAGES))
        assert len(reader.read(pdf_of(PAGES))) == len(PAGES)
        with pytest.raises(Withheld, match="damaged") as refusal:
            reader.read(b"%PDF-1.4\nnothing more")
        assert not isinstance(refusal.value, Interrupted)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr("pii.core.media.reader.time", clock)
    return clock


@pytest.mark.parametrize("seed", range(5))
def test_interrupted_readings_add_up_to_the_whole_and_read_no_page_twice(
    reader, worker, clock, monkeypatch, seed
):
    draw, whole, call, turns = random.Random(seed), reader.read(pdf_of(PAGES)), worker.call, []

    def slow_and_unsteady(*arguments, seconds):
        clock.now += 100
        if draw.random() < 0.3:
            raise PiiError("The process died.", "")
        turns.append(call(*arguments, seconds=seconds))
        return turns[-1]

    monkeypatch.setattr("pii.core.media.worker.TURN_SECONDS", -1)
    monkeypatch.setattr(worker, "call", slow_and_unsteady)
    for _ in range(40):
        try:
            assert reader.read(pdf_of(PAGES)) == whole
            break
        except Interrupted:
            clock.now += 100_000
    assert len(turns) == len(PAGES)


def test_a_file_that_always_fails_does_not_hold_up_every_request(reader, worker, clock, monkeypatch):
    tries = []

    def hang(*arguments, seconds):
        tries.append(clock.now)
        clock.now += seconds
        raise PiiError("It took too long.", "")

    monkeypatch.setattr(worker, "call", hang)
    for _ in range(100):
        with pytest.raises(Interrupted, match="too long"):
            reader.read(pdf_of(PAGES))
        clock.now += 30
    assert len(tries) == 4 and tries[1] == 270
