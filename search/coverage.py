"""What was searched and what is known to be missing: the end of every answer."""

from collections.abc import Sequence
from typing import NamedTuple

from indexer.index.interface import Holdings
from indexer.sources import SourceStatus
from search.period import iso_day

NOISE_HINT = "(--all shows noise)"
_MOST_NAMED = 8


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def some_of(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


def source_gaps(source: SourceStatus) -> list[str]:
    gaps = (
        source.failed_months and f"failed: {some_of(source.failed_months)}",
        source.pending_months and f"not crawled yet: {some_of(source.pending_months)}",
        source.unfetched_mails and f"{counted(source.unfetched_mails, 'listed mail')} could not be fetched",
    )
    return [str(gap) for gap in gaps if gap]


class Coverage(NamedTuple):
    changes: int = 0
    """Events in the answer."""
    more: bool = False
    """The limit kept further events back."""
    noise_files: int = 0
    more_noise: bool = False
    """Other commits may hold noise that was not judged."""
    searched: Holdings = Holdings()
    unread_mails: int = 0
    unindexed_mails: int = 0
    unfetched_mails: int = 0
    failed_months: int = 0
    pending_months: int = 0
    store_is_empty: bool = False

    def __str__(self) -> str:
        sentences = [self._outcome(), *self._noise(), *self.gaps()]
        if self.searched.clipped_commits and not self.changes:
            sentences.append(f"Long lines are clipped in {counted(self.searched.clipped_commits, 'mail')}.")
        if self.searched.cut_commits or self.searched.announced_commits:
            sentences.append('"dsearch fill CLONE" adds missing diffs from git.')
        return " ".join(sentences)

    def _outcome(self) -> str:
        if self.store_is_empty:
            return 'No mail yet. Run "dsearch crawl commits@tvm.apache.org" or "dsearch import PATH" first.'
        if not self.searched.commits:
            where = "yet" if self.unindexed_mails else "within these dates and filters"
            return f"No change: there is no commit to search {where}."
        if self.more:
            return f"{self.changes:,} shown, more exist, in {self.span()}."
        return f"{counted(self.changes, 'change') if self.changes else 'No change'} in {self.span()}."

    def span(self) -> str:
        if not self.searched.commits:
            return "no commits"
        days = dict.fromkeys(
            iso_day(date or 0) for date in (self.searched.first_date, self.searched.last_date)
        )
        return f"{counted(self.searched.commits, 'commit')}, {' to '.join(days)}"

    def _noise(self) -> list[str]:
        if not self.noise_files:
            return []
        files = f"{'at least ' if self.more_noise else ''}{counted(self.noise_files, 'file')}"
        if self.changes:
            return [f"Hidden as noise: {files} {NOISE_HINT}."]
        return [f"The only matches are hidden as noise: {files} {NOISE_HINT}."]

    def gaps(self) -> list[str]:
        """One sentence for each kind of missing thing."""
        held = self.searched
        no_diff = f": {counted(held.files_without_diff, 'file has', 'files have')} no diff"
        sentences = (
            (
                held.cut_commits,
                "mail was",
                "mails were",
                f"cut short{no_diff if held.files_without_diff else ''}",
            ),
            (held.announced_commits, "commit was", "commits were", "announced without a diff"),
            (
                held.rewritten_commits,
                "mail is",
                "mails are",
                'from Pipermail, which rewrites "a@b" as "a at b"',
            ),
            (self.unread_mails, "mail is", "mails are", "unread"),
            (self.unindexed_mails, "mail is", "mails are", "not indexed yet"),
            (self.unfetched_mails, "listed mail", "listed mails", "could not be fetched"),
            (self.failed_months, "month", "months", "failed to download"),
            (self.pending_months, "month is", "months are", "not crawled yet"),
        )
        return [f"{counted(number, one, many)} {rest}." for number, one, many, rest in sentences if number]
