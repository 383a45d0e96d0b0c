"""Every diff of one file in turn, each with the file's text before and after it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from indexer.index.interface import HASH_PREFIX, LATEST, Selection
from indexer.model import Commit, FileChange, Status
from search.summary.file_text import Patched, Text, patch
from search.summary.main_line import MainLine
from search.summary.mentions import PathSet, path_terms

_DIFFS_BETWEEN_KEPT_TEXTS = 16
_Change = tuple[Commit, FileChange]


class FileVersion:
    """Few keep their text, or memory would grow with commits times lines. The rest patch it anew."""

    def __init__(self, commit: Commit, file: FileChange, base: FileVersion | None, patched: Patched) -> None:
        self.commit, self.file, self.places = commit, file, patched.places
        self._base = base
        self._depth: int = base._depth + 1 if base else 0
        self._text = None if self._depth % _DIFFS_BETWEEN_KEPT_TEXTS else patched.new

    def patched(self) -> Patched:
        return patch(self._base.text() if self._base else [], self.file.hunks.split("\n"))

    def text(self) -> Text:
        return self.patched().new if self._text is None else self._text


def file_history(main_line: MainLine, repo: str, path: str, last: Commit | None) -> list[FileVersion]:
    """Oldest first, up to `last` if that is given. `path` is the one that the file had before `last`."""
    versions: list[FileVersion] = []
    by_blob: dict[str, FileVersion] = {}
    text: Text = []
    for commit, file in _in_chain_order(list(_changes(main_line, repo, path, last))[::-1]):
        previous = versions[-1] if versions else None
        # On a branch, a diff is not against the one before it.
        base = by_blob.get(blob_key(file.old_blob), previous)
        patched = patch(base.text() if base and base is not previous else text, file.hunks.split("\n"))
        text = patched.new
        versions.append(FileVersion(commit, file, base, patched))
        if file.new_blob:
            by_blob[blob_key(file.new_blob)] = versions[-1]
    return versions


def blob_key(digits: str) -> str:
    """Git abbreviates blobs less as a repository grows."""
    return digits[:HASH_PREFIX]


def _changes(main_line: MainLine, repo: str, path: str, last: Commit | None) -> Iterator[_Change]:
    """Newest first, back through renames and copies to where the file was added."""
    until, given = last.date if last else LATEST, set()
    while path:
        wanted, selection, path_before = PathSet([path]), Selection([path_terms([path])], until=until), ""
        for commit in main_line.commits(selection):
            is_later = last is not None and commit.order > last.order
            file = next((mention.file for mention in wanted.mentions(commit)), None)
            if not file or is_later or commit.order in given or main_line.repo(commit) != repo:
                continue
            given.add(commit.order)
            yield commit._replace(files=()), file
            if file.path == path and (file.status == Status.ADDED or file.old_path):
                path_before, until = file.old_path or file.copied_from, commit.date
                break
        path = path_before


def _in_chain_order(changes: list[_Change]) -> Iterator[_Change]:
    """Mail does not order the commits of one second, but their blobs do."""
    for _, group in groupby(changes, key=lambda change: change[0].date):
        waiting = list(group)
        while waiting:
            results = {blob_key(file.new_blob) for _, file in waiting} - {""}
            ready = (
                place for place, (_, file) in enumerate(waiting) if blob_key(file.old_blob) not in results
            )
            yield waiting.pop(next(ready, 0))


class Stay(NamedTuple):
    start: Commit | None
    """None when that was before the first version."""
    end: Commit | None


def last_stay(
    versions: Sequence[FileVersion], cues: Sequence[str], holds: Callable[[Text], bool]
) -> Stay | None:
    """The last time for which the text passed a test. Only diffs with one of the cues can change that."""
    stay = None
    for version in versions:
        is_first = version is versions[0]
        if not (
            is_first
            or version.file.status == Status.REMOVED
            or any(cue in version.file.hunks for cue in cues)
        ):
            continue
        held = stay is not None and not stay.end
        if holds(version.text()):
            stay = stay if held else Stay(None if is_first else version.commit, None)
        elif stay and held:
            stay = stay._replace(end=version.commit)
    return stay
