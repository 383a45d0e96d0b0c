"""Which of the repositories that are held a clone is of. One that was renamed is held under both names."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from indexer.errors import DsearchError
from indexer.fill.clone import Clone
from indexer.index.interface import Field, Index, Selection
from indexer.model import Commit

_COMMITS_TRIED = 20  # at each end of a repository's mail


class HeldRepository(NamedTuple):
    repo: str
    full_repo: str


def find_repositories(
    index: Index, clone: Clone, completed: Sequence[Commit], named: str
) -> list[HeldRepository]:
    """The likeliest first: the one that the user or the clone names, else the one with its newest commit."""
    tried = []
    for repo in sorted(index.vocabulary(Field.REPO)):
        selection = Selection([[(Field.REPO, repo)]])
        for oldest_first in (True, False):
            commits = islice(index.candidates(selection, oldest_first=oldest_first), _COMMITS_TRIED)
            tried += [commit._replace(files=(), copies="") for commit in commits if commit.has_full_hash]
    in_clone = clone.resolve(commit.hash for commit in tried)
    shared = chain(completed, (commit for commit in tried if commit.hash in in_clone))
    wanted = named or clone.names.repo
    found: dict[str, HeldRepository] = {}
    for commit in sorted(shared, key=lambda commit: (commit.repo != wanted, -commit.date)):
        found.setdefault(commit.repo, HeldRepository(commit.repo, commit.full_repo))
    if named and found and named not in found:
        raise DsearchError(f"the clone's commits are held as {next(iter(found))!r}, not as {named!r}")
    if named and not found and named in index.vocabulary(Field.REPO):
        return [HeldRepository(named, "")]  # its mail may all be newer than the clone
    return list(found.values())


def new_repository(index: Index, clone: Clone, named: str) -> HeldRepository:
    name = named or clone.names.repo
    if name in index.vocabulary(Field.REPO):
        raise DsearchError(
            f"a repository {name!r} is held, but none of its commits is in this clone; "
            "give this one's name with --repo"
        )
    return HeldRepository(name, "")
