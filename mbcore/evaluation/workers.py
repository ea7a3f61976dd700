"""Where a comparison's trials are run: in this thread, in other processes, or on a Dask cluster."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

import joblib
import psutil

from mbcore import progress
from mbcore.errors import InputError
from mbcore.evaluation.experiment import Row, Trial
from mbcore.evaluation.measure import measure

if TYPE_CHECKING:
    from distributed import Client, Future

PATIENCE = 30.0
"""Seconds for which a cluster may be without workers."""
_POLL = 0.5
_RESUME = "With a results file, the same command carries on from here."


def measured(trials: Sequence[Trial], jobs: int, cluster: str | None) -> Iterator[Row]:
    """Yield each trial's row as it ends. `jobs` and `cluster` are those of `runner.run`."""
    if not trials:
        return iter(())
    if cluster is not None:
        return _on_cluster(trials, cluster)
    return map(measure, trials) if jobs == 1 else _in_processes(trials, jobs)


def _in_processes(trials: Sequence[Trial], jobs: int) -> Iterator[Row]:
    # The stopwatch follows one thread, so no library may hand its work to others.
    backend = {"inner_max_num_threads": 1, "initializer": _end_with, "initargs": (os.getpid(),)}
    with joblib.parallel_config("loky", max_nbytes=None, **backend):
        # A batch would hold finished trials back from the file until its slowest had ended.
        pool = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1)
    try:
        yield from pool(joblib.delayed(measure)(trial) for trial in trials)
    except BrokenExecutor:
        raise ChildProcessError(
            f"A worker process was killed, perhaps for want of memory. Try fewer jobs. {_RESUME}"
        ) from None


def _end_with(pid: int) -> None:
    """Have this worker end when the process that started it does, however that one is killed."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_POLL)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _on_cluster(trials: Sequence[Trial], address: str) -> Iterator[Row]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "A cluster needs Dask. Install markov-blanket-explorer with its extra, [dask]."
        ) from None
    try:
        client = Client(address, timeout=5, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({error}). Check the address."
        ) from None
    with client:
        ended: SimpleQueue[Future] = SimpleQueue()
        waiting, running = iter(trials), dict["Future", Trial]()
        while True:
            # A few trials at a time, since each carries its table.
            for trial in islice(waiting, max(0, 2 * _threads(client, address) - len(running))):
                future = client.submit(measure, trial, pure=False)
                running[future] = trial
                future.add_done_callback(ended.put)
            if not running:
                return
            progress.tick()
            try:
                future = ended.get(timeout=_POLL)
                row = _row(future, running[future], address)
            except Empty:
                continue
            except TimeoutError:  # The row went down with its worker, and Dask works it out again.
                future.add_done_callback(ended.put)
            else:
                del running[future]
                yield row


def _threads(client: Client, address: str) -> int:
    """Count the cluster's threads. While it has no worker, say so, and wait a little."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            if client.status != "running":
                raise ConnectionError
            threads = sum(client.nthreads(callback_timeout=PATIENCE).values())
        except (OSError, CancelledError):
            raise _lost(address) from None
        if threads:
            return threads
        if time.monotonic() > deadline:
            raise ConnectionError(
                f"The cluster at {address} has had no worker for {PATIENCE:g} s. Start one. "
                f"{_RESUME}"
            )
        progress.announce(f"Waiting for a worker to join {address}")
        time.sleep(_POLL)


def _row(future: Future, trial: Trial, address: str) -> Row:
    from distributed import KilledWorker

    try:
        return future.result(PATIENCE / 6)
    except KilledWorker:
        raise ChildProcessError(
            f"Every worker that ran {trial.key.method} on {trial.key.data} was killed, perhaps "
            f"for want of memory. {_RESUME}"
        ) from None
    except TimeoutError:
        raise
    except (OSError, CancelledError):
        raise _lost(address) from None


def _lost(address: str) -> ConnectionError:
    return ConnectionError(f"The connection to the cluster at {address} was lost. {_RESUME}")
