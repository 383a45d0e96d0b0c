"""Each file's text before and after a period, as far as diffs show it.

The earlier diffs and the period's are applied in turn, and then the period's are taken back. So both texts
know the same lines, and differ only by what the period did, even where the mail starts late.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import sha1
from itertools import takewhile
from typing import NamedTuple

from indexer.index.interface import Field, Selection
from indexer.index.packed_commit import files_at
from indexer.model import Commit, FileChange, Status
from search.summary.file_history import blob_key
from search.summary.file_text import Hint, Text, patch, rebase

EarlierCommits = Callable[[Selection], Iterable[Commit]]
"""Gives those of a selection that lie before the period, newest first."""

_HEADER = re.compile(r"@@ -(\S+) \+(\S+) @@.*")
_MERGE_HEADER = "@@@"
_OPPOSITE = {"+": "-", "-": "+"}


class FileStep(NamedTuple):
    commit: Commit
    """Without its files."""
    file: FileChange


class _State(NamedTuple):
    """A file at one time."""

    text: Text
    blob: str = ""
    """Empty if it is unknown, or the text mixes branches."""
    is_aligned: bool = True
    """Each line is at its true number, since no diff was missing."""

    def is_base_of(self, file: FileChange) -> bool:
        """Whether the diff's line numbers are surely those of this text."""
        if not self.text or not file.hunks:
            return self.is_aligned or not self.text
        return self.is_aligned and bool(file.old_blob) and self.blob in ("", blob_key(file.old_blob))


@dataclass(eq=False)
class FileLife:
    """One file's way through the period, across renames. A path is empty where the file does not exist."""

    repo: str
    old_path: str
    path: str = ""
    steps: list[FileStep] = field(default_factory=list)
    state: _State = field(default_factory=lambda: _State([]))
    """At the end, once `rebuild_texts` has run."""
    _start: Text | None = None
    """Before the period, if all of it is known."""
    _blobs: set[str] = field(default_factory=set)
    _rebased: set[FileChange] = field(default_factory=set)

    @property
    def text(self) -> Text:
        return self.state.text

    def has_step_in(self, commit: Commit) -> bool:
        return any(step.commit is commit for step in self.steps)

    def start_from(self, diffs: list[FileChange]) -> None:
        """`diffs` are the earlier ones, oldest first. No line is kept that may be out of date.

        Blob hashes tell which diff follows which. A merge or a missing diff breaks that chain. All the diffs
        together may still give the right text, which its hash then proves. If not, only the chain counts.
        """
        first = next((file.old_blob for _, file in self.steps if file.old_blob), "")
        blob = first or next((file.new_blob for file in reversed(diffs) if file.new_blob), "")
        chain = _chain_to(blob, diffs) if blob else diffs
        attempts = [chain] if len(chain) == len(diffs) else [chain, diffs]
        for attempt in attempts:
            self._apply_all(attempt, [])
            if _has_hash(self.text, blob):
                self._start = self.text
                break
        if self._start is None and len(attempts) > 1:
            self._apply_all(chain, _namespaces_of(self.text))
        self.state = _State(self.text, blob_key(blob), self.state.is_aligned or self._start is not None)
        self._blobs = {blob_key(blob)} - {""}

    def _apply_all(self, diffs: list[FileChange], text: Text) -> None:
        self.state, self._blobs = _State(text), set()
        for file in diffs:
            is_new = file.status == Status.ADDED and not file.copied_from
            self.apply(file, _State([]) if is_new else self.state)

    def apply(self, file: FileChange, base: _State) -> None:
        """A merge has no diff, so the diffs of all branches go into one text."""
        old_blob, new_blob, lines = blob_key(file.old_blob), blob_key(file.new_blob), file.hunks.split("\n")
        is_of_other_branch = old_blob != base.blob and old_blob in self._blobs
        if file.hunks.startswith(_MERGE_HEADER):
            self.state = _State(patch(base.text, _result_of_merge(lines)).new, new_blob, is_aligned=False)
        elif file.status == Status.REMOVED:
            self.state = _State([], base.blob, is_aligned=file.complete and base.is_base_of(file))
        elif is_of_other_branch and file.status != Status.ADDED:
            self.state = _State(rebase(base.text, lines), is_aligned=False)
            self._rebased.add(file)
        else:
            is_aligned = base.is_base_of(file)
            text = patch(base.text, lines, is_aligned=is_aligned).new
            self.state = _State(text, new_blob or base.blob, is_aligned and file.complete)
        self._blobs.update(filter(None, (old_blob, new_blob)))

    def versions(self) -> Iterator[Text]:
        """Newest first: after each step, and at last before them all."""
        text = self.text
        yield text
        for _, file in reversed(self.steps):
            if file.hunks.startswith(_MERGE_HEADER):
                pass  # the diffs of its branches undo it
            elif file in self._rebased:
                text = rebase(text, _undoing(file.hunks))
            elif file.status == Status.ADDED:
                text = []
            else:
                text = patch(text, _undoing(file.hunks), is_aligned=self.state.is_aligned).new
            yield text

    def old_text(self) -> Text:
        if self._start is not None and self.steps:
            return self._start
        *_, text = self.versions() if self.old_path else [[]]
        return text


class FileLives:
    def __init__(self) -> None:
        self.all: list[FileLife] = []
        self._by_path: dict[tuple[str, str], FileLife] = {}
        self._turns: list[list[tuple[FileLife, FileChange, FileLife | None]]] = []
        """For each commit: a life, its diff, and the life whose text that diff is against."""

    def add(self, commit: Commit, files: list[FileChange]) -> None:
        """Oldest first. Files can trade names, so all are looked up before any is moved."""
        turn = []
        for file in files:
            is_new = file.status == Status.ADDED
            life = self._find(commit.repo, file.old_path or file.path, is_new=is_new)
            source = self._find(commit.repo, file.copied_from, is_new=False) if file.copied_from else None
            turn.append((life, file, source if is_new else life))
        for _, file, _ in turn:
            self._by_path.pop((commit.repo, file.old_path), None)
        for life, file, _ in turn:
            life.steps.append(FileStep(commit, file))
            life.path = "" if file.status == Status.REMOVED else file.path
            self._by_path[commit.repo, file.path] = life
        self._turns.append(turn)

    def add_unchanged(self, repo: str, path: str) -> None:
        """A file that may not exist, whose text is wanted though the period has no diff of it."""
        self._find(repo, path, is_new=False)

    def _find(self, repo: str, path: str, *, is_new: bool) -> FileLife:
        if (repo, path) not in self._by_path:
            self.all.append(FileLife(repo, "" if is_new else path, path))
            self._by_path[repo, path] = self.all[-1]
        return self._by_path[repo, path]

    def rebuild_texts(self, earlier: EarlierCommits) -> None:
        sources = {source for turn in self._turns for _, file, source in turn if file.copied_from}
        # A deletion shows the whole file by itself.
        wanted = [life for life in self.all if life.old_path and (life.path or life in sources)]
        for life, diffs in _earlier_diffs(wanted, earlier).items():
            life.start_from(
                [
                    file
                    for file in reversed(diffs)
                    if file.hunks or not file.complete or file.status == Status.REMOVED
                ]
            )
        for turn in self._turns:
            bases = [source.state if source else _State([]) for _, _, source in turn]
            for (life, file, _), base in zip(turn, bases, strict=True):
                life.apply(file, base)


def _earlier_diffs(lives: list[FileLife], earlier: EarlierCommits) -> dict[FileLife, list[FileChange]]:
    """Newest first, back to where each file was added. Each round follows one more rename."""
    diffs: dict[FileLife, list[FileChange]] = {life: [] for life in lives}
    waiting: dict[tuple[str, str], list[tuple[FileLife, Commit | None]]] = {}
    for life in lives:
        waiting.setdefault((life.repo, life.old_path), []).append((life, None))
    while waiting:
        followed, waiting = waiting, {}
        paths = {path for _, path in followed}
        for commit in earlier(Selection([{(Field.PATH, path) for path in paths}])):
            for file in files_at(commit, paths).values():
                key = commit.repo, file.path
                if key not in followed:
                    continue
                met = [entry for entry in followed[key] if not entry[1] or commit.order < entry[1].order]
                for life, _ in met:
                    diffs[life].append(file)
                if file.status == Status.ADDED or file.old_path:
                    followed[key] = [entry for entry in followed[key] if entry not in met]
                if source := file.old_path or file.copied_from:
                    for life, _ in met:
                        waiting.setdefault((commit.repo, source), []).append(
                            (life, commit._replace(files=()))
                        )
    return diffs


def _chain_to(blob: str, diffs: list[FileChange]) -> list[FileChange]:
    chain = []
    for file in reversed(diffs):
        if file.complete and blob_key(file.new_blob) == blob_key(blob):
            chain.append(file)
            blob = file.old_blob
            if not blob or file.hunks.startswith(_MERGE_HEADER):
                break
    return chain[::-1]


def _has_hash(text: Text, blob: str) -> bool:
    if None in text or not blob:
        return False
    data = "".join(f"{line}\n" for line in text).encode()
    return any(
        sha1(b"blob %d\0%s" % (len(whole), whole)).hexdigest().startswith(blob) for whole in (data, data[:-1])
    )


def _namespaces_of(text: Text) -> Text:
    """The lines that open them at the top of a header. They hardly ever change, and every name needs them."""
    opening = list(takewhile(lambda line: not (line or "").startswith(("class ", "struct ", "}")), text))
    places = [at for at, line in enumerate(opening) if re.match(r"namespace [\w:]+ \{$", line or "")]
    return [
        Hint(line) if at in places else None for at, line in enumerate(opening[: max(places, default=-1) + 1])
    ]


def _result_of_merge(lines: list[str]) -> list[str]:
    """Its hunks as mere context, which puts right what the merge settled."""
    return [
        re.sub(r"@@@.*? \+(\S+) @@@", r"@@ -\1 +\1 @@", line, count=1) if line[:1] == "@" else f" {line[1:]}"
        for line in lines
        if line[:1] not in ("-", "\\")
    ]


def _undoing(hunks: str) -> list[str]:
    lines = []
    for line in hunks.split("\n"):
        if line.startswith("@@"):
            lines.append(_HEADER.sub(r"@@ -\2 +\1 @@", line, 1))
        else:
            lines.append(_OPPOSITE.get(line[:1], line[:1]) + line[1:])
    return lines
