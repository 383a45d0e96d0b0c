"""The verdict on a file as a whole, for a page, a commit or an export."""

from collections.abc import Sequence

from indexer.diff.similarity import shared_start
from indexer.model import FileChange, Mark, Role, Status
from search.verdicts.boilerplate import first_telling_line
from search.verdicts.finding import Finding
from search.verdicts.lines import DOUBTFUL, SURE, Lines, as_mailed
from search.verdicts.rule import Verdict, pick_before_and_after

_BY_STATUS: dict[str, Verdict] = {
    Status.ADDED: Verdict.ADDED,
    Status.REMOVED: Verdict.REMOVED,
    Status.RENAMED: Verdict.MOVED,
}
_MOST_LINES_WEIGHED = 50
_MOST_HEADER_LINES = 120


def judge_file(file: FileChange) -> Finding:
    rendering = file.rendering
    by_status = Verdict.NOISE if file.role == Role.BUILD_PRODUCT else _BY_STATUS.get(file.status)
    if file.has_no_diff:
        # Most built pages that a deploy touches differ only in markup.
        return Finding(file, by_status or (Verdict.UNKNOWN if file.is_built_page else Verdict.CHANGED))
    lines = Lines(file)
    if file.is_of_whole_push:
        return Finding(
            file, Verdict.UNKNOWN, None, None, *_before_and_after(lines, lines.changed), lines=lines.changed
        )
    verdict, decisive = _judge_generated(lines) if file.is_generated else (Verdict.CHANGED, lines.changed)
    if verdict == Verdict.NOISE and not by_status and file.is_built_page:
        lines = Lines(file := as_mailed(file))
        decisive = lines.changed
    telling = without_repeats(file, decisive)
    before, after = _before_and_after(lines, lines.on_side("+", telling) if file.copied_from else telling)
    if rendering and rendering.synopsis and not rendering.declared:
        before, after = (
            (rendering.synopsis, None) if file.status == Status.REMOVED else (None, rendering.synopsis)
        )
    if file.old_path and not decisive:
        before, after = file.old_path, file.path
    marks = rendering.marks if rendering else ""
    return Finding(
        file,
        by_status or verdict,
        file.plus,
        file.minus,
        before,
        after,
        is_repeated=Mark.REPEATED in marks and Mark.REAL not in marks and Mark.REARRANGED not in marks,
        lines=decisive,
    )


def without_repeats(file: FileChange, numbers: Sequence[int]) -> Sequence[int]:
    """Unless there are no others. A page's table of contents stands above the edit that it repeats."""
    marks = file.rendering.marks if file.rendering else ""
    own = [at for at in numbers if marks[at] != Mark.REPEATED] if marks else []
    return own or numbers


def _judge_generated(lines: Lines) -> tuple[Verdict, list[int]]:
    file, marks = lines.file, lines.all_marks
    if real := [at for at, mark in marks.items() if mark in SURE or mark == Mark.REARRANGED]:
        return Verdict.CHANGED, real
    if file.role == Role.BUILD_PRODUCT:
        return Verdict.NOISE, lines.changed
    doubtful = [at for at, mark in marks.items() if mark in DOUBTFUL]
    if doubtful or not file.complete:
        return Verdict.UNKNOWN, doubtful
    if shared := [at for at, mark in marks.items() if mark == Mark.SITEWIDE]:
        return Verdict.SITEWIDE, shared
    return Verdict.NOISE if file.hunks else Verdict.CHANGED, lines.changed


def _before_and_after(lines: Lines, decisive: Sequence[int]) -> tuple[str | None, str | None]:
    """The first removed line that says something, and the added line most like it."""
    removed, added = (_most_informative(lines, lines.on_side(side, decisive)) for side in "-+")
    old, new = pick_before_and_after(removed, added, lines.text, lines.in_one_edit)
    if old is None or new is None:
        return None if old is None else lines.excerpt(old), None if new is None else lines.excerpt(new)
    texts = [lines.text(old), lines.text(new)]
    if texts[0] == texts[1] and (
        not lines.file.is_generated or lines.all_marks[old] in (*SURE, Mark.SITEWIDE)
    ):
        texts = lines.with_links((old, new))
    differ = shared_start(*texts) if texts[0] != texts[1] else 0
    return lines.excerpt(old, differ, texts[0]), lines.excerpt(new, differ, texts[1])


def _most_informative(lines: Lines, numbers: list[int]) -> list[int]:
    rendering = lines.file.rendering
    if rendering and lines.file.is_generated:
        declared = [at for at in numbers if at in rendering.declared]
        numbers = declared or numbers
    elif lines.file.status in (Status.ADDED, Status.REMOVED):
        header = [lines.written(at) for at in numbers[:_MOST_HEADER_LINES]]
        numbers = numbers[first_telling_line(header) or 0 :]
    first = numbers[:_MOST_LINES_WEIGHED]
    readable = [at for at in first if (lines.readable[at] if lines.readable else lines.raw[at][1:].strip())]
    return readable or [at for at in first if lines.raw[at][1:].strip()]
