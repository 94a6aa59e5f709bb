import time


def eventually(condition):
    """The deadline only keeps a failing test from hanging."""
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result
