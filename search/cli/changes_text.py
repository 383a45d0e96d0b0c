"""A period's changes as text: one line for each name, with what became of it in the end."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from indexer.likeness import shared_start
from indexer.model import Status
from search.changes import Change, enclosing_names
from search.cli.style import paint, say
from search.coverage import counted
from search.lines import shorten
from search.period import iso_day
from search.records import Verdict

_RENAMED, _PASSING = "renamed", "added and removed again"
_SECTIONS = (
    Verdict.REMOVED,
    _RENAMED,
    Verdict.CHANGED,
    Verdict.MOVED,
    Verdict.ADDED,
    _PASSING,
    Verdict.UNKNOWN,
    Verdict.NOISE,
)
_EDITED_PAGES_NAMED = 10


class _Entry(NamedTuple):
    """What the text needs of a change; a year of them must not hold on to their diffs."""

    order: tuple[int, int]
    name: str
    where: str
    verdict: str
    new_name: str | None
    before: str | None
    after: str | None
    is_minor: bool
    has_diff: bool


def print_changes(changes: Iterable[Change], *, whole: bool) -> None:
    histories: dict[tuple[str, ...], list[_Entry]] = defaultdict(list)
    for change in changes:
        entry = _make_entry(change)
        histories[change.kind, change.commit.repo, entry.name, entry.where].append(entry)
    for kind in ("symbol", "page"):
        entries = [
            _net(sorted(history, key=lambda e: e.order))
            for key, history in histories.items()
            if key[0] == kind
        ]
        new_names = {(entry.new_name, entry.where) for entry in entries}
        entries = [e for e in entries if e.verdict != Verdict.ADDED or (e.name, e.where) not in new_names]
        for section in _SECTIONS:
            if chosen := sorted(
                (e for e in entries if e.verdict == section), key=lambda e: (e.where, e.name)
            ):
                say(paint(f"{kind.capitalize()}s {section} ({len(chosen):,})", section, bold=True))
                (_print_symbols if kind == "symbol" else _print_pages)(chosen, whole=whole)
                say()


def _make_entry(change: Change) -> _Entry:
    finding, file = change.finding, change.finding.file
    name, new_name = change.name, finding.replaced_by
    if change.kind == "page" and file.old_path:
        name, new_name = file.old_path, file.path
    in_source = change.kind == "symbol" and not file.is_generated and ".rst" not in file.path
    return _Entry(
        (change.commit.date, change.commit.position),
        name,
        file.path if in_source else "",
        _RENAMED if new_name else finding.verdict,
        new_name,
        finding.before,
        finding.after,
        finding.is_minor,
        file.status != Status.LISTED,
    )


def _net(history: Sequence[_Entry]) -> _Entry:
    known = [entry for entry in history if entry.verdict not in (Verdict.UNKNOWN, Verdict.NOISE)] or history[
        -1:
    ]
    first, last = known[0], known[-1]
    was_there, is_there = first.verdict != Verdict.ADDED, last.verdict not in (Verdict.REMOVED, _RENAMED)
    if len(known) == 1 or (was_there and not is_there):
        return last
    verdict = Verdict.CHANGED if was_there else Verdict.ADDED if is_there else _PASSING
    return last._replace(
        verdict=verdict,
        before=first.before,
        is_minor=all(entry.is_minor for entry in known),
        has_diff=any(entry.has_diff for entry in known),
    )


def _print_symbols(entries: Sequence[_Entry], *, whole: bool) -> None:
    """The members of a class or module that came or went are counted under it."""
    folds = not whole and entries[0].verdict not in (Verdict.CHANGED, Verdict.UNKNOWN)
    names = {entry.name for entry in entries if not entry.where} if folds else set()
    owners = {
        e.name: next((outer for outer in enclosing_names(e.name) if outer in names), None) for e in entries
    }
    members = Counter(owners.values())
    for entry in entries:
        if owners[entry.name] is None:
            count = members[entry.name]
            _print_entry(
                entry,
                f" with {counted(count, 'member')}" if count else "",
                lines=whole or entry.verdict == Verdict.CHANGED,
            )


def _print_pages(entries: Sequence[_Entry], *, whole: bool) -> None:
    if whole or entries[0].verdict not in (Verdict.CHANGED, Verdict.UNKNOWN, Verdict.NOISE):
        for entry in entries:
            _print_entry(entry, "", lines=whole and entry.verdict == Verdict.CHANGED)
        return
    edited = [entry for entry in entries if entry.has_diff and not entry.is_minor]
    for entry in edited[:_EDITED_PAGES_NAMED]:
        _print_entry(entry, "", lines=False)
    without_diff = sum(not entry.has_diff for entry in entries)
    rest = (
        (len(edited) - _EDITED_PAGES_NAMED, "more edited"),
        (len(entries) - len(edited) - without_diff, "with changes only to indexes, menus or tooltips"),
        (without_diff, "with no diff in the mail"),
    )
    if others := [f"{number:,} {what}" for number, what in rest if number > 0]:
        say(f"  {'and ' if edited else ''}{'; '.join(others)} (--diff lists all)")


def _print_entry(entry: _Entry, remark: str, *, lines: bool) -> None:
    name = f"{entry.name} -> {entry.new_name}" if entry.new_name else entry.name
    where = paint(f"  {entry.where}", dim=True) if entry.where else ""
    say(f"  {iso_day(entry.order[0])}  ", paint(shorten(name)), remark, where)
    differ = shared_start(entry.before or "", entry.after or "")
    for marker, text in (("-", entry.before), ("+", entry.after)):
        if text and lines:
            say("      ", paint(f"{marker} {shorten(text, differ, 160)}", marker))
