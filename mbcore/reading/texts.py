"""A column's distinct texts, which may be millions, and so become strings a piece at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mbcore.progress import tick
from mbcore.reading.spelling import tidy

PIECE = 200_000
_SAMPLE = 2000


class Texts:
    """Gives tidied texts from an array of NumPy, pandas or Arrow."""

    def __init__(self, array: Any) -> None:
        self.array = array
        self.sample = list(map(tidy, array[:: 1 + len(array) // _SAMPLE].tolist()))
        """Enough of them, evenly spread, to settle how the column is spelt."""

    def __len__(self) -> int:
        return len(self.array)

    def __iter__(self) -> Iterator[str]:
        return (text for piece in self._pieces() for text in piece)

    def _pieces(self) -> Iterator[list[str]]:
        if len(self.sample) == len(self):
            yield self.sample
            return
        for start in range(0, len(self), PIECE):
            tick()
            yield list(map(tidy, self.array[start : start + PIECE].tolist()))

    def take(self, places: np.ndarray | Sequence[int]) -> Texts:
        return Texts(self.array.take(np.asarray(places, dtype=np.intp)))

    def read(self, read: Callable[[list[str]], Sequence[float] | np.ndarray]) -> np.ndarray:
        """Turn the texts into numbers, with a function that takes a list of them."""
        return np.concatenate([np.empty(0), *map(read, self._pieces())])

    def index(self) -> pd.Index:
        """Return them all, compactly."""
        first, *others = (pd.Index(piece, dtype="str") for piece in self._pieces())
        return first.append(others)
