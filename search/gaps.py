"""Which of the gaps in the searched commits bear on an answer. The index counts them; no commit is read."""

from collections.abc import Sequence

from indexer.index.interface import (
    FILES_UNKNOWN,
    INCOMPLETE,
    UNFILTERED,
    Field,
    Index,
    Selection,
    Totals,
)
from search.coverage import SeenFiles
from search.event import Event
from search.query.kinds import CommitLookup, HashLookup, Lookup
from search.query.repositories import Repositories
from search.summary.mentions import path_terms

_MOST_PATHS = 2000  # past this, the answer is about its repositories as a whole


class AnswerFiles:
    """The repositories and paths of an answer's events."""

    def __init__(self, names: Repositories) -> None:
        self._names = names
        self._repositories: set[str] = set()
        self._paths: set[str] = set()

    def add(self, event: Event) -> None:
        self._repositories.add(event.commit.repo)
        if len(self._paths) <= _MOST_PATHS:
            for finding in event.findings:
                self._paths.update(
                    filter(None, (finding.file.path, finding.file.old_path, finding.other_path))
                )

    @property
    def seen(self) -> SeenFiles:
        return SeenFiles(frozenset(self._repositories), frozenset(self._paths))

    def add_seen(self, seen: SeenFiles) -> None:
        self._repositories |= seen.repositories
        if len(self._paths) <= _MOST_PATHS:
            self._paths |= seen.paths

    def find_gaps(self, index: Index, searched: Selection, lookups: Sequence[Lookup]) -> Totals:
        terms = [term for name in self._repositories for term in self._names.terms(name)]
        has_gap = [(Field.KIND, INCOMPLETE), (Field.KIND, UNFILTERED)]
        is_everywhere = self._repositories == self._names.all()
        in_repositories = searched.narrowed([has_gap] if is_everywhere else [has_gap, terms])
        if isinstance(lookups[0], CommitLookup) and lookups[0].reference:
            return index.totals(in_repositories.narrowed(lookups[0].reference.groups))
        if isinstance(lookups[0], HashLookup):
            # What other mails lack takes nothing from a commit that was asked for by its hash.
            return index.totals(in_repositories.narrowed([lookups[0].terms]))
        whole = index.totals(in_repositories)
        if not self._paths or len(self._paths) > _MOST_PATHS:
            return whole
        may_touch_files = [*path_terms(self._paths), (Field.KIND, FILES_UNKNOWN)]
        in_files = index.totals(in_repositories.narrowed([may_touch_files]))
        # An announced commit may have touched any file. Files without a diff are mostly other files.
        return in_files._replace(announced_commits=whole.announced_commits, files_without_diff=0)
