"""The commits that may decide a summary: those on each repository's default branch."""

from collections.abc import Iterator, Sequence

from indexer.index.interface import Field, Index, Prefilter, Selection
from indexer.model import Commit
from search.query.filters import Filters
from search.query.repositories import RepositoryNames

# A repository's default branches are those of the first row of which it has any, and those of its site.
_DEFAULT_BRANCHES = (("main", "master", "trunk"), ("develop", "dev", "devel", "default"))
_SITE_BRANCHES = ("asf-site", "gh-pages")


class MainLine:
    """A filter on repository or list narrows it, and one on branch replaces it. Dates do not count."""

    def __init__(self, index: Index, repositories: RepositoryNames, filters: Filters) -> None:
        self.index = index
        self.filters = filters
        self._repositories = repositories
        self._defaults: dict[str, Sequence[str]] = {}

    def commits(
        self,
        *selections: Selection,
        excluding: Sequence[Selection] = (),
        oldest_first: bool = False,
        prefilter: Prefilter | None = None,
    ) -> Iterator[Commit]:
        narrowed = [selection.narrowed(self.filters.place_groups) for selection in selections]
        found = self.index.candidates(
            *narrowed, excluding=excluding, oldest_first=oldest_first, prefilter=prefilter
        )
        return filter(self._is_on_it, found)

    def repo(self, commit: Commit) -> str:
        return self._repositories.of(commit)

    def _is_on_it(self, commit: Commit) -> bool:
        if self.filters.chooses_branches or not commit.branches:
            return True
        if any(branch in _DEFAULT_BRANCHES[0] + _SITE_BRANCHES for branch in commit.branches):
            return True
        if commit.repo not in self._defaults:
            self._defaults[commit.repo] = self._find_defaults(commit.repo)
        return any(branch in self._defaults[commit.repo] for branch in commit.branches)

    def _find_defaults(self, repo: str) -> Sequence[str]:
        def commits_on(*branches: str) -> int:
            groups = [[(Field.REPO, repo)], [(Field.BRANCH, branch) for branch in branches]]
            return self.index.totals(Selection(groups)).commits

        for names in _DEFAULT_BRANCHES:
            if commits_on(*names):
                return names
        return [max(sorted(self.index.vocabulary(Field.BRANCH)), key=commits_on)]
