"""Finds the lines that left one file of a commit and entered another."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from indexer.code.languages import language_of
from indexer.model import FileChange
from search.verdicts.finding import Finding
from search.verdicts.lines import Lines
from search.verdicts.rule import Verdict

_MAY_BE_MOVES = (Verdict.ADDED, Verdict.REMOVED, Verdict.CHANGED)


class Leftovers(NamedTuple):
    """The text of one file's lines that did not cancel within it."""

    path: str
    removed_text: Sequence[str]
    added_text: Sequence[str]


def find_moves(files: Sequence[Leftovers]) -> dict[int, int]:
    """For each file whose every line has its counterpart in another file, one such file. Both by place."""
    leaving, entering = defaultdict(list), defaultdict(list)
    for at, file in enumerate(files):
        if file.removed_text and file.added_text:
            continue  # an edit, even if another file has the reverse
        for text in file.removed_text:
            leaving[text].append(at)
        for text in file.added_text:
            entering[text].append(at)
    paired: Counter[int] = Counter()
    counterpart: dict[int, int] = {}
    for text in sorted(leaving.keys() & entering.keys()):
        if "\ufffd" in text:
            continue  # it stands for bytes that could not be decoded, which may differ
        for source, target in _pair_up(leaving[text], entering[text], files):
            paired.update((source, target))
            counterpart.setdefault(source, target)
            counterpart.setdefault(target, source)
    return {
        at: counterpart[at]
        for at in paired
        if paired[at] == len(files[at].removed_text) + len(files[at].added_text)
    }


def _pair_up(sources: list[int], targets: list[int], files: Sequence[Leftovers]) -> list[tuple[int, int]]:
    """One to one, since a line that left ten files and entered one has left nine. Equal file names first."""
    targets_by_name = defaultdict(list)
    for target in targets:
        targets_by_name[_file_name(files[target].path)].append(target)
    pairs, other_sources = [], []
    for source in sources:
        if namesakes := targets_by_name[_file_name(files[source].path)]:
            pairs.append((source, namesakes.pop()))
        else:
            other_sources.append(source)
    other_targets = [target for left in targets_by_name.values() for target in left]
    pairs += zip(other_sources, other_targets, strict=False)
    return [(source, target) for source, target in pairs if source != target]


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]


class FileCopies:
    """Git writes a copied file as a diff against its source, so what the copy kept is in no hunk."""

    def __init__(self, files: Sequence[FileChange]) -> None:
        self._files = files

    def keeping(self, file: FileChange, removed_text: Sequence[str]) -> str:
        """The path of a copy that still has these lines, which the file lost. Empty if there is none."""
        for path, dropped in self._by_source.get(file.old_path or file.path, ()):
            if dropped.isdisjoint(removed_text):
                return path
        return ""

    @cached_property
    def _by_source(self) -> dict[str, list[tuple[str, set[str]]]]:
        copies = defaultdict(list)
        for file in self._files:
            if file.copied_from and file.complete:
                lines = Lines(file)
                dropped = set(map(lines.text, lines.on_side("-", lines.changed)))
                copies[file.copied_from].append((file.path, dropped))
        return copies


def with_moves_between_files(findings: list[Finding], files: Sequence[FileChange]) -> list[Finding]:
    """`findings` are one symbol's, in all of a commit's `files`. A declaration moves apart from its uses."""
    moves = find_moves([_leftovers(finding) for finding in findings]) if len(findings) > 1 else {}
    copies = FileCopies(files)
    settled = []
    for at, finding in enumerate(findings):
        other_path = ""
        if finding.verdict in _MAY_BE_MOVES and at in moves:
            other_path = findings[moves[at]].file.path
        elif finding.verdict == Verdict.REMOVED:
            other_path = copies.keeping(finding.file, finding.removed_text)
        settled.append(_as_move(finding, other_path) if other_path else finding)
    return settled


def _leftovers(finding: Finding) -> Leftovers:
    # A line that is visibly in a cut file may be where one that left another file went.
    is_visible_in_cut_file = finding.verdict == Verdict.UNKNOWN and not finding.file.complete
    if (finding.verdict in _MAY_BE_MOVES or is_visible_in_cut_file) and not finding.is_left_out:
        # A line that NEWS quotes has not moved there, nor is one class's method another's.
        context = f"{bool(language_of(finding.file.path).endings)} {finding.declared} {finding.owner} "
        removed, added = (
            [context + text for text in side] for side in (finding.removed_text, finding.added_text)
        )
        return Leftovers(finding.file.path, removed, added)
    return Leftovers(finding.file.path, (), ())


def _as_move(finding: Finding, other_path: str) -> Finding:
    return finding._replace(
        verdict=Verdict.MOVED,
        other_path=other_path,
        replaced_by=None,
        before=finding.before if finding.removed_text else None,
        after=finding.after if finding.added_text else None,
    )
