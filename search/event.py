"""One commit's part of an answer, and the verdict that its files add up to."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from indexer.model import Commit
from search.records import Record, make_record
from search.verdicts.finding import Finding
from search.verdicts.rule import Verdict, decide_across_files


class Event(NamedTuple):
    commit: Commit
    findings: Sequence[Finding]
    """The most informative first."""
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
        return [f for f in leading if f.verdict != Verdict.UNKNOWN or _has_counterpart(f, leading)] or leading

    @property
    def is_only_clipped(self) -> bool:
        """Nothing is known but that clipped lines differ somewhere."""
        return all(
            f.verdict == Verdict.UNKNOWN and f.file.complete and not f.file.ambiguous_lines
            for f in self.findings
        )

    @property
    def verdict(self) -> Verdict:
        deciding = self.deciding
        if len({finding.verdict for finding in deciding}) == 1:
            return deciding[0].verdict
        gone = [line for finding in deciding for line in finding.gone]
        come = [line for finding in deciding for line in finding.come]
        is_move = bool(gone) and decide_across_files(gone, come) == Verdict.MOVED
        return Verdict.MOVED if is_move else Verdict.CHANGED

    @property
    def replaced_by(self) -> str | None:
        return _commonest_replacement(self.deciding) if self.verdict != Verdict.CHANGED else None

    @property
    def uses_replaced_by(self) -> str | None:
        """What the places that used a removed symbol use now."""
        uses = [finding for finding in self.findings if finding.of_symbol and not finding.declared]
        return _commonest_replacement(uses) if self.verdict == Verdict.REMOVED else None


def _has_counterpart(unknown: Finding, others: Sequence[Finding]) -> bool:
    known = (
        [other for other in others if other.verdict != Verdict.UNKNOWN] if not unknown.file.complete else []
    )
    return any(set(unknown.come) & set(other.gone) or set(unknown.gone) & set(other.come) for other in known)


def _commonest_replacement(findings: Sequence[Finding]) -> str | None:
    names = Counter(finding.replaced_by for finding in findings if finding.replaced_by)
    return names.most_common(1)[0][0] if names else None
