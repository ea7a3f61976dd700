"""How much of the papers to repeat, and where the results are kept."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.evaluation import runner
from mbcore.evaluation.comparison import Comparison
from mbcore.evaluation.experiment import Experiment
from mbcore.reading.table import read_table

REAL = (
    "leuk", "arcene", "prostate", "lungcancer", "ovarian", "breastcancer", "dexter", "madelon",
    "sonar", "spambase", "spect", "semeion",
)  # fmt: skip
"""The DCMB paper's data sets, in the order of its tables."""


@dataclass(frozen=True)
class Plan:
    folder: Path
    """Each experiment keeps its results file here."""
    data: Path | None = None
    """A folder with `real/NAME.csv.gz`, `real/NAME_folds.txt` and `tables/`."""
    time_limit: float = 60
    jobs: int = runner.ALL_CORES
    cluster: str | None = None
    networks: tuple[str, ...] = ("alarm", "alarm3", "child3", "insurance10")
    sizes: tuple[int, ...] = (500, 1000, 5000)
    seeds: int = 3
    real: tuple[str, ...] = REAL
    mici: tuple[str, ...] = (
        "iris", "wine", "breast_cancer", "digits", "pima_diabetes", "credit_approval", "spambase",
        "madelon", "leuk", "prostate",
    )  # fmt: skip
    mici_folds: int = 5
    shrunk: bool = False

    def __post_init__(self) -> None:
        if self.data and not any((self.data / part).is_dir() for part in ("real", "tables")):
            raise InputError(f"{self.data} has no folder real or tables. Name the one above them.")

    def quick(self) -> Plan:
        """Shrink the plan to a sample of each experiment."""
        return replace(
            self,
            networks=("alarm", "child3"),
            seeds=1,
            real=("dexter", "madelon"),
            mici=("iris", "wine", "pima_diabetes"),
            mici_folds=3,
            shrunk=True,
        )

    def file(self, *places: str) -> Path | None:
        """Return the first of these that the data folder has."""
        paths = (self.data / place for place in places if self.data)
        return next((path for path in paths if path.is_file()), None)

    def table(self, name: str) -> Dataset | None:
        """Read a data set, if the folder has it. Those of the DCMB paper are discretised."""
        if path := self.file(f"real/{name}.csv.gz", f"real/{name}.csv"):
            return read_table(path, types="category")
        return read_table(path) if (path := self.file(f"tables/{name}.txt")) else None

    def run(self, name: str, experiment: Experiment) -> Comparison:
        """Run an experiment, or what is left of it."""
        experiment = replace(experiment, time_limit=self.time_limit)
        rows = runner.run(experiment, self.folder / f"{name}.jsonl", self.jobs, self.cluster)
        return Comparison.of(experiment, rows)
