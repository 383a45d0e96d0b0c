"""What a search needs from an index, whichever engine holds it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol

from indexer.index.words import fold
from indexer.lineage.table import Lineage
from indexer.model import Commit, is_revision
from indexer.store.crawl_state import SourceStatus

VERSION = 6
"""Raise it with any change to parsing, noise rules, terms or layout: older indexes are then rebuilt."""
HASH_PREFIX = 7
_MOST_EXAMPLES = 5
DAY = 86_400
MANY_TERMS = 50_000
MOST_PATHS = 10_000
"""To select by. A look-up costs a hundredth of judging a commit."""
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
    """The words below this class, as far as they apply."""
    FULL_REPO = "full_repo"
    """The repository's name, a tab, and its fuller name."""
    DECLARED = "declared"
    """`declared_term` of what changed lines may declare, outside tests."""
    CAME_OR_WENT = "came_or_went"
    """Paths that were added, removed, renamed or copied."""
    MESSAGE = "message"
    """The words of the message."""
    REFERENCE = "reference"
    """The pull requests, tickets and commits that the message names: `reference_term`."""


GENERATED = "generated"
"""It has generated files."""
DISPUTED = "disputed"
FILES_UNKNOWN = "files_unknown"
"""Its mail ends before all files are named."""
UNFILTERED = "unfiltered"
"""A noise rule failed on it."""
INCOMPLETE = "incomplete"
"""Its diff is missing, cut, altered or in doubt."""
IS_INCOMPLETE = ((Field.KIND, INCOMPLETE),)


def name_term(repo: str, digits: str) -> str:
    """Shared by all copies of a commit, however short their hashes. Revisions are never shortened."""
    return f"{repo} {digits if is_revision(digits) else digits[:HASH_PREFIX]}"


def reference_term(relation: str, target: str) -> str:
    """A hash is shortened, since messages abbreviate it."""
    return f"{relation} {target if '#' in target or '-' in target else target[:HASH_PREFIX]}"


ANY_CLASS = "*"
"""Stands for a name in one more term, of a file whose changed lines declare any class."""


def declared_term(name: str, path: str, kind: str) -> str:
    """The terms of one name stand together, and list the files that ever declared it."""
    return f"{fold(name)}\t{path}\t{kind}"


def declared_place(term: str) -> tuple[str, str]:
    """The path and the kind in a `declared_term`."""
    path, _, kind = term.partition("\t")[2].rpartition("\t")
    return path, kind


Prefilter = Callable[[bytes], object]
"""A quick test on the UTF-8 of a few whole files, or of a message. A commit is decoded if any part passes."""
AnyOf = Collection[tuple[Field, str]]


def keys_by_field[Key](group: AnyOf, key: Callable[[bytes], Key]) -> dict[Field, set[Key]]:
    """A group's terms, as an engine keeps them."""
    keys: dict[Field, set[Key]] = {}
    for field, term in group:
        keys.setdefault(field, set()).add(key(term.encode()))
    return keys


class Selection(NamedTuple):
    """Commits that have at least one term of every group, within the dates."""

    groups: Sequence[AnyOf] = ()
    since: int = EARLIEST
    until: int = LATEST
    arrived_after: int = 0

    @property
    def is_everything(self) -> bool:
        return not self.groups and self._replace(groups=()) == Selection()

    def within(self, since: int, until: int) -> Selection:
        return self._replace(since=max(since, self.since), until=min(until, self.until))

    def narrowed(self, groups: Sequence[AnyOf]) -> Selection:
        return self._replace(groups=[*self.groups, *groups])


class Totals(NamedTuple):
    """What a selection holds, and what is known to be missing from it."""

    commits: int = 0
    first_date: int | None = None
    last_date: int | None = None
    cut_commits: int = 0
    files_without_diff: int = 0
    announced_commits: int = 0
    clipped_commits: int = 0
    rewritten_commits: int = 0
    unfiltered_commits: int = 0
    """A noise rule failed on them, so their noise shows as changes."""
    unchecked_commits: int = 0
    """Version 0.1 filled them, and they only add files. So did a shallow clone's oldest commit."""
    clipped_pages: int = 0
    """Changes to generated pages that are unknown, since they may lie past a clip."""


NotUnderstood = list[tuple[int, str]]
"""The arrival number of each mail that was not understood, and why."""


def with_examples(held: Sequence[int], met: NotUnderstood) -> list[int]:
    """The arrival numbers of the last few mails that were not understood."""
    return sorted({*held, *(arrival for arrival, _ in met)})[-_MOST_EXAMPLES:]


class UpdateResult(NamedTuple):
    """What came of bringing an index up to date."""

    not_understood: NotUnderstood
    """Only what it met for the first time."""
    refusals: Sequence[str] = ()
    """Each names a commit that the index would not take, and why."""
    created: bool = False
    """A shared index did not exist before, so its name may be mistyped."""


class StoreReport(NamedTuple):
    """What a store that writes to a shared index held and lacked when it last did."""

    store: str
    written_at: int
    fingerprint: str
    indexed_through: int
    last_arrival: int
    mails: int
    not_understood: dict[str, int]
    examples: list[int]
    sources: list[SourceStatus]


class Index(Protocol):
    @property
    def indexed_through(self) -> int:
        """The last of the store's arrivals that it has seen."""

    @property
    def arrival_mark(self) -> int:
        """Whatever changes from now on is selected by `arrived_after` with this, perhaps with some more."""

    @property
    def other_stores(self) -> Sequence[StoreReport]:
        """Those that also write to it."""

    @property
    def not_understood(self) -> dict[str, int]:
        """How many mails were not understood, by reason."""

    @property
    def examples(self) -> Sequence[int]:
        """The arrival numbers of a few of those, in the reader's own store."""

    def is_current(self) -> bool:
        """False once what the properties tell has changed."""

    def candidates(
        self,
        *selections: Selection,
        excluding: Sequence[Selection] = (),
        oldest_first: bool = False,
        prefilter: Prefilter | None = None,
    ) -> Iterator[Commit]:
        """The commits of any of the selections in the records' order, each loaded only when asked for."""

    def vocabulary(self, field: Field, containing: str = "", *, whole: bool = True) -> set[str]:
        """The field's terms that hold this text in any letter case, perhaps with some more.

        Without `whole`, it may stop once it has MANY_TERMS.
        """

    def paths_like(self, text: str) -> set[str]:
        """Paths that hold the text or, even if shortened, are a tail of it. Any case; perhaps some more."""

    def spellings(self, field: Field, term: str) -> set[str]:
        """The field's terms that differ from this one at most in letter case."""

    def terms_starting(self, field: Field, start: str) -> set[str]:
        """The field's terms that start so, in any letter case. It may stop once it has MANY_TERMS."""

    def lineage(self, repo: str) -> Lineage:
        """A repository's tags, and the releases and branches that hold its commits. By its short name."""

    def totals(self, selection: Selection) -> Totals: ...

    def days(self, selection: Selection) -> dict[int, tuple[int, int]]:
        """Commits, and those among them with a gap, by days since 1970."""

    def close(self) -> None: ...
