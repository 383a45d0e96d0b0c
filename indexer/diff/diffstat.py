"""Git's table of changed files, which is all that is known of files past a mail's cut."""

import codecs
import re
from typing import NamedTuple

from indexer.model import SHORTENED, FileChange, Status

_AMOUNT = re.compile(r" *+(?:(\d{1,9})(?: [-+]*+)?|Bin(?: (\d+) -> (\d+) bytes)?) *")
_BRACED_RENAME = re.compile(r"([^{]*+)\{(.*?) => ([^}]*+)\}(.*)")
_ESCAPE = re.compile(rb'\\(?:[0-3][0-7]{2}|[abtnvfr"\\])')


class StatRow(NamedTuple):
    path: str
    old_path: str
    lines: int | None
    """None for a binary file."""
    same_size: bool

    def as_file(self) -> FileChange:
        return FileChange(
            self.path,
            Status.LISTED,
            self.old_path,
            stated_lines=self.lines,
            binary=self.lines is None,
            same_size=self.same_size,
            complete=False,
        )


def parse_row(line: str) -> StatRow | None:
    name, _, amount = line.rstrip().rpartition(" |")
    found = _AMOUNT.fullmatch(amount)
    if not found or not name.strip():
        return None
    old_path, path = _parse_name(name.strip())
    lines = int(found[1]) if found[1] else None
    return StatRow(path, old_path, lines, found[2] is not None and found[2] == found[3])


def _parse_name(name: str) -> tuple[str, str]:
    """Old path (empty unless renamed or copied) and new path."""
    if " => " in name and len(name) < 5000:
        if found := _BRACED_RENAME.fullmatch(name):
            before, old, new, after = found.groups()
            old_path, path = (f"{before}{part}{after}".replace("//", "/").lstrip("/") for part in (old, new))
            return old_path, path
        old, _, new = name.partition(" => ")
        if not name.startswith(SHORTENED):
            return unquote_path(old), unquote_path(new)
        name = SHORTENED + new.removeprefix('"')
    if name.startswith(SHORTENED):
        # The cut may have taken the opening brace of a rename, or the opening quote.
        tail = name.removeprefix(SHORTENED)
        tail = tail if "{" in tail else tail.replace("}", "", 1).replace("//", "/")
        return "", SHORTENED + (unquote_path(f'"{tail}').lstrip("\ufffd") if tail.endswith('"') else tail)
    return "", unquote_path(name)


def unquote_path(path: str) -> str:
    """Undo git's C-style quoting of unusual paths."""
    if len(path) < 2 or path[0] != '"' or path[-1] != '"':
        return path
    data = _ESCAPE.sub(lambda found: codecs.escape_decode(found[0])[0], path[1:-1].encode())
    return data.decode(errors="replace").replace("\n", " ")


def parse_rows(text: str) -> list[StatRow]:
    return [row for line in text.split("\n") if (row := parse_row(line))]
