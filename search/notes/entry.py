"""One entry of the release notes."""

from enum import StrEnum
from typing import NamedTuple

from indexer.model import Commit
from search.verdicts.rule import Verdict


class Section(StrEnum):
    BREAKING = "Breaking changes"
    CHANGED = "Other changes"
    ADDED = "Added"
    NOT_PUBLIC = "Outside the public interface"


class Entry(NamedTuple):
    section: Section
    commit: Commit
    verdict: Verdict
    kind: str
    name: str
    change: str
    """In words, such as "removed", "renamed to" or "parameter steps now required"."""
    path: str
    new_name: str = ""
    new_path: str = ""
    before: str = ""
    after: str = ""
    """Whole signatures."""
    members: tuple[str, ...] = ()
    """What went or came with it. For a repeated edit, the names that it was made to."""
    remark: str = ""
    weight: int = 1
    """How many declarations it bears on."""
    is_repeated: bool = False
