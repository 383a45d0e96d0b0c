"""Tells whether two copies can be of the same commit, allowing for what mailers and archives do to mail.

Copies agree only if merging them loses nothing that either one shows.
"""

import html
import re
from collections.abc import Mapping

from indexer.copies.merge import completeness
from indexer.model import CLIP, Commit, Extent, FileChange, Status, is_revision, path_ending, same_hash

_DESCRIPTION_CHARACTERS = 200  # a mailer may clip a title, though not so soon
# Archives mask and rewrite addresses, each in its own way.
_FROM_AN_ADDRESS_ON = re.compile(r"\S*@.*")
_MASKED_ADDRESS = re.compile(r"\w*\.\.\.@")


def may_be_same_commit(first: Commit, second: Commit) -> bool:
    """By their names alone."""
    names_differ = bool(first.full_repo and second.full_repo) and first.full_repo != second.full_repo
    return not names_differ and (same_hash(first.hash, second.hash) or same_hash(second.hash, first.hash))


def agree(first: Commit, second: Commit) -> bool:
    if not may_be_same_commit(first, second):
        return False
    if not titles_agree(first, second) or not _texts_agree(first.author, second.author, exactly=False):
        return False
    if Extent.ANNOUNCED in (first.extent, second.extent):
        return True  # an announcement's files are used only while no other copy is held
    return _names_all_files(first, second) and _names_all_files(second, first) and _diffs_agree(first, second)


def titles_agree(first: Commit, second: Commit) -> bool:
    """A summary may shorten a title, and a page that lost its blank lines keeps only the first line."""
    exactly = _is_unaltered(first) and _is_unaltered(second)
    return _texts_agree(first.subject, second.subject, exactly=exactly)


def _is_unaltered(copy: Commit) -> bool:
    is_described = copy.extent != Extent.ANNOUNCED and bool(copy.subject) and bool(copy.files)
    return is_described and not any(file.stripped or file.rewritten for file in copy.files)


def _texts_agree(first: str, second: str, *, exactly: bool) -> bool:
    first, second = _comparable(first), _comparable(second)
    return first == second if exactly else first.startswith(second) or second.startswith(first)


def _comparable(text: str) -> str:
    """Letters and digits that survive any charset."""
    text = _FROM_AN_ADDRESS_ON.sub("", html.unescape(text[:_DESCRIPTION_CHARACTERS]))
    return re.sub(r"[^a-z0-9]", "", text.lower())


def _names_all_files(copy: Commit, other: Commit) -> bool:
    """False if the copy claims to name every file, and the other has one more."""
    if copy.extent != Extent.LISTED:
        return True
    if is_revision(copy.hash) and other.extent == Extent.LISTED:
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
    return all(_files_agree(ours, theirs, path) for path in ours.keys() & theirs.keys())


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
    if _is_altered(fuller) or _is_altered(other):
        same_size = (fuller.plus, fuller.minus) == (other.plus, other.minus)
        return (same_size or not other.complete) and _keeps_words(fuller, other)
    return _keeps_lines(fuller, other)


def _is_removal(file: FileChange) -> bool:
    return file.status == Status.REMOVED


def _may_be_half_of_rename(added: FileChange, removed: FileChange | None) -> bool:
    """A mailer that does not look for renames shows two files. Only a cut copy's may give way to one."""
    if not removed or added.status != Status.ADDED or removed.status not in (Status.REMOVED, Status.LISTED):
        return False
    return not (added.complete and removed.complete)


def _is_altered(file: FileChange) -> bool:
    return file.stripped or file.rewritten or "\ufffd" in file.hunks


def _changed_lines(file: FileChange) -> list[str]:
    lines = enumerate(file.hunks.split("\n"))
    ambiguous = set(file.ambiguous_lines)
    return [" ".join(line.split()) for at, line in lines if line[:1] in ("+", "-") and at not in ambiguous]


def _keeps_lines(fuller: FileChange, other: FileChange) -> bool:
    kept, shown = _changed_lines(fuller), _changed_lines(other)
    if len(shown) > len(kept) or (other.complete and len(shown) < len(kept)):
        return False
    for line, their_line in zip(kept, shown, strict=False):
        continues_theirs = their_line.endswith(CLIP) and line.startswith(their_line[:-1].rstrip())
        if line != their_line and not continues_theirs:
            return False
    return True


def _keeps_words(fuller: FileChange, other: FileChange) -> bool:
    """For copies whose lines an archive changed, by decoding entities, masking or rewriting addresses."""
    flags = re.ASCII if "\ufffd" in fuller.hunks + other.hunks else re.UNICODE
    kept, shown = _changed_lines(fuller._replace(ambiguous_lines=())), _changed_lines(other)
    lost = set()
    for side in "-+":
        kept_text, shown_text = (
            "\n".join(line for line in lines if line[0] == side) for lines in (kept, shown)
        )
        kept_words = re.findall(r"\w+", f"{kept_text}\n{html.unescape(kept_text)}", flags)
        lost |= set(re.findall(r"\w+", _MASKED_ADDRESS.sub("", shown_text), flags)).difference(kept_words)
    word_for_at = 1 if other.rewritten else 0
    return len(lost) <= word_for_at
