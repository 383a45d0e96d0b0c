"""A repository goes by its short name, such as `core`, unless the index holds two of that name."""

from collections import defaultdict
from functools import cached_property

from indexer.index.interface import AnyOf, Field, Index
from indexer.index.words import fold
from indexer.model import Commit


class RepositoryNames:
    def __init__(self, index: Index) -> None:
        self._index = index

    def of(self, commit: Commit) -> str:
        is_shared = bool(commit.full_repo) and len(self._full_names[commit.repo]) > 1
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
    def _full_names(self) -> defaultdict[str, set[str]]:
        names = defaultdict(set)
        for term in self._index.vocabulary(Field.FULL_REPO):
            repo, _, full_name = term.rpartition("\t")
            names[repo].add(full_name)
        return names
