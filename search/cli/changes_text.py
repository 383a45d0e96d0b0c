"""A period's changes as text: one line for each name, with what became of it in the end."""

from collections.abc import Iterable, Sequence

from indexer.likeness import shared_start
from search.changes import Change
from search.cli.style import paint, say
from search.coverage import counted
from search.lines import shorten
from search.outcomes import Outcome, find_outcomes, in_sections, with_members
from search.period import iso_day
from search.records import Verdict

_EDITED_PAGES_NAMED = 10


def print_changes(changes: Iterable[Change], *, whole: bool) -> None:
    for title, section in in_sections(find_outcomes(changes)):
        say(paint(title, section[0].verdict, bold=True))
        (_print_symbols if section[0].kind == "symbol" else _print_pages)(section, whole=whole)
        say()


def _print_symbols(entries: Sequence[Outcome], *, whole: bool) -> None:
    for entry, members in [(entry, []) for entry in entries] if whole else with_members(entries):
        remark = f" with {counted(len(members), 'member')}" if members else ""
        _print_entry(entry, remark, lines=whole or entry.verdict == Verdict.CHANGED)


def _print_pages(entries: Sequence[Outcome], *, whole: bool) -> None:
    if whole or not entries[0].is_edit:
        for entry in entries:
            _print_entry(entry, "", lines=whole and entry.verdict == Verdict.CHANGED)
        return
    edited = [entry for entry in entries if entry.is_telling]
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
