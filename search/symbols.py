"""The verdict on a symbol in one file."""

import re
from collections.abc import Collection, Mapping, Sequence
from heapq import nsmallest

from indexer.likeness import likeness, shared_start
from indexer.model import CLIP, FileChange, Mark, Role, Status
from search.lines import DOUBTFUL, SURE, Lines
from search.matcher import Matcher, TextMatcher
from search.records import Finding, Verdict
from search.replacement import find_replacement

_MOST_LINES_WEIGHED = 200
_MOST_TWINS_WEIGHED = 40
_FOLLOWING_CHARACTERS = 10
_NAME = re.compile(r"\w+(?:(?:::|\.)~?\w+)*")
_COMMENT_STARTS = ("#", "//", "/*", "*", "import ", "from ")


def judge_symbol(file: FileChange, matcher: Matcher, wanted: Collection[str] = ()) -> Finding | None:
    """None when no changed line holds the symbol, or when some verdicts are wanted and it has another."""
    if wanted and not any(_may_have(file, verdict) for verdict in wanted):
        return None
    page = file.rendering
    texts = (file.hunks, page.text, " ".join(page.declared.values())) if page else (file.hunks,)
    if not any(map(matcher.may_match, texts)):
        return None
    lines = Lines(file)
    possible = [at for at in matcher.possible_lines(file.hunks) if lines.side(at) in ("+", "-")]
    # A regular expression may match a line and not its re-indented twin.
    only_moves = wanted == {Verdict.MOVED} and isinstance(matcher, TextMatcher)
    if only_moves and any(matcher.spans(lines.written(at)) for at in lines.without_twin(possible)):
        return None
    counts, unseen = _count(lines, set(possible), matcher)
    if not counts:
        return None
    plus, minus = (sum(counts[at] for at in lines.on_side(side, counts)) for side in "+-")
    marks = lines.marks([at for at in counts if at not in unseen])
    verdict, telling = _decide(lines, marks, matcher) if marks else (Verdict.NOISE, list(counts))
    left_out = bool(file.copied_from) and not lines.on_side("+", telling)
    if file.copied_from and verdict not in (Verdict.NOISE, Verdict.UNKNOWN):
        # The new file never had the removed lines: the copy was merely made without them.
        verdict, telling = (
            (Verdict.CHANGED, telling) if left_out else (Verdict.ADDED, lines.on_side("+", telling))
        )
    if wanted and verdict not in wanted:
        return None
    real = verdict != Verdict.NOISE and not left_out
    declaring = [at for at in telling if _declares(lines, at, matcher)] if real else []
    unsure = [
        at
        for at, mark in marks.items()
        if mark in DOUBTFUL and not declaring and _declares(lines, at, matcher)
    ]
    gone, come = ([lines.text(at) for at in lines.on_side(side, declaring or telling)] for side in "-+")
    replaced = verdict == Verdict.REMOVED and file.plus
    return Finding(
        file,
        verdict,
        plus,
        minus,
        *_evidence(lines, telling, declaring, matcher),
        replaced_by=find_replacement(lines, telling, matcher) if replaced else None,
        declared=bool(declaring),
        of_symbol=True,
        is_echo=all(marks.get(at) == Mark.ECHO for at in telling),
        is_left_out=left_out,
        unsure_declaration=bool(unsure),
        lines=sorted({*telling, *unsure}),
        gone=gone,
        come=come,
        uses=max(sum(counts[at] for at in lines.on_side(side, telling)) for side in "-+"),
    )


def _may_have(file: FileChange, verdict: str) -> bool:
    """For any symbol. A search for a rare verdict would otherwise judge thousands of files."""
    match verdict:
        case Verdict.MOVED:
            return bool(file.plus and file.minus) and not file.is_generated
        case Verdict.CHANGED:
            return bool((file.plus and file.minus) or file.copied_from or file.stripped)
        case Verdict.UNKNOWN:
            return not file.complete or bool(file.open_lines) or CLIP in file.hunks
    return verdict != Verdict.NOISE or file.is_generated


def _count(lines: Lines, possible: set[int], matcher: Matcher) -> tuple[dict[int, int], set[int]]:
    """Occurrences by changed line, and the lines of a generated page where no reader meets them."""
    counts, unseen = {}, set()
    rendering, generated = lines.file.rendering, lines.file.is_generated
    for at in lines.changed if rendering else sorted(possible):
        written = len(matcher.spans(lines.written(at))) if at in possible else 0
        read = len(matcher.spans(lines.readable[at])) if lines.readable else 0
        if rendering and at in rendering.declared and not read:
            read = len(matcher.spans(rendering.declared[at]))
        if written or read:
            counts[at] = read or written if generated else max(read, written)
            if generated and not read and not _in_link(lines.written(at), matcher):
                unseen.add(at)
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
        if not lines.file.is_generated:
            return Verdict.MOVED, list(marks)
        return (
            Verdict.NOISE if lines.file.complete or lines.file.role == Role.BY_PRODUCT else Verdict.UNKNOWN,
            list(marks),
        )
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
    text = lines.text(number)
    shared = {at: shared_start(text, lines.text(at)) for at in lines.opposite(number, _MOST_TWINS_WEIGHED)}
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
    text = lines.text(number)
    return any(end == len(name) for _, end in matcher.spans(name)) or any(
        name in _NAME.findall(text, start, end) for start, end in matcher.spans(text)
    )


def _evidence(
    lines: Lines, telling: Sequence[int], declaring: Sequence[int], matcher: Matcher
) -> tuple[str | None, str | None]:
    declarations = set(declaring)

    def weakness(at: int) -> tuple[bool, ...]:
        text = lines.text(at)
        return (
            at not in declarations,
            lines.file.is_generated and lines.all_marks[at] == Mark.ECHO,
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
