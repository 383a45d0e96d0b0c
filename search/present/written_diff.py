"""A file's hunks exactly as git wrote them, with line numbers."""

import re
from collections.abc import Iterator
from itertools import groupby

from indexer.diff.clips import CLIP_MARK
from indexer.model import CLIP, FileChange
from search.present.word_diff import GAP, DiffLine, changed_spans

_STARTS = re.compile(r"@@ -(\d{1,9})\S* \+(\d{1,9})")
_MOST_LINES_COMPARED = 12


def written_lines(file: FileChange) -> Iterator[DiffLine]:
    """A hunk's header is a GAP with its text."""
    for _, run in groupby(_numbered(file), key=lambda line: line.marker in ("+", "-")):
        yield from _with_changed_words(list(run))


def _numbered(file: FileChange) -> Iterator[DiffLine]:
    old = new = 0
    is_counted = False
    for line in file.hunks.replace(CLIP, CLIP_MARK).split("\n") if file.hunks else ():
        marker = line[:1] or " "
        if marker == "@":
            starts = _STARTS.match(line)
            is_counted = bool(starts) and not file.stripped  # which has lost its blank lines
            old, new = map(int, starts.groups()) if starts else (0, 0)
            yield DiffLine(GAP, line)
            continue
        in_old, in_new = marker in "- ", marker in "+ "
        numbers = (old if in_old else None, new if in_new else None) if is_counted else None
        yield DiffLine(marker, line[1:], numbers=numbers)
        old, new = old + in_old, new + in_new


def _with_changed_words(run: list[DiffLine]) -> list[DiffLine]:
    """Only where a few lines were replaced one for one."""
    half = len(run) // 2
    if len(run) > _MOST_LINES_COMPARED or [line.marker for line in run] != ["-"] * half + ["+"] * half:
        return run
    others = run[half:] + run[:half]
    return [
        line._replace(changed=changed_spans(line.text, other.text))
        for line, other in zip(run, others, strict=True)
    ]
