"""Reads a period's commits, and makes its notes."""

from collections import Counter
from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

from indexer.code.languages import language_of
from indexer.index.interface import Index
from indexer.index.packed_commit import files_at, paths_in
from indexer.model import SHORTENED, Commit, Extent, Status
from search.changes.per_commit import is_documentation
from search.notes.audience import Audience, Audiences
from search.notes.edits import find_edit_entries
from search.notes.entries import NameEntries
from search.notes.entry import Entry
from search.notes.exports import is_private_module, package_files, with_exported_names
from search.notes.family import Family, family_of
from search.notes.inheritance import Inheritance
from search.notes.matching import Matching
from search.notes.surface import Offer, read_surface
from search.notes.texts import EarlierCommits, FileLife, FileLives
from search.query.paths import is_page
from search.verdicts.rule import Verdict


class SourceNotes(NamedTuple):
    entries: list[Entry]
    other_files: Counter[str]
    """The changed files that were not read, by `Audience`."""
    files_without_diff: int
    """Of those that were."""


class NotesBuilder:
    def __init__(
        self,
        index: Index,
        family: Family,
        audiences: Audiences,
        is_wanted: Callable[[str], bool],
        *,
        with_all: bool,
    ) -> None:
        """`is_wanted` is for paths. `with_all` also reads the files that are not for users."""
        self._index = index
        self._family = family
        self._is_wanted = is_wanted
        self._with_all = with_all
        self._audiences = audiences
        self._lives = FileLives()
        self._other_files: dict[tuple[str, str], Audience] = {}
        self._cut_commits: set[object] = set()

    def add(self, commit: Commit) -> None:
        """Oldest first."""
        kept = []
        own_paths = {path for path in paths_in(commit) if family_of(path) is self._family}
        for file in files_at(commit, own_paths).values():
            audience = self._audiences.of(commit.repo, file.path)
            is_for_users = Audience.USERS in (
                audience,
                self._audiences.of(commit.repo, file.old_path or file.path),
            )
            if is_documentation(file) or is_page(file.path):
                continue
            if is_for_users or (self._with_all and language_of(file.path).endings):
                kept.append(file)
            elif file.path in own_paths and self._is_wanted(file.path):
                self._other_files[commit.repo, file.path] = audience
        may_hide_additions = any(not file.complete and file.stated_signs != "-" for file in kept)
        if may_hide_additions or commit.extent == Extent.PARTIAL:
            self._cut_commits.add(commit.order)
        if kept:
            self._lives.add(commit._replace(files=(), copies=""), kept)

    def finish(self, earlier: EarlierCommits) -> SourceNotes:
        lives = [life for life in self._lives.all if life.steps]
        read = {path for life in lives for path in (life.old_path, life.path)} - {""}
        if not any(map(self._is_wanted, read)):
            return SourceNotes([], Counter(self._other_files.values()), 0)
        for life in lives:
            for path in filter(is_private_module, (life.old_path, life.path)):
                for package in package_files(path):
                    self._lives.add_unchanged(life.repo, package)
        self._lives.rebuild_texts(earlier)
        matching = Matching(self._offers(is_old=True), self._offers(is_old=False))
        names = NameEntries(matching, Inheritance(self._index, matching.new, read))
        of_names = chain(names.of_removals(), names.of_moves(), names.of_additions())
        entries = [
            entry
            for entry in of_names
            if any(map(self._is_wanted, filter(None, (entry.path, entry.new_path))))
        ]
        entries += find_edit_entries(matching, self._is_wanted)
        with_gaps = [life for life in lives if not all(step.file.complete for step in life.steps)]
        gaps = {step.file.path: life for life in with_gaps for step in life.steps}
        return SourceNotes(
            [self._with_caveat(entry, gaps.get(entry.path)) for entry in entries],
            Counter(self._other_files.values()),
            sum(self._is_wanted(life.path or life.old_path) for life in with_gaps),
        )

    def _with_caveat(self, entry: Entry, with_gap: FileLife | None) -> Entry:
        steps = with_gap.steps if with_gap else []
        if any(
            not file.complete and commit.order >= entry.commit.order and file.status != Status.REMOVED
            for commit, file in steps
        ):
            return entry._replace(remark="unless a missing diff of its file undoes that")
        if entry.verdict == Verdict.REMOVED and entry.commit.order in self._cut_commits:
            return entry._replace(remark="or moved, where the mail is cut")
        return entry

    def _offers(self, *, is_old: bool) -> dict[Offer, FileLife]:
        lives = {offer: life for life in self._lives.all for offer in self._surface(life, is_old)}
        return {offer: lives[offer] for offer in with_exported_names(list(lives))}

    def _surface(self, life: FileLife, is_old: bool) -> list[Offer]:
        path = life.old_path if is_old else life.path
        is_readable = path and not path.startswith(SHORTENED) and family_of(path) is self._family
        if not is_readable or not (life.steps or life.text):
            return []
        return read_surface(
            path,
            life.old_text() if is_old else life.text,
            is_for_users=self._audiences.of(life.repo, path) == Audience.USERS,
            is_stripped=any(step.file.stripped for step in life.steps),
        )
