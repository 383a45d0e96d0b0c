"""Records as CSV and JSON Lines, line by line as they come."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from search.present.safe_text import printable, spreadsheet_cell

Row = Sequence[object]
BYTE_ORDER_MARK = "\ufeff"
"""Excel takes a file without it for the local code page."""


class _Echo:
    """A file for `csv.writer`, whose `writerow` returns what `write` does."""

    def write(self, line: str) -> str:
        return line


def csv_lines(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    writer = csv.writer(_Echo(), lineterminator="\n")
    yield writer.writerow(columns)
    yield from (writer.writerow(map(_cell, row)) for row in rows)


def jsonl_lines(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    for row in rows:
        fields = dict(zip(columns, row, strict=True))
        line = json.dumps(fields, ensure_ascii=False)
        # JSON leaves C1 controls and text-reordering marks bare, unless all is escaped.
        yield f"{line if printable(line) == line else json.dumps(fields)}\n"


@lru_cache(maxsize=256, typed=True)  # a commit's rows share most of their cells
def _cell(value: object) -> object:
    if isinstance(value, str):
        return spreadsheet_cell(value)
    return str(value).lower() if isinstance(value, bool) else value


FORMATS = {"csv": csv_lines, "jsonl": jsonl_lines}
