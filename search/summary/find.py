"""Decides what a query can mean, and sums up each meaning, the likeliest first."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from indexer.code.declarations import Kind
from indexer.code.languages import language_of, module_of
from indexer.index.interface import Field
from indexer.index.words import split_name
from indexer.model import SHORTENED
from search.query.paths import find_paths, folder_of
from search.summary.attributes import with_life_as_attribute
from search.summary.bindings import (
    StarImport,
    absolute_target,
    as_offered_by,
    as_what_it_binds,
    find_star_imports,
    while_listed,
)
from search.summary.declared import group_by_name, summarise_definitions
from search.summary.definitions import Definition
from search.summary.files import summarise_files
from search.summary.main_line import MainLine
from search.summary.mentions import Mention
from search.summary.names import Parts, ends_with, is_compound, name_of_file, parse_name, spelled
from search.summary.of_paths import summarise_folder, summarise_paths
from search.summary.places import declaring_paths, files_named, is_within, paths_below, paths_that_may_spell
from search.summary.ranking import is_gone, lasted_until, likeliest_first
from search.summary.subject import State, Subject
from search.summary.tracing import Edits, Trace
from search.summary.uses import summarise_uses

_MOST_RENAMES = 8
_MOST_IMPORTS_IN_A_ROW = 3
# A bare name can be declared in thousands of files. More are read only while all so far have lost it.
_FILES_PER_ROW, _FEWEST_FILES, _MOST_FILES = 2, 6, 100


class Summariser:
    def __init__(
        self, main_line: MainLine, rows: int, is_wanted: Callable[[str], bool], *, case_sensitive: bool
    ) -> None:
        """`is_wanted` says of a path whether the query can mean something in it."""
        self._main_line = main_line
        self._index = main_line.index
        self._rows = rows
        self._files_at_first = max(rows * _FILES_PER_ROW, _FEWEST_FILES)
        self._is_wanted = is_wanted
        self._case_sensitive = case_sensitive
        self._spellings: dict[Parts, list[Subject]] = {}
        self._edits: Edits = {}
        self._stars: dict[str, list[StarImport]] = {}

    def of_name(self, text: str, *, is_whole: bool, rows_in_full: int) -> list[Subject]:
        """The strongest kind of evidence that there is decides. Rows in full follow later renames."""
        name = parse_name(text)
        if not name:
            return []
        subjects = self._offered(name) or self._below_package(name) or self._without_crate(text, name)
        subjects = subjects or self._by_uses(text, name) or self._by_parent(name)
        subjects = likeliest_first(subjects, name, is_whole=is_whole or len(name) > 1)
        leading = (with_life_as_attribute(self._main_line, subject) for subject in subjects[:rows_in_full])
        in_full = [self._with_later_names(subject, self._named) for subject in leading]
        return in_full + subjects[rows_in_full : self._rows]

    def of_path(self, text: str) -> list[Subject]:
        return [self._with_later_names(subject, self._at_path) for subject in self._at_path(text)]

    def last_definitions(self, subject: Subject) -> list[Definition]:
        """Those that a subject has now, or had when it ended."""
        group = subject.definitions
        if not group and subject.kind == Kind.CLASS:  # known by its file
            name = split_name(subject.name)
            declared = self._declared(name[-1], [subject.path], lambda definition: definition.parts == name)
            group = declared[0].definitions if declared else ()
        if still_open := [definition for definition in group if not definition.end]:
            return still_open
        return sorted(group, key=lambda definition: definition.end.order if definition.end else ())[-1:]

    def _at_path(self, text: str) -> list[Subject]:
        paths = self._wanted(find_paths(self._index, text, case_sensitive=self._case_sensitive))
        return summarise_paths(self._main_line, text, paths, self._rows)

    def _named(self, text: str) -> list[Subject]:
        return self._offered(split_name(text))

    def _offered(self, name: Parts, stars_left: int = _MOST_IMPORTS_IN_A_ROW) -> list[Subject]:
        """Whatever code could import by this name. It is not gone while anything still offers it."""
        subjects = self._spelling(name)
        if len(name) == 1 or not all(map(is_gone, subjects)):
            return subjects
        gone_since = max(map(lasted_until, subjects), default=0)
        offered = list(self._through_stars(name, gone_since, stars_left))
        if not subjects:
            return offered or self._package(name)
        if any(map(_may_have_left_a_package, subjects)):
            offered += [package for package in self._package(name) if package.state == State.PRESENT]
        return likeliest_first(subjects + offered, name, is_whole=True)

    def _spelling(self, name: Parts, hops_left: int = _MOST_IMPORTS_IN_A_ROW) -> list[Subject]:
        """The modules and definitions whose own qualified name ends so. Imports lead to one name often."""
        if name not in self._spellings:
            self._spellings[name] = self._modules_and_definitions(name)
        return [self._bound(subject, hops_left) for subject in self._spellings[name]]

    def _modules_and_definitions(self, name: Parts) -> list[Subject]:
        if len(name) == 1:
            paths = self._wanted(declaring_paths(self._index, name[0]))
        else:
            paths = paths_that_may_spell(self._index, name, self._is_wanted)
        modules, count = self._modules(name), self._files_at_first
        reads_context = len(name) > 1 and not modules
        while True:
            declared = self._declared(
                name[-1], paths[:count], lambda found: self._spells(found, name), reads_context=reads_context
            )
            are_all_gone = bool(declared) and all(map(is_gone, modules + declared))
            if not are_all_gone or count >= len(paths) or len(name) > 1:
                return modules + declared
            if count >= _MOST_FILES:
                remark = f"only {count} of the {len(paths):,} files that may define it were read; qualify it"
                return modules + [subject._replace(remark=remark) for subject in declared]
            count = min(count * 4, _MOST_FILES)

    def _spells(self, definition: Definition, name: Parts) -> bool:
        found, exactly = definition.declaration, self._case_sensitive
        if found.kind == Kind.IMPORT and not ends_with(name, definition.parts[-2:]):
            return False  # a bare name means the definition, not each file that imports it
        if ends_with(definition.parts, name, exactly=exactly):
            return True
        return not found.has_whole_namespace and ends_with(name, definition.parts, exactly=exactly)

    def _modules(self, name: Parts) -> list[Subject]:
        by_name = defaultdict(list)
        for path in self._wanted(files_named(self._index, name)):
            by_name[spelled(path, name_of_file(path)), language_of(path).endings].append(path)
        subjects: list[Subject] = []
        for full_name, language in islice(sorted(by_name, key=lambda key: len(key[0])), self._files_at_first):
            paths = by_name[full_name, language]
            kind = Kind.CLASS if language_of(paths[0]).file_declares_stem else "module"
            subjects += summarise_files(self._main_line, full_name, kind, paths, _new_module)
        return subjects

    def _declared(
        self,
        last: str,
        paths: list[str],
        is_meant: Callable[[Definition], bool],
        *,
        reads_context: bool = False,
    ) -> list[Subject]:
        if not paths:
            return []
        definitions = Trace(
            self._main_line, last, paths, self._edits, reads_context=reads_context
        ).definitions
        return [
            summarise_definitions(group)
            for group in group_by_name(definitions)
            if any(map(is_meant, group)) and self._wanted(definition.path for definition in group)
        ]

    def _bound(self, subject: Subject, hops_left: int) -> Subject:
        """For an import, with what it binds, if that is held."""
        if subject.kind != Kind.IMPORT or not hops_left:
            return subject
        binding = next(found for found in reversed(subject.definitions) if found.path == subject.path)
        target = absolute_target(binding.path, binding.declaration.target)
        if target == binding.parts or len(target) < 2:
            return subject
        found = self._spelling(target, hops_left - 1) or self._below_package(target)
        options = likeliest_first(found, target, is_whole=True)
        bound = next((other for other in options if other.repo == subject.repo), None)
        return as_what_it_binds(subject, bound) if bound and bound.name != subject.name else subject

    def _through_stars(self, name: Parts, since: int, stars_left: int) -> Iterator[Subject]:
        package, inner = _package_and_inner(name)
        modules = {module_of(path) for path in declaring_paths(self._index, inner[0])}
        for path in self._wanted(files_named(self._index, package)) if modules and stars_left else ():
            full_name = spelled(path, (*name_of_file(path), *inner))
            if path not in self._stars:
                self._stars[path] = find_star_imports(self._main_line, path)
            for star in self._stars[path]:
                may_define_it = any(module[: len(star.module)] == star.module for module in modules)
                if may_define_it and (not star.end or star.end.date > since):
                    yield from self._through_star(star, inner, full_name, stars_left - 1)

    def _through_star(self, star: StarImport, inner: Parts, name: str, stars_left: int) -> Iterator[Subject]:
        defined = [one for one in self._offered((*star.module, *inner), stars_left) if one.repo == star.repo]
        if defined and (stay := while_listed(self._main_line, star, inner[0])):
            yield from filter(None, (as_offered_by(stay, one, name) for one in defined))

    def _below_package(self, name: Parts) -> list[Subject]:
        """The lines that offer it there may be older than the mail."""
        if len(name) < 2:
            return []
        package, inner = _package_and_inner(name)
        paths = self._wanted(paths_below(declaring_paths(self._index, inner[0]), package))

        def is_meant(definition: Definition) -> bool:
            found = definition.declaration
            is_inner = found.kind != Kind.IMPORT and (*found.scope, found.name) == inner
            return is_inner and is_within(module_of(definition.path), package)

        return self._declared(name[-1], paths[: self._files_at_first], is_meant)

    def _package(self, name: Parts) -> list[Subject]:
        """One without a file of its own, as in Java."""
        folder = "/".join(name) + "/"
        paths = self._wanted(self._index.vocabulary(Field.PATH, folder, whole=False))
        members = [
            path for path in paths if is_within(module_of(path), name) and not path.startswith(SHORTENED)
        ]
        if not members:
            return []
        full_name = spelled(members[0], name)
        return summarise_folder(self._main_line, full_name, "package", folder_of(members[0], folder), members)

    def _without_crate(self, text: str, name: Parts) -> list[Subject]:
        """A Rust crate is named in its manifest, and its folder may be called otherwise."""
        in_rust = (path for path in declaring_paths(self._index, name[-1]) if path.endswith(".rs"))
        paths = self._wanted(in_rust)[: self._files_at_first] if "::" in text and len(name) > 1 else []
        return self._declared(name[-1], paths, lambda definition: ends_with(definition.parts, name[1:]))

    def _by_uses(self, text: str, name: Parts) -> list[Subject]:
        is_plain_word = len(name) == 1 and not is_compound(text)
        subject = None if is_plain_word else summarise_uses(self._main_line, text)
        return [subject] if subject else []

    def _by_parent(self, name: Parts) -> list[Subject]:
        """Nothing is held of the name itself. If its class or module is gone, that is the answer."""
        for length in range(len(name) - 1, 0, -1):
            found = self._spelling(name[:length]) if length > 1 else self._modules(name[:length])
            for parent in likeliest_first(found, name[:length], is_whole=True)[:1]:
                if aliased := self._through_alias(parent, name[length:]):
                    return aliased
                if is_gone(parent):
                    return [parent._replace(remark=f"no definition of {name[length]} in it is known")]
                remark = f"{parent.name} is present, but no definition of {name[length]} in it is known"
                full_name = spelled(parent.path, (*split_name(parent.name), *name[length:]))
                return [Subject(full_name, "", parent.repo, "", State.UNKNOWN, remark=remark)]
        return []

    def _through_alias(self, parent: Subject, inner: Parts) -> list[Subject]:
        """After `from . import arrays as nd`, `nd.zeros` is `arrays.zeros`."""
        module, alias = name_of_file(parent.path), split_name(parent.name)
        if parent.kind != "module" or module == alias:
            return []
        stay = StarImport(parent.repo, module, parent.added, parent.ended if is_gone(parent) else None)
        full_name = spelled(parent.path, (*alias, *inner))
        offered = (as_offered_by(stay, defined, full_name) for defined in self._offered((*module, *inner)))
        return list(filter(None, offered))

    def _with_later_names(self, subject: Subject, summarise: Callable[[str], list[Subject]]) -> Subject:
        later: list[Subject] = []
        last = subject
        while last.later and last.ended and len(later) < _MOST_RENAMES:
            named, ended = last.later[0], last.ended
            options = [named] if named.path else summarise(named.name)
            last = next((one for one in options if (one.repo, one.name) == (named.repo, named.name)), named)
            if last.ended and last.ended.order <= ended.order:
                last = named  # what is held of that name is older
            later.append(last)
        return subject._replace(later=later)

    def _wanted(self, paths: Iterable[str]) -> list[str]:
        return list(filter(self._is_wanted, paths))


def _package_and_inner(name: Parts) -> tuple[Parts, Parts]:
    """`a.b.Gear.turn` is `Gear.turn` in `a.b`."""
    is_member = len(name) > 2 and name[-2][:1].isupper()
    return (name[:-2], name[-2:]) if is_member else (name[:-1], name[-1:])


def _may_have_left_a_package(subject: Subject) -> bool:
    """A cut mail cannot show that a package's other files stayed."""
    is_whole_mail = subject.ended is not None and all(file.complete for file in subject.ended.own_files)
    return subject.kind == "module" and subject.state == State.REMOVED and is_whole_mail


def _new_module(moved: Mention) -> str:
    return spelled(moved.new_path, name_of_file(moved.new_path))
