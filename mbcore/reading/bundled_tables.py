"""The real tables that come with scikit-learn, on which prediction can be compared at once."""

from functools import cache

from mbcore.data.dataset import Dataset
from mbcore.reading.columns import from_frame

TABLES = {"iris": "Iris", "wine": "Wine", "breast_cancer": "Breast cancer", "digits": "Digits"}
"""The title of each table, by name."""
TARGET = "target"


@cache
def load_table(name: str) -> Dataset:
    from sklearn import datasets

    return from_frame(getattr(datasets, f"load_{name}")(as_frame=True).frame)
