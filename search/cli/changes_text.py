"""A period's changes as text: one line for each name, with what became of it in the end."""

from collections import Counter
from collections.abc import Iterable, Sequence

from indexer.likeness import shared_start
from search.changes import Change, enclosing_names
from search.cli.style import paint, say
from search.coverage import counted
from search.lines import shorten
from search.outcomes import PASSING, RENAMED, Outcome, find_outcomes
from search.period import iso_day
from search.records import Verdict

_SECTIONS = ("removed", RENAMED, "changed", "moved", "added", PASSING, "unknown", "noise")
_EDITED_PAGES_NAMED = 10


def print_changes(changes: Iterable[Change], *, whole: bool) -> None:
    outcomes = find_outcomes(changes)
    for kind, print_section in (("symbol", _print_symbols), ("page", _print_pages)):
        for section in _SECTIONS:
            if chosen := [
                outcome for outcome in outcomes if (outcome.kind, outcome.verdict) == (kind, section)
            ]:
                say(paint(f"{kind.capitalize()}s {section} ({len(chosen):,})", section, bold=True))
                print_section(chosen, whole=whole)
                say()


def _print_symbols(entries: Sequence[Outcome], *, whole: bool) -> None:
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


def _print_pages(entries: Sequence[Outcome], *, whole: bool) -> None:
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


def _print_entry(entry: Outcome, remark: str, *, lines: bool) -> None:
    name = f"{entry.name} -> {entry.new_name}" if entry.new_name else entry.name
    where = paint(f"  {entry.where}", dim=True) if entry.where else ""
    say(f"  {iso_day(entry.order[0])}  ", paint(shorten(name)), remark, where)
    differ = shared_start(entry.before or "", entry.after or "")
    for marker, text in (("-", entry.before), ("+", entry.after)):
        if text and lines:
            say("      ", paint(f"{marker} {shorten(text, differ, 160)}", marker))
