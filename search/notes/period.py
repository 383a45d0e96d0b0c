"""A period's notes: those of its source, its documentation's net changes, and what is only counted."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

from indexer.model import Commit
from search.changes.net import NetChange
from search.notes.entry import Entry, Section


class CommitEntries(NamedTuple):
    commit: Commit
    entries: list[Entry]


class Notes(NamedTuple):
    entries: Sequence[Entry]
    documentation: Sequence[NetChange]
    other_files: Counter[str]
    """Changed files with no public interface, by `Audience`."""
    private_names: int
    """Changes to such names in the other files. With `noise`, both have entries instead."""
    files_without_diff: int

    @property
    def needs_repo(self) -> bool:
        return len({entry.commit.repo for entry in self.entries}) > 1

    def sections(self) -> Iterator[tuple[Section, list[CommitEntries]]]:
        """In each, the commit that changed most comes first, and in that the entry that bears on most."""
        for section in Section:
            by_commit = defaultdict(list)
            for entry in sorted(self.entries, key=lambda entry: (-entry.weight, entry.name)):
                if entry.section == section:
                    by_commit[entry.commit.order].append(entry)
            groups = [CommitEntries(group[0].commit, group) for group in by_commit.values()]
            if groups:
                yield section, sorted(groups, key=lambda group: (-_size(group), group.commit.order))


def _size(group: CommitEntries) -> float:
    """One edit to a thousand declarations asks less of a reader than a thousand edits."""
    return sum(sqrt(entry.weight) for entry in group.entries)
