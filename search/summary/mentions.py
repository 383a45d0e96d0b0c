"""Finds paths in commits and in the index, under their old, new or shortened names."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from indexer.index.interface import AnyOf, Field
from indexer.index.packed_commit import files_at
from indexer.model import SHORTENED, Commit, FileChange, Status, same_path
from search.summary.subject import State

_SHORTEST_TAIL = 20  # characters that a diffstat leaves of a path


class Mention(NamedTuple):
    """A commit's diff, or row of its diffstat, for one of the paths."""

    commit: Commit
    file: FileChange
    path: str

    @property
    def new_path(self) -> str:
        """Where the file went, if this renamed it."""
        return renamed_to(self.file, self.path)

    @property
    def state(self) -> State:
        file = self.file
        if self.new_path:
            return State.MOVED
        if file.status == Status.REMOVED:
            return State.REMOVED
        # A row of minus signs may be a deletion. Shortening can hide that a row is a rename.
        may_be_gone = file.stated_signs == "-" or (file.is_shortened and file.stated_lines == 0)
        is_unclear = file.status == Status.LISTED and not file.old_path and not file.copied_from
        return State.UNKNOWN if is_unclear and may_be_gone else State.PRESENT


def renamed_to(file: FileChange, path: str) -> str:
    """The new path if this renames `path`. A diffstat shortens the old and the new path alike."""
    if not file.old_path or file.path == path:
        return ""
    if file.old_path == path:
        return file.path
    tail = file.old_path.removeprefix(SHORTENED)
    if file.old_path.startswith(SHORTENED) and path.endswith(tail):
        return path.removesuffix(tail) + file.path.removeprefix(SHORTENED)
    return ""


class PathSet:
    """Finds paths among a commit's files, under their old, new or shortened names."""

    def __init__(self, paths: Collection[str]) -> None:
        self._by_spelling = defaultdict(list)
        for path in sorted(paths):
            for spelling in (path, *shortened_forms(path)):
                self._by_spelling[spelling].append(path)

    def spelled_as(self, spelling: str) -> Sequence[str]:
        return self._by_spelling.get(spelling, ())

    def files(self, commit: Commit) -> Iterable[FileChange]:
        """With the copies that it makes of them."""
        return files_at(commit, self._by_spelling.keys()).values()

    def mentions(self, commit: Commit) -> Iterator[Mention]:
        for file in self.files(commit):
            for spelling in (file.old_path, file.path):
                for path in self.spelled_as(spelling):
                    yield Mention(commit, file, path)
            for path in self.spelled_as(file.source_ending):
                if not same_path(file.path, path):  # the new path ends alike
                    yield Mention(commit, _as_deletion(file), path)


def _as_deletion(row: FileChange) -> FileChange:
    """The row may have taken the file away. Nothing tells where to."""
    return row._replace(path=row.source_ending, stated_signs="-", stated_lines=None)


def path_terms(paths: Iterable[str]) -> AnyOf:
    """For the commits that touch these paths, also where a diffstat shortened them."""
    return {(Field.PATH, spelling) for path in paths for spelling in (path, *shortened_forms(path))}


def shortened_forms(path: str) -> list[str]:
    """Git cuts a path before a slash, or within a file's name if that alone is too long."""
    name_start = path.rfind("/")
    cuts = [at for at, character in enumerate(path) if character == "/"]
    cuts += range(name_start + 1, len(path) - _SHORTEST_TAIL)
    return [SHORTENED + path[at:] for at in cuts if at]
