"""Tell a table's header from the titles above it, and its cases from the headings and totals."""

from __future__ import annotations

import re
from collections import Counter
from itertools import accumulate, pairwise, zip_longest
from math import prod
from statistics import median_high
from typing import NamedTuple

from mbcore.errors import InputError
from mbcore.reading.dates import is_date, is_duration
from mbcore.reading.dialect import Row
from mbcore.reading.numerals import as_number
from mbcore.reading.spelling import Spelling, tidy

_SAMPLE_COLUMNS, _MOST_HEADINGS = 120, 5
_TOTAL = re.compile(r"(grand |sub)?(totals?|summe|gesamt)( ?\(.*\))?:?", re.IGNORECASE)
_SUMMARY = re.compile(r"(sum|mean|average|median|count|min|max|sd):?", re.IGNORECASE)


class Head(NamedTuple):
    names: list[str] | None
    skipped: int
    """The number of lines before the first case."""
    cases: list[Row]
    """The first few."""
    notes: list[str]


def find_head(rows: list[Row], header: bool | None, titled: bool, spelling: Spelling) -> Head:
    """Tell the header from the titles above it, if `titled`, and from the cases below."""
    if not rows:
        raise InputError("The file holds no table. Check that it is the right file.")
    start = _header_place(rows, past_titles(rows), spelling) if titled else 0
    notes = [f"Skipped the text above the table, up to line {rows[start - 1].end}."] * bool(start)
    if header is None:
        header = _Cases(rows[start + 1 :], spelling).is_header(rows[start])
    if not header:
        notes.append("There is no header, so the columns are named X1, X2, ….")
        return Head(None, rows[start].start, rows[start:], notes)

    end = start + 1
    while end < min(start + _MOST_HEADINGS, len(rows) - 2):
        if not _is_heading(rows[start:end], rows[end:], spelling):
            break
        end += 1
    if end > start + 1:
        notes.append(
            f"Lines {rows[start].start + 1} to {rows[end - 1].end} are headings, not cases."
        )
    labels, cases = _names(rows[start:end], rows[end:]), rows[end:]
    # R's `write.table` leaves the first column, of row names, out of the header.
    longer = all(len(row.cells) == len(labels) + 1 for row in cases)
    filled = 2 * sum(bool(row.cells[-1]) for row in cases) > len(cases)
    if longer and filled and _is_key([row.cells[0] for row in cases]):
        labels.insert(0, "")
    return Head(labels, rows[end - 1].end, cases, notes)


def _is_key(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) > 1 and all(cells)


def _names(headings: list[Row], cases: list[Row]) -> list[str]:
    """Take the first heading that names every column, or else add lower ones where names repeat."""
    width = max(row.span for row in headings)
    levels = [[*map(tidy, row.cells), *[""] * (width - len(row.cells))] for row in headings]
    if len(levels) == 1:
        return levels[0]
    names = next(
        (row for row in levels if all(row[1:width]) and _is_key([*row[1:width], row[0] or " "])), []
    )
    if not names:
        names = [""] * width
        for cells in levels:
            repeats, spread = Counter(names), accumulate(cells, _or_left)
            names = [
                f"{name} {cell}".strip() if repeats[name] > 1 or not name else name
                for name, cell in zip(names, cells if cells is levels[-1] else spread, strict=False)
            ]
    # Above its index, pandas writes the name of each level, and then any name that the index has.
    corner = [cells[0] for cells in levels]
    if headings[-1].span == 1:
        return [corner[-1], *names[1:]]
    top, keys = levels[0][1:width], [case.cells[0] for case in cases]
    levelled = len(set(top)) < len(top) or any(row[1].isdecimal() for row in levels[1:] if top)
    indexed = _is_key(keys) and all(map(str.isdecimal, keys)) and _is_key([*corner, *set(top)])
    return ["" if levelled and indexed else names[0] or max(corner), *names[1:]]


def _or_left(left: str, cell: str) -> str:
    return cell or left


def _is_heading(above: list[Row], rows: list[Row], spelling: Spelling) -> bool:
    """Say whether the first of `rows` is a further heading: units, questions or a pandas level."""
    row, cases = rows[0], _Cases(rows[1:], spelling)
    if cases.is_unlike(row) or (len(above) > 1 and row.span == 1 < above[-1].span):
        return True
    # A level of numbers is much like a case, so it takes two signs.
    names = list(zip_longest(*(heading.cells[1:] for heading in above)))
    signs = (
        len(set(zip(names, row.cells[1:], strict=False))) == len(names) > len(set(names))
        and not any("." in cell or "," in cell for cell in row.cells),
        _is_key([case.cells[0] for case in rows[2:]])
        and not _kind(row.cells[0])
        and bool(row.cells[0]) == bool(above[0].cells[0])
        and bool(cases.kinds[0] or not row.cells[0]),
        cases.is_whole_above_fractions(row),
        len(rows) > 4 and _Cases(rows[2:], spelling).is_unlike(rows[1]),
    )
    return sum(signs) >= 2


def _header_place(rows: list[Row], start: int, spelling: Spelling) -> int:
    """Correct the first full row: a title may be as wide as the table, and a header half empty."""
    for i in range(start + 1, min(start + 12, len(rows) - 3)):
        cases, above = _Cases(rows[i + 1 :], spelling), rows[i - 1]
        if not cases.is_header(above):
            break
        narrow = len(above.cells) < rows[i].span or 2 * above.filled <= rows[i].filled
        set_off = rows[i].start > above.end or (rows[i].span > above.span and narrow)
        if set_off and cases.is_plainly_header(rows[i]):
            return i
    above, row = rows[start - 1], rows[start]
    if not start or above.filled < 2 or above.end < row.start:
        return start
    if not _Cases(rows[start + 1 :], spelling).is_header(row):
        return start - (above.span == row.span)
    # A sparse row is the upper heading if it has a gap where the lower has a name, or the reverse.
    staggered = "" in (above.cells[0], row.cells[0]) and 2 * above.span > row.span
    return start - (staggered and len(above.cells) == len(row.cells))


def past_titles(rows: list[Row]) -> int:
    """Return the place of the first row that is about as full as the rest."""
    filled = median_high(row.filled for row in rows)
    span = median_high(row.span for row in rows)
    for i, (row, below) in enumerate(pairwise(rows)):
        comment = row.cells[0].startswith("#") or row.cells[0].endswith(":")
        apart = below.start > row.end or below.span == row.span
        corner = row.span == span and not row.cells[0]
        sparse = row.filled + corner < 0.6 * filled or (row.span < span and (comment or apart))
        if not sparse or (len(row.cells) >= span and _all_numbers(row) and _all_numbers(below)):
            return i
    return len(rows) - 1


def _all_numbers(row: Row) -> bool:
    return all(as_number(cell) for cell in row.cells[:_SAMPLE_COLUMNS] if cell)


def _kind(cell: str) -> str:
    """Say whether a cell is a number, a date or a duration, or else return an empty string."""
    if len(cell) > 60 or not any(map(str.isdecimal, cell)):
        return ""
    return "number" if as_number(cell) else "date" if is_date(cell) else "time" * is_duration(cell)


class _Cases:
    """What the cases hold in each column, against which a doubtful row is judged."""

    def __init__(self, cases: list[Row], spelling: Spelling) -> None:
        self.marks = spelling.marks
        self.n_cases = len(cases)
        columns = zip_longest(*(row.cells[:_SAMPLE_COLUMNS] for row in cases), fillvalue="")
        self.seen = [Counter(c for c in cells if c not in self.marks) for cells in columns]
        self.kinds = [_usual_kind(seen) for seen in self.seen]

    def _measured(self, row: Row) -> list[tuple[str, Counter[str], bool]]:
        """List the cells above numbers, dates or durations, and whether each is of that kind."""
        cells = zip(row.cells, self.seen, self.kinds, strict=False)
        return [
            (c, seen, _kind(c) == kind) for c, seen, kind in cells if kind and c not in self.marks
        ]

    def _labelled(self, row: Row) -> list[tuple[str, Counter[str]]]:
        """List the cells above labels that repeat."""
        return [
            (cell, seen)
            for cell, seen, kind in zip(row.cells, self.seen, self.kinds, strict=False)
            if not kind and cell not in self.marks and len(seen) < seen.total()
        ]

    def _likeness(self, row: Row) -> tuple[list[bool], list[bool]]:
        return [x[2] for x in self._measured(row)], [c in seen for c, seen in self._labelled(row)]

    def is_header(self, row: Row) -> bool:
        """A row is a header unless it looks like the rows below it."""
        numbers, labels = self._likeness(row)
        # Years or doses may head many columns, so one word above numbers outweighs them.
        if not (all(numbers) or any(labels)) or self._counts_up(row):
            return True
        return 2 * sum(numbers + labels) <= len(numbers + labels)

    def is_plainly_header(self, row: Row) -> bool:
        """Say whether a full row is unlike the cases wherever that can be told."""
        numbers, labels = self._likeness(row)
        return (
            len(numbers + labels) > 1 and not any(numbers + labels) and all(row.cells[1 : row.span])
        )

    def _counts_up(self, row: Row) -> bool:
        """Spot a header such as 0, 1, 2 or 2021, 2022, 2023 above quite different numbers."""
        cells = self._measured(row)
        return (
            self.n_cases >= 20
            and len(cells) >= 3
            and all(cell.isdecimal() and len(cell) < 9 for cell, *_ in cells)
            and all(int(b[0]) == int(a[0]) + 1 for a, b in pairwise(cells))
            and 2 * sum(cell not in seen for cell, seen, _ in cells) > len(cells)
        )

    def is_unlike(self, row: Row) -> bool:
        """Spot a row with words above the numbers, or with labels that no case has."""
        if {*row.cells} <= {"", "-"}:  # Units, where there are none.
            return True
        row = row._replace(cells=[cell * (cell != "-") for cell in row.cells])
        words = [
            not (same or seen[cell] > 1 or re.fullmatch(r"[<>≤≥\d].{0,5}", cell))
            for cell, seen, same in self._measured(row)
        ]
        # A survey heads each box to tick with the one answer that its column holds.
        labels = [
            (cell, seen)
            for cell, seen in self._labelled(row)
            if not ([cell] == list(seen) and seen[cell] < self.n_cases)
        ]
        new = [seen for cell, seen in labels if seen[cell] < 2]
        if 10 * (sum(words) + len(new)) <= 9 * (len(words) + len(labels)):
            return False
        # A case has a new label about as often as the others have one to themselves (Good-Turing).
        chance = prod((1 + [*seen.values()].count(1)) / (1 + seen.total()) for seen in new)
        if not row.cells[0] and len(self.seen[0]) == self.n_cases:  # Every case has its own key.
            chance /= self.n_cases
        return any(words) or chance < 0.005

    def is_whole_above_fractions(self, row: Row) -> bool:
        """Spot whole numbers at the top of several columns that nearly always have fractions."""
        tops = [
            cell.isdecimal() and cell != "0"
            for cell, seen, _ in self._measured(row)
            if 10 * sum(n for x, n in seen.items() if re.search(r"[.,]\d", x)) > 8 * seen.total()
        ]
        return len(tops) > 1 and all(tops)


def _usual_kind(seen: Counter[str]) -> str:
    kinds: Counter[str] = Counter()
    for cell, n in seen.most_common(40):
        kinds[_kind(cell)] += n
    return next((kind for kind, n in kinds.items() if 2 * n > kinds.total()), "")


def is_footer(row: Row, cases: list[Row]) -> bool:
    """Say whether one of the last rows is a total or a footnote, and not a case."""
    place, first = next((i, cell) for i, cell in enumerate(row.cells) if cell)
    above = [case.cells[place] for case in cases if len(case.cells) > place]
    if _kind(first) or above.count(first) > 1:
        return False
    usual = median_high(case.filled for case in cases)
    if _SUMMARY.fullmatch(first):  # "Average" may equally be a rating.
        return row.filled < usual or bool(_usual_kind(Counter(above)))
    footnote = (row.filled == 1 < usual and len(first) > 12) or (len(row.cells) == 1 and usual > 2)
    return footnote or bool(_TOTAL.fullmatch(first))
