"""Lists and counts, as every message and sentence writes them."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any


def joined(parts: Sequence[str]) -> str:
    """Return "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def listed(
    names: Iterable[Any], most: int = 6, show: Callable[[Any], str] = str, total: int | None = None
) -> str:
    """Show the first few names and count the rest, of `total` if they are not all given."""
    every = list(names)
    shown = [show(name) for name in every[:most]]
    rest = (len(every) if total is None else total) - len(shown)
    return joined([*shown, f"{rest:,} more"] if rest else shown)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def brief(value: float, spread: float) -> str:
    """Write a number with just enough digits to tell it from others of this spread."""
    if not 1e-6 <= spread < 1e15:
        return f"{value:.3g}"
    for unit, suffix in ((1e9, "bn"), (1e6, "M"), (1e3, "k")):
        if spread >= 5 * unit and value:
            return brief(value / unit, spread / unit) + suffix
    digits = max(0, 1 - math.floor(math.log10(spread)))
    return f"{round(value, digits) + 0.0:.15g}".replace("-", "−")
