"""The declared symbols and the pages that one commit added, removed, renamed or retyped."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from indexer.code.languages import language_of
from indexer.code.signatures import changed_parameters
from indexer.model import Commit, FileChange, Status
from search.event import Event
from search.query.matcher import TextMatcher
from search.records import Record, make_record
from search.verdicts.finding import Finding
from search.verdicts.lines import DOUBTFUL, EXCERPT_CHARACTERS, SURE, Lines, lives_on_in_copy
from search.verdicts.replacement import find_replacement
from search.verdicts.rule import Verdict, decide_across_files, pick_before_and_after

_PAGE_ENDINGS = (".html", ".htm", ".xhtml", ".md", ".mdx", ".markdown", ".rst", ".adoc")
_SEPARATOR = re.compile(r"::|\.")


class Change(NamedTuple):
    name: str
    """A qualified name where the page gives one; for a page, its path."""
    kind: Literal["symbol", "page"]
    commit: Commit
    finding: Finding

    @property
    def record(self) -> Record:
        return make_record(self.commit, self.finding)


class _Place(NamedTuple):
    lines: Lines
    number: int
    is_parameter: bool = False

    @property
    def text(self) -> str:
        return self.lines.text(self.number)

    @property
    def side(self) -> str:
        return self.lines.side(self.number)


def find_changes(event: Event) -> list[Change]:
    """`event` holds the commit's files, each judged as a whole."""
    findings = [f for f in event.findings if not (event.commit.is_merge and f.file.status == Status.LISTED)]
    files = [finding.file for finding in findings if finding.file.hunks]
    symbols = _follow_parents([_judge(name, places, event.commit) for name, places in _declarations(files)])
    pages = [
        Change(finding.file.path, "page", event.commit, finding)
        for finding in findings
        if finding.file.path.endswith(_PAGE_ENDINGS) and not finding.file.is_source_copy
    ]
    return sorted(symbols + pages, key=lambda change: (change.finding.file.path, change.kind, change.name))


def enclosing_names(name: str) -> Iterator[str]:
    """The outermost first: `a`, `a::b` for `a::b::c`."""
    return (name[: found.start()] for found in _SEPARATOR.finditer(name))


def documents(file: FileChange) -> bool:
    """Pages document one name in several places. In source, equal names in two files are two things."""
    return file.is_generated or language_of(file.path).is_documentation


def _declarations(files: Sequence[FileChange]) -> Iterator[tuple[str, list[_Place]]]:
    found: dict[str, dict[str, list[_Place]]] = defaultdict(lambda: defaultdict(list))
    for file in files:
        for name, place in _declared_in(Lines(file)):
            found[name]["" if documents(file) else file.path].append(place)
    for name, by_file in found.items():
        everywhere = [place for places in by_file.values() for place in places]
        if len(by_file) > 1 and _texts(everywhere, "-") == _texts(everywhere, "+"):
            yield name, everywhere
        else:
            yield from ((name, places) for places in by_file.values())


def _declared_in(lines: Lines) -> Iterator[tuple[str, _Place]]:
    file = lines.file
    numbers = lines.on_side("+", lines.changed) if file.copied_from else lines.changed
    found = [(name, _Place(lines, at)) for at in numbers if (name := lines.declares(at))]
    if not documents(file) and file.status in (Status.MODIFIED, Status.RENAMED):
        parameters = changed_parameters(file.path, lines.raw)
        found += [(name, _Place(lines, at, is_parameter=True)) for name, at in parameters]
    return ((name, place) for name, place in found if lines.all_marks[place.number] in SURE + DOUBTFUL)


def _texts(places: Sequence[_Place], side: str) -> Counter[str]:
    return Counter(place.text for place in places if place.side == side)


def _decide(name: str, places: Sequence[_Place], commit: Commit) -> Verdict:
    gone, come = _texts(places, "-"), _texts(places, "+")
    sure = [place for place in places if _is_sure(place)]
    if not sure:
        return Verdict.UNKNOWN
    verdict = decide_across_files(gone.elements(), come.elements())
    if verdict == Verdict.MOVED:
        return verdict
    if any(place.is_parameter for place in sure) or _is_overloaded(name, sure[0].lines):
        return Verdict.CHANGED
    if verdict == Verdict.REMOVED and lives_on_in_copy(commit.files, sure[0].lines.file, list(gone)):
        return Verdict.MOVED
    return verdict


def _is_overloaded(name: str, lines: Lines) -> bool:
    """Whether the context shows that another function of this name stays."""
    return language_of(lines.file.path).has_overloads and name in lines.declared_in_context


def _judge(name: str, places: list[_Place], commit: Commit) -> Change:
    verdict = _decide(name, places, commit)
    gone, come = ([place for place in places if place.side == side] for side in "-+")
    # Of equally similar lines, the first is the likeliest to have replaced the old one.
    added = come if gone else sorted(come, key=_weakness)
    before, after = pick_before_and_after(sorted(gone, key=_weakness), added, lambda place: place.text)
    lines = (after or before or places[0]).lines
    finding = Finding(
        lines.file,
        verdict,
        plus=len(come),
        minus=len(gone),
        before=before and before.lines.excerpt(before.number),
        after=after and after.lines.excerpt(after.number),
        replaced_by=_find_new_name(name, gone) if verdict == Verdict.REMOVED else None,
        declared=True,
        of_symbol=True,
        gone=[place.text for place in gone],
        come=[place.text for place in come],
    )
    return Change(name, "symbol", commit, finding)


def _is_sure(place: _Place) -> bool:
    file = place.lines.file
    whole = file.complete or file.status in (Status.ADDED, Status.REMOVED)
    return whole and place.lines.all_marks[place.number] in SURE


def _weakness(place: _Place) -> float:
    """A whole signature says more than a clipped one or a bare name."""
    return -min(len(place.text), EXCERPT_CHARACTERS) / (2 if place.lines.is_clipped(place.number) else 1)


def _find_new_name(name: str, gone: Sequence[_Place]) -> str | None:
    last = _SEPARATOR.split(name)[-1]
    for lines in dict.fromkeys(place.lines for place in gone if place.lines.file.plus):
        numbers = [place.number for place in gone if place.lines is lines]
        for part in filter(str.strip, dict.fromkeys((name, last))):
            if found := find_replacement(lines, numbers, TextMatcher(part, case_sensitive=True)):
                return name.removesuffix(part) + found
    return None


def _follow_parents(changes: list[Change]) -> list[Change]:
    """A rename counts only when the new name is declared; the members of a renamed thing follow it."""
    added = {change.name for change in changes if change.finding.verdict == Verdict.ADDED}
    renamed = {c.name: new for c in changes if (new := c.finding.replaced_by) and new in added}
    followed = []
    for change in changes:
        if change.finding.verdict == Verdict.REMOVED:
            parents = [parent for parent in enclosing_names(change.name) if parent in renamed]
            moved = (renamed[parent] + change.name.removeprefix(parent) for parent in reversed(parents))
            new = next((name for name in moved if name in added), renamed.get(change.name))
            change = change._replace(finding=change.finding._replace(replaced_by=new))
        followed.append(change)
    return followed
