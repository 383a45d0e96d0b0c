"""An event in words, the same on a terminal and on a page."""

from typing import NamedTuple

from indexer.model import Commit, Extent, Status, is_revision
from search.coverage import counted
from search.lines import shorten
from search.records import Event, Finding, Verdict

_SHORT_HASH = 10
_NAME_CHARACTERS = 80


class Summary(NamedTuple):
    label: str
    """The verdict, such as "removed" or "3 uses removed"."""
    name: str
    replacement: tuple[str, str] | None
    """A phrase and the new name."""
    before: str | None
    after: str | None
    files: str
    caveat: str


class SortedFiles(NamedTuple):
    real: list[Finding]
    unknown: list[Finding]
    missing: list[Finding]
    noise: list[Finding]


def summarise(event: Event, asked: str) -> Summary:
    deciding, verdict = event.deciding, event.verdict
    first = deciding[0]
    before, after = first.before, first.after
    if first.of_symbol and verdict in (Verdict.CHANGED, Verdict.MOVED):
        before = next((finding.before for finding in deciding if finding.before), None)
        after = next((finding.after for finding in deciding if finding.after), None)
    replacements = (("replaced by", event.replaced_by), ("uses replaced by", event.uses_replaced_by))
    more = len(event.findings) - 1
    return Summary(
        _label(deciding, verdict),
        shorten(asked if first.of_symbol else _name_files(event), width=_NAME_CHARACTERS),
        next(((phrase, name) for phrase, name in replacements if name), None),
        before,
        after,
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
    if file.open_lines:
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


def describe_file(finding: Finding) -> str:
    file = finding.file
    if not file.path:
        return "no files of its own" if file.complete else "no file is known"
    notes = [
        "path shortened in the mail" if file.is_shortened else "",
        f"was {file.old_path}" if file.old_path not in ("", file.path) else "",
        f"copied from {file.copied_from}" if file.copied_from else "",
        "binary" if file.binary else "",
        "diff missing" if file.has_no_diff else "" if file.complete else "diff cut short",
    ]
    return f"{file.path} ({', '.join(filter(None, notes))})" if any(notes) else file.path


def describe_amount(finding: Finding) -> str:
    file = finding.file
    if not file.hunks:
        return ""
    if file.is_generated and finding.verdict == Verdict.CHANGED and not finding.of_symbol:
        return f"{len(finding.lines):,} of {counted(file.plus + file.minus, 'changed line')} real"
    return f"+{finding.plus or 0:,} -{finding.minus or 0:,}"


def is_worth_lines(finding: Finding) -> bool:
    """Whether an overview should spend room on the file's lines."""
    whole_page = finding.file.is_generated and finding.verdict in (Verdict.ADDED, Verdict.REMOVED)
    return (
        bool(finding.lines) and not finding.is_minor and not whole_page and finding.verdict != Verdict.NOISE
    )


def sort_files(event: Event) -> SortedFiles:
    files = SortedFiles([], [], [], [])
    groups = {Verdict.NOISE: files.noise, Verdict.UNKNOWN: files.unknown}
    for finding in (*event.findings, *event.noise):
        group = (
            files.missing if finding.file.status == Status.LISTED else groups.get(finding.verdict, files.real)
        )
        group.append(finding)
    return files


def short_hash(digits: str) -> str:
    return digits if is_revision(digits) else digits[:_SHORT_HASH]


def short_built_from(commit: Commit) -> str:
    return commit.built_from.removesuffix(commit.revision) + short_hash(commit.revision)


def why_no_files(event: Event) -> str:
    if caveat := summarise(event, "").caveat:
        return f"{caveat.capitalize()}."
    merged = ": the diffs of a merge are in the commits that it merges" if event.commit.is_merge else ""
    return f"It changes no files of its own{merged}."
