"""A setting, declared once. Nothing here imports NumPy, so `--help` is instant."""

import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mbcore.errors import InputError, unknown


@dataclass(frozen=True)
class Option:
    """One setting, from which controls, flags, validation and docs are made."""

    name: str
    type: type
    default: Any
    help: str
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    none: str | None = None
    """What None means, if it is allowed: "no cap", "automatic"."""
    estimator: bool = False
    """Whether a scikit-learn estimator may stand in for one of the choices."""
    function: bool = False
    """Whether a Python function may."""

    def check(self, value: Any) -> Any:
        """Return the value in its proper type, or say what is wrong with it."""
        if (value is None and self.none) or (self.estimator and hasattr(value, "fit")):
            return value
        if self.function and callable(value):
            return value
        if self.choices:
            if str(value).lower() not in self.choices:
                raise unknown(self.name, value, self.choices)
            return str(value).lower()
        if self.type is bool:
            if value not in (True, False):
                raise InputError(f"{self.name} must be True or False, not {value!r}.")
            return bool(value)
        kind = numbers.Integral if self.type is int else numbers.Real
        if isinstance(value, kind) and not isinstance(value, bool):
            number = self.type(value)
            above = number == number if self.low is None else number >= self.low
            if above and (self.high is None or number <= self.high):
                return number
        raise InputError(f"{self.name} must be {self.allowed()}, not {value!r}.")

    def allowed(self) -> str:
        """Describe the values that the option takes."""
        if self.choices or self.type is bool:
            return " or ".join(self.choices or ("True", "False"))
        noun = "a whole number" if self.type is int else "a number"
        if self.low is None:
            return noun
        low = f"{self.low:.10g}"
        return f"{noun} from {low} " + ("up" if self.high is None else f"to {self.high:.10g}")


def checked(options: tuple[Option, ...], values: Mapping[str, Any]) -> dict[str, Any]:
    """Pick out and validate the values of these options, filling in the defaults."""
    return {o.name: o.check(values[o.name]) if o.name in values else o.default for o in options}


def function_name(function: Any) -> str:
    """Name a function, a partial one or a callable object, the same in every process."""
    function = getattr(function, "func", function)
    return getattr(function, "__name__", type(function).__name__)


def plain(value: Any) -> Any:
    """Return a setting as data for JSON. A function is named, and any other object described."""
    if isinstance(value, str | int | float | list | None):
        return value
    return f"function {function_name(value)}" if callable(value) else repr(value)


SEED = Option("seed", int, 0, "Seed of the methods that draw random numbers.", 0, 2**32 - 1)
"""Every method accepts it; one that lists it among its own options receives it."""
