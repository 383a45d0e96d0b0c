"""A period's notes as text: the public interface by commit, then each documented name and page."""

from collections.abc import Sequence

from search.changes.net import NetChange, in_sections, with_members
from search.cli.text.style import paint, say
from search.notes.entry import Entry
from search.notes.period import Notes
from search.present.notes import describe_missing, describe_unlisted, view_entry
from search.present.word_diff import before_and_after
from search.present.wording import commit_marks, counted, short_hash, short_title
from search.query.dates import iso_day
from search.verdicts.lines import shorten
from search.verdicts.rule import Verdict

_EDITED_PAGES_NAMED = 10
_LINE_WIDTH = 160


def print_notes(notes: Notes, *, whole: bool) -> None:
    needs_repo = notes.needs_repo
    for section, groups in notes.sections():
        say(paint(f"{section} ({sum(len(group.entries) for group in groups):,})", bold=True))
        for commit, entries in groups:
            repo = f"{commit.repo} " * needs_repo
            facts = f"{iso_day(commit.date)}  {repo}{short_hash(commit.hash)}{commit_marks(commit)}  "
            say(paint(facts, dim=True), paint(short_title(commit.subject), bold=True))
            for entry in entries:
                _print_note(entry, whole=whole)
        say()
    _print_documentation(notes.documentation, whole=whole)
    if unlisted := describe_unlisted(notes):
        say(f"{unlisted} (--all includes them).")
    if missing := describe_missing(notes):
        say(missing)


def _print_note(entry: Entry, *, whole: bool) -> None:
    view = view_entry(entry, whole=whole)
    say("  ", *(paint(text, entry.verdict if is_code else "") for text, is_code in view.phrases))
    for marker, signature in view.signatures:
        say("      ", paint(f"{marker} {signature}", marker))


def _print_documentation(changes: Sequence[NetChange], *, whole: bool) -> None:
    for title, section in in_sections(changes):
        say(paint(title, section[0].verdict, bold=True))
        (_print_symbols if section[0].kind == "symbol" else _print_pages)(section, whole=whole)
        say()


def _print_symbols(entries: Sequence[NetChange], *, whole: bool) -> None:
    for entry, members in [(entry, []) for entry in entries] if whole else with_members(entries):
        remark = f" with {counted(len(members), 'member')}" if members else ""
        _print_entry(entry, remark, lines=whole or entry.verdict == Verdict.CHANGED)


def _print_pages(entries: Sequence[NetChange], *, whole: bool) -> None:
    if whole or not entries[0].is_edit:
        for entry in entries:
            _print_entry(entry, "", lines=whole and entry.verdict == Verdict.CHANGED)
        return
    edited = [entry for entry in entries if entry.has_real_edit]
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


def _print_entry(entry: NetChange, remark: str, *, lines: bool) -> None:
    name = f"{entry.name} -> {entry.new_name}" if entry.new_name else entry.name
    where = paint(f"  {entry.place}", dim=True) if entry.place else ""
    say(f"  {iso_day(entry.order[0])}  ", paint(shorten(name)), remark, where)
    for line in before_and_after(entry.before, entry.after, width=_LINE_WIDTH) if lines else ():
        say("      ", paint(f"{line.marker} {line.text}", line.marker))
