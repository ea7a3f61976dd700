"""The ways in which people write dates, months and durations."""

from __future__ import annotations

import datetime
import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from mbcore.errors import InputError

DATE_ORDERS = ("dmy", "mdy", "ymd")

_MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro januari jänner",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}
_FILLER = re.compile(r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|st|nd|rd|th|of|de|m")
_FIELDS = {
    "YNN": "ymd", "YMN": "ymd", "NMY": "dmy", "NMN": "dmy", "MNY": "mdy", "MNN": "mdy",
    "NNY": "???", "NNN": "???", "YN": "ym", "YM": "ym", "NY": "my", "MY": "my", "MN": "my",
    "NM": "dm", "YQN": "y-q", "QNY": "-qy", "QNN": "-qy", "NQY": "q-y", "NQN": "q-y", "YWN": "y-w",
}  # fmt: skip
"""What the words of a date mean, by their shape: a Year, a short Number, a Month's name, Q or W."""
_LAST_SHORT_YEAR = 35

_CLOCK = r"(\d{1,4}):([0-5]\d)(?::([0-5]\d))?([.,]\d+)? ?(?:([ap])\.?m\.?)?"
_ZONE = r"(?:utc|gmt)?([-+])(\d\d?):?(\d\d)?|z|utc|gmt|[a-z]{1,2}[sd]t|[cew]et"
_TIME_OF_DAY = re.compile(rf"(?:[t ,:]+|,? at )(?=\d\d?:){_CLOCK} ?({_ZONE})?")
_ALL_DIGITS = re.compile(r"\d+([-/.]) ?\d+(\1 ?\d+\.?)?|\d\d \d\d \d{4}")
_AS_NUMBER = re.compile(
    r"(0?[1-9]|1[0-2])\.(?:19|20)\d\d|(?:19|20)\d\d((?:0[1-9]|1[0-2])[0-3]\d)", re.ASCII
)
_CLOCK_ALONE = re.compile(rf"([-+−])?{_CLOCK}", re.IGNORECASE)
_WORDED = re.compile(
    r"-?(?:\d+(?:\.\d+)? ?(?:d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?|ms),? ?)+"
    r"(?:\+?\d\d?:\d\d:\d\d(?:\.\d+)?)?|P(?=.*\d)(?:\d+D)?(?:T(?:[\d.]+[HMS])+)?"
    r"|\d+ ?h ?[0-5]\d|\d+[.:]\d\d:\d\d:\d\d(?:\.\d+)?"
)


@lru_cache(maxsize=1 << 14)
def _fields(text: str) -> tuple[str, tuple[int, ...]] | None:
    """Split a date that has no time of day into numbers, and say what each is."""
    if re.fullmatch(r"\d{8}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    text = re.sub("[年月]", "-", text.rstrip("日月"))
    if not (_ALL_DIGITS.fullmatch(text) or re.fullmatch(r"(?=.*[^\W\d])[-\w/.,' ]+", text)):
        return None
    words = [w for w in re.findall(r"\d+|[^\W\d]+", text) if not _FILLER.fullmatch(w)]
    shape = "".join(map(_shape, words))
    fields = "md" if shape == "MN" and re.search(r"\w\.? \d", text) else _FIELDS.get(shape, "")
    year = words[fields.replace("???", "dmy").index("y")] if set(fields) & set("y?") else "00"
    if not fields or len(year) < 2 or (len(year) == 4 and not "1500" <= year < "2200"):
        return None
    return fields, tuple(int(w) if w.isdecimal() else _MONTHS.get(w, 0) for w in words)


def _shape(word: str) -> str:
    if word.isdecimal():
        return {1: "N", 2: "N", 4: "Y"}.get(len(word), "!")
    return "M" if word in _MONTHS else {"q": "Q", "w": "W"}.get(word, "!")


def _split(text: str) -> tuple[tuple[str, tuple[int, ...]] | None, re.Match[str] | None]:
    """Return the fields of a date, and its time of day."""
    if len(text) > 60:
        return None, None
    text = re.sub(r"(?<=\d{8})t(\d\d)(\d\d)(\d\d)", r" \1:\2:\3", text.casefold())
    time = _TIME_OF_DAY.search(text) if ":" in text else None
    return _fields(f"{text[: time.start()]} {text[time.end() :]}".strip() if time else text), time


def is_date(text: str) -> bool:
    """Say whether text has the form of a date, a month, a quarter or a week."""
    return _split(text)[0] is not None


def is_plain_date(text: str) -> bool:
    """Say whether a date names its year and day, and no time zone."""
    date, time = _split(text)
    return bool(date and len(date[0].replace("-", "")) == 3 and not (time and time[6]))


def may_be_date(number: str) -> bool:
    """Say whether a number could also be a month, as 11.2020, or a day, as 20201105."""
    return _AS_NUMBER.fullmatch(number) is not None


def are_dates(numbers: Sequence[str]) -> bool:
    """Say whether a column's numbers all have one of those forms, over various months or days."""
    if not all(map(may_be_date, numbers)):
        return False
    return len({text[:-5] if "." in text else text for text in numbers}) > 2


def date_order(name: str, texts: Sequence[str]) -> str:
    """Tell from a column of dates such as 01/02/2024 what comes first, or ask for the option."""
    doubtful = {text: d[1] for text in texts if (d := _split(text)[0]) and d[0] == "???"}
    if not doubtful:
        return "dmy"
    first, second, last = map(set, zip(*doubtful.values(), strict=True))
    if max(first) > 31 >= max(last):
        return "ymd"
    day_first = max(first) > 12 or all(re.match(r"\d+\.", text) for text in doubtful)
    settled = day_first != (max(second) > 12) or all(a == b for a, b, _ in doubtful.values())
    year_first = max(second) <= 12 and max(last) <= 31 and len(last) > max(20, len(first))
    if year_first or not settled:
        raise InputError(
            f"Column {name!r} has dates such as {next(iter(doubtful))}, and does not settle the "
            "order of day, month and year. Set the option `dates` to 'dmy', 'mdy' or 'ymd'."
        )
    return "dmy" if day_first else "mdy"


def as_days(texts: Sequence[str], order: str) -> np.ndarray:
    """Read dates as days since 1970, with NaN for whatever is not one."""
    iso = [text if text[4:5] == "-" == text[7:8] else None for text in texts]
    days = days_since_1970(pd.to_datetime(iso, format="ISO8601", utc=True, errors="coerce"))
    for i in np.flatnonzero(np.isnan(days)).tolist():
        date, time = _split(texts[i])
        if date:
            seconds = _day(date[0].replace("???", order), date[1]) * 86_400
            if time:
                sign, hours, minutes = time.group(7, 8, 9)
                ahead = (
                    int(f"{sign}1") * (3600 * int(hours) + 60 * int(minutes or 0)) if sign else 0
                )
                seconds += _seconds(*time.group(1, 2, 3, 4, 5)) - ahead
            days[i] = seconds / 86_400
    return days


def _day(fields: str, numbers: tuple[int, ...]) -> float:
    at = dict(zip(fields, numbers, strict=True))
    year = at.get("y", 0)
    year += 0 if year > 99 else 2000 if year <= _LAST_SHORT_YEAR else 1900
    try:
        if "w" in at:
            date = datetime.date.fromisocalendar(year, at["w"], 1)
        else:
            date = datetime.date(year, at["m"] if "m" in at else 3 * at["q"] - 2, at.get("d", 1))
    except ValueError:
        return np.nan
    return (date - datetime.date(1970, 1, 1)).days


def days_since_1970(dates: pd.DatetimeIndex) -> np.ndarray:
    """Count days in universal time."""
    universal = dates.tz_convert(None) if dates.tz else dates
    return np.array((universal - pd.Timestamp(0).as_unit("s")) / pd.Timedelta(days=1))


def dates_of(days: np.ndarray) -> pd.DatetimeIndex:
    """Undo `days_since_1970`, to the ten microseconds that a float holds."""
    return pd.DatetimeIndex((np.round(days * 8_640_000_000).astype(np.int64) * 10).view("M8[us]"))


def is_duration(text: str) -> bool:
    """Say whether text is like 1:14:37, 8:30 pm, 2 days 03:00:00, 1h 20m or PT1H20M."""
    return len(text) < 60 and bool(_CLOCK_ALONE.fullmatch(text) or _WORDED.fullmatch(text))


def starts_with_minutes(texts: Sequence[str]) -> bool:
    """Say whether, in this column, 4:35 is minutes and seconds rather than a time of day."""
    clocks = list(filter(None, map(_CLOCK_ALONE.fullmatch, texts)))
    short = [clock for clock in clocks if not clock[4]]
    if not short or any(clock[6] for clock in clocks):
        return False
    if any(clock[5] or int(clock[2]) > 24 for clock in short):
        return True
    if hours := [int(clock[2]) for clock in clocks if clock[4]]:
        return max(hours) < 10
    return not any(len(clock[2]) == 2 and clock[2] < "10" for clock in short)


def as_seconds(texts: Sequence[str], minutes_first: bool) -> np.ndarray:
    """Read durations and times of day as seconds, with NaN for whatever is neither."""
    worded = [_for_pandas(x) if len(x) < 60 and _WORDED.fullmatch(x) else None for x in texts]
    seconds = np.array(pd.to_timedelta(worded, errors="coerce").total_seconds())
    for i, clock in enumerate(map(_CLOCK_ALONE.fullmatch, texts)):
        if clock:
            parts = ("0", clock[2], clock[3]) if minutes_first and not clock[4] else None
            size = _seconds(*(parts or clock.group(2, 3, 4)), *clock.group(5, 6))
            seconds[i] = size if (clock[1] or "+") == "+" else -size
    return seconds


def _for_pandas(duration: str) -> str:
    """Respell the few durations that pandas does not know: 5 mins, 1h20 and 2:03:00:00."""
    duration = re.sub(r"(h ?\d\d)$", r"\1m", re.sub("(?<=hr|in|ec)s", "", duration))
    return re.sub(r"^(\d+)[.:](?=\d\d:)", r"\1 days ", duration)


def _seconds(hours: str, minutes: str, seconds: str, fraction: str, half: str) -> float:
    hour = int(hours) % 12 + 12 * (half in "pP") if half else int(hours)
    return 3600 * hour + 60 * int(minutes) + float(f"{seconds or 0}.{(fraction or '.')[1:]}")
