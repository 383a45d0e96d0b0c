"""The files in which to look for a name, from the index's terms alone."""

from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from indexer.code.declarations import Kind
from indexer.code.languages import is_test, language_of, module_of
from indexer.index.interface import Field, Index, declared_place
from indexer.model import SHORTENED
from search.summary.names import Parts, ends_with, is_aside, name_of_file

_DEEPEST_NESTING = 3  # a class, a class in it, and a member
_FEW = 3
# What a bare name most likely means comes first.
KINDS = (
    *(Kind.CLASS, Kind.ENUM, Kind.TYPE, Kind.FUNCTION, Kind.MACRO, Kind.CONSTANT),
    *(Kind.METHOD, Kind.VARIABLE, Kind.FIELD, Kind.OBJECT, Kind.IMPORT),
)


def declaring_paths(index: Index, name: str) -> list[str]:
    """Those with a changed line that may declare it, the likeliest first."""
    ranks: dict[str, tuple[object, ...]] = {}
    for term in index.terms_starting(Field.DECLARED, f"{name}\t"):
        path, kind = declared_place(term)
        if kind in KINDS:
            rank = (kind == Kind.IMPORT, is_aside(path), KINDS.index(Kind(kind)), path.count("/"), path)
            ranks[path] = min(rank, ranks.get(path, rank))
    return sorted(ranks, key=ranks.__getitem__)


def files_named(index: Index, name: Parts) -> list[str]:
    """The files that code imports by this name, or by one that ends so."""
    paths = index.vocabulary(Field.PATH, name[-1], whole=False)
    # It is the file's own name, or its folder's, as for `__init__.py` and a crate's `src/lib.rs`.
    likely = (path for path in paths if _is_named_near_its_end(path, name[-1]))
    named = sorted(path for path in likely if _is_whole(path) and ends_with(name_of_file(path), name))
    # A test never stands for other code, but it can be asked for by its own qualified name.
    return [path for path in named if not is_test(path)] or (named if len(name) > 1 else [])


def _is_named_near_its_end(path: str, name: str) -> bool:
    return name in path.rpartition(".")[0].rsplit("/", 3)[-3:]


def _is_whole(path: str) -> bool:
    return not path.startswith(SHORTENED)


def paths_that_may_spell(index: Index, name: Parts, is_wanted: Callable[[str], bool]) -> list[str]:
    """For a qualified name. A member is looked for beside its class, since a rename shows no members."""
    own, of_parent = (list(filter(is_wanted, declaring_paths(index, part))) for part in (name[-1], name[-2]))
    paths = [*own, *of_parent]
    for length in range(len(name) - 1, max(len(name) - _DEEPEST_NESTING - 1, 0), -1):
        if modules := list(filter(is_wanted, files_named(index, name[:length]))):
            paths = modules + paths
            break
    spelled_parts = {path: _parts_spelled_by(path, name) for path in paths}
    most = max(spelled_parts.values(), default=0)
    by_module = [path for path, parts in spelled_parts.items() if parts == most] if most else []
    if not all(map(_is_loose, by_module)):
        return by_module
    # The qualifier may be a class or a namespace, which only the files' lines can tell.
    stems = {PurePosixPath(path).stem for path in of_parent}
    beside_parent = [path for path in own if PurePosixPath(path).stem in stems]
    paths = list(dict.fromkeys([*by_module[:_FEW], *beside_parent, *of_parent[:1], *own, *of_parent]))
    return [path for path in paths if len(name) <= _DEEPEST_NESTING or _is_loose(path)]


def _parts_spelled_by(path: str, name: Parts) -> int:
    """How many of the name's first parts the path's module ends with."""
    module = name_of_file(path) or module_of(path)
    return max((length for length in range(1, len(name)) if ends_with(module, name[:length])), default=0)


def _is_loose(path: str) -> bool:
    """Its folders say less than its full name: C++ has namespaces, and a crate is named in another file."""
    language = language_of(path)
    return language.separator == "::" or not (language.file_is_module or language.file_declares_stem)


def paths_below(paths: Iterable[str], package: Parts) -> list[str]:
    """Those whose module lies in a package of this name."""
    return [path for path in paths if is_within(module_of(path), package)]


def is_within(name: Parts, package: Parts) -> bool:
    return any(name[start : start + len(package)] == package for start in range(len(name)))
