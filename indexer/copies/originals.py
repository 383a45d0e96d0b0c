"""The copies that a commit was merged from, which it keeps so that a later copy can undo the merge.

They are one JSON text, which a search never decodes. Most often one copy has all the commit's files, and
then they are not written twice.
"""

import json
from collections.abc import Iterable
from typing import Any

from indexer.model import Commit, FileChange

_FILES = Commit._fields.index("files")


def without_indexing(commit: Commit) -> Commit:
    """Without what depends on when and where it was indexed, so that equal commits compare equal."""
    files = tuple(file._replace(rendering=None) if file.rendering else file for file in commit.files)
    return commit._replace(arrival=0, noise_rules_failed=False, sitewide=(), files=files)


def with_originals(commit: Commit, copies: Iterable[Commit]) -> Commit:
    rows = []
    for copy in copies:
        fields: list[object] = list(copy)
        if copy.files == commit.files:
            fields[_FILES] = None
        rows.append(json.dumps(fields, separators=(",", ":"), ensure_ascii=False))
    return commit._replace(copies=f"[{','.join(sorted(set(rows)))}]")


def originals(commit: Commit) -> list[Commit]:
    commit = without_indexing(commit)
    if not commit.copies:
        return [commit._replace(disputed=False, side=0)]
    copies = []
    for fields in json.loads(commit.copies):
        own_files = fields[_FILES]
        files = commit.files if own_files is None else tuple(FileChange(*_tuples(row)) for row in own_files)
        copies.append(Commit(*_tuples(fields))._replace(files=files))
    return copies


def _tuples(fields: list[Any]) -> list[Any]:
    return [tuple(value) if isinstance(value, list) else value for value in fields]
