"""The verdict on a symbol in one file."""

from collections.abc import Mapping, Sequence
from heapq import nsmallest

from indexer.likeness import likeness, shared_start
from indexer.model import FileChange, Mark, Status
from search.lines import DOUBTFUL, SURE, Lines
from search.matcher import Matcher
from search.records import Finding, Verdict
from search.replacement import find_replacement

_MOST_LINES_WEIGHED = 200
_MOST_TWINS_WEIGHED = 40
_FOLLOWING_CHARACTERS = 10
_COMMENT_STARTS = ("#", "//", "/*", "*", "import ", "from ")


def judge_symbol(file: FileChange, matcher: Matcher) -> Finding | None:
    """None when no changed line holds the symbol."""
    reading = file.reading
    texts = (file.hunks, reading.text, " ".join(reading.declared.values())) if reading else (file.hunks,)
    if not any(map(matcher.may_match, texts)):
        return None
    lines = Lines(file)
    counts, unseen = _count(lines, matcher)
    if not counts:
        return None
    marks = {**lines.marks(list(counts)), **dict.fromkeys(unseen, Mark.CANCELLED)}
    verdict, telling = _decide(lines, marks, matcher)
    declaring = [at for at in telling if _declares(lines, at, matcher)] if verdict != Verdict.NOISE else []
    removed, added = (lines.on_side(side, declaring or telling) for side in "-+")
    before, after = _evidence(lines, telling, declaring, marks, matcher)
    return Finding(
        file,
        verdict,
        plus=sum(counts[at] for at in lines.on_side("+", counts)),
        minus=sum(counts[at] for at in lines.on_side("-", counts)),
        before=before,
        after=after,
        replaced_by=find_replacement(lines, telling, matcher)
        if verdict == Verdict.REMOVED and file.plus
        else None,
        declared=bool(declaring),
        of_symbol=True,
        is_echo=all(marks[at] == Mark.ECHO for at in telling),
        lines=telling,
        gone=[lines.text(at) for at in removed],
        come=[lines.text(at) for at in added],
        uses=max(sum(counts[at] for at in lines.on_side(side, telling)) for side in "-+"),
    )


def _count(lines: Lines, matcher: Matcher) -> tuple[dict[int, int], list[int]]:
    """Occurrences by changed line, and the lines of a generated page where no reader meets them."""
    counts, unseen = {}, []
    reading, generated = lines.file.reading, lines.file.is_generated
    for at in lines.changed:
        written = len(matcher.spans(lines.written(at))) if matcher.may_match(lines.raw[at]) else 0
        read = len(matcher.spans(lines.readable[at])) if lines.readable else 0
        if reading and at in reading.declared and not read:
            read = len(matcher.spans(reading.declared[at]))
        if written or read:
            counts[at] = read or written if generated else max(read, written)
            if generated and not read and not _in_link(lines.written(at), matcher):
                unseen.append(at)
    return counts, unseen


def _in_link(markup: str, matcher: Matcher) -> bool:
    from indexer.pages.markup import named_in_markup  # its patterns take milliseconds to compile

    return bool(matcher.spans(named_in_markup(markup)))


def _decide(lines: Lines, marks: Mapping[int, str], matcher: Matcher) -> tuple[Verdict, list[int]]:
    """The verdict, and the lines that carry it."""
    sure = [at for at, mark in marks.items() if mark in SURE]
    doubtful = [at for at, mark in marks.items() if mark in DOUBTFUL]
    sides = {lines.side(at) for at in sure}
    if len(sides) == 2:
        return Verdict.CHANGED, sure
    if not sure:
        if doubtful:
            return Verdict.UNKNOWN, doubtful
        return Verdict.NOISE if lines.file.is_generated else Verdict.MOVED, list(marks)
    opposed = [at for at in doubtful if marks[at] == Mark.OPEN and lines.side(at) not in sides]
    if opposed or _cut_may_reverse(lines, sure, matcher):
        return Verdict.UNKNOWN, sorted(sure + opposed)
    return Verdict.ADDED if "+" in sides else Verdict.REMOVED, sure


def _cut_may_reverse(lines: Lines, sure: Sequence[int], matcher: Matcher) -> bool:
    if lines.file.status in (Status.ADDED, Status.REMOVED) and not (lines.file.plus and lines.file.minus):
        return False
    if not lines.file.complete:
        return True
    clipped = any(map(lines.is_clipped, lines.changed))
    return clipped and all(_may_be_past_clip(lines, at, matcher) for at in sure[:_MOST_LINES_WEIGHED])


def _may_be_past_clip(lines: Lines, number: int, matcher: Matcher) -> bool:
    """Whether this line's twin on the other side is clipped before the place of the symbol."""
    block = lines.block(number)
    own, others = (
        lines.on_side(lines.side(number), block),
        [at for at in block if lines.side(at) != lines.side(number)],
    )
    near = max(0, own.index(number) * len(others) // len(own) - _MOST_TWINS_WEIGHED // 2)
    text = lines.text(number)
    shared = {at: shared_start(text, lines.text(at)) for at in others[near : near + _MOST_TWINS_WEIGHED]}
    twin = max(shared, key=shared.__getitem__, default=None)
    if twin is None or not lines.is_clipped(twin):
        return False
    following = next((text[end : end + _FOLLOWING_CHARACTERS] for _, end in matcher.spans(text)), "")
    if len(following) == _FOLLOWING_CHARACTERS and following in lines.text(twin):
        return False
    return lines.is_clipped(number) or shared[twin] >= _FOLLOWING_CHARACTERS


def _declares(lines: Lines, number: int, matcher: Matcher) -> bool:
    name = lines.declares(number)
    if not name:
        return False
    # A regular expression or a phrase may take in more of the line than the name.
    return any(end == len(name) for _, end in matcher.spans(name)) or any(
        name in lines.text(number)[start:end] for start, end in matcher.spans(lines.text(number))
    )


def _evidence(
    lines: Lines, telling: Sequence[int], declaring: Sequence[int], marks: Mapping[int, str], matcher: Matcher
) -> tuple[str | None, str | None]:
    declarations = set(declaring)

    def weakness(at: int) -> tuple[bool, ...]:
        text = lines.text(at)
        return (
            at not in declarations,
            marks[at] == Mark.ECHO,
            lines.is_clipped(at),
            not matcher.may_match(text),
            text.startswith(_COMMENT_STARTS),
            " " not in text,
            at in declarations and (lines.declares(at) or "") not in text,
        )

    def weighed(side: str) -> list[int]:
        return (
            lines.on_side(side, declaring)[:_MOST_LINES_WEIGHED]
            or lines.on_side(side, telling)[:_MOST_LINES_WEIGHED]
        )

    before = nsmallest(1, weighed("-"), key=weakness)
    old = lines.text(before[0]) if before else ""
    after = nsmallest(
        1, weighed("+"), key=lambda at: (-likeness(old, lines.text(at)) if old else 0, weakness(at))
    )
    shown = [_excerpt(lines, side[0], matcher) if side else None for side in (before, after)]
    return shown[0], shown[1]


def _excerpt(lines: Lines, number: int, matcher: Matcher) -> str:
    text = lines.text(number)
    if not lines.file.is_generated and not matcher.spans(text):
        text = " ".join(lines.written(number).split())  # people wrote the symbol inside a tag
    return lines.excerpt(number, next((start for start, _ in matcher.spans(text)), 0), text)
