"""Tells whether two copies can be of the same commit, allowing for what mailers and archives do to mail.

Copies agree only if merging them loses nothing that either one shows.
"""

import html
import re
from collections.abc import Mapping

from indexer.copies.lines import keeps_lines
from indexer.copies.merge import CLOCKS_MAY_DIFFER, completeness, is_unaltered
from indexer.copies.rewritten import with_true_paths
from indexer.model import Commit, Extent, FileChange, Status, is_revision, path_ending, same_hash

_DESCRIPTION_CHARACTERS = 200  # a mailer may clip a title, though not so soon
# Archives mask and rewrite addresses, each in its own way.
_FROM_AN_ADDRESS_ON = re.compile(r"\S*@.*", re.DOTALL)


def may_be_same_commit(first: Commit, second: Commit) -> bool:
    """By their names alone."""
    names_differ = bool(first.full_repo and second.full_repo) and first.full_repo != second.full_repo
    return not names_differ and (same_hash(first.hash, second.hash) or same_hash(second.hash, first.hash))


def agree(first: Commit, second: Commit) -> bool:
    if not may_be_same_commit(first, second):
        return False
    if not titles_agree(first, second) or not _texts_agree(first.author, second.author, exactly=False):
        return False
    are_as_written = is_unaltered(first) and is_unaltered(second)
    if are_as_written and not _texts_agree(first.description, second.description, exactly=False):
        return False
    if first.authored and second.authored and abs(first.authored - second.authored) > CLOCKS_MAY_DIFFER:
        return False
    if Extent.ANNOUNCED in (first.extent, second.extent):
        return True  # an announcement's files are used only while no other copy is held
    first, second = with_true_paths(first, second)
    return _names_all_files(first, second) and _names_all_files(second, first) and _diffs_agree(first, second)


def titles_agree(first: Commit, second: Commit) -> bool:
    """A summary may shorten a title, and a page that lost its blank lines keeps only the first line."""
    exactly = is_unaltered(first) and is_unaltered(second)
    return _texts_agree(first.subject, second.subject, exactly=exactly)


def _texts_agree(first: str, second: str, *, exactly: bool) -> bool:
    is_damaged = "\ufffd" in first + second or (not exactly and "?" in first + second)
    dropped = r"[^a-z0-9]" if is_damaged else r"\W"  # damage takes all letters but ASCII
    first, second = _comparable(first, dropped), _comparable(second, dropped)
    return first == second if exactly else first.startswith(second) or second.startswith(first)


def _comparable(text: str, dropped: str) -> str:
    text = _FROM_AN_ADDRESS_ON.sub("", html.unescape(text[:_DESCRIPTION_CHARACTERS]))
    return re.sub(dropped, "", text.lower())


def _names_all_files(copy: Commit, other: Commit) -> bool:
    """False if the copy claims to name every file, and the other has one more."""
    if copy.extent != Extent.LISTED:
        return True
    is_on_one_list = bool(copy.lists) and copy.lists == other.lists
    if is_revision(copy.hash) and other.extent == Extent.LISTED and not is_on_one_list:
        return True  # each list may be told of only its own folders
    paths = {path for file in copy.files for path in (file.path, file.old_path)}
    endings = {path_ending(path) for path in paths}
    shortened = {path_ending(file.path) for file in copy.files if file.is_shortened}

    def is_named(file: FileChange) -> bool:
        if file.is_shortened:
            return path_ending(file.path) in endings
        if file.path in paths or path_ending(file.path) in shortened:
            return True
        # Shortening the row of a rename can drop its old path.
        return bool(shortened) and file.status in (Status.REMOVED, Status.LISTED)

    return all(map(is_named, other.own_files))


def _diffs_agree(first: Commit, second: Commit) -> bool:
    ours, theirs = ({file.path: file for file in copy.files} for copy in (first, second))
    if _hides_a_deletion(ours, theirs) or _hides_a_deletion(theirs, ours):
        return False
    return all(_files_agree(ours, theirs, path) for path in ours.keys() & theirs.keys())


def _hides_a_deletion(ours: Mapping[str, FileChange], theirs: Mapping[str, FileChange]) -> bool:
    """A rename takes the place of a deletion only if the other copy may have been cut before the addition."""
    for renamed in ours.values():
        deleted, added = theirs.get(renamed.old_path), theirs.get(renamed.path)
        if not (deleted and deleted.hunks and _is_removal(deleted)) or renamed.old_path in ours:
            continue
        if not added or (added.complete and deleted.complete):
            return True
    return False


def _files_agree(ours: Mapping[str, FileChange], theirs: Mapping[str, FileChange], path: str) -> bool:
    if completeness(ours[path]) < completeness(theirs[path]):
        ours, theirs = theirs, ours
    fuller, other = ours[path], theirs[path]
    if other.has_no_diff:
        return other.status == Status.LISTED or _is_removal(other) == _is_removal(fuller)
    if (fuller.old_path or fuller.copied_from) != (other.old_path or other.copied_from):
        return _may_be_half_of_rename(other, theirs.get(fuller.old_path))
    if _is_removal(fuller) != _is_removal(other):
        return False
    if not other.hunks:
        return other.binary or not fuller.hunks
    return keeps_lines(fuller, other)


def _is_removal(file: FileChange) -> bool:
    return file.status == Status.REMOVED


def _may_be_half_of_rename(added: FileChange, removed: FileChange | None) -> bool:
    """A mailer that does not look for renames shows two files. Only a cut copy's may give way to one."""
    if not removed or added.status != Status.ADDED or removed.status not in (Status.REMOVED, Status.LISTED):
        return False
    return not (added.complete and removed.complete)
