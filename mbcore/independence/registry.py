"""The tests of independence, and what each needs. Nothing here imports NumPy."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from pkgutil import resolve_name
from typing import Any, TypeAlias

from mbcore.options import function_name

AUTO = "auto"
"""Asks for whichever test suits the table."""
_ROLES = ("groups", "event")

Choice: TypeAlias = str | Callable[..., Any]
"""What the option `test` holds: `AUTO`, a key of `TESTS`, or a user's function."""


class Numbers(Enum):
    """What a test sees of a numeric column."""

    BINS = auto()
    VALUES = auto()
    RANKS = auto()


@dataclass(frozen=True)
class IndependenceTest:
    """A registry entry."""

    name: str
    title: str
    """As it stands in a sentence."""
    summary: str
    """Completes the title to a sentence, for the option's help."""
    function: Choice
    """`module:function`, imported on first use, or the function itself.

    It is `f(x, y, given) -> p`, as `custom.py` describes, unless the test is `compiled`.
    """
    compiled: bool = False
    """Whether the function is `f(encoding, **options) -> Statistic`, around a kernel."""
    options: tuple[str, ...] = ()
    """The arguments of `make_tester` that a compiled test's function takes."""
    symbol: str = "−2 ln p"
    numbers: Numbers = Numbers.VALUES
    counts: bool = False
    """Whether it counts each combination of levels, and so needs rows for every one of them."""
    gaps_tell: bool = False
    """Whether a gap that tells about the target becomes a level, with numbers then in bins."""
    roles: tuple[str, ...] = ()
    """Which of "groups" and "event" it honours, by way of the tests in `rows/`."""
    reads_rows: bool = True
    """If not, it reads the true graph, never errs, and has no figures to show."""

    def load(self) -> Callable[..., Any]:
        return resolve_name(self.function) if isinstance(self.function, str) else self.function


G2 = IndependenceTest(
    "g2",
    "the G² test",
    "counts levels and bins",
    "mbcore.independence.g2:bind",
    compiled=True,
    symbol="G²",
    numbers=Numbers.BINS,
    counts=True,
    gaps_tell=True,
    roles=_ROLES,
)
FISHER_Z = IndependenceTest(
    "fisher-z",
    "Fisher's z test",
    "fits straight lines",
    "mbcore.independence.regression.binding:fisher_z",
    compiled=True,
    symbol="z²",
    roles=_ROLES,
)
LIKELIHOOD_RATIO = IndependenceTest(
    "lr",
    "the likelihood-ratio test",
    "takes numbers, curves and categories",
    "mbcore.independence.regression.binding:likelihood_ratio",
    compiled=True,
    options=("curves", "misfit"),
    symbol="χ²",
    numbers=Numbers.RANKS,
    gaps_tell=True,
    roles=_ROLES,
)
ORACLE = IndependenceTest(
    "oracle",
    "the oracle",
    "reads the true graph instead of the rows",
    "mbcore.independence.oracle:bind",
    compiled=True,
    symbol="d-separation",
    numbers=Numbers.BINS,
    reads_rows=False,
)

TESTS = {test.name: test for test in (G2, FISHER_Z, LIKELIHOOD_RATIO, ORACLE)}


def find(test: Choice) -> IndependenceTest | None:
    """Return the entry for a checked value of the option `test`, or None if the table decides."""
    if isinstance(test, str):
        return None if test == AUTO else TESTS[test]
    name = function_name(test)
    return IndependenceTest(name, f"the function {name}", "is the user's own", test)


def is_oracle(test: Choice) -> bool:
    """Say whether a checked value of the option `test` asks for the true graph, not the rows."""
    entry = find(test)
    return entry is not None and not entry.reads_rows
