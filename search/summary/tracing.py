"""Loads the commits that bear on a name in some files, following it wherever those files lead."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from indexer.code.declarations import HIDDEN, Declaration, Kind
from indexer.code.languages import is_test, language_of, module_of
from indexer.diff.similarity import similarity
from indexer.index.interface import (
    ANY_CLASS,
    EARLIEST,
    IS_INCOMPLETE,
    Field,
    Selection,
    declared_place,
    declared_term,
)
from indexer.index.packed_commit import files_at
from indexer.model import SHORTENED, Commit, FileChange
from search.summary.definitions import Definition, Replay
from search.summary.edits import Edit
from search.summary.file_history import file_history
from search.summary.file_text import Patched
from search.summary.main_line import MainLine
from search.summary.mentions import PathSet, path_terms, renamed_to
from search.summary.names import is_compound

_MOST_ROUNDS = 12  # each follows one more rename or move
_MOST_TRIED_IN_ONE_SECOND = 12
_DISTINCTIVE_LENGTH = 9
_ENCLOSING_KINDS = (Kind.CLASS, Kind.ENUM, Kind.TYPE, Kind.NAMESPACE, Kind.OBJECT)


Edits = dict[tuple[int, str], Edit]
"""By the file's identity and the name."""


class _Step(NamedTuple):
    edit: Edit
    old_path: str
    path: str


class Trace:
    """`definitions` are all that the files ever had of the name, in any letter case."""

    def __init__(
        self, main_line: MainLine, name: str, paths: Iterable[str], edits: Edits, *, reads_context: bool
    ) -> None:
        """`edits` may hold those of earlier traces."""
        self._main_line = main_line
        self._name = name
        self._paths = set(paths)
        self._own_terms = main_line.index.terms_starting(Field.DECLARED, f"{name}\t")
        self._declaring_paths = {declared_place(term)[0] for term in self._own_terms}
        self._declaring: dict[int, list[FileChange]] = {}
        self._commits: dict[object, Commit] = {}
        self._edits = edits
        self._asked_terms: set[tuple[Field, str]] = set()
        self._read_closely: set[str] = set()
        self._may_read_context = reads_context
        self.definitions: list[Definition] = []
        for _ in range(_MOST_ROUNDS):
            if not self._load_what_bears() and not self._load_mentions() and not self._load_context():
                break
            self._replay()
        for definition in self.definitions:
            definition.successor = definition.successor or self._moved_to(definition)

    def _load_what_bears(self) -> bool:
        """Commits that declare the name or what encloses it, move one of the files, or lack its diff."""
        own = (term for term in self._own_terms if declared_place(term)[0] in self._paths)
        terms = {(Field.DECLARED, term) for term in own}
        for definition in self.definitions:
            enclosing = {*definition.declaration.namespace, *definition.declaration.scope} - {HIDDEN}
            names = [(name, kind) for name in enclosing for kind in _ENCLOSING_KINDS]
            names += [(ANY_CLASS, Kind.CLASS)] if definition.declaration.scope else []
            terms |= {(Field.DECLARED, declared_term(name, definition.path, kind)) for name, kind in names}
        terms |= {(Field.CAME_OR_WENT, path) for path in self._paths}
        new_terms = terms - self._asked_terms
        if not new_terms:
            return False
        self._asked_terms |= new_terms
        new_paths = [path for field, path in new_terms if field == Field.CAME_OR_WENT]
        self._keep(
            self._main_line.commits(Selection([new_terms]), Selection([IS_INCOMPLETE, path_terms(new_paths)]))
        )
        return True

    def _load_mentions(self) -> bool:
        """After a missing diff, any later hunk that shows the name proves that it was still there."""
        doubted = [definition for definition in self.definitions if definition.doubts]
        paths = {definition.path for definition in doubted} - self._read_closely
        if not paths:
            return False
        self._read_closely |= paths
        since = min(doubt.commit.date for definition in doubted for doubt in definition.doubts)
        self._load_showing({definition.declaration.name for definition in doubted}, paths, since)
        return True

    def _load_context(self) -> bool:
        """When the mail starts after a definition, only the context and headings of hunks show it."""
        if self.definitions or not self._may_read_context:
            return False
        self._may_read_context = False
        self._load_showing({self._name}, set(self._paths), EARLIEST)
        return True

    def _load_showing(self, names: set[str], paths: set[str], since: int) -> None:
        def shows_name(commit: Commit) -> bool:
            return any(name in file.hunks for file in files_at(commit, paths).values() for name in names)

        found = self._main_line.commits(Selection([[(Field.PATH, path) for path in paths]], since=since))
        self._keep(commit for commit in found if commit.order not in self._commits and shows_name(commit))

    def _keep(self, commits: Iterable[Commit]) -> None:
        self._commits.update((commit.order, self._main_line.kept(commit)) for commit in commits)

    def _replay(self) -> None:
        replay, wanted = Replay(), PathSet(self._paths)
        commits = sorted(self._commits.values(), key=lambda commit: commit.order)
        for _, same_second in groupby(commits, key=lambda commit: (commit.date, commit.position)):
            waiting = [(commit, list(self._steps(commit, wanted))) for commit in same_second]
            while waiting:
                commit, steps = waiting.pop(self._next_in_second(replay, waiting))
                repo = self._main_line.repo(commit)
                # Files can trade names, so all are looked at before any is changed.
                before = [replay.look_at(repo, step.old_path, step.edit) for step in steps]
                for step, definitions in zip(steps, before, strict=True):
                    replay.apply(repo, commit, step.edit, definitions, step.path)
                    self._paths |= {
                        path for path in (step.old_path, step.path) if not path.startswith(SHORTENED)
                    }
        self.definitions = [definition for definition in replay.definitions if not is_test(definition.path)]
        for definition in self.definitions:
            self._paths.update(file.path for file, _ in self._added_elsewhere(definition))
            self._paths.update(self._removed_elsewhere(definition))

    def _next_in_second(self, replay: Replay, waiting: list[tuple[Commit, list[_Step]]]) -> int:
        """Mail does not order the commits of one second, but a name cannot go before it has come."""
        if len(waiting) == 1:
            return 0
        for place, (commit, steps) in enumerate(waiting[:_MOST_TRIED_IN_ONE_SECOND]):
            repo = self._main_line.repo(commit)
            if all(replay.is_ready_for(repo, step.old_path, step.edit) for step in steps):
                return place
        return 0

    def _steps(self, commit: Commit, wanted: PathSet) -> Iterator[_Step]:
        paths: dict[int, tuple[FileChange, str, str]] = {}
        for _, file, path in wanted.mentions(commit):
            if new_path := renamed_to(file, path):
                paths[id(file)] = file, path, new_path
            elif not file.is_shortened:
                paths[id(file)] = file, file.old_path or file.copied_from or path, path
            else:
                yield _Step(self._edit(commit, file), path, path)
        for file in wanted.files(commit):
            if file.copied_from in self._paths:
                paths.setdefault(id(file), (file, file.copied_from, file.path))
        for file, old_path, path in paths.values():
            yield _Step(self._edit(commit, file), old_path, path)

    def _edit(self, commit: Commit, file: FileChange) -> Edit:
        key = id(file), self._name
        if key not in self._edits:
            self._edits[key] = Edit(file, self._name, partial(self._whole_text, commit, file))
        return self._edits[key]

    def _whole_text(self, commit: Commit, file: FileChange) -> Patched:
        versions = file_history(
            self._main_line, self._main_line.repo(commit), file.old_path or file.path, commit
        )
        return next(
            version.patched() for version in reversed(versions) if version.commit.order == commit.order
        )

    def _declaring_files(self, commit: Commit) -> list[FileChange]:
        """A large commit ends many definitions, and is asked for each in each round."""
        if id(commit) not in self._declaring:
            self._declaring[id(commit)] = list(files_at(commit, self._declaring_paths).values())
        return self._declaring[id(commit)]

    def _added_elsewhere(self, definition: Definition) -> Iterator[tuple[FileChange, Declaration]]:
        """Where the commit that ended it declares what may be the same thing."""
        if not definition.end or definition.successor:
            return
        for file in files_at(definition.end, {definition.path}).values():
            if file.copied_from == definition.path:
                yield file, definition.declaration  # what a copy keeps is in no hunk
        for file in self._declaring_files(definition.end):
            is_copy = file.copied_from == definition.path
            if file.plus and not is_copy and _is_other_source(file.path, definition.path):
                edit = self._edit(definition.end, file)
                yield from ((file, found) for found in edit.new if _may_be_moved(definition, edit, found))

    def _removed_elsewhere(self, definition: Definition) -> Iterator[str]:
        """The files from which a C++ name may have come. In other languages it had another name there."""
        start = definition.start
        if not start or module_of(definition.path):
            return
        for file in self._declaring_files(start):
            is_other = file.path not in self._paths and _is_other_source(file.path, definition.path)
            if is_other and file.minus and self._edit(start, file).may_remove(definition.declaration):
                yield file.path

    def _moved_to(self, definition: Definition) -> Definition | None:
        paths = {file.path for file, _ in self._added_elsewhere(definition)}
        known = definition.declaration
        options = [
            other
            for other in self.definitions
            if other.start is definition.end and other.path in paths and other.declaration.name == known.name
            if other.declaration.scope[-1:] == known.scope[-1:]
        ]

        def closeness(other: Definition) -> tuple[bool, float]:
            return other.declaration.kind == known.kind, similarity(definition.path, other.path)

        return max(options, key=closeness, default=None) or self._moved_to_other_class(definition)

    def _moved_to_other_class(self, definition: Definition) -> Definition | None:
        """Such as a base class, when the commit adds the same line there and nowhere else."""
        edit = definition.last_edit
        if not edit or not definition.declaration.scope:
            return None
        lines = {edit.signature(found) for found in edit.old if definition.is_declared_by(found)}
        options = [
            other
            for other in self.definitions
            if other.start is definition.end and other.path == edit.file.path and other.declaration.scope
            if any(other.is_declared_by(found) and edit.signature(found) in lines for found in edit.new)
        ]
        return options[0] if len(options) == 1 else None


def _is_other_source(path: str, original: str) -> bool:
    return path != original and language_of(path).rules is language_of(original).rules and not is_test(path)


def _may_be_moved(definition: Definition, edit: Edit, found: Declaration) -> bool:
    known = definition.declaration
    if not edit.is_changed(found) or found.name != known.name or found.scope[-1:] != known.scope[-1:]:
        return False
    if found.kind == Kind.IMPORT:
        # A package's own file offers its imports to others. Any other file only uses them.
        return (
            known.kind == Kind.IMPORT
            and edit.file.path.rpartition("/")[2] == definition.path.rpartition("/")[2]
        )
    if known.kind == Kind.IMPORT or (found.kind == Kind.OBJECT) != (known.kind == Kind.OBJECT):
        return False
    last_edit = definition.last_edit
    same_line = last_edit is not None and edit.signature(found) in map(last_edit.signature, last_edit.old)
    is_distinctive = len(known.name) >= _DISTINCTIVE_LENGTH and is_compound(known.name)
    return same_line or is_distinctive or bool(known.scope) or known.kind == Kind.CLASS
