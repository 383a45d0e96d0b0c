"""Decides what a query can mean, and sums up each meaning, the likeliest first."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from indexer.code.declarations import Kind
from indexer.code.languages import language_of, module_of
from indexer.index.interface import LATEST, Field
from indexer.index.words import split_name
from indexer.model import SHORTENED
from search.query.paths import find_paths, folder_of, is_page
from search.summary.declared import group_by_name, summarise_definitions
from search.summary.definitions import Definition
from search.summary.files import Mention, summarise_files
from search.summary.main_line import MainLine
from search.summary.names import Parts, ends_with, is_aside, name_of_file, parse_name, spelled
from search.summary.places import (
    KINDS,
    declaring_paths,
    files_named,
    is_within,
    paths_below,
    paths_that_may_spell,
)
from search.summary.subject import DiffLines, State, Subject
from search.summary.tracing import Trace
from search.summary.uses import summarise_uses

_MOST_RENAMES = 8
_FEWEST_FILES = 6
_FILES_PER_ROW = 2  # a bare name can be declared in thousands


class Summariser:
    def __init__(self, main_line: MainLine, rows: int, *, case_sensitive: bool) -> None:
        self._main_line = main_line
        self._index = main_line.index
        self._rows = rows
        self._case_sensitive = case_sensitive
        self._definitions: dict[tuple[str, str], list[Definition]] = {}
        """Behind each declared subject so far, by its repository and name."""

    def of_name(self, text: str) -> list[Subject]:
        """The strongest kind of evidence that there is decides."""
        name = parse_name(text)
        if not name:
            return []
        subjects = self._spelling(name) or self._below_package(name) or self._package(name)
        subjects = subjects or self._by_uses(text, name) or self._by_parent(name)
        return [self._with_later_names(subject, self._spelling_of) for subject in subjects[: self._rows]]

    def of_path(self, text: str) -> list[Subject]:
        return [self._with_later_names(subject, self._paths) for subject in self._paths(text)]

    def last_definitions(self, subject: Subject) -> list[Definition]:
        """Those that a subject has now, or had when it ended."""
        group = self._definitions.get((subject.repo, subject.name), [])
        if not group and subject.kind == Kind.CLASS:  # known by its file
            name = split_name(subject.name)
            self._declared(name[-1], [subject.path], lambda definition: definition.parts == name)
            group = self._definitions.get((subject.repo, subject.name), [])
        still_open = [definition for definition in group if not definition.end]
        return (
            still_open
            or sorted(group, key=lambda definition: definition.end.order if definition.end else ())[-1:]
        )

    def _paths(self, text: str) -> list[Subject]:
        paths = self._wanted(find_paths(self._index, text, case_sensitive=self._case_sensitive))
        whole = [path for path in paths if not path.startswith(SHORTENED)] or paths
        folders = defaultdict(list)
        for path in whole:
            folders[folder_of(path, text) or path].append(path)
        subjects: list[Subject] = []
        for name in sorted(folders, key=lambda name: (name.count("/"), name))[: self._rows]:
            if name in folders[name]:
                kind = "page" if is_page(name) else "file"
                subjects += summarise_files(self._main_line, name, kind, [name], lambda moved: moved.new_path)
            else:
                subjects += self._folder(name, "folder", name, folders[name])
        return sorted(subjects, key=_recency, reverse=True)

    def _folder(self, name: str, kind: str, folder: str, paths: list[str]) -> list[Subject]:
        def new_name(moved: Mention) -> str:
            within = moved.path.removeprefix(folder)
            if not moved.new_path.endswith(within):
                return ""
            new_folder = moved.new_path.removesuffix(within)
            depth = within.count("/") - 1
            module = module_of(moved.new_path)
            return new_folder if kind == "folder" else spelled(moved.new_path, module[: len(module) - depth])

        found = summarise_files(self._main_line, name, kind, paths, new_name)
        return [subject._replace(path=folder) for subject in found]

    def _spelling_of(self, text: str) -> list[Subject]:
        return self._spelling(split_name(text)) or self._package(split_name(text))

    def _spelling(self, name: Parts) -> list[Subject]:
        """The modules and definitions whose own qualified name ends so."""
        modules = self._modules(name)
        if len(name) == 1:
            paths = declaring_paths(self._index, name[0])
        else:
            paths = paths_that_may_spell(self._index, name)
        declared = self._declared(name[-1], paths, lambda definition: self._spells(definition, name))
        taken = {(subject.repo, subject.name) for subject in modules}
        # `from .build import build` hides the module, but `from . import build` only repeats it.
        declared = [subject for subject in declared if (subject.repo, subject.name) not in taken]
        subjects = sorted(modules + declared, key=lambda subject: _likelihood(subject, name))
        if len(name) > 1:
            return subjects
        return [subject for subject in subjects if not _kept_its_last_part(subject, subjects)]

    def _spells(self, definition: Definition, name: Parts) -> bool:
        found = definition.declaration
        if found.kind == Kind.IMPORT and not ends_with(name, definition.parts[-2:]):
            return False  # a bare name means the definition, not each file that imports it
        if ends_with(definition.parts, name, exactly=self._case_sensitive):
            return True
        return not found.has_whole_namespace and ends_with(
            name, definition.parts, exactly=self._case_sensitive
        )

    def _modules(self, name: Parts) -> list[Subject]:
        by_name = defaultdict(list)
        for path in self._wanted(files_named(self._index, name)):
            by_name[spelled(path, name_of_file(path))].append(path)
        subjects: list[Subject] = []
        for full_name, paths in islice(
            sorted(by_name.items(), key=lambda item: len(item[0])), self._most_files
        ):
            kind = Kind.CLASS if language_of(paths[0]).file_declares_stem else "module"
            subjects += summarise_files(self._main_line, full_name, kind, paths, _new_module)
        return subjects

    def _declared(self, last: str, paths: list[str], is_meant: Callable[[Definition], bool]) -> list[Subject]:
        paths = self._wanted(paths)[: self._most_files]
        definitions = Trace(self._main_line, last, paths).definitions if paths else []
        subjects = []
        for group in group_by_name(definitions):
            if any(map(is_meant, group)) and self._wanted(definition.path for definition in group):
                subject = summarise_definitions(group)
                self._definitions[subject.repo, subject.name] = group
                subjects.append(self._as_what_it_binds(subject, group))
        return subjects

    def _as_what_it_binds(self, subject: Subject, group: list[Definition]) -> Subject:
        """An import takes its kind and path from the definition that it binds, if that is held."""
        if subject.kind != Kind.IMPORT:
            return subject
        binding = next(definition for definition in reversed(group) if definition.path == subject.path)
        target = _absolute_target(binding)
        if (
            target == binding.parts
            or len(target) < 2
            or (subject.repo, ".".join(target)) in self._definitions
        ):
            return subject
        bound = self._modules(target) or self._below_package(target)
        bound = [other for other in bound if other.repo == subject.repo]
        if not bound:
            return subject
        self._definitions[subject.repo, subject.name] = self._definitions.get(
            (subject.repo, bound[0].name), []
        )
        return subject._replace(
            kind=bound[0].kind,
            path=bound[0].path,
            lines=[*subject.lines, *_before_the_end(bound[0].lines, subject)],
        )

    def _below_package(self, name: Parts) -> list[Subject]:
        """A package can offer a name that no line of it spells, as by `import *`."""
        if len(name) < 2:
            return []
        is_member = len(name) > 2 and name[-2][:1].isupper()
        package, inner = (name[:-2], name[-2:]) if is_member else (name[:-1], name[-1:])
        paths = paths_below(declaring_paths(self._index, inner[0]), package)

        def is_meant(definition: Definition) -> bool:
            found = definition.declaration
            is_inner = found.kind != Kind.IMPORT and (*found.scope, found.name) == inner
            return is_inner and is_within(module_of(definition.path), package)

        return sorted(
            self._declared(name[-1], paths, is_meant), key=lambda subject: _likelihood(subject, name)
        )

    def _package(self, name: Parts) -> list[Subject]:
        """One without a file of its own, as in Java."""
        folder = "/".join(name)
        paths = self._index.vocabulary(Field.PATH, f"{folder}/", whole=False) if len(name) > 1 else ()
        members = [path for path in self._wanted(paths) if is_within(module_of(path), name)]
        members = [path for path in members if not path.startswith(SHORTENED)]
        if not members:
            return []
        return self._folder(
            spelled(members[0], name), "package", folder_of(members[0], f"{folder}/"), members
        )

    def _by_uses(self, text: str, name: Parts) -> list[Subject]:
        is_plain_word = len(name) == 1 and "_" not in text and text[1:] == text[1:].lower()
        subject = None if is_plain_word else summarise_uses(self._main_line, text)
        return [subject] if subject else []

    def _by_parent(self, name: Parts) -> list[Subject]:
        """Nothing is held of the name itself. If its class or module is gone, that is the answer."""
        for length in range(len(name) - 1, 0, -1):
            parents = self._spelling(name[:length]) if length > 1 else self._modules(name[:length])
            if parents and _recency(parents[0]) != LATEST:
                return parents[:1]
            if parents:
                parent = parents[0]
                remark = f"{parent.name} is present, but no diff that is held shows {name[length]} in it"
                full_name = spelled(parent.path, (*split_name(parent.name), *name[length:]))
                return [Subject(full_name, "", parent.repo, "", State.UNKNOWN, remark=remark)]
        return []

    def _with_later_names(self, subject: Subject, summarise: Callable[[str], list[Subject]]) -> Subject:
        later: list[Subject] = []
        last = subject
        while last.later and last.ended and len(later) < _MOST_RENAMES:
            named, ended = last.later[0], last.ended
            held = (
                other
                for other in summarise(named.name)
                if (other.repo, other.name) == (named.repo, named.name)
            )
            last = next(held, named)
            if last.ended and last.ended.order <= ended.order:
                last = named  # what is held of that name is older
            later.append(last)
        return subject._replace(later=later)

    def _wanted(self, paths: Iterable[str]) -> list[str]:
        return list(filter(self._main_line.filters.admits_path, paths))

    @property
    def _most_files(self) -> int:
        return max(self._rows * _FILES_PER_ROW, _FEWEST_FILES)


def _new_module(moved: Mention) -> str:
    return spelled(moved.new_path, name_of_file(moved.new_path))


def _absolute_target(binding: Definition) -> Parts:
    target = binding.declaration.target
    dots = len(target) - len(target.lstrip("."))
    if not dots:
        return split_name(target)
    folders = module_of(binding.path.rpartition("/")[0] + "/__init__.py")
    return (*folders[: len(folders) - dots + 1], *split_name(target[dots:]))


def _before_the_end(found: Sequence[DiffLines], subject: Subject) -> list[DiffLines]:
    """Once a binding is gone, what becomes of its definition is no part of its history."""
    return [lines for lines in found if not subject.ended or lines.commit.order < subject.ended.order]


def _recency(subject: Subject) -> int:
    is_gone = subject.state != State.PRESENT and (not subject.doubts or subject.doubts[0].points_to_removal)
    return subject.ended.date if subject.ended and is_gone else LATEST


def _likelihood(subject: Subject, asked: Parts) -> tuple[object, ...]:
    parts = split_name(subject.name)
    kind = KINDS.index(Kind(subject.kind)) if subject.kind in KINDS else KINDS.index(Kind.FUNCTION)
    is_private = any(part.startswith("_") for part in parts[:-1])
    is_exact = len(asked) > 1 and parts == asked
    return (
        not is_exact,
        parts[-1] != asked[-1],
        subject.kind == Kind.OBJECT,
        is_aside(subject.path) or is_private,
        kind >= KINDS.index(Kind.METHOD),
        -_recency(subject),
        kind,
        len(parts),
        subject.name,
    )


def _kept_its_last_part(subject: Subject, all_subjects: list[Subject]) -> bool:
    """For a bare name, an older place of the same thing is no other meaning."""
    if subject.state != State.MOVED:
        return False
    return any(other.name == subject.later[0].name for other in all_subjects) if subject.later else False
