"""Reads what the commands print and write, as rows and as figures with their intervals."""

import csv
import io
import re
from typing import NamedTuple

from world import AXES


class Figure(NamedTuple):
    value: float
    lo: float | None = None
    hi: float | None = None

    def inverse(self):
        return Figure(1 / self.value, self.hi and 1 / self.hi, self.lo and 1 / self.lo)

    def equals(self, other, within=1e-9):
        return all(
            (a is None) == (b is None) and (a is None or abs(a - b) <= within * abs(b))
            for a, b in zip(self, other, strict=True)
        )


class Printed(NamedTuple):
    """A figure as a person reads it: the value is rounded, and the interval rounded outwards."""

    text: str
    figure: Figure
    step: float

    def shows(self, exact):
        shown, slack = self.figure, 1e-9 * exact.value
        return (
            exact.lo is not None
            and abs(shown.value - exact.value) <= self.step
            and -slack <= exact.lo - shown.lo <= self.step
            and -slack <= shown.hi - exact.hi <= self.step
        )


PRINTED = r"([0-9.]+)×? \[([0-9.]+), ([0-9.]+)\]"


def printed_in(text, before="", after=""):
    for match in re.finditer(before + PRINTED + after, text):
        value = match[1]
        places = len(value.partition(".")[2]) or len(value.rstrip("0")) - len(value)
        yield Printed(match[0], Figure(*map(float, match.groups())), 10.0**-places)


def figure_of(row, column):
    cells = (row.get(column + end) for end in ("", "_lo", "_hi"))
    return Figure(*(float(cell) if cell else None for cell in cells)) if row[column] else None


def case_of(row):
    return (row["variant"], *(str(row.get(axis, "")) for axis in AXES))


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def series_of(path):
    """The figures of each series of a chart's data file."""
    blocks = path.read_text().split("\n\n\n") if path.exists() else []
    points = [[line.split() for line in block.splitlines() if line[0] != "#"] for block in blocks]
    return [[point_figure(*map(float, words[1:4])) for words in block] for block in points]


def point_figure(value, lo, hi):
    return Figure(value, lo, hi) if lo < hi else Figure(value)


def findings_of(page):
    return re.findall(r"<li>(.*?)</li>", page.read_text(), re.DOTALL)
