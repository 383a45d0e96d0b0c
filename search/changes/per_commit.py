"""The declared symbols and the pages that one commit added, removed, renamed or retyped."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from indexer.code.declarations import Declaration, Kind
from indexer.code.languages import language_of, module_of
from indexer.code.signatures import changed_parameters
from indexer.model import Commit, FileChange, Status
from search.event import Event
from search.notes.audience import Audience, Audiences
from search.notes.visibility import is_exported_in_diff
from search.query.matcher import TextMatcher
from search.query.paths import is_page
from search.records import Record, make_record
from search.summary.names import spelled
from search.verdicts.finding import Finding
from search.verdicts.lines import DOUBTFUL, EXCERPT_CHARACTERS, SURE, Lines
from search.verdicts.moves import FileCopies, Leftovers, find_moves
from search.verdicts.replacement import find_replacement
from search.verdicts.rule import Verdict, decide, pick_before_and_after

_SEPARATOR = re.compile(r"::|\.")
_FIRST_COLUMNS = (*Record._fields[: Record._fields.index("url") + 1], "name", "kind")
_LATER_COLUMNS = (*Record._fields[:-1], "qualified_name", "public", Record._fields[-1])
CHANGE_COLUMNS = tuple(dict.fromkeys((*_FIRST_COLUMNS, *_LATER_COLUMNS)))


class Change(NamedTuple):
    name: str
    """A qualified name where the page gives one; for a page, its path."""
    kind: Literal["symbol", "page"]
    commit: Commit
    finding: Finding
    qualified_name: str | None = None
    """As far as the diff shows what encloses it. None for a page."""
    public: bool = True

    @property
    def record(self) -> Record:
        return make_record(self.commit, self.finding)

    @property
    def row(self) -> tuple[object, ...]:
        """The values of CHANGE_COLUMNS."""
        values = {
            **self.record._asdict(),
            "name": self.name,
            "kind": self.kind,
            "qualified_name": self.qualified_name,
            "public": self.public,
        }
        return tuple(values[column] for column in CHANGE_COLUMNS)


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


def find_changes(event: Event, audiences: Audiences) -> list[Change]:
    """`event` holds the commit's files, each judged as a whole."""
    findings = [f for f in event.unfiltered if not (event.commit.is_merge and f.file.status == Status.LISTED)]
    copies = FileCopies(event.commit.files)
    files = [finding.file for finding in findings if finding.file.hunks and finding.verdict != Verdict.NOISE]
    symbols = _follow_parents(
        [
            _with_audience(_judge(name, places, event.commit, copies), places, audiences)
            for name, places in _declarations(files)
        ]
    )
    pages = [
        Change(finding.file.path, "page", event.commit, finding)
        for finding in findings
        if is_page(finding.file.path) and not finding.file.is_source_copy
    ]
    return sorted(symbols + pages, key=lambda change: (change.finding.file.path, change.kind, change.name))


def enclosing_names(name: str) -> Iterator[str]:
    """The outermost first: `a`, `a::b` for `a::b::c`."""
    return (name[: found.start()] for found in _SEPARATOR.finditer(name))


def is_documentation(file: FileChange) -> bool:
    """Pages document one name in several places. In source, equal names in two files are two things."""
    return file.is_generated or language_of(file.path).is_documentation


def _declarations(files: Sequence[FileChange]) -> Iterator[tuple[str, list[_Place]]]:
    found: dict[str, dict[str, list[_Place]]] = defaultdict(lambda: defaultdict(list))
    for file in files:
        for name, place in _declared_in(Lines(file)):
            found[name]["" if is_documentation(file) else file.path].append(place)
    for name, by_file in found.items():
        yield from ((name, places) for places in _with_moves_joined(by_file))


def _with_moves_joined(by_file: dict[str, list[_Place]]) -> list[list[_Place]]:
    """One thing's places in each file, except that the files between which it moved count as one."""
    groups = list(by_file.values())
    if len(groups) == 1:
        return groups
    moves = find_moves(
        [Leftovers(path, _texts(found, "-"), _texts(found, "+")) for path, found in by_file.items()]
    )
    moved = {at for at, other in moves.items() if other in moves}
    joined = [place for at in sorted(moved) for place in groups[at]]
    if not _is_move(joined):
        return groups
    return [joined, *(places for at, places in enumerate(groups) if at not in moved)]


def _declared_in(lines: Lines) -> Iterator[tuple[str, _Place]]:
    file = lines.file
    numbers = lines.on_side("+", lines.changed) if file.copied_from else lines.changed
    found = [(name, _Place(lines, at)) for at in numbers if (name := lines.declares(at))]
    if not is_documentation(file) and file.status in (Status.MODIFIED, Status.RENAMED):
        parameters = changed_parameters(file.path, lines.raw)
        found += [(name, _Place(lines, at, is_parameter=True)) for name, at in parameters]
    return ((name, place) for name, place in found if lines.all_marks[place.number] in SURE + DOUBTFUL)


def _texts(places: Sequence[_Place], side: str) -> list[str]:
    return [place.text for place in places if place.side == side]


def _is_move(places: Sequence[_Place]) -> bool:
    """Lines that are equal within one file have cancelled, so these are in several."""
    removed, added = _texts(places, "-"), _texts(places, "+")
    return len({place.lines for place in places}) > 1 and Counter(removed) == Counter(added)


def _decide(name: str, places: Sequence[_Place], copies: FileCopies) -> Verdict:
    removed, added = _texts(places, "-"), _texts(places, "+")
    sure = [place for place in places if _is_sure(place)]
    if not sure:
        return Verdict.UNKNOWN
    if _is_move(places):
        return Verdict.MOVED
    if any(place.is_parameter for place in sure) or _is_overloaded(name, sure[0].lines):
        return Verdict.CHANGED
    if not added and copies.keeping(sure[0].lines.file, removed):
        return Verdict.MOVED
    return decide(removed=bool(removed), added=bool(added))


def _is_overloaded(name: str, lines: Lines) -> bool:
    """Whether the context shows that another function of this name stays."""
    return language_of(lines.file.path).has_overloads and name in lines.declared_in_context


def _judge(name: str, places: list[_Place], commit: Commit, copies: FileCopies) -> Change:
    verdict = _decide(name, places, copies)
    removed, added = ([place for place in places if place.side == side] for side in "-+")
    before, after = pick_before_and_after(removed, added, lambda place: place.text, _is_one_edit, _weakness)
    lines = (after or before or places[0]).lines
    finding = Finding(
        lines.file,
        verdict,
        plus=len(added),
        minus=len(removed),
        before=before and before.lines.excerpt(before.number),
        after=after and after.lines.excerpt(after.number),
        replaced_by=_find_new_name(name, removed) if verdict == Verdict.REMOVED else None,
        declared=True,
        of_symbol=True,
        other_path=before.lines.file.path if before and verdict == Verdict.MOVED else "",
        removed_text=[place.text for place in removed],
        added_text=[place.text for place in added],
    )
    return Change(name, "symbol", commit, finding)


def _with_audience(change: Change, places: Sequence[_Place], audiences: Audiences) -> Change:
    place = next(place for place in places if place.lines.file is change.finding.file)
    lines, last = place.lines, _SEPARATOR.split(change.name)[-1]
    if is_documentation(lines.file):
        return change._replace(qualified_name=change.name)
    named = [found for found in lines.declarations(place.side) if found.name == last]
    # A changed parameter lies below the line with the name, or the name is only in the hunk's heading.
    unseen = Declaration(place.number, last, Kind.FUNCTION, ())
    found = next((found for found in reversed(named) if found.line <= place.number), unseen)
    path = lines.file.path
    parts = (*module_of(path), *found.namespace, *found.scope, found.name)
    is_public = audiences.of(change.commit.repo, path) == Audience.USERS and is_exported_in_diff(lines, found)
    return change._replace(qualified_name=spelled(path, parts), public=is_public)


def _is_one_edit(old: _Place, new: _Place) -> bool:
    return old.lines is new.lines


def _is_sure(place: _Place) -> bool:
    file = place.lines.file
    whole = file.complete or file.status in (Status.ADDED, Status.REMOVED)
    return whole and place.lines.all_marks[place.number] in SURE


def _weakness(place: _Place) -> float:
    """A whole signature says more than a clipped one or a bare name."""
    return -min(len(place.text), EXCERPT_CHARACTERS) / (2 if place.lines.is_clipped(place.number) else 1)


def _find_new_name(name: str, removed: Sequence[_Place]) -> str | None:
    last = _SEPARATOR.split(name)[-1]
    for lines in dict.fromkeys(place.lines for place in removed if place.lines.file.plus):
        numbers = [place.number for place in removed if place.lines is lines]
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
