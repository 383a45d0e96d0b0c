"""An event in words, the same on a terminal and on a page."""

from collections.abc import Sequence
from typing import NamedTuple

from indexer.model import Commit, Extent, Status
from search.answer import Answer
from search.event import Event
from search.present.files import describe_file
from search.present.word_diff import DiffLine, before_and_after
from search.present.wording import counted
from search.query.messages import holds_text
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
    quotation: str = ""
    """The line of the message that was searched for."""


def view_event(event: Event, asked: str) -> EventView:
    """The label and name are the whole event's. The lines and files are of what the filters left."""
    deciding, verdict = event.deciding, event.verdict
    lead = _leading_finding(event.findings, deciding, verdict)
    before, after = lead.before, lead.after
    if lead.other_path:
        before = after = before or after
    replacements = (("replaced by", event.replaced_by), ("uses replaced by", event.uses_replaced_by))
    return EventView(
        label=_label(deciding, verdict),
        name=shorten(asked if deciding[0].of_symbol else _name_files(event), width=_NAME_CHARACTERS),
        replacement=next(((phrase, name) for phrase, name in replacements if name), None),
        title="" if event.commit.built_from else event.commit.subject,
        lines=before_and_after(before, after),
        files=_describe_files(event.findings, lead, verdict),
        caveat=_explain_gap(event.commit, lead) or _warn_of_cut(event.commit, lead, verdict),
    )


def view_in_answer(event: Event, answer: Answer) -> EventView:
    view = view_event(event, answer.query.text or "")
    view = view._replace(quotation=_quote_message(event.commit, answer.query.greps))
    # One line of one file does not stand for a commit.
    return view._replace(lines=[]) if answer.lists_commits else view


def _quote_message(commit: Commit, texts: Sequence[str]) -> str:
    """Nothing, if the title shows one of the texts."""
    if any(holds_text(commit.subject, text) for text in texts):
        return ""
    lines = commit.description.split("\n")
    return shorten(next((line for text in texts for line in lines if holds_text(line, text)), "").strip())


def _leading_finding(shown: Sequence[Finding], deciding: list[Finding], verdict: Verdict) -> Finding:
    """The one whose lines stand for the event. For a move, that is where the lines were."""
    decides = set(map(id, deciding))

    def weakness(finding: Finding) -> tuple[bool, ...]:
        is_destination = bool(finding.other_path) and not finding.removed_text
        return id(finding) not in decides, finding.verdict != verdict, is_destination

    return min(shown, key=weakness)


def _describe_files(shown: Sequence[Finding], lead: Finding, verdict: Verdict) -> str:
    text = describe_file(lead)
    if lead.other_path:
        text = (
            f"from {text} to {lead.other_path}" if lead.removed_text else f"from {lead.other_path} to {text}"
        )
    if lead.verdict != verdict:
        text += f" ({lead.verdict} here)"
    others = [finding for finding in shown if finding is not lead and finding.file.path != lead.other_path]
    sitewide = sum(finding.verdict == Verdict.SITEWIDE != verdict for finding in others)
    if more := len(others) - sitewide:
        text += f" and {counted(more, 'more file')}"
    if sitewide:
        text += f", and a sitewide edit in {sitewide:,}"
    return text


def _label(deciding: list[Finding], verdict: Verdict) -> str:
    first = deciding[0]
    if first.is_left_out:
        return "left out of a copy"
    if not first.of_symbol or first.declared or verdict in (Verdict.UNKNOWN, Verdict.NOISE, Verdict.SITEWIDE):
        return verdict
    # Deleting one call must not read as the end of the symbol.
    return f"{counted(count_uses(deciding), 'use')} {verdict}"


def count_uses(findings: Sequence[Finding]) -> int:
    """A use that moved to another file counts once, where it was."""
    uses = sum(finding.uses for finding in findings if finding.removed_text or not finding.other_path)
    return uses or findings[0].uses


def _name_files(event: Event) -> str:
    if len(event.deciding) > 1:
        real = [found for found in event.unfiltered if found.verdict not in (Verdict.NOISE, Verdict.SITEWIDE)]
        return counted(len(real or event.deciding), "file")
    parts = event.deciding[0].file.path.rstrip("/").split("/")
    return "/".join(parts[-2:]) if parts[-1] == "index.html" else parts[-1] or "commit"


def _explain_gap(commit: Commit, finding: Finding) -> str:
    file = finding.file
    amount = f"{counted(file.stated_lines, 'line')} changed, but " if file.stated_lines else ""
    if file.is_of_whole_push:
        return "the mail has one diff for several commits, so an earlier one of this push may have done it"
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
    if file.ambiguous_lines and commit.is_merge:
        return "the merge lacks this line, but one of its branches may have removed it before"
    if file.ambiguous_lines:
        return "this copy lost its indentation, so the line may be unchanged context"
    return "the change may lie past the end of a clipped line"


def _warn_of_cut(commit: Commit, first: Finding, verdict: Verdict) -> str:
    """A definition can move between any two files; a generated page's member cannot."""
    if not first.of_symbol or first.file.is_generated:
        return ""
    unseen = [file for file in commit.own_files if not file.complete]
    if verdict == Verdict.REMOVED:
        way, others = "to", sum(file.status != Status.REMOVED and file.stated_signs != "-" for file in unseen)
    elif verdict == Verdict.ADDED:
        way, others = "from", sum(file.status != Status.ADDED and file.stated_signs != "+" for file in unseen)
    else:
        return ""
    if not others:
        return ""
    return f"the mail was cut short, so it may have moved {way} one of {counted(others, 'unseen file')}"
