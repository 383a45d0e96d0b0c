"""The values that parsers produce and searches judge."""

from collections.abc import Callable, Sequence
from enum import IntEnum, StrEnum
from typing import NamedTuple

CLIP = "\0"
"""Ends a stored line whose rest the mailer cut off."""
SHORTENED = "..."
"""Starts a path whose beginning a diffstat cut off."""
_FULL_HASH_DIGITS = 40
_ENDING_CHARACTERS = 12  # a diffstat keeps at least this much of a long file name


def path_ending(path: str) -> str:
    return path.removeprefix(SHORTENED).rstrip("/").rpartition("/")[2][-_ENDING_CHARACTERS:]


def is_revision(digits: str) -> bool:
    """Subversion's `r123`, which stands where a git commit has its hash."""
    return digits.startswith("r")


def same_hash(short: str, full: str) -> bool:
    """A hash can be abbreviated; a revision number cannot."""
    return short == full if is_revision(short) else bool(short) and full.startswith(short)


def same_path(given: str, full: str) -> bool:
    """`given` may be a path that a diffstat shortened."""
    return full.endswith(given.removeprefix(SHORTENED)) if given.startswith(SHORTENED) else given == full


class Status(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    RENAMED = "renamed"
    MODIFIED = "modified"
    LISTED = "listed"
    """Named in a diffstat or path list, with no diff."""


class Mark(StrEnum):
    """What a line of a diff amounts to, once equal lines on both sides have cancelled."""

    CONTEXT = " "
    REAL = "r"
    REPEATED = "e"
    """A real change in a menu or tooltip, which repeats one made elsewhere."""
    SITEWIDE = "s"
    """A real change that many pages of the deploy share."""
    CANCELLED = "n"
    REARRANGED = "m"
    """Cancelled, but the page reads differently because it moved or its spacing changed."""
    CLIPPED = "?"
    """Clipped, with no visible reason to be in the diff."""
    AMBIGUOUS = "o"
    """Possibly context, in a stripped hunk."""


class Role(IntEnum):
    """What a file is to its reader, the most informative first."""

    PAGE = 0
    LISTING = 1
    INDEX = 2
    """Lists or draws what other pages define, in an order that the generator picks."""
    SEARCH_TABLE = 3
    BUILD_PRODUCT = 4
    """Differs in every build and says nothing that the pages do not."""


class Rendering(NamedTuple):
    """A page's hunks as its reader sees them. `text` and `marks` go line for line with `compared_hunks`."""

    generator: str
    """Empty for markup that people write, which has no marks either."""
    role: int
    text: str
    marks: str
    declared: dict[int, str]
    """The qualified name that a changed line declares, by line."""
    hunks: str = ""
    """For a page of any generator: a diff of its paragraphs, which are not the file's lines."""
    synopsis: str = ""
    """For a page that came or went: its title and first words."""


class SharedEdit(NamedTuple):
    """A sitewide edit, as one of its pages has it."""

    before: str
    after: str
    pages: int


REWRITTEN_AT = r"\(a\)| a bildua | (?:at|en|em|na|a|op|su|bij) | ?[^\x00-\x7f]{1,2} ?"
"""A pattern for what archives write in place of `@`, in the list's language."""


class FileChange(NamedTuple):
    path: str
    status: str = Status.MODIFIED
    old_path: str = ""
    """Where a renamed file was."""
    copied_from: str = ""
    """The diff of a new file is then against that one, so its removed lines were never in this file."""
    old_blob: str = ""
    new_blob: str = ""
    plus: int = 0
    minus: int = 0
    stated_lines: int | None = None
    """Added plus removed lines, according to the diffstat."""
    stated_signs: str = ""
    """`+`, `-` or `+-`: which kinds of line the diffstat shows, for a file without a diff."""
    binary: bool = False
    same_size: bool = False
    complete: bool = True
    stripped: bool = False
    """The copy had lost its leading white space."""
    rewritten: bool = False
    """The archive wrote each `@` between words as a word, or as `(a)`."""
    ambiguous_lines: tuple[int, ...] = ()
    """Lines that look changed but may not be: context in a stripped hunk, or a branch's work in a merge."""
    shown_whole: bool = False
    """An unchanged copy, all of whose lines the mailer showed as added."""
    hunks: str = ""
    """Unified hunks. Every line starts with `@`, `+`, `-`, a blank or a backslash, or is empty."""
    rendering: Rendering | None = None
    source_ending: str = ""
    """For a diffstat's row that is shortened within a rename or copy: what is left of the old path."""

    @property
    def has_no_diff(self) -> bool:
        return not self.complete and not self.hunks

    @property
    def is_of_whole_push(self) -> bool:
        """Its hunks are those of several commits together, so this one may have had no part in them."""
        return self.status == Status.LISTED and bool(self.hunks)

    @property
    def is_built_page(self) -> bool:
        """It is compared by its paragraphs, with no knowledge of its generator."""
        return bool(self.rendering and self.rendering.hunks)

    @property
    def compared_hunks(self) -> str:
        return (self.rendering and self.rendering.hunks) or self.hunks

    @property
    def only_moved(self) -> bool:
        """Its added lines all come from `old_path`."""
        return self.shown_whole and self.status == Status.RENAMED

    @property
    def is_generated(self) -> bool:
        return bool(self.rendering and self.rendering.generator)

    @property
    def role(self) -> int:
        return self.rendering.role if self.rendering else Role.PAGE

    @property
    def is_source_copy(self) -> bool:
        """Sphinx publishes each page's source beside the page."""
        return "/_sources/" in f"/{self.path}"

    @property
    def is_shortened(self) -> bool:
        return self.status == Status.LISTED and self.path.startswith(SHORTENED)


class Extent(IntEnum):
    """How much is known of which files a commit touched."""

    ANNOUNCED = 0
    """Only a push summary named the commit."""
    PARTIAL = 1
    """Its mail ends before all files are named."""
    LISTED = 2


class Provenance(IntEnum):
    """The most trustworthy origin among a commit's copies."""

    MAIL = 0
    UNCHECKED_CLONE = 1
    """It says that `fill` made it, but the store did not note that. It counts as a mail."""
    CLONE = 2


class Commit(NamedTuple):
    repo: str
    hash: str
    date: int
    """When it was first posted, in epoch seconds."""
    position: int = 1
    """Its place in the push."""
    lists: tuple[str, ...] = ()
    branches: tuple[str, ...] = ()
    author: str = ""
    subject: str = ""
    built_from: str = ""
    url: str = ""
    url_only_announces: bool = False
    """The link leads to a push summary, so that of the commit's own mail would replace it."""
    is_merge: bool = False
    extent: int = Extent.LISTED
    arrival: int = 0
    """The store's number for the last copy that arrived."""
    authored: int = 0
    """When its author says that it was written. 0 if the mail does not tell."""
    full_repo: str = ""
    """A name that tells it from others called `repo`, if the mail gives one: `alpha/core` for `core`."""
    provenance: int = Provenance.MAIL
    disputed: bool = False
    """Other mail tells this commit differently. Each side is a Commit of its own."""
    is_refuted: bool = False
    """Only among `copies`: a clone contradicts this one."""
    side: int = 0
    """Numbers the commits that share a repository's name and a hash, so that their order is fixed."""
    copies: str = ""
    """What it was merged from, if from more than itself. Only `indexer.copies` reads this."""
    noise_rules_failed: bool = False
    """A rule raised an error on it, so its generated pages are compared as written."""
    sitewide: tuple[SharedEdit, ...] = ()
    parents: tuple[str, ...] = ()
    """As far as the mail names them, which is mostly for a merge alone."""
    description: str = ""
    """The message below the title."""
    stands_for_push: bool = False
    """Its files are those of a whole push, which it ended."""
    is_unposted: bool = False
    """It comes from a clone, and no mail of it is held."""
    release: str = ""
    discarded: bool = False
    """Later pushes decide these two, so a search sets them. The index never holds them."""
    files: Sequence[FileChange] = ()

    @property
    def order(self) -> tuple[int, int, int, str, str, int]:
        return self.date, self.position, self.authored, self.repo, self.hash, self.side

    @property
    def message(self) -> str:
        return f"{self.subject}\n\n{self.description}".strip()

    @property
    def has_full_hash(self) -> bool:
        return len(self.hash) >= _FULL_HASH_DIGITS or is_revision(self.hash)

    @property
    def revision(self) -> str:
        """The hash in `built_from`."""
        return self.built_from.rpartition("@")[2]

    @property
    def is_of_site(self) -> bool:
        """It publishes a site, so no release will hold it."""
        return bool(self.built_from) or not set(self.branches).isdisjoint(SITE_BRANCHES)

    @property
    def own_files(self) -> Sequence[FileChange]:
        """Without a merge's diffstat, whose files have the merged commits' own mails."""
        if self.is_merge:
            return tuple(file for file in self.files if file.status != Status.LISTED)
        return self.files


BRANCHES, TAGS = "heads/", "tags/"
"""Git's starts for the names of refs."""
DEFAULT_BRANCHES = (("main", "master", "trunk"), ("develop", "dev", "devel", "default"))
"""A repository's are those of the first row of which it has any."""
SITE_BRANCHES = ("asf-site", "gh-pages")


class Push(NamedTuple):
    """One change to a branch or a tag. A hash is empty where the mail does not give it."""

    repo: str
    ref: str
    """Such as `heads/main` or `tags/v1.0`."""
    date: int = 0
    position: int = 1
    authored: int = 0
    """With `position`, it orders the commits of one second that were mailed singly."""
    full_repo: str = ""
    old: str = ""
    new: str = ""
    added: tuple[str, ...] = ()
    """The commits that the ref gained, parents first."""
    dropped: tuple[str, ...] = ()
    """Those that it lost."""
    creates: bool = False
    deletes: bool = False
    is_implied: bool = False
    """Known only from a commit's own mail, so it may be a part of a larger push."""
    filled_at: int = 0
    """When `fill` found the ref so in a clone. `date` is then that of the clone's newest commit."""
    is_default: bool = False
    """It is the clone's default branch."""

    @property
    def is_from_clone(self) -> bool:
        return bool(self.filled_at)


class Parents(NamedTuple):
    """What a mail or a clone says of a commit's parents. A mail that names none only says it is a merge."""

    repo: str
    hash: str
    parents: tuple[str, ...]
    is_from_clone: bool = False


Report = Commit | Push | Parents
"""What a mail can tell."""


class Mail(NamedTuple):
    """One message, decoded. `body` has LF line ends."""

    subject: str
    date: int | None
    list_name: str
    body: str
    header: Callable[[str], str] = lambda name: ""
    """Gives the first header of that name, decoded, or "". A page saved from an archive has none."""
