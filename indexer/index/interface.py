"""What a search needs from an index, whichever engine holds it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol

from indexer.model import SHORTENED, Commit, is_revision

HASH_PREFIX = 7
EARLIEST, LATEST = -(1 << 62), 1 << 62


class Field(StrEnum):
    CHANGED = "changed"
    """Words and pairs on changed lines that are not noise."""
    NOISE = "noise"
    """Those that a commit has only on lines of noise."""
    PATH = "path"
    ENDING = "ending"
    """`path_ending` of each path: a quick way to learn that a text is no page."""
    RENAMED = "renamed"
    """Old and new paths of renamed files."""
    HASH = "hash"
    """The first HASH_PREFIX digits of commit, blob and built-from hashes."""
    REPO = "repo"
    BRANCH = "branch"
    LIST = "list"
    AUTHOR = "author"
    NAME = "name"
    """`name_term`, by which copies of a commit meet."""
    KIND = "kind"
    """GENERATED, for a commit with generated files."""


GENERATED = "generated"
_ENDING_CHARACTERS = 12  # a diffstat keeps at least this much of a long file name


def path_ending(path: str) -> str:
    return path.removeprefix(SHORTENED).rstrip("/").rpartition("/")[2][-_ENDING_CHARACTERS:]


def name_term(repo: str, digits: str) -> str:
    """Shared by all copies of a commit, however short their hashes. Revisions are never shortened."""
    return f"{repo} {digits if is_revision(digits) else digits[:HASH_PREFIX]}"


Sieve = Callable[[bytes], object]
"""A quick test on all of a commit's text, as UTF-8. False when the commit need not be judged."""
AnyOf = Collection[tuple[Field, str]]


class Selection(NamedTuple):
    """Commits that have at least one term of every group, within the dates."""

    groups: Sequence[AnyOf] = ()
    since: int = EARLIEST
    until: int = LATEST
    arrived_after: int = 0
    flawed: bool = False
    """Only commits whose diff is missing, cut or altered."""

    @property
    def is_everything(self) -> bool:
        return not self.groups and self[1:] == Selection()[1:]

    def narrowed(self, groups: Sequence[AnyOf]) -> "Selection":
        return self._replace(groups=[*self.groups, *groups])


class Holdings(NamedTuple):
    """What a selection holds, and what is known to be missing from it."""

    commits: int = 0
    first_date: int | None = None
    last_date: int | None = None
    cut_commits: int = 0
    files_without_diff: int = 0
    announced_commits: int = 0
    clipped_commits: int = 0
    rewritten_commits: int = 0


class Index(Protocol):
    @property
    def indexed_through(self) -> int:
        """The last of the store's arrivals that it has seen."""

    @property
    def unread(self) -> dict[str, int]:
        """Mails that could not be read, by reason."""

    def candidates(
        self,
        *selections: Selection,
        excluding: Sequence[Selection] = (),
        oldest_first: bool = False,
        sieve: Sieve | None = None,
    ) -> Iterator[Commit]:
        """The commits of any of the selections in the records' order, each loaded only when asked for."""

    def vocabulary(self, field: Field, containing: str = "") -> set[str]:
        """The field's terms that hold this text in any letter case, perhaps with some more."""

    def spellings(self, field: Field, term: str) -> set[str]:
        """The field's terms that differ from this one at most in letter case."""

    def holdings(self, selection: Selection) -> Holdings: ...

    def days(self, selection: Selection) -> dict[int, tuple[int, int]]:
        """Commits, and those among them with a gap, by days since 1970."""

    def close(self) -> None: ...
