import threading
import time
import weakref

import pytest

from mbcore import progress, threads


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    monkeypatch.setattr(threads, "thread_limit", lambda: 3)


def test_tasks_run_side_by_side_and_results_keep_their_order():
    meeting = threading.Barrier(3, timeout=30)

    def task(x):
        meeting.wait()
        return x * x, threads.available()

    assert threads.together(task, range(6)) == [(x * x, 1) for x in range(6)]


@pytest.mark.parametrize("known", [False, True])
def test_slow_tasks_are_shared_and_reported(known):
    heard = []

    def task(x):
        time.sleep(0.001)
        return x, threading.current_thread()

    with progress.watching(lambda label, done: heard.append((label, done))):
        results = list(threads.in_turn(task, range(140), "Working", known))
    assert [x for x, _ in results] == list(range(140))
    assert len({thread for _, thread in results}) > 1
    assert {label for label, _ in heard} == {"Working"}
    assert heard == sorted(heard)


def test_an_error_in_a_helper_reaches_the_caller():
    caller, meeting = threading.current_thread(), threading.Barrier(2, timeout=30)

    def task(_):
        meeting.wait()
        return 1 / (threading.current_thread() is caller)

    with pytest.raises(ZeroDivisionError):
        threads.together(task, range(2))


def test_helpers_stand_still_while_the_caller_is_held_back():
    begun, during = [], []

    def watch(*_):
        if len(begun) > 5 and not during:
            before = len(begun)
            time.sleep(0.1)
            during.append(len(begun) - before)

    def task(x):
        begun.append(x)
        time.sleep(0.001)

    with progress.watching(watch):
        threads.together(task, range(300))
    assert during[0] <= 2


@pytest.fixture
def busy_helpers():
    busy, release = threading.Barrier(4, timeout=30), threading.Event()

    def hold(_):
        busy.wait()
        release.wait(30)

    other = threading.Thread(target=threads.together, args=(hold, range(3)))
    other.start()
    busy.wait()
    yield other
    release.set()
    other.join()


def test_a_caller_does_not_wait_for_helpers_that_are_busy_with_another(busy_helpers):
    used = threads.together(lambda _: threading.current_thread(), range(5))
    assert busy_helpers.is_alive() and set(used) == {threading.current_thread()}


def test_work_that_no_helper_took_up_keeps_nothing_alive(busy_helpers):
    table = threading.Event()
    alive = weakref.ref(table)
    threads.together(lambda x: x, [table] * 3)
    del table
    assert alive() is None
