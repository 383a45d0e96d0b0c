"""The commits that may decide a summary: those on each repository's default branch."""

from collections.abc import Iterator

from indexer.index.interface import Index, Prefilter, Selection
from indexer.model import Commit
from search.query.filters import Filters
from search.query.repositories import Repositories


class MainLine:
    """A filter on repository or list narrows it, and one on branch replaces it. Dates do not count."""

    def __init__(self, index: Index, repositories: Repositories, filters: Filters) -> None:
        self.index = index
        self.filters = filters
        self._repositories = repositories
        self._kept: dict[object, Commit] = {}

    def commits(
        self,
        *selections: Selection,
        oldest_first: bool = False,
        prefilter: Prefilter | None = None,
    ) -> Iterator[Commit]:
        narrowed = [selection.narrowed(self.filters.place_groups) for selection in selections]
        found = self.index.candidates(*narrowed, oldest_first=oldest_first, prefilter=prefilter)
        return filter(self._is_on_it, map(self._repositories.with_standing, found))

    def kept(self, commit: Commit) -> Commit:
        """One copy for all who keep it: a summary can meet the same large commits for several names."""
        return self._kept.setdefault(commit.order, commit)

    def repo(self, commit: Commit) -> str:
        return self._repositories.of(commit)

    def _is_on_it(self, commit: Commit) -> bool:
        if self.filters.chooses_branches:
            return not commit.discarded and self.filters.admits_branches(commit)
        return self._repositories.is_on_default_branch(commit)
