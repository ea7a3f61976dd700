"""Comparisons in other processes, and on a cluster of our own on loopback."""

import subprocess
import sys
import time

import psutil
import pytest

import mbcore
from mbcore import progress
from mbcore.evaluation import runner, workers
from mbcore.evaluation.experiment import Contender, Experiment, Source

ASIA = Source("asia", mbcore.load_network("asia"), ("dysp",), rows=300)
SMALL = Experiment([ASIA], [Contender("dcmb"), Contender("iamb")], repeats=6)


def answers(rows):
    return {row.key: (row.selected, row.figures["f1"]) for row in rows}


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "protocol": "tcp://", "processes": False}
    with distributed.LocalCluster(1, threads_per_worker=1, dashboard_address=None, **local) as made:
        yield made


def test_a_cluster_of_one_worker_does_the_work(cluster):
    rows = list(runner.run(SMALL, cluster=cluster.scheduler_address))

    assert sum(worker.state.executed_count for worker in cluster.workers.values()) == 12
    assert answers(rows) == answers(runner.run(SMALL, jobs=1))


def test_lost_workers_are_waited_for_aloud_and_then_given_up(cluster, monkeypatch, tmp_path):
    monkeypatch.setattr(workers, "PATIENCE", 2.0)
    heard, path = [], tmp_path / "results.jsonl"
    rows = runner.run(SMALL, path, cluster=cluster.scheduler_address)
    first = next(rows)
    cluster.scale(0)

    with (
        progress.watching(lambda label, _: heard.append(label or "")),
        pytest.raises(ConnectionError, match="no worker"),
    ):
        list(rows)

    assert any("Waiting for a worker" in label for label in heard)
    assert runner.load(path)[1][0] == first


def test_a_lost_scheduler_is_named(cluster):
    rows = runner.run(SMALL, cluster=cluster.scheduler_address)
    for _ in range(3):
        next(rows)
    cluster.close()

    with pytest.raises(ConnectionError, match="was lost"):
        list(rows)


@pytest.fixture
def command(tmp_path):
    """A long comparison on two processes, once it has written its first rows."""
    path = tmp_path / "results.jsonl"
    words = ["compare", "asia", "-m", "iamb", "--seeds", "1000", "-j", "2", "--results", str(path)]
    process = psutil.Popen([sys.executable, "-m", "mbcore", *words], stderr=subprocess.PIPE)
    while process.poll() is None and not (path.exists() and path.read_bytes().count(b"\n") > 3):
        time.sleep(0.005)
    children = process.children(recursive=True)
    yield process, children
    for own in filter(running, [process, *children]):
        own.kill()


def running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_killed_command_leaves_no_children(command):
    process, children = command
    process.kill()

    deadline = time.monotonic() + 60
    while any(map(running, children)) and time.monotonic() < deadline:
        time.sleep(0.1)

    assert len(children) >= 2 and not any(map(running, children))


def test_a_killed_worker_is_a_message_and_the_rows_so_far_are_right(command, tmp_path):
    process, children = command
    max(children, key=lambda child: child.memory_info().rss).kill()

    said = process.communicate()[1].decode()

    assert process.returncode == 1 and "was killed" in said and "Traceback" not in said
    theirs = answers(runner.load(tmp_path / "results.jsonl")[1])
    same = Experiment([Source("asia", ASIA.data, rows=1000)], [Contender("iamb")], repeats=1)
    assert answers(runner.run(same, jobs=1)).items() <= theirs.items()
