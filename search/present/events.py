"""An event in words, the same on a terminal and on a page."""

from typing import NamedTuple

from indexer.model import Commit, Extent, Status
from search.event import Event
from search.present.files import describe_file
from search.present.word_diff import DiffLine, before_and_after
from search.present.wording import counted
from search.verdicts.finding import Finding
from search.verdicts.lines import shorten
from search.verdicts.rule import Verdict

_NAME_CHARACTERS = 80


class EventView(NamedTuple):
    label: str
    """The verdict, such as "removed" or "3 uses removed"."""
    name: str
    replacement: tuple[str, str] | None
    """A phrase and the new name."""
    title: str
    """The commit's. Empty for a deploy, whose title only repeats what it was built from."""
    lines: list[DiffLine]
    files: str
    caveat: str


def view_event(event: Event, asked: str) -> EventView:
    deciding, verdict = event.deciding, event.verdict
    first = deciding[0]
    before, after = first.before, first.after
    if first.of_symbol and verdict in (Verdict.CHANGED, Verdict.MOVED):
        before = next((finding.before for finding in deciding if finding.before), None)
        after = next((finding.after for finding in deciding if finding.after), None)
    replacements = (("replaced by", event.replaced_by), ("uses replaced by", event.uses_replaced_by))
    more = len(event.findings) - 1
    return EventView(
        _label(deciding, verdict),
        shorten(asked if first.of_symbol else _name_files(event), width=_NAME_CHARACTERS),
        next(((phrase, name) for phrase, name in replacements if name), None),
        "" if event.commit.built_from else event.commit.subject,
        before_and_after(before, after),
        describe_file(first) + (f" and {counted(more, 'more file')}" if more else ""),
        _explain_gap(event.commit, first) or _warn_of_cut(event.commit, first, verdict),
    )


def _label(deciding: list[Finding], verdict: Verdict) -> str:
    first = deciding[0]
    if first.is_left_out:
        return "left out of a copy"
    if not first.of_symbol or first.declared or verdict in (Verdict.UNKNOWN, Verdict.NOISE):
        return verdict
    # Deleting one call must not read as the end of the symbol.
    uses = sum(finding.uses for finding in deciding)
    moved_across = verdict == Verdict.MOVED and first.verdict != Verdict.MOVED
    return f"{counted(uses // 2 if moved_across else uses, 'use')} {verdict}"


def _name_files(event: Event) -> str:
    if len(event.deciding) > 1:
        return counted(len(event.findings), "file")
    return event.deciding[0].file.path.rstrip("/").rpartition("/")[2] or "commit"


def _explain_gap(commit: Commit, finding: Finding) -> str:
    file = finding.file
    amount = f"{counted(file.stated_lines, 'line')} changed, but " if file.stated_lines else ""
    if commit.extent == Extent.ANNOUNCED and not commit.is_merge:
        return f"{amount}the commit was announced without a diff"
    if file.has_no_diff:
        return f"{amount}the mail holds no diff of this file"
    if finding.verdict != Verdict.UNKNOWN:
        return (
            "its declaration may have changed too, where the mail is unclear"
            if finding.unsure_declaration
            else ""
        )
    if not file.complete:
        return "the mail ends inside this file, and the rest could reverse the verdict"
    if file.ambiguous_lines:
        return "this copy lost its indentation, so the line may be unchanged context"
    return "the change may lie past the end of a clipped line"


def _warn_of_cut(commit: Commit, first: Finding, verdict: Verdict) -> str:
    """A definition can move to any file; a generated page's member cannot."""
    if verdict != Verdict.REMOVED or not first.of_symbol or first.file.is_generated:
        return ""
    unseen = sum(not file.complete and file.status != Status.REMOVED for file in commit.own_files)
    return (
        f"the mail was cut short, so it may have moved to one of {counted(unseen, 'unseen file')}"
        if unseen
        else ""
    )
