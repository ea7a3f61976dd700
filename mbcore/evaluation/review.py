"""All that a report says beyond the result itself, worked out before anything is drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from mbcore.data.leaks import leaks
from mbcore.direction.causes import Causes, causes_of
from mbcore.errors import InputError
from mbcore.evaluation.responses import Responses, responses
from mbcore.evaluation.shortlist import Shortlist, shortlist
from mbcore.evaluation.skill_curve import SkillCurve, skill_curve
from mbcore.evaluation.trust import Trust, assess

if TYPE_CHECKING:
    from mbcore.result import Result


class Review(NamedTuple):
    leaks: list[str]
    """Columns that all but determine the target, and were not kept on purpose."""
    shortlist: Shortlist
    responses: Responses
    curve: SkillCurve | None
    trust: Trust | str
    """The assessment, or why there is neither it nor a curve."""
    causes: Causes | None = None


def review(
    result: Result,
    trust: Trust | bool = True,
    length: int | None = None,
    causes: Causes | bool = True,
) -> Review:
    """Check a result for a report.

    Parameters
    ----------
    result : Result
    trust : Trust or bool
        An assessment already made, or whether to do more than describe the list.
    length : int, optional
        Where the list is cut, as by `shortlist`.
    causes : Causes or bool
        The features' roles if they are found already, or whether to find them.

    Returns
    -------
    Review
    """
    suspects = [name for name in leaks(result.data, result.target) if name not in result.kept]
    short = shortlist(result, length)
    plain = suspects, short, responses(result.data, result.target, short.features)
    if trust is False:
        return Review(*plain, None, "This was not assessed.")
    roles = causes_of(result) if causes is True else causes or None
    try:
        found = assess(result, length=length) if trust is True else trust
        return Review(*plain, skill_curve(result, short.length), found, roles)
    except InputError as error:
        return Review(*plain, None, str(error), roles)
