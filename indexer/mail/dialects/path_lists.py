"""The lists of changed paths that mailers put below a message, in place of git's diffstat."""

import re

from indexer.diff.diffstat import StatRow
from indexer.model import Status

_STATUSES = {"A": Status.ADDED, "D": Status.REMOVED, "Added": Status.ADDED, "Removed": Status.REMOVED}
_HEADING = re.compile(
    r"\n(?:(?:changed |modified )?(?:files|paths)(?: changed)?):[ \r]*+(?=\n)", re.IGNORECASE
)
_LETTER_ROW = re.compile(r"\s*+(?P<kind>[ACDMRT])\d{0,3}\s++(?P<path>\S.*+)")
# M  +1    -0    motor.py [from: old.py - 90% similarity] *
_COUNTED_ROW = re.compile(
    r"^(?P<kind>[ACDMRT]) ++\+(?P<plus>\d{1,9}|-) *+-(?P<minus>\d{1,9}|-) ++(?P<rest>.++)", re.MULTILINE
)
_SOURCE = re.compile(r"\[from: (.{1,999}?) - \d++% similarity\]")
_GROUPS = re.compile(r"(?:\n(?:Added|Modified|Removed): *+(?:\n(?: .*+)?(?=\n|\Z))*+){1,3}+\Z")


def split_paths(text: str) -> tuple[str, list[StatRow]]:
    """The message, and the rows below it."""
    if rows := list(_COUNTED_ROW.finditer(text)):
        return text[: rows[0].start()], list(map(_counted_row, rows))
    if groups := _GROUPS.search(text.rstrip()):
        return text[: groups.start()], _grouped_rows(groups[0])
    for heading in list(_HEADING.finditer(text))[-1:]:
        lines = text[heading.end() :].strip("\n").partition("\n\n")[0].split("\n")
        found = list(filter(None, map(_LETTER_ROW.fullmatch, lines)))
        if len(found) == len(lines):
            return text[: heading.start()], [_row(row["kind"], row["path"]) for row in found]
    return text, []


def _row(kind: str, path: str) -> StatRow:
    return StatRow(path.strip(), "", None, status=_STATUSES.get(kind, Status.LISTED))


def _counted_row(found: re.Match[str]) -> StatRow:
    row = _row(found["kind"], found["rest"].partition(" [")[0].rstrip("* \r"))
    if source := _SOURCE.search(found["rest"]):
        return row._replace(
            old_path=source[1], status=Status.ADDED if found["kind"] == "C" else Status.RENAMED
        )
    is_binary = found["plus"] == "-" or found["minus"] == "-"
    return (
        row._replace(binary=True)
        if is_binary
        else row._replace(lines=int(found["plus"]) + int(found["minus"]))
    )


def _grouped_rows(text: str) -> list[StatRow]:
    rows, kind = [], ""
    for line in filter(str.strip, text.split("\n")):
        if line.startswith(" "):
            rows.append(_row(kind, line))
        else:
            kind = line.partition(":")[0]
    return rows
