"""The terms in which `generators` describes what a generator does to its pages from one build to the next.

A rule describes a generator's habit, never a site's content. Patterns work on many lines at once
and must not match a line break.
"""

import re
from collections.abc import Callable, Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

from indexer.model import FileChange, Role


class Action(Enum):
    REWRITE = auto()
    """Change the markup before it becomes text."""
    MASK = auto()
    """Change the text for comparison only."""
    MASK_OUTPUT = auto()
    """The same, only in what an example printed."""
    IGNORE = auto()
    """A line whose text starts so is noise."""
    SORT = auto()
    """What follows a line's first word comes in any order."""
    LINK = auto()
    """Group 1 is a link's target within the site, which is compared along with the text."""
    TYPE_LINK = auto()
    """In a signature, group 1 tells two types of the same name apart."""


class Rule(NamedTuple):
    action: Action
    pattern: re.Pattern[str]
    replacement: str
    hint: str
    """Text that every match holds. Looking for it is far quicker than trying the pattern."""


class Sites(NamedTuple):
    """The names of the generators whose sites a commit shows."""

    in_commit: Collection[str]
    around_file: Collection[str]


class Generator(NamedTuple):
    name: str
    files: dict[str, Role]
    """Paths that only this generator writes."""
    signs: tuple[str, ...] = ()
    """Markup that only this generator writes."""
    site: str = ""
    """A path that shows, in group 1, a folder whose HTML pages are all this generator's."""
    look_alikes: tuple[str, ...] = ()
    """Text which shows that another program wrote the file at such a path."""
    roles: dict[str, Role] = {}  # noqa: RUF012
    """Paths with a special role, among pages that are known to be this generator's."""
    rules: tuple[Rule, ...] = ()
    signatures: tuple[str, ...] = ()
    """Markup of lines that declare something, or continue a declaration."""
    repeats: tuple[str, ...] = ()
    """Markup of lines that repeat what another page says."""
    output: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    """Markup that starts and that ends what an example printed."""
    declares: Callable[[str, Sequence[str], int, str], str | None] | None = None
    """The qualified name that a line documents, from the path, the hunk lines, a line's number and text."""
    site_has_subfolders: bool = True
    writes_html: bool = True
    template_signs: tuple[str, ...] = ()
    """Text that shows an HTML file to be its input, which people write."""
    endings: tuple[str, ...] = ()
    """Of the other files that it writes. A file with no generator's ending is not looked at."""
    other_file_role: Callable[[FileChange, Sites], Role | None] | None = None
    """For such a file that `files` does not name: its role, if this generator wrote it."""

    def signed(self, file: FileChange) -> bool:
        return any(sign in file.hunks for sign in self.signs)


def rule(action: Action, pattern: str, replacement: str = "", hint: str = "") -> Rule:
    return Rule(action, re.compile(pattern, re.MULTILINE), replacement, hint)
