"""Jobs stop when told or forgotten, and keep what they finished."""

import itertools
import threading

from mbcore import InputError, progress
from mbcore.independence.memo import Memo
from mbcore.ui.shell import jobs, work


def test_a_stopped_job_ends_at_its_next_tick_and_keeps_its_items():
    halfway, ended = threading.Event(), threading.Event()

    def produce():
        try:
            yield "first"
            progress.report("Counting", 0.5)
            halfway.set()
            while True:
                progress.tick()
        finally:
            ended.set()

    job = jobs.Job(produce, "me")
    assert halfway.wait(30)
    job.stop()

    assert ended.wait(30)
    assert (job.items, job.finished, job.doing, job.share) == (["first"], False, "Counting", 0.5)
    assert not job.abandoned


def test_a_job_that_nobody_watches_ends_itself(monkeypatch):
    monkeypatch.setattr(jobs, "FORGOTTEN", 0.01)

    job = jobs.Job(itertools.count, "me")

    assert job.wait(30) and job.abandoned


def test_a_failure_is_kept_for_the_page():
    def produce():
        raise InputError("No.")

    job = jobs.Job(produce, "me")

    assert job.wait(30) and isinstance(job.error, InputError) and not job.finished


def test_the_cache_forgets_what_was_used_longest_ago():
    cache = Memo(2)
    cache.put("a", 1, size=1)
    cache.put("b", 2, size=1)
    cache.recall("a")
    cache.put("c", 3, size=1)

    assert [cache.get(key) for key in "abc"] == [1, None, 3]


def test_the_cache_keeps_fewer_values_of_large_tables_but_never_too_few():
    cache = Memo(100, least=2)
    for key in "abc":
        cache.put(key, key, work.weight(50_000_000))

    assert [cache.get(key) for key in "abc"] == [None, "b", "c"]
