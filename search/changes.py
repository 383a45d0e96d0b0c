"""The declared symbols and the pages that one commit added, removed, renamed or retyped."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from indexer.likeness import likeness
from indexer.model import Commit, Mark, Status
from search.lines import DOUBTFUL, SURE, Lines
from search.matcher import TextMatcher
from search.records import Event, Finding, Record, Verdict, make_record
from search.replacement import find_replacement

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

    @property
    def text(self) -> str:
        return self.lines.text(self.number)


def find_changes(event: Event) -> list[Change]:
    """`event` holds the commit's files, each judged as a whole."""
    if event.commit.is_merge:
        event = event._replace(findings=[f for f in event.findings if f.file.status != Status.LISTED])
    symbols = _follow_parents([_judge(name, places, event.commit) for name, places in _declarations(event)])
    pages = [
        Change(finding.file.path, "page", event.commit, finding)
        for finding in event.findings
        if finding.file.path.endswith(_PAGE_ENDINGS) and "/_sources/" not in f"/{finding.file.path}"
    ]
    return sorted(symbols + pages, key=lambda change: (change.finding.file.path, change.kind, change.name))


def enclosing_names(name: str) -> Iterator[str]:
    """The outermost first: `a`, `a::b` for `a::b::c`."""
    return (name[: found.start()] for found in _SEPARATOR.finditer(name))


def _declarations(event: Event) -> Iterator[tuple[str, list[_Place]]]:
    """Pages document a name in several places. In source, equal names in two files are two things."""
    documented: dict[str, list[_Place]] = defaultdict(list)
    defined: dict[str, dict[str, list[_Place]]] = defaultdict(lambda: defaultdict(list))
    for finding in event.findings:
        lines, path = Lines(finding.file), finding.file.path
        is_page = finding.file.is_generated or ".rst" in path
        for number in lines.changed:
            if (name := lines.declares(number)) and lines.all_marks[number] in SURE + DOUBTFUL:
                (documented[name] if is_page else defined[name][path]).append(_Place(lines, number))
    yield from documented.items()
    for name, by_path in defined.items():
        everywhere = [place for places in by_path.values() for place in places]
        if len(by_path) > 1 and _texts(everywhere, "-") == _texts(everywhere, "+"):
            yield name, everywhere
        else:
            yield from ((name, places) for places in by_path.values())


def _texts(places: Sequence[_Place], side: str) -> Counter[str]:
    return Counter(place.text for place in places if place.lines.side(place.number) == side)


def _judge(name: str, places: list[_Place], commit: Commit) -> Change:
    sure = [place for place in places if _is_sure(place)]
    gone, come = ([p for p in sure or places if p.lines.side(p.number) == side] for side in "-+")
    if not sure:
        verdict = Verdict.UNKNOWN
    elif gone and come:
        verdict = Verdict.MOVED if _texts(sure, "-") == _texts(sure, "+") else Verdict.CHANGED
    else:
        verdict = Verdict.REMOVED if gone else Verdict.ADDED
    before = max(gone, key=_tells, default=None)
    after = max(come, key=lambda p: likeness(before.text, p.text) if before else _tells(p), default=None)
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
    )
    return Change(name, "symbol", commit, finding)


def _is_sure(place: _Place) -> bool:
    file = place.lines.file
    whole = file.complete or file.status in (Status.ADDED, Status.REMOVED)
    return whole and place.lines.all_marks[place.number] in (Mark.REAL, Mark.ECHO)


def _tells(place: _Place) -> float:
    """A whole signature says more than a clipped one or a bare name."""
    return min(len(place.text), 300) / (2 if place.lines.is_clipped(place.number) else 1)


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
