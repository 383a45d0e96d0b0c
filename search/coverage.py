"""What was searched and what is known to be missing: the end of every answer."""

from typing import NamedTuple

from indexer.index.interface import Totals
from search.present.wording import counted, describe_disputes
from search.query.dates import iso_day


class SeenFiles(NamedTuple):
    repositories: frozenset[str] = frozenset()
    paths: frozenset[str] = frozenset()


class Tally(NamedTuple):
    """What a worker counted in its part of an answer."""

    changes: int
    noise_files: int
    disputed_commits: int
    elsewhere: int = 0
    """Commits of other branches, which a period leaves out."""
    files: SeenFiles = SeenFiles()
    """Those of its events."""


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
    relevant: Totals | None = None
    """The gaps of `searched` that bear on the answer's files. None when they all do."""

    @property
    def has_gaps_in_commits(self) -> bool:
        held = self.searched
        doubtful = (held.rewritten_commits, held.unfiltered_commits, held.unchecked_commits)
        return any((held.cut_commits, held.announced_commits, *doubtful))

    def plus(self, tally: Tally) -> Coverage:
        return self._replace(
            changes=self.changes + tally.changes,
            noise_files=self.noise_files + tally.noise_files,
            disputed_commits=self.disputed_commits + tally.disputed_commits,
        )

    @property
    def tally(self) -> Tally:
        return Tally(self.changes, self.noise_files, self.disputed_commits)

    def __str__(self) -> str:
        return self.text()

    def text(self, noise_hint: str = "", *, of_commits: bool = False) -> str:
        """`noise_hint` says how the caller's interface shows noise.

        `of_commits` is for output that lists each commit's files, where "1 change" would read as one file.
        """
        sentences = [self._result(of_commits), *self._noise(noise_hint), *self.gaps()]
        if self.disputed_commits:
            sentences.append(describe_disputes(self.disputed_commits))
        if self.searched.clipped_commits and not self.changes:
            sentences.append(f"Long lines are clipped in {counted(self.searched.clipped_commits, 'mail')}.")
        named = self.relevant or self.searched
        if named.cut_commits or named.announced_commits:
            sentences.append('"dsearch fill CLONE" adds missing diffs from git.')
        return " ".join(sentences)

    def _result(self, of_commits: bool) -> str:
        if self.store_is_empty:
            return (
                'No mail yet. Run "dsearch crawl LIST", "dsearch import PATH" or "dsearch fill --all CLONE".'
            )
        if not self.searched.commits:
            where = "yet" if self.unindexed_mails else "within these dates and filters"
            return f"No change: there is no commit to search {where}."
        if of_commits and self.changes and not self.more:
            return f"Found {self.changes:,} of {self.span()}."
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
        """One sentence for each kind of missing thing that bears on the answer."""
        held = self.relevant or self.searched
        cut = "cut short"
        if held.files_without_diff:
            cut += f": {counted(held.files_without_diff, 'file has', 'files have')} no diff"
        elif self.relevant:
            cut += " and may hide changes to these files"
        rewritten = 'from an archive that rewrites "a@b" as "a at b" or "a(a)b"'
        unchecked = 'filled by dsearch 0.1, perhaps falsely from a shallow clone; run "dsearch fill" again'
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
            (held.unchecked_commits, "commit was", "commits were", unchecked),
        )
        return [f"{counted(number, one, many)} {rest}." for number, one, many, rest in gaps if number]
