"""Records as CSV and JSON Lines, written as they come."""

import csv
import json
from collections.abc import Iterable, Sequence
from typing import TextIO

from search.safe_text import printable, spreadsheet_cell

Row = Sequence[object]


def write_csv(columns: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(value) for value in row] for row in rows)


def write_jsonl(columns: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    for row in rows:
        fields = dict(zip(columns, row, strict=True))
        line = json.dumps(fields, ensure_ascii=False)
        # JSON leaves C1 controls and text-reordering marks bare, unless all is escaped.
        out.write(f"{line if printable(line) == line else json.dumps(fields)}\n")


def _cell(value: object) -> object:
    if isinstance(value, str):
        return spreadsheet_cell(value)
    return str(value).lower() if isinstance(value, bool) else value


WRITERS = {"csv": write_csv, "jsonl": write_jsonl}
