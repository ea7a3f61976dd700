"""Censored times: which rows saw the event, and the curves that follow from that."""

from __future__ import annotations

import numpy as np

from mbcore.data.dataset import Dataset, natural_key
from mbcore.errors import InputError
from mbcore.words import listed

_HAPPENED = frozenset(
    ("1", "true", "t", "yes", "y", "event", "dead", "died", "death", "deceased", "failed")
)
_OPPOSITE = ("cens", "alive", "surviv", "living")
"""Parts of names under which "yes" may well mean that there was no event."""
_EVENT_WORDS = ("event", "status", "dead", "death", "died", "fail", "relaps", "recur", "churn")
_TIME_WORDS = ("time", "day", "week", "month", "year", "duration", "surv", "tenure", "follow")


def read_event(data: Dataset, event: str) -> tuple[str, str, np.ndarray]:
    """Read "column" or "column=value" as the column, the value, and the rows that hold it."""
    name, _, value = (event, "", "") if event in data.names else event.rpartition("=")
    name = data.names[data.position(name.strip() if name.strip() in data.names else name or event)]
    codes, labels = _levels(data, name)
    if not value.strip():
        value = _usual_value(name, labels) or ""
    matches = [i for i, label in enumerate(labels) if label.casefold() == value.strip().casefold()]
    if not matches:
        raise InputError(
            f"Say which value of {name!r} marks the event, as in "
            f'event="{name}={labels[-1] if labels else 1}". It has {listed(labels) or "none"}.'
        )
    return name, labels[matches[0]], np.isin(codes, matches)


def event_flags(data: Dataset, target: str) -> list[str]:
    """List the values of `event=` to offer, where columns look like a time and its event flag."""
    if not data.is_numeric(target) or np.nanmin(data.column(target), initial=0) < 0:
        return []
    timed, offers = any(word in target.casefold() for word in _TIME_WORDS), []
    for name in data.names:
        words = _EVENT_WORDS + _OPPOSITE if timed else ("event", "dead", "death", "died", "cens")
        if name != target and any(word in name.casefold() for word in words):
            labels = _levels(data, name)[1]
            if len(labels) == 2 and _usual_value(name, labels):
                offers.append(name)
            elif 2 <= len(labels) <= 4:
                offers += [f"{name}={label}" for label in labels]
    return offers


def _levels(data: Dataset, name: str) -> tuple[np.ndarray, list[str]]:
    """Return each row's level, or −1, and the labels in use, in natural order."""
    values, known = data.column(name), ~data.missing(name)
    used, inverse = np.unique(values[known], return_inverse=True)
    if not data.is_numeric(name):
        used = [data.levels[data.slot[data.position(name)]][code] for code in used]  # type: ignore[assignment]
    labels = [f"{v:g}" if isinstance(v, float) else str(v) for v in used]
    order = sorted(range(len(labels)), key=lambda i: natural_key(labels[i]))
    codes = np.full(data.n_rows, -1)
    codes[known] = np.argsort(order)[inverse]
    return codes, [labels[i] for i in order]


def _usual_value(name: str, labels: list[str]) -> str | None:
    """Return the label that marks the event, where custom leaves no doubt."""
    if len(labels) > 2 or any(word in name.casefold() for word in _OPPOSITE):
        return None
    if labels == ["1", "2"]:  # As R's survival package has it.
        return "2"
    marks = [label for label in labels if label.casefold() in _HAPPENED]
    return marks[0] if len(marks) == 1 else None


def _risks(time: np.ndarray, event: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the distinct times, each row's place among them, and the hazard at each."""
    times, place, counts = np.unique(time, return_inverse=True, return_counts=True)
    return times, place, np.bincount(place, event, len(times)) / counts[::-1].cumsum()[::-1]


def kaplan_meier(time: np.ndarray, event: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct times, and the share of cases still without the event after each."""
    times, _, hazard = _risks(time, event)
    return times, np.cumprod(1 - hazard)


def martingale_residuals(time: np.ndarray, event: np.ndarray) -> np.ndarray:
    """Return each row's events, less those expected by its time if all rows were alike."""
    _, place, hazard = _risks(time, event)
    return event - hazard.cumsum()[place]
