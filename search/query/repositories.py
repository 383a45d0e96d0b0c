"""What the index knows of each repository: its name, its default branches, and where its commits stand.

A repository goes by its short name, such as `core`, unless the index holds two of that name.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from indexer.index.interface import AnyOf, Field, Index, Selection
from indexer.index.words import fold
from indexer.lineage.table import Lineage
from indexer.lineage.versions import tags_called
from indexer.model import DEFAULT_BRANCHES, SITE_BRANCHES, Commit


class Repositories:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._lineages: dict[str, Lineage] = {}
        self._defaults: dict[str, Sequence[str]] = {}

    def short_name(self, repo: str) -> str:
        return self._short_names.get(repo, repo)

    def lineage(self, repo: str) -> Lineage:
        """By either name."""
        repo = self.short_name(repo)
        if repo not in self._lineages:
            self._lineages[repo] = self._index.lineage(repo)
        return self._lineages[repo]

    def has_tag(self, name: str) -> bool:
        return any(tags_called(name, self.lineage(repo).tags) for repo in self._index.vocabulary(Field.REPO))

    def branches_now(self, commit: Commit) -> set[str]:
        """Those of its mail that it has not left, and the default branch if a clone shows it there."""
        standing = self.lineage(commit.repo).standing(commit.hash)
        branches = set(commit.branches).difference(standing.left.split())
        if standing.joined and branches.isdisjoint(DEFAULT_BRANCHES[0]):
            branches.add(standing.joined)
        return branches

    def with_standing(self, commit: Commit) -> Commit:
        """With its release and branches as they are now. One that has left them all keeps its last."""
        standing = self.lineage(commit.repo).standing(commit.hash)
        if standing.left or standing.joined:
            commit = commit._replace(branches=tuple(sorted(self.branches_now(commit) or commit.branches)))
        return (
            commit._replace(release=standing.release, discarded=standing.discarded)
            if any(standing)
            else commit
        )

    def is_on_default_branch(self, commit: Commit) -> bool:
        """A site's branch counts too, and so does a commit whose mail names no branch."""
        standing = self.lineage(commit.repo).standing(commit.hash)
        if standing.discarded or not commit.branches:
            return not standing.discarded and not standing.only_tagged
        branches = self.branches_now(commit) if standing.left or standing.joined else set(commit.branches)
        if not branches.isdisjoint(DEFAULT_BRANCHES[0] + SITE_BRANCHES):
            return True
        return not branches.isdisjoint(self.default_branches(commit.repo))

    def default_branches(self, repo: str) -> Sequence[str]:
        repo = self.short_name(repo)
        if repo not in self._defaults:
            shown = self.lineage(repo).default_branch
            self._defaults[repo] = [shown] if shown else self._guess_defaults(repo)
        return self._defaults[repo]

    def _guess_defaults(self, repo: str) -> Sequence[str]:
        def commits_on(*branches: str) -> int:
            groups = [[(Field.REPO, repo)], [(Field.BRANCH, branch) for branch in branches]]
            return self._index.totals(Selection(groups)).commits

        for names in DEFAULT_BRANCHES:
            if commits_on(*names):
                return names
        return [max(sorted(self._index.vocabulary(Field.BRANCH)), key=commits_on, default="")]

    def of(self, commit: Commit) -> str:
        is_shared = bool(commit.full_repo) and len(self._full_names.get(commit.repo, ())) > 1
        return commit.full_repo if is_shared else commit.repo

    def all(self) -> set[str]:
        names = set()
        for repo in self._index.vocabulary(Field.REPO):
            full_names = self._full_names[repo]
            names |= full_names if len(full_names) > 1 else {repo}
        return names

    def terms(self, typed: str) -> AnyOf:
        """For either name. An owner that no mail gives, as in `apache/tvm`, contradicts nothing."""
        wanted = fold(typed)
        terms = []
        for repo in self._index.vocabulary(Field.REPO):
            full_names = self._full_names[repo]
            if fold(repo) == wanted or (not full_names and wanted.endswith(f"/{fold(repo)}")):
                terms.append((Field.REPO, repo))
            terms += [(Field.FULL_REPO, f"{repo}\t{name}") for name in full_names if fold(name) == wanted]
        return terms

    @cached_property
    def _short_names(self) -> dict[str, str]:
        return {name: repo for repo, names in self._full_names.items() for name in names}

    @cached_property
    def _full_names(self) -> defaultdict[str, set[str]]:
        names = defaultdict(set)
        for term in self._index.vocabulary(Field.FULL_REPO):
            repo, _, full_name = term.rpartition("\t")
            names[repo].add(full_name)
        return names
