"""The verdict on a symbol in one file."""

from collections.abc import Collection, Mapping, Sequence

from indexer.code.languages import MINOR_LINE_STARTS
from indexer.diff.similarity import shared_start
from indexer.model import FileChange, Mark, Role, Status
from search.query.matcher import Matcher
from search.verdicts.finding import Finding
from search.verdicts.lines import DOUBTFUL, SURE, Lines, as_mailed
from search.verdicts.occurrences import declares, find_occurrences, may_hold
from search.verdicts.replacement import find_replacement
from search.verdicts.rule import Verdict, decide, pick_before_and_after

_MOST_LINES_WEIGHED = 200
_MOST_COUNTERPARTS_WEIGHED = 40
_FOLLOWING_CHARACTERS = 10


def judge_symbol(file: FileChange, matcher: Matcher, only_lines: Collection[int] = ()) -> Finding | None:
    """None when no changed line holds the symbol. `moves` then compares the commit's files."""
    if not may_hold(file, matcher):
        return None
    lines = Lines(file)
    counts, only_in_markup = find_occurrences(lines, matcher)
    if only_lines:
        counts = {at: count for at, count in counts.items() if at in only_lines}
    if not counts:
        return _in_markup(file, matcher)

    marks = lines.marks([at for at in counts if at not in only_in_markup])
    if marks:
        verdict, decisive = _weigh_marks(lines, marks, matcher)
    else:
        verdict, decisive = Verdict.NOISE, list(counts)
    finding = Finding(file, verdict, of_symbol=True, lines=decisive)
    if file.copied_from:
        finding = _in_a_copy(finding, lines)
    return _with_details(finding, lines, counts, marks, matcher)


def _in_markup(file: FileChange, matcher: Matcher) -> Finding | None:
    """For a page compared by its paragraphs: the symbol is on a changed line, but in none of those."""
    mailed = as_mailed(file)
    finding = judge_symbol(mailed, matcher) if mailed is not file else None
    return finding and finding._replace(verdict=Verdict.NOISE, declared=False)


def _weigh_marks(lines: Lines, marks: Mapping[int, str], matcher: Matcher) -> tuple[Verdict, list[int]]:
    """The verdict, and the lines that decide it."""
    sure = [at for at, mark in marks.items() if mark in SURE]
    doubtful = [at for at, mark in marks.items() if mark in DOUBTFUL]
    sides = {lines.side(at) for at in sure}
    verdict = decide(removed="-" in sides, added="+" in sides)
    if verdict == Verdict.CHANGED:
        return verdict, sure
    if sure:
        opposed = [at for at in doubtful if marks[at] == Mark.AMBIGUOUS and lines.side(at) not in sides]
        if opposed or _cut_may_reverse(lines, sure, matcher):
            return Verdict.UNKNOWN, sorted(sure + opposed)
        return verdict, sure
    if shared := [at for at, mark in marks.items() if mark == Mark.SITEWIDE]:
        return Verdict.SITEWIDE, shared
    if doubtful:
        return Verdict.UNKNOWN, doubtful
    if lines.file.only_moved or not lines.file.is_generated:
        return verdict, list(marks)
    is_surely_noise = lines.file.complete or lines.file.role == Role.BUILD_PRODUCT
    return Verdict.NOISE if is_surely_noise else Verdict.UNKNOWN, list(marks)


def _cut_may_reverse(lines: Lines, sure: Sequence[int], matcher: Matcher) -> bool:
    if lines.file.status in (Status.ADDED, Status.REMOVED) and not (lines.file.plus and lines.file.minus):
        return False
    if not lines.file.complete:
        return True
    clipped = any(map(lines.is_clipped, lines.changed))
    return clipped and all(_may_be_past_clip(lines, at, matcher) for at in sure[:_MOST_LINES_WEIGHED])


def _may_be_past_clip(lines: Lines, number: int, matcher: Matcher) -> bool:
    """Whether this line's counterpart on the other side is clipped before the place of the symbol."""
    text = lines.text(number)
    shared = {
        at: shared_start(text, lines.text(at)) for at in lines.opposite(number, _MOST_COUNTERPARTS_WEIGHED)
    }
    counterpart = max(shared, key=shared.__getitem__, default=None)
    if counterpart is None or not lines.is_clipped(counterpart):
        return False
    following = next((text[end : end + _FOLLOWING_CHARACTERS] for _, end in matcher.spans(text)), "")
    if len(following) == _FOLLOWING_CHARACTERS and following in lines.text(counterpart):
        return False
    return lines.is_clipped(number) or shared[counterpart] >= _FOLLOWING_CHARACTERS


def _in_a_copy(finding: Finding, lines: Lines) -> Finding:
    """The new file never had the removed lines: the copy was merely made without them."""
    added = lines.on_side("+", finding.lines)
    if finding.verdict in (Verdict.NOISE, Verdict.UNKNOWN, Verdict.SITEWIDE):
        return finding._replace(is_left_out=not added)
    if added:
        return finding._replace(verdict=Verdict.ADDED, lines=added)
    return finding._replace(verdict=Verdict.CHANGED, is_left_out=True)


def _with_details(
    finding: Finding, lines: Lines, counts: Mapping[int, int], marks: Mapping[int, str], matcher: Matcher
) -> Finding:
    """Adds all that a record and a display need to a finding that has its verdict and decisive lines."""
    decisive = finding.lines
    declaring, unsure, replaced_by = [], [], None
    if finding.verdict != Verdict.NOISE and not finding.is_left_out:
        declaring = [at for at in decisive if declares(lines, at, matcher)]
    if not declaring:
        unsure = [at for at, mark in marks.items() if mark in DOUBTFUL and declares(lines, at, matcher)]
    if finding.verdict == Verdict.REMOVED and lines.file.plus:
        replaced_by = find_replacement(lines, decisive, matcher)
    before, after = _before_and_after(lines, decisive, declaring, matcher)

    def occurrences(side: str, numbers: Collection[int]) -> int:
        return sum(counts[at] for at in lines.on_side(side, numbers))

    return finding._replace(
        plus=occurrences("+", counts),
        minus=occurrences("-", counts),
        before=before,
        after=after,
        replaced_by=replaced_by,
        declared=bool(declaring),
        owner=_owner(lines, declaring[0]) if declaring and not lines.file.is_generated else "",
        is_repeated=all(marks.get(at) == Mark.REPEATED for at in decisive),
        unsure_declaration=bool(unsure),
        lines=sorted({*decisive, *unsure}),
        removed_text=[lines.text(at) for at in lines.on_side("-", declaring or decisive)],
        added_text=[lines.text(at) for at in lines.on_side("+", declaring or decisive)],
        uses=max(occurrences("-", decisive), occurrences("+", decisive)),
    )


def _owner(lines: Lines, number: int) -> str:
    scopes = (found.scope for found in lines.declarations(lines.side(number)) if found.line == number)
    return "".join(next(scopes, ())[:1])


def _before_and_after(
    lines: Lines, decisive: Sequence[int], declaring: Sequence[int], matcher: Matcher
) -> tuple[str | None, str | None]:
    declarations = set(declaring)

    def weakness(at: int) -> tuple[bool, ...]:
        text = lines.text(at)
        is_in_menu = lines.file.is_generated and lines.all_marks[at] == Mark.REPEATED
        is_bare_word = " " not in text
        hides_declared_name = at in declarations and (lines.declares(at) or "") not in text
        return (
            at not in declarations,
            is_in_menu,
            lines.is_clipped(at),
            not matcher.may_match(text),
            text.startswith(MINOR_LINE_STARTS),
            is_bare_word,
            hides_declared_name,
        )

    def choices(side: str) -> list[int]:
        return (lines.on_side(side, declaring) or lines.on_side(side, decisive))[:_MOST_LINES_WEIGHED]

    def is_one_edit(old: int, new: int) -> bool:
        return lines.in_one_edit(old, new) or (old in declarations and new in declarations)

    before, after = pick_before_and_after(choices("-"), choices("+"), lines.text, is_one_edit, weakness)
    return _excerpt(lines, before, matcher), _excerpt(lines, after, matcher)


def _excerpt(lines: Lines, number: int | None, matcher: Matcher) -> str | None:
    if number is None:
        return None
    text = lines.text(number)
    if not lines.file.is_generated and not matcher.spans(text):
        text = " ".join(lines.written(number).split())  # people wrote the symbol inside a tag
    return lines.excerpt(number, next((start for start, _ in matcher.spans(text)), 0), text)
