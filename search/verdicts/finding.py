"""The verdict on one file of a commit, and the order in which such verdicts are shown."""

from collections.abc import Sequence
from typing import NamedTuple

from indexer.model import FileChange, Role, Status
from search.verdicts.rule import Verdict


class Finding(NamedTuple):
    """The judgement of one file, with what a display needs beyond the record."""

    file: FileChange
    verdict: Verdict
    plus: int | None = None
    minus: int | None = None
    before: str | None = None
    after: str | None = None
    replaced_by: str | None = None
    declared: bool = False
    of_symbol: bool = False
    """False when the file was judged as a whole."""
    is_repeated: bool = False
    """Only menus or tooltips changed."""
    is_left_out: bool = False
    """The file is a copy that was made without the symbol."""
    unsure_declaration: bool = False
    """A declaration is in the diff too, but clipped or possibly context."""
    lines: Sequence[int] = ()
    """The hunk lines that carry the verdict."""
    removed_text: Sequence[str] = ()
    added_text: Sequence[str] = ()
    """For a symbol, the text of those lines by side; of its declarations alone, when there are any."""
    uses: int = 0
    owner: str = ""
    """The class that encloses its declarations, if they have one."""
    other_path: str = ""
    """The file that the lines moved to or came from, when that is another."""

    @property
    def is_minor(self) -> bool:
        """It only repeats what other pages say."""
        return self.is_repeated or self.file.role >= Role.INDEX or self.verdict == Verdict.SITEWIDE


class Rank(NamedTuple):
    """A sort key. Fields are compared in turn, and the lower value, or False, comes first."""

    is_noise: bool
    is_sitewide: bool
    is_unknown: bool
    is_symbol_match: bool
    """A page that was asked for comes before the files that mention its name."""
    is_left_out_of_copy: bool
    lacks_declaration: bool
    has_nothing_to_show: bool
    only_repeats_other_pages: bool
    is_no_page: bool
    """A deploy's pages come before its styles, scripts and images."""
    role: int
    is_source_copy: bool
    is_edit: bool
    """A generated page that came or went comes before those that were edited."""
    only_moves_lines: bool
    lacks_replacement: bool
    fewer_declaring_lines: int
    path: str


def rank(finding: Finding) -> Rank:
    """The defining page first, search tables last."""
    file = finding.file
    declaring_lines = len(finding.removed_text) + len(finding.added_text) if finding.declared else 0
    return Rank(
        is_noise=finding.verdict == Verdict.NOISE,
        is_sitewide=finding.verdict == Verdict.SITEWIDE,
        is_unknown=finding.verdict == Verdict.UNKNOWN,
        is_symbol_match=finding.of_symbol,
        is_left_out_of_copy=finding.is_left_out,
        lacks_declaration=not finding.declared,
        has_nothing_to_show=not file.hunks and not file.old_path,
        only_repeats_other_pages=finding.is_minor,
        is_no_page=not (finding.of_symbol or file.is_generated),
        role=file.role,
        is_source_copy=file.is_source_copy,
        is_edit=not (file.is_generated and file.status in (Status.ADDED, Status.REMOVED)),
        only_moves_lines=finding.verdict == Verdict.MOVED and finding.of_symbol,
        lacks_replacement=not finding.replaced_by,
        fewer_declaring_lines=-declaring_lines,
        path=file.path,
    )
