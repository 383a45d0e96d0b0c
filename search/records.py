"""What a search answers with: a record for each commit and file, and an event for each commit."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from indexer.model import Commit, FileChange, Role, Status
from search.period import iso_time


class Verdict(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"
    MOVED = "moved"
    NOISE = "noise"
    UNKNOWN = "unknown"


class Record(NamedTuple):
    """One row of CSV or JSONL. docs/records.md explains the columns; None means unknown."""

    date: str
    list: str | None
    repo: str
    branch: str | None
    commit: str
    author: str | None
    subject: str | None
    built_from: str | None
    path: str | None
    old_blob: str | None
    new_blob: str | None
    verdict: Verdict
    declared: bool
    plus: int | None
    minus: int | None
    before: str | None
    after: str | None
    replaced_by: str | None
    complete: bool
    url: str | None


class Finding(NamedTuple):
    """The judgement of one file, with what a display needs beyond the record."""

    file: FileChange
    verdict: Verdict
    plus: int | None = None
    minus: int | None = None
    before: str | None = None
    after: str | None = None
    replaced_by: str | None = None
    declared: bool = False
    of_symbol: bool = False
    """False when the file was judged as a whole."""
    is_echo: bool = False
    """Only menus or tooltips changed."""
    is_left_out: bool = False
    """The file is a copy that was made without the symbol."""
    unsure_declaration: bool = False
    """A declaration is in the diff too, but clipped or possibly context."""
    lines: Sequence[int] = ()
    """The hunk lines that carry the verdict."""
    gone: Sequence[str] = ()
    come: Sequence[str] = ()
    """For a symbol, the text of those lines by side; of its declarations alone, when there are any."""
    uses: int = 0

    @property
    def is_minor(self) -> bool:
        """It only repeats what other pages say."""
        return self.is_echo or self.file.role >= Role.INDEX

    @property
    def rank(self) -> tuple[object, ...]:
        """The defining page first, search tables last."""
        faint = (Verdict.UNKNOWN, Verdict.NOISE)
        return (
            faint.index(self.verdict) if self.verdict in faint else -1,
            self.of_symbol,
            self.is_left_out,
            not self.declared,
            not self.file.hunks and not self.file.old_path,
            self.is_minor,
            self.file.role,
            self.file.is_source_copy,
            not (self.file.is_generated and self.file.status in (Status.ADDED, Status.REMOVED)),
            self.verdict == Verdict.MOVED and self.of_symbol,
            not self.replaced_by,
            -len(self.gone) - len(self.come) if self.declared else 0,
            self.file.path,
        )


def make_record(commit: Commit, finding: Finding) -> Record:
    file = finding.file
    return Record(
        iso_time(commit.date),
        " ".join(commit.lists) or None,
        commit.repo,
        " ".join(commit.branches) or None,
        commit.hash,
        commit.author or None,
        commit.subject or None,
        commit.built_from or None,
        file.path or None,
        file.old_blob or None,
        file.new_blob or None,
        finding.verdict,
        finding.declared,
        finding.plus,
        finding.minus,
        finding.before,
        finding.after,
        finding.replaced_by,
        file.complete,
        commit.url or None,
    )


class Event(NamedTuple):
    """One commit's part of an answer."""

    commit: Commit
    findings: Sequence[Finding]
    """The most telling first."""
    noise: Sequence[Finding] = ()
    """Hidden from this answer."""

    @property
    def records(self) -> list[Record]:
        by_path = sorted(self.findings, key=lambda finding: finding.file.path)
        return [make_record(self.commit, finding) for finding in by_path]

    @property
    def deciding(self) -> list[Finding]:
        """The findings that the verdict rests on: the page asked for, else declarations, else all."""
        shown = [f for f in self.findings if f.verdict != Verdict.NOISE] or list(self.findings)
        shown = [f for f in shown if not f.is_left_out] or shown
        leading = [f for f in shown if not f.of_symbol] or [f for f in shown if f.declared] or shown
        # A line that is visibly in a cut file may be where one that left another file went.
        return [f for f in leading if f.verdict != Verdict.UNKNOWN or _has_twin(f, leading)] or leading

    @property
    def is_past_clips(self) -> bool:
        """Nothing is known but that clipped lines differ somewhere."""
        return all(
            f.verdict == Verdict.UNKNOWN and f.file.complete and not f.file.open_lines for f in self.findings
        )

    @property
    def verdict(self) -> Verdict:
        deciding = self.deciding
        if len({finding.verdict for finding in deciding}) == 1:
            return deciding[0].verdict
        gone = Counter(line for finding in deciding for line in finding.gone)
        come = Counter(line for finding in deciding for line in finding.come)
        return Verdict.MOVED if gone and gone == come else Verdict.CHANGED

    @property
    def replaced_by(self) -> str | None:
        return _commonest_replacement(self.deciding) if self.verdict != Verdict.CHANGED else None

    @property
    def uses_replaced_by(self) -> str | None:
        """What the places that used a removed symbol use now."""
        uses = [finding for finding in self.findings if finding.of_symbol and not finding.declared]
        return _commonest_replacement(uses) if self.verdict == Verdict.REMOVED else None


def _has_twin(unknown: Finding, others: Sequence[Finding]) -> bool:
    known = (
        [other for other in others if other.verdict != Verdict.UNKNOWN] if not unknown.file.complete else []
    )
    return any(set(unknown.come) & set(other.gone) or set(unknown.gone) & set(other.come) for other in known)


def _commonest_replacement(findings: Sequence[Finding]) -> str | None:
    names = Counter(finding.replaced_by for finding in findings if finding.replaced_by)
    return names.most_common(1)[0][0] if names else None
