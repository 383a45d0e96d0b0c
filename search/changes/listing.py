"""The changes of every commit in a period, as `History.changes` gives them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from indexer.index.interface import Index, Selection
from indexer.model import Commit
from search.answer import Answer
from search.changes.net import NetChange, find_net_changes
from search.changes.per_commit import Change, find_changes, is_documentation
from search.coverage import Tally
from search.notes.audience import Audiences
from search.notes.family import Family
from search.present.wording import counted
from search.query.paths import is_page
from search.query.query import Query
from search.verdicts.rule import Verdict
lazy from search.notes.build import NotesBuilder, SourceNotes  # no search needs these
lazy from search.notes.entry import Section
lazy from search.notes.period import Notes
lazy from search.notes.repeats import fold_repeats


class Changes:
    """Either iterate once, or ask for the `notes`. `coverage` and `remarks` are final after that."""

    def __init__(self, index: Index, files: Answer, query: Query) -> None:
        self._index = index
        self.answer = files
        """The commits' files, from which the changes are found."""
        self.filters = files.filters
        self.query = query
        self._audiences = Audiences(index, files.repositories)
        self._elsewhere: set[object] = set()
        self._elsewhere_in_parts = 0
        self.coverage = files.coverage
        self.stopped_at: Commit | None = None
        """The first commit that a budget kept out of the notes."""

    @property
    def remarks(self) -> list[str]:
        number = len(self._elsewhere) + self._elsewhere_in_parts
        commits = counted(number, "commit of another branch is", "commits of other branches are")
        return self.filters.remarks + [f"{commits} left out."] * bool(number)

    def days_to_share(self) -> Counter[int]:
        return self.answer.days_to_share()

    def keep_to(self, since: int, until: int) -> None:
        self.answer.keep_to(since, until)

    @property
    def tally(self) -> Tally:
        return self.coverage.tally._replace(elsewhere=len(self._elsewhere))

    def add(self, tally: Tally) -> None:
        self.coverage = self.coverage.plus(tally)
        self._elsewhere_in_parts += tally.elsewhere

    def __iter__(self) -> Iterator[Change]:
        commits, count, more = 0, 0, False
        disputed = set()
        for event in self.answer:
            changes = (
                list(filter(self._is_wanted, find_changes(event, self._audiences)))
                if self._counts(event.commit)
                else []
            )
            if not changes:
                continue
            if commits == self.query.limit:
                more = True
                break
            commits += 1
            count += len(changes)
            if event.commit.disputed:
                disputed.add((event.commit.repo, event.commit.hash))
            yield from changes
        self.coverage = self.answer.coverage._replace(
            changes=count, more=more, disputed_commits=len(disputed)
        )

    def notes(self, *, folded: bool = True) -> Notes:
        """The net change. Filters choose among its entries, and change none."""
        return self.join(*self.read(Family, with_documentation=True), folded=folded)

    def read(
        self, families: Iterable[Family], *, with_documentation: bool
    ) -> tuple[dict[Family, SourceNotes], list[NetChange]]:
        """A part of the notes, for `join`."""
        builders = {
            family: NotesBuilder(
                self._index, family, self._audiences, self.filters.admits_path, with_all=self.query.noise
            )
            for family in families
        }
        starts: dict[str, Commit] = {}

        def read_commits() -> Iterator[Change]:
            for commit in self._commits():
                if self.answer.budget.is_spent:
                    self.stopped_at = commit
                    return
                starts.setdefault(commit.repo, commit._replace(files=()))
                for builder in builders.values():
                    builder.add(commit)
                if with_documentation:
                    yield from self._documentation_changes(commit)

        documentation = find_net_changes(read_commits())  # as they come, since deploys are large
        earlier = partial(self._earlier, starts=starts)
        return {family: builders.pop(family).finish(earlier) for family in list(builders)}, documentation

    def join(
        self, by_family: Mapping[Family, SourceNotes], documentation: list[NetChange], *, folded: bool
    ) -> Notes:
        query, filters = self.query, self.filters
        sources = [by_family[family] for family in Family]
        entries = [
            entry
            for source in sources
            for entry in source.entries
            if filters.admits_origin(entry.commit) and (not query.verdicts or entry.verdict in query.verdicts)
        ]
        shown = [entry for entry in entries if query.noise or entry.section != Section.NOT_PUBLIC]
        private_names = len(entries) - len(shown)
        shown = list(fold_repeats(shown)) if folded else shown
        self.coverage = self.coverage._replace(
            changes=len(shown) + len(documentation),
            disputed_commits=len({entry.commit.hash for entry in shown if entry.commit.disputed}),
        )
        other_files = sum((source.other_files for source in sources), Counter[str]())
        files_without_diff = sum(source.files_without_diff for source in sources)
        return Notes(shown, documentation, other_files, private_names, files_without_diff)

    def _commits(self) -> Iterator[Commit]:
        """Those of the period, oldest first. With a limit, it is as long as the rows of so many commits."""
        selection = self.filters.period.narrowed(self.filters.path_groups)
        orders = sorted({change.commit.order for change in self}) if self.query.limit else None
        if orders is not None:
            selection = (
                selection._replace(since=orders[0][0], until=orders[-1][0]) if orders else Selection([[]])
            )
        for commit in self._index.candidates(selection, oldest_first=True):
            if self.filters.is_in_period(commit) and (
                not orders or orders[0][:3] <= commit.order[:3] <= orders[-1][:3]
            ):
                commit = self.answer.as_shown(commit)
                if self._counts(commit):
                    yield commit

    def _earlier(self, selection: Selection, starts: dict[str, Commit]) -> Iterable[Commit]:
        """The commits on which the period's were made. `starts` has its first in each repository."""
        span = self.filters.range
        if not span:
            selection = selection._replace(until=max((start.date for start in starts.values()), default=0))
        for commit in map(self.answer.as_shown, self._index.candidates(selection)):
            start = starts.get(commit.repo)
            is_older = start is not None and commit.order < start.order and not commit.discarded
            if span:
                # Dates may have cut the range short.
                is_earlier = span.starts_after(commit) or (is_older and span.holds(commit))
            else:
                is_earlier = is_older and (
                    self._is_on_default(commit) or commit.branches == starts[commit.repo].branches
                )
            if is_earlier:
                yield commit

    def _is_on_default(self, commit: Commit) -> bool:
        return self.answer.repositories.is_on_default_branch(commit)

    def _documentation_changes(self, commit: Commit) -> list[Change]:
        files = tuple(file for file in commit.files if is_documentation(file) or is_page(file.path))
        if not files or not self.filters.admits_origin(commit):
            return []
        event = self.answer.judge(commit._replace(files=files))
        self.coverage = self.coverage._replace(noise_files=self.coverage.noise_files + len(event.noise))
        return list(filter(self._is_wanted, find_changes(event, self._audiences)))

    def _counts(self, commit: Commit) -> bool:
        if commit.discarded:
            return False
        if self.filters.names_its_commits or self._is_on_default(commit):
            return True
        self._elsewhere.add(commit.order)
        return False

    def _is_wanted(self, change: Change) -> bool:
        finding, filters = change.finding, self.filters
        if self.query.verdicts and finding.verdict not in self.query.verdicts:
            return False
        if finding.verdict == Verdict.NOISE and not filters.shows_noise:
            return False
        left_wanted_file = bool(finding.other_path) and filters.admits_path(finding.other_path)
        return filters.admits_file(finding.file) or left_wanted_file
