"""All that a report says beyond the result itself, worked out before anything is drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from mbcore.data.leaks import leaks
from mbcore.errors import InputError
from mbcore.evaluation.trust import Trust, assess

if TYPE_CHECKING:
    from mbcore.result import Result


class Review(NamedTuple):
    leaks: list[str]
    """Columns that all but determine the target, and were not kept on purpose."""
    trust: Trust | str
    """The assessment, or why there is none."""


def review(result: Result, trust: Trust | bool = True) -> Review:
    """Check a result for a report.

    Parameters
    ----------
    result : Result
    trust : Trust or bool
        An assessment already made, or whether to make one.

    Returns
    -------
    Review
    """
    suspects = [name for name in leaks(result.data, result.target) if name not in result.kept]
    if trust is False:
        return Review(suspects, "This was not assessed.")
    try:
        return Review(suspects, assess(result) if trust is True else trust)
    except InputError as error:
        return Review(suspects, str(error))
