"""One commit as `show` and its web page give it: the real changes first, the other files counted."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from indexer.model import SHORTENED, Commit, Status
from search.event import Event
from search.present.events import view_event
from search.present.wording import counted
from search.query.paths import is_page
from search.verdicts.finding import Finding
from search.verdicts.rule import Verdict


class FileGroup(NamedTuple):
    heading: str
    """With the count, as "Noise: 3 files"."""
    findings: Sequence[Finding]


class CommitView(NamedTuple):
    commit: Commit
    why_no_files: str
    """Empty when it has files."""
    real: FileGroup
    undetermined: list[FileGroup]
    """The files whose change is unknown, and those without a diff."""
    sitewide: FileGroup
    """The pages with no other edits than `commit.sitewide`."""
    noise: FileGroup

    @property
    def findings(self) -> list[Finding]:
        groups = (self.real, *self.undetermined, self.sitewide, self.noise)
        return [finding for group in groups for finding in group.findings]

    @property
    def gap(self) -> str:
        """What its mail lacks."""
        files = self.commit.own_files
        missing = sum(file.has_no_diff for file in files)
        if missing and missing < len(files):
            verb = "has" if missing == 1 else "have"
            return f"The mail was cut short: {missing:,} of {counted(len(files), 'file')} {verb} no diff."
        return "The mail names its files, but has no diff." if missing else ""

    @property
    def headline(self) -> str:
        """For a deploy whose real changes are all to styles, images or menus."""
        is_deploy = self.commit.is_of_site or any(finding.file.is_generated for finding in self.findings)
        has_news = any(
            (found.file.is_generated or is_page(found.file.path)) and not found.is_repeated
            for found in self.real.findings
        )
        is_needed = is_deploy and self.real.findings and not (has_news or self.undetermined)
        return "No page's own content changed." if is_needed else ""


def split_asked(events: Iterable[Event], digits: str) -> tuple[list[Event], list[Event]]:
    """The commits that have this hash, and the deploys built from them. Without the former, all count."""
    found = list(events)
    own = [event for event in found if event.commit.hash.startswith(digits.lower())]
    return (own, [event for event in found if event not in own]) if own else (found, [])


def find_file(view: CommitView, path: str) -> list[Finding]:
    """A diffstat may have kept only the end of its path."""
    named = [finding for finding in view.findings if path in (finding.file.path, finding.file.old_path)]
    return named or [finding for finding in view.findings if _may_be_same(finding.file.path, path)]


def _may_be_same(held: str, asked: str) -> bool:
    tails = [path.removeprefix(SHORTENED) for path in (held, asked)]
    is_cut = [path.startswith(SHORTENED) for path in (held, asked)]
    return (is_cut[0] and f"/{tails[1]}".endswith(tails[0])) or (is_cut[1] and held.endswith(tails[1]))


def view_commit(event: Event, part_of_path: str = "") -> CommitView:
    real, unknown, missing, of_push, sitewide, noise = [], [], [], [], [], []
    for finding in (*event.findings, *event.noise):
        if part_of_path.lower() not in finding.file.path.lower():
            continue
        if finding.verdict == Verdict.NOISE:
            noise.append(finding)
        elif finding.file.is_of_whole_push:
            of_push.append(finding)
        elif finding.file.status == Status.LISTED:
            missing.append(finding)
        elif finding.verdict == Verdict.SITEWIDE:
            sitewide.append(finding)
        elif finding.verdict == Verdict.UNKNOWN:
            unknown.append(finding)
        else:
            real.append(finding)
    groups = (
        _group("Unknown, because lines are clipped or cut", unknown),
        _group("Changed, but the mail has no diff", missing),
        _group("Changed by this commit or an earlier one of its push", of_push),
    )
    undetermined = [group for group in groups if group.findings]
    return CommitView(
        event.commit,
        _why_no_files(event),
        _real_group(real, undetermined),
        undetermined,
        _group("Only sitewide edits", sitewide),
        _noise_group(noise),
    )


def _group(title: str, findings: list[Finding]) -> FileGroup:
    return FileGroup(f"{title}: {counted(len(findings), 'file')}", findings)


def _real_group(findings: list[Finding], undetermined: list[FileGroup]) -> FileGroup:
    if findings:
        return _group("Real changes", findings)
    return FileGroup("Real changes: none seen" if undetermined else "Real changes: none", [])


def _noise_group(findings: list[Finding]) -> FileGroup:
    lines = sum(finding.file.plus + finding.file.minus for finding in findings)
    return FileGroup(
        f"Noise: {counted(len(findings), 'file')} with {counted(lines, 'changed line')}", findings
    )


def _why_no_files(event: Event) -> str:
    if event.findings[0].file.path:
        return ""
    if caveat := view_event(event, "").caveat:
        return f"{caveat.capitalize()}."
    if event.commit.is_merge:
        return "It changes no files of its own: the diffs of a merge are in the commits that it merges."
    return "It changes no files."
