"""The commits that edited the lines inside a definition, as `git log -L` finds them.

The file's diffs are applied in turn, to learn where the definition is in the end. From there its range of
lines is followed back, from each blob to the one that the diff was made against. Where that chain breaks, the
definition is looked up again in the text of that time.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from indexer.code.declarations import Declaration, declarations_in_file, end_of
from indexer.code.languages import find_declared
from indexer.model import Commit, FileChange, Status
from search.summary.definitions import Definition
from search.summary.file_history import blob_key, file_history
from search.summary.file_text import Places, Text
from search.summary.main_line import MainLine
from search.summary.names import fits
from search.summary.subject import DiffLines

_LONGEST_UNSEEN_STRETCH = 20  # lines; past that, another member of the class has likely begun


class BodyHistory(NamedTuple):
    edits: list[DiffLines]
    starts: list[Commit]
    """Those of the edits before which the file had none of its lines."""
    breaks: int
    """How often the definition had to be looked up again."""
    without_diff: int
    """Commits that changed the file while it had the definition, but whose diff is missing."""


def find_body_history(main_line: MainLine, definition: Definition) -> BodyHistory:
    versions = file_history(main_line, definition.repo, definition.path, definition.end)
    path, sought = definition.path, definition.declaration
    ranges_by_blob: dict[str, list[range]] = {}
    edits, starts, breaks, without_diff = [], [], 0, 0
    for version in reversed(versions):
        commit, file = version.commit, version.file
        if file.old_path and file.complete and not file.hunks:
            continue  # only renamed
        new_ranges = ranges_by_blob.get(blob_key(file.new_blob))
        if new_ranges is None:
            new_ranges = _locate(path, version.text(), sought)
            breaks += bool(new_ranges and ranges_by_blob)
        without_diff += bool(new_ranges) and not file.complete
        if new_ranges:
            lines, old_ranges = _follow_back(file, version.places, new_ranges)
        else:
            # It may have been removed here, or before a diff that is missing.
            is_removal = bool(file.minus) and sought.name in file.hunks
            lines, old_ranges = [], _locate(path, version.patched().old, sought) if is_removal else []
        if new_ranges and (file.copied_from or not old_ranges):
            starts.append(commit)
        if lines or (new_ranges and file.copied_from):
            edits.append(DiffLines(commit, file.path, lines))
        if file.copied_from:
            break  # as git does: the original has a history of its own
        if lines:
            sought = _under_its_old_name(path, sought, version.patched().old, old_ranges)
        if file.old_blob and (old_ranges or new_ranges or blob_key(file.new_blob) in ranges_by_blob):
            ranges_by_blob[blob_key(file.old_blob)] = old_ranges
    is_start_unseen = bool(edits) and versions[0].file.status != Status.ADDED and not definition.start
    return BodyHistory(edits, starts, breaks + is_start_unseen, without_diff)


def _locate(path: str, text: Text, sought: Declaration) -> list[range]:
    """One range for each overload."""
    if not any(line and sought.name in line for line in text):
        return []
    lines = [line or "" for line in text]
    named = [found for found in declarations_in_file(path, lines) if found.name == sought.name]
    fitting = [found for found in named if fits(sought.scope, found.scope)]
    if (
        not fitting
        and len(named) == 1
        and sought.scope
        and not any(sought.scope[-1] in line for line in lines)
    ):
        fitting = named  # its class had another name
    ranges = [range(found.line, end_of(path, lines, found)) for found in fitting]
    return [_up_to_unseen(text, found) for found in ranges] if sought.scope else ranges


def _up_to_unseen(text: Text, lines: range) -> range:
    unseen = 0
    for at in lines:
        unseen = unseen + 1 if text[at] is None else 0
        if unseen > _LONGEST_UNSEEN_STRETCH:
            return range(lines.start, at - unseen + 1)
    return lines


def _follow_back(file: FileChange, places: Places, ranges: list[range]) -> tuple[list[int], list[range]]:
    """The changed hunk lines within these ranges of the new text, and the ranges in the old text."""
    runs = _runs(file.hunks.split("\n"), places)
    lines, old_ranges = [], []
    for new in ranges:
        start, stop = new.start, new.stop
        for run in runs:
            growth = len(run.new) - len(run.old)
            if run.new.stop <= new.start:
                start, stop = start - growth, stop - growth
            elif run.new.start < new.stop:
                lines += [at for at in run.lines if at in run.removed or places[at][1] in new]
                start = run.old.start if run.new.start <= new.start else start
                stop = run.old.stop if run.new.stop >= new.stop else stop - growth
        if stop > start:
            old_ranges.append(range(start, stop))
    return sorted(set(lines)), old_ranges


class _Run(NamedTuple):
    """Changed lines with no unchanged one between them."""

    lines: list[int]
    removed: set[int]
    old: range
    new: range


def _runs(lines: Sequence[str], places: Places) -> list[_Run]:
    runs = []
    for is_changed, group in groupby(places, key=lambda at: lines[at][:1] in ("+", "-")):
        numbers = list(group)
        if is_changed:
            removed = {at for at in numbers if lines[at][0] == "-"}
            old, new = places[numbers[0]]
            runs.append(
                _Run(
                    numbers,
                    removed,
                    range(old, old + len(removed)),
                    range(new, new + len(numbers) - len(removed)),
                )
            )
    return runs


def _under_its_old_name(path: str, sought: Declaration, old: Text, ranges: list[range]) -> Declaration:
    names = (find_declared(path, old[at] or "") for lines in ranges[:1] for at in lines if at < len(old))
    return sought._replace(name=next(filter(None, names), sought.name).rpartition("::")[2])
