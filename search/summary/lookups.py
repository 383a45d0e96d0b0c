"""The records that a summary adds to a search: of a name that source never spells, and of its body."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from indexer.index.interface import AnyOf, Field, name_term
from indexer.index.packed_commit import files_at
from indexer.index.words import split_name
from indexer.model import Commit, FileChange, Status
from search.query.matcher import TextMatcher
from search.summary.subject import DiffLines, Subject
from search.verdicts.finding import Finding
from search.verdicts.lines import Lines
from search.verdicts.rule import Verdict, pick_before_and_after
from search.verdicts.symbol import judge_symbol

_MOST_LINES_WEIGHED = 50


class _KnownLines:
    """A lookup whose commits and lines were found beforehand."""

    def __init__(self, found: Iterable[DiffLines]) -> None:
        self._lines: dict[tuple[object, ...], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._terms = set()
        for commit, path, lines in found:
            self._lines[commit.order][path] += lines
            self._terms.add((Field.NAME, name_term(commit.repo, commit.hash)))

    def groups(self, *, noise: bool) -> Sequence[AnyOf]:
        return [self._terms]

    def judge(self, commit: Commit) -> Iterator[tuple[int, Finding]]:
        by_path = self._lines.get(commit.order, {})
        for at, file in files_at(commit, by_path.keys()).items():
            if file.path in by_path and (
                finding := self._judge_lines(commit, file, sorted(set(by_path[file.path])))
            ):
                yield at, finding

    def _judge_lines(self, commit: Commit, file: FileChange, numbers: list[int]) -> Finding | None:
        raise NotImplementedError


class DeclarationLookup(_KnownLines):
    def __init__(self, subjects: Sequence[Subject], *, with_moves: bool) -> None:
        found = (diff for subject in subjects for diff in subject.lines)
        super().__init__(diff for diff in found if diff.lines or with_moves)
        self._matcher = TextMatcher(split_name(subjects[0].name)[-1], case_sensitive=False)

    def _judge_lines(self, commit: Commit, file: FileChange, numbers: list[int]) -> Finding | None:
        if numbers:
            finding = judge_symbol(file, self._matcher, numbers)
            return finding and finding._replace(declared=True)
        # Its file or its class was renamed, or the file went, with no line of its own to show.
        verdict = Verdict.REMOVED if file.status == Status.REMOVED else Verdict.MOVED
        return Finding(file, verdict, declared=True, of_symbol=True)


class BodyLookup(_KnownLines):
    def __init__(self, edits: Iterable[DiffLines], starts: Iterable[Commit]) -> None:
        super().__init__(edits)
        self._starts = {commit.order for commit in starts}

    def _judge_lines(self, commit: Commit, file: FileChange, numbers: list[int]) -> Finding:
        lines = Lines(file)
        removed, added = (lines.on_side(side, numbers) for side in "-+")
        old, new = ([at for at in side if lines.text(at)][:_MOST_LINES_WEIGHED] for side in (removed, added))
        before, after = pick_before_and_after(old, new, lines.text, lines.in_one_edit)
        return Finding(
            file,
            Verdict.ADDED if commit.order in self._starts else Verdict.EDITED,
            plus=len(added),
            minus=len(removed),
            before=None if before is None else lines.excerpt(before),
            after=None if after is None else lines.excerpt(after),
            declared=True,
            of_symbol=True,
            lines=numbers,
        )
