"""A finding's hunks, cut down to the lines that matter, with the words that changed picked out."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple
lazy from difflib import SequenceMatcher  # a plain search picks out no words

from indexer.diff.similarity import pair_lines, shared_start
from indexer.model import Mark
from search.query.matcher import Span
from search.verdicts.finding import Finding
from search.verdicts.lines import EXCERPT_CHARACTERS, Lines, shorten
from search.verdicts.rule import Verdict

_TOKEN = re.compile(r"\w+|\s+|.")
_MOST_TOKENS = 400
_SMALL_BLOCK = 8
_SEEN_BY_READERS = (Mark.REAL, Mark.REPEATED, Mark.SITEWIDE)
GAP = "@"


class DiffLine(NamedTuple):
    marker: str
    """`-`, `+`, a blank for context, or GAP between separate places."""
    text: str = ""
    changed: Sequence[Span] = ()
    numbers: tuple[int | None, int | None] | None = None
    """In the old and in the new file, where those are known."""

    @property
    def parts(self) -> list[tuple[str, bool]]:
        """The text in stretches, each with whether it changed."""
        edges = [0, *(edge for span in self.changed for edge in span), len(self.text)]
        return [(self.text[start:end], bool(at % 2)) for at, (start, end) in enumerate(pairwise(edges))]


def before_and_after(
    before: str | None, after: str | None, width: int = EXCERPT_CHARACTERS
) -> list[DiffLine]:
    """Each is shortened around where they differ. A line that only moved is shown once."""
    differ = shared_start(before or "", after or "")
    sides = [(" ", before)] if before == after else [("-", before), ("+", after)]
    return [DiffLine(marker, shorten(text, differ, width)) for marker, text in sides if text]


def with_changed_words(lines: Sequence[DiffLine]) -> Sequence[DiffLine]:
    """For the lines of `before_and_after`."""
    if len(lines) < 2:
        return lines
    old, new = lines
    return [
        old._replace(changed=changed_spans(old.text, new.text)),
        new._replace(changed=changed_spans(new.text, old.text)),
    ]


def diff_lines(finding: Finding, *, context: int, most: int | None = None) -> Iterator[DiffLine]:
    """Around the first `most` lines that carry the verdict. A page's real changes lose their markup."""
    lines = Lines(finding.file)
    finding = finding._replace(lines=finding.lines[:most])
    wanted = _with_counterparts(lines, finding) if finding.of_symbol else set(finding.lines)
    as_written = finding.verdict == Verdict.NOISE or not finding.file.is_generated
    removed, added = (
        {at: _text(lines, at, as_written) for at in lines.on_side(side, wanted)} for side in "-+"
    )
    counterparts = pair_lines(removed, added)
    counterparts |= {new: old for old, new in counterparts.items()}
    near = {at + step for at in wanted for step in range(-context, context + 1)}
    previous = None
    for at in sorted(
        wanted | {at for at in near if 0 < at < len(lines.raw) and _is_context(lines, at, as_written)}
    ):
        if previous is not None and any(_separates(lines, between) for between in range(previous + 1, at)):
            yield DiffLine(GAP)
        previous = at
        yield _make_line(lines, at, counterparts.get(at), as_written)


def _with_counterparts(lines: Lines, finding: Finding) -> set[int]:
    """A removed use reads better beside the line that replaced it."""
    wanted = set(finding.lines)
    for block in {block.start: block for block in map(lines.block, finding.lines)}.values():
        if len(block.removed) + len(block.added) <= _SMALL_BLOCK:
            wanted.update(block.removed, block.added)
            continue
        pairs = pair_lines(*({at: lines.text(at) for at in side} for side in (block.removed, block.added)))
        wanted.update(at for pair in pairs.items() if wanted.intersection(pair) for at in pair)
    return wanted


def _is_context(lines: Lines, number: int, as_written: bool) -> bool:
    return lines.side(number) == " " and (as_written or not lines.readable or bool(lines.readable[number]))


def _separates(lines: Lines, number: int) -> bool:
    rendering = lines.file.rendering
    return (
        lines.side(number) == "@"
        or not rendering
        or not rendering.marks
        or rendering.marks[number] == Mark.CONTEXT
    )


def _text(lines: Lines, number: int, as_written: bool) -> str:
    if as_written:
        return lines.written(number).rstrip("\r").expandtabs(4)
    if lines.readable and lines.file.is_generated and lines.all_marks.get(number) == Mark.CANCELLED:
        return lines.readable[number]  # blank where there is only markup, since none of it changed
    return lines.text(number)


def _make_line(lines: Lines, number: int, counterpart: int | None, as_written: bool) -> DiffLine:
    text = _text(lines, number, as_written)
    other = _text(lines, counterpart, as_written) if counterpart is not None else None
    if counterpart is not None and text == other and lines.all_marks[number] in _SEEN_BY_READERS:
        linked = lines.with_links((number, counterpart))
        text, other = linked if linked[0] != linked[1] else (text, other)
    changed = changed_spans(text, other) if other is not None else []
    shown = lines.excerpt(number, shared_start(text, other) if other and other != text else 0, text)
    shift = 0 if len(text) < EXCERPT_CHARACTERS else max(0, text.find(shown[1:-1]) - 1)
    visible = [
        (start - shift, min(end - shift, len(shown)))
        for start, end in changed
        if 0 <= start - shift < len(shown)
    ]
    return DiffLine(lines.side(number), shown, visible)


def changed_spans(text: str, other: str) -> list[Span]:
    """Only the words after the common start are aligned, and only so many, whatever the line's length."""
    own, others = _TOKEN.findall(text), _TOKEN.findall(other)
    same = next(
        (at for at, pair in enumerate(zip(own, others, strict=False)) if pair[0] != pair[1]),
        min(len(own), len(others)),
    )
    offset = sum(map(len, own[:same]))
    own, others = own[same : same + _MOST_TOKENS], others[same : same + _MOST_TOKENS]
    spans = []
    for tag, start, end, _, _ in SequenceMatcher(None, own, others, autojunk=False).get_opcodes():
        length = sum(map(len, own[start:end]))
        if tag != "equal" and length:
            spans.append((offset, offset + length))
        offset += length
    return spans
