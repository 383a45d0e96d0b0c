"""One commit's part of an answer, and the verdict that its files add up to."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from indexer.model import Commit
from search.records import Record, make_record
from search.verdicts.finding import Finding
from search.verdicts.rule import Verdict


class Event(NamedTuple):
    commit: Commit
    findings: Sequence[Finding]
    """Those that pass the filters, the most informative first."""
    unfiltered: Sequence[Finding]
    """All of them. The verdict rests on these, so that no filter changes it."""
    noise: Sequence[Finding] = ()
    """Hidden from this answer."""

    @property
    def records(self) -> list[Record]:
        by_path = sorted(self.findings, key=lambda finding: finding.file.path)
        return [make_record(self.commit, finding) for finding in by_path]

    @property
    def deciding(self) -> list[Finding]:
        """The findings that the verdict rests on: the page asked for, else declarations, else all."""
        findings = _prefer(self.unfiltered, lambda finding: finding.verdict != Verdict.NOISE)
        findings = _prefer(findings, lambda finding: finding.verdict != Verdict.SITEWIDE)
        findings = _prefer(findings, lambda finding: not finding.is_left_out)
        findings = _prefer(findings, lambda finding: not finding.of_symbol)
        findings = _prefer(findings, lambda finding: finding.declared)
        return _prefer(findings, lambda finding: finding.verdict != Verdict.UNKNOWN)

    @property
    def is_only_clipped(self) -> bool:
        """Nothing is known but that clipped lines differ somewhere."""
        return all(
            f.verdict == Verdict.UNKNOWN and f.file.complete and not f.file.ambiguous_lines
            for f in self.findings
        )

    @property
    def is_only_sitewide(self) -> bool:
        """A page changed, but only as most others did."""
        return all(finding.verdict == Verdict.SITEWIDE and not finding.of_symbol for finding in self.findings)

    def is_news(self, verdicts: Sequence[str]) -> bool:
        """Whether someone who follows a search for these verdicts wants to hear of it."""
        return not self.commit.discarded and (Verdict.SITEWIDE in verdicts or not self.is_only_sitewide)

    @property
    def verdict(self) -> Verdict:
        verdicts = {finding.verdict for finding in self.deciding}
        return verdicts.pop() if len(verdicts) == 1 else Verdict.CHANGED

    @property
    def replaced_by(self) -> str | None:
        return _commonest_replacement(self.deciding) if self.verdict != Verdict.CHANGED else None

    @property
    def uses_replaced_by(self) -> str | None:
        """What the places that used a removed symbol use now."""
        uses = [finding for finding in self.unfiltered if finding.of_symbol and not finding.declared]
        return _commonest_replacement(uses) if self.verdict == Verdict.REMOVED else None


def _prefer(findings: Sequence[Finding], test: Callable[[Finding], bool]) -> list[Finding]:
    """Those that pass the test, or all if none does."""
    return list(filter(test, findings)) or list(findings)


def _commonest_replacement(findings: Sequence[Finding]) -> str | None:
    names = Counter(finding.replaced_by for finding in findings if finding.replaced_by)
    return names.most_common(1)[0][0] if names else None
