"""Runs an experiment's cells: here, on all cores, or on a Dask cluster."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from mbcore import progress
from mbcore.errors import InputError
from mbcore.evaluation import results_file
from mbcore.evaluation.experiment import Experiment, Row
from mbcore.evaluation.workers import measured

ALL_CORES = -1


def run(
    experiment: Experiment,
    results: str | Path | None = None,
    jobs: int = ALL_CORES,
    cluster: str | None = None,
) -> Iterator[Row]:
    """Yield a row for every cell: those already in the file `results`, then the rest as they end.

    Each new row is on the disk before it is yielded.

    Every method's first sample or fold comes first. Where that times out, its others are skipped:
    they would cost as much again, and a mean without the hard ones would flatter the method.

    Parameters
    ----------
    experiment : Experiment
    results : str or Path, optional
        A file to write, or to resume from.
    jobs : int
        The number of processes, or -1 for all cores. With 1, all is done in this thread.
    cluster : str, optional
        A Dask scheduler's address.

    Yields
    ------
    Row

    Raises
    ------
    OSError
        If a worker or the scheduler is lost. The file then holds all that was finished.

    Examples
    --------
    >>> import mbcore
    >>> from mbcore.evaluation.experiment import Contender, Source
    >>> asia = Source("asia", mbcore.load_network("asia"), ("dysp",), rows=500)
    >>> [row.status for row in run(Experiment([asia], [Contender("iamb")], repeats=2), jobs=1)]
    ['ok', 'ok']
    """
    if not isinstance(jobs, int) or jobs == 0:
        raise InputError(f"jobs must be a number of processes, or -1 for all cores, not {jobs!r}.")
    path, cells = None if results is None else Path(results), experiment.cells
    stored = _rows(results_file.resume(path, experiment.settings()), path) if path else []
    done = {row.key: row for row in stored}
    yield from stored

    pilots = [cell for cell in cells if cell.key not in done and cell.first]
    others = [cell for cell in cells if cell.key not in done and not cell.first]

    def remaining() -> Iterator[Row]:
        yield from measured(pilots, jobs, cluster)
        hopeless = {c.key[:-1] for c in cells if c.first and done[c.key].status == "timed out"}
        for cell in others:
            if cell.key[:-1] in hopeless:
                yield Row(*cell.key, "skipped", "The first sample or fold timed out.")
        yield from measured([c for c in others if c.key[:-1] not in hopeless], jobs, cluster)

    for row in remaining():
        if path:
            results_file.append(path, row.to_dict())
        done[row.key] = row
        yield row
        count = f"{len(done):,} of {len(cells):,} runs"
        progress.report(f"{path.name}, {count}" if path else count, len(done) / len(cells))


def load(results: str | Path) -> tuple[results_file.Record, list[Row]]:
    """Return the settings and rows of a results file, finished or not.

    Parameters
    ----------
    results : str or Path
        A file that `run` wrote.

    Returns
    -------
    settings : dict
        The `Experiment.settings` that it was started with.
    rows : list of Row
    """
    settings, records = results_file.read(Path(results))
    return settings, _rows(records, Path(results))


def _rows(records: Sequence[results_file.Record], path: Path) -> list[Row]:
    try:
        rows = [Row(**record) for record in records]
    except TypeError:
        raise InputError(f"{path} holds lines that are no results. Name another file.") from None
    # Two runs at once would both write a cell. It counts once.
    return list({row.key: row for row in rows}.values())
