"""The one parser of git diffs. It reads what a mailer left of them, cut or stripped."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from indexer.code.languages import language_of
from indexer.diff.clips import CLIP_MARK, DEFAULT_LENGTH, mark_clipped
from indexer.diff.combined import count_combined
from indexer.diff.diffstat import StatRow, WaitingRows, unquote_path
from indexer.diff.hunks import Counted, count_intact
from indexer.diff.stripped import count_stripped
from indexer.model import SHORTENED, FileChange, Status

FILE_START = re.compile(r"\ndiff --(?=git |cc |combined )")
_HEADER_LINE = re.compile(
    r"^(index|new file|deleted file|rename from|rename to|copy from|copy to|Binary files|"
    r"GIT binary|---|\+\+\+) (.*)",
    re.MULTILINE,
)


class Damage(NamedTuple):
    """What the mailer and the archive did to a diff."""

    cut: bool = False
    stripped: bool = False
    clipped_at: int = DEFAULT_LENGTH
    """The length of a clipped line."""


def parse_diff(text: str, rows: Sequence[StatRow], damage: Damage) -> tuple[FileChange, ...]:
    """Every file of a commit: those with a diff in `text`, and those named only by the diffstat."""
    sections = FILE_START.split(f"\n{text}")[1:]
    waiting = WaitingRows(rows)
    files: dict[str, FileChange] = {}
    for number, section in enumerate(sections, 1):
        header, found, hunks = section.partition("\n@@")
        file = _parse_header(header)
        earlier = files.get(file.path)
        row = None if earlier else waiting.take(file.path)
        cut = damage.cut and number == len(sections)
        file = with_hunks(file, f"@@{hunks}".rstrip("\n") if found else "", row, damage._replace(cut=cut))
        if file.path and not (cut and file.path.endswith(CLIP_MARK)):
            files[file.path] = _join_type_change(earlier, file) if earlier else file
    unseen = [row.as_file() for row in waiting.left_over() if row.path not in files]
    return _tell_copies((*files.values(), *unseen)) if unseen else tuple(files.values())


def trim_lines(text: str) -> str:
    """Without the blanks and CRs that editors leave at the ends of lines."""
    if " \n" in text or "\r" in text:
        text = "\n".join([line.rstrip(" \r") for line in text.split("\n")])
    return text.rstrip(" ")


def _tell_copies(files: Sequence[FileChange]) -> tuple[FileChange, ...]:
    """A diffstat writes `a => b` for copies too. Git finds copies only of files that the commit touches."""
    uses = Counter(path for file in files for path in (file.path, file.old_path))
    tails = {path.removeprefix(SHORTENED) for path in uses if path.startswith(SHORTENED)}

    def may_be_copy(old: str) -> bool:
        return uses[old] > 1 or any(old[start:] in tails for start in range(len(SHORTENED) + 1, len(old)))

    return tuple(
        as_copy(file)
        if file.status == Status.LISTED and file.old_path and may_be_copy(file.old_path)
        else file
        for file in files
    )


def as_copy(file: FileChange) -> FileChange:
    return file._replace(old_path="", copied_from=file.old_path)


def with_hunks(file: FileChange, hunks: str, row: StatRow | None, damage: Damage) -> FileChange:
    """Count the hunks, and judge against the diffstat's row whether any of them are missing."""
    combined = hunks.startswith("@@@")
    stated = row.lines if row and not combined else None
    if combined:
        counted = count_combined(hunks, file.path)
    elif not hunks:
        counted = Counted("", 0, 0, True)
    elif damage.stripped:
        counted = count_stripped(hunks, stated, cut=damage.cut)
    else:
        counted = count_intact(hunks)
    if file.binary and language_of(file.path).endings:
        complete = False  # an attribute made the mailer call source code binary
    elif stated is None:
        complete = file.binary or (counted.whole and not damage.cut)
    else:
        complete = counted.plus + counted.minus >= stated and not (damage.cut and counted.ambiguous_lines)
    return file._replace(
        hunks=mark_clipped(counted.hunks, damage.clipped_at, stripped=damage.stripped),
        plus=counted.plus,
        minus=counted.minus,
        ambiguous_lines=counted.ambiguous_lines,
        stated_lines=stated,
        same_size=bool(row and row.same_size),
        complete=complete,
        stripped=damage.stripped,
    )


def _parse_header(header: str) -> FileChange:
    first, _, rest = trim_lines(header).partition("\n")
    fields = dict(_HEADER_LINE.findall(rest))
    old_path = unquote_path(fields.get("rename from", ""))
    if "new file" in fields or "copy to" in fields:
        status = Status.ADDED
    elif "deleted file" in fields:
        status = Status.REMOVED
    else:
        status = Status.RENAMED if old_path else Status.MODIFIED
    old_blob, _, new_blob = fields.get("index", "").partition(" ")[0].partition("..")
    return FileChange(
        _find_path(first, fields),
        status,
        old_path,
        unquote_path(fields.get("copy from", "")),
        _blob(old_blob.partition(",")[0]),
        _blob(new_blob),
        binary="Binary files" in fields or "GIT binary" in fields,
    )


def _find_path(first_line: str, fields: dict[str, str]) -> str:
    if moved_to := fields.get("rename to") or fields.get("copy to"):
        return unquote_path(moved_to)
    kind, _, names = first_line.partition(" ")
    if kind != "git":
        return unquote_path(names)
    for label in (fields.get("+++"), fields.get("---")):
        if label and label != "/dev/null":
            return _without_side(label.partition("\t")[0])
    # Both halves name the same path, which may hold blanks.
    return _without_side(names[len(names) // 2 + 1 :])


def _without_side(label: str) -> str:
    path = unquote_path(label)
    return path[2:] if path.startswith(("a/", "b/")) else path


def _blob(text: str) -> str:
    """Git writes zeros for the side on which a file does not exist."""
    return text if text.strip("0") and not text.strip("0123456789abcdef") else ""


def _join_type_change(removal: FileChange, addition: FileChange) -> FileChange:
    """Git shows a file that became a link as two diffs under one diffstat row."""
    return addition._replace(
        status=Status.MODIFIED,
        old_blob=removal.old_blob,
        plus=removal.plus + addition.plus,
        minus=removal.minus + addition.minus,
        ambiguous_lines=(),
        hunks="\n".join(filter(None, (removal.hunks, addition.hunks))),
    )
