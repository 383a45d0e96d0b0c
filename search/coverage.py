"""What was searched and what is known to be missing: the end of every answer."""

from typing import NamedTuple

from indexer.index.interface import Totals
from search.present.wording import counted, describe_disputes
from search.query.dates import iso_day


class Coverage(NamedTuple):
    changes: int = 0
    """Events in the answer."""
    more: bool = False
    """The limit kept further events back."""
    noise_files: int = 0
    more_noise: bool = False
    """Other commits may hold noise that was not judged."""
    searched: Totals = Totals()
    unread_mails: int = 0
    """Mails that were not understood. The name is a key of the web site's JSON."""
    unindexed_mails: int = 0
    unfetched_mails: int = 0
    failed_months: int = 0
    pending_months: int = 0
    store_is_empty: bool = False
    disputed_commits: int = 0
    """Among those of the answer."""

    def __str__(self) -> str:
        return self.text()

    def text(self, noise_hint: str = "") -> str:
        """`noise_hint` says how the caller's interface shows noise."""
        sentences = [self._result(), *self._noise(noise_hint), *self.gaps()]
        if self.disputed_commits:
            sentences.append(describe_disputes(self.disputed_commits))
        if self.searched.clipped_commits and not self.changes:
            sentences.append(f"Long lines are clipped in {counted(self.searched.clipped_commits, 'mail')}.")
        if self.searched.cut_commits or self.searched.announced_commits:
            sentences.append('"dsearch fill CLONE" adds missing diffs from git.')
        return " ".join(sentences)

    def _result(self) -> str:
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

    def _noise(self, hint: str) -> list[str]:
        if not self.noise_files:
            return []
        files = f"{'at least ' if self.more_noise else ''}{counted(self.noise_files, 'file')}"
        if hint:
            files += f" ({hint})"
        if self.changes:
            return [f"Hidden as noise: {files}."]
        return [f"The only matches are hidden as noise: {files}."]

    def gaps(self) -> list[str]:
        """One sentence for each kind of missing thing."""
        held = self.searched
        cut = "cut short"
        if held.files_without_diff:
            cut += f": {counted(held.files_without_diff, 'file has', 'files have')} no diff"
        rewritten = 'from Pipermail, which rewrites "a@b" as "a at b"'
        gaps = (
            (held.cut_commits, "mail was", "mails were", cut),
            (held.announced_commits, "commit was", "commits were", "announced without a diff"),
            (held.rewritten_commits, "mail is", "mails are", rewritten),
            (self.unread_mails, "mail was", "mails were", "not understood"),
            (self.unindexed_mails, "mail is", "mails are", "not indexed yet"),
            (self.unfetched_mails, "listed mail", "listed mails", "could not be fetched"),
            (self.failed_months, "month", "months", "failed to download"),
            (self.pending_months, "month is", "months are", "not crawled yet"),
            (held.unfiltered_commits, "commit", "commits", "could not be filtered for noise"),
        )
        return [f"{counted(number, one, many)} {rest}." for number, one, many, rest in gaps if number]
