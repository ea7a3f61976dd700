import gc
import threading
import time
from functools import cache
from types import SimpleNamespace

import pytest

from mbcore import clock


def spin(seconds):
    began = time.thread_time()
    while time.thread_time() < began + seconds:
        pass


def test_the_stopwatch_counts_delegated_work_and_leaves_no_listener():
    callbacks = list(gc.callbacks)
    with clock.Stopwatch() as outer, clock.Stopwatch() as inner:
        helper = threading.Thread(target=clock.charged(spin), args=[0.02])
        helper.start()
        helper.join()
    assert outer.seconds >= inner.seconds >= 0.019
    assert gc.callbacks == callbacks


@pytest.fixture
def windows(monkeypatch):
    """A machine whose CPU time advances in steps of 15.6 ms. Each reading takes a microsecond."""
    machine = SimpleNamespace(cpu=0.003, idle=0.0, compiling=0.0)

    def thread_time():
        machine.cpu += 1e-6
        return int(machine.cpu * 64) / 64

    clocks = SimpleNamespace(
        thread_time=thread_time, perf_counter=lambda: machine.cpu + machine.idle
    )
    monkeypatch.setattr(clock, "time", clocks)
    monkeypatch.setattr(clock, "seconds_compiling", lambda: machine.compiling)
    monkeypatch.setattr(clock, "_tick", cache(clock._tick.__wrapped__))
    return machine


def test_brief_work_is_timed_rightly_whether_or_not_it_crosses_a_coarse_tick(windows):
    for _ in range(40):
        with clock.Stopwatch() as stopwatch:
            windows.cpu += 0.001
        assert stopwatch.seconds == pytest.approx(0.001, rel=0.05)


def test_neither_waiting_nor_compiling_is_counted(windows):
    with clock.Stopwatch() as stopwatch:
        windows.cpu, windows.idle, windows.compiling = windows.cpu + 3, 5.0, 2.0
    assert stopwatch.seconds == pytest.approx(1, abs=0.032)
