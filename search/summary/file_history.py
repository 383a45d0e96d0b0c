"""Every diff of one file in turn, each with the file's text before and after it."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from indexer.index.interface import HASH_PREFIX, LATEST, Selection
from indexer.model import Commit, FileChange, Status
from search.summary.file_text import Patched, Text, patch
from search.summary.files import PathSet
from search.summary.main_line import MainLine, path_terms

_Change = tuple[Commit, FileChange]


class FileVersion(NamedTuple):
    commit: Commit
    file: FileChange
    patched: Patched


def file_history(main_line: MainLine, repo: str, path: str, last: Commit | None) -> list[FileVersion]:
    """Oldest first, up to `last` if that is given. `path` is the one that the file had before `last`."""
    versions = []
    texts_by_blob: dict[str, Text] = {}
    text: Text = []
    for commit, file in _in_chain_order(list(_changes(main_line, repo, path, last))[::-1]):
        # On a branch, a diff is not against the one before it.
        patched = patch(texts_by_blob.get(blob_key(file.old_blob), text), file.hunks.split("\n"))
        text = patched.new
        if file.new_blob:
            texts_by_blob[blob_key(file.new_blob)] = text
        versions.append(FileVersion(commit, file, patched))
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
