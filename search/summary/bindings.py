"""Names that one module offers and another defines: by an import of the name, or by `import *`."""

import re
from collections import defaultdict
from typing import NamedTuple

from indexer.code.languages import module_of
from indexer.index.interface import Field, Selection
from indexer.index.packed_commit import files_at
from indexer.index.words import split_name
from indexer.model import Commit
from search.summary.file_history import file_history, last_stay
from search.summary.file_text import Hint, Text
from search.summary.main_line import MainLine
from search.summary.names import Parts
from search.summary.places import declaring_paths, files_named
from search.summary.ranking import is_gone
from search.summary.subject import State, Subject
lazy from indexer.code.python_names import is_offered_to_star

_STAR_IMPORT = re.compile(r"^([-+ ]) *from ([\w.]+) import \*", re.MULTILINE)


class StarImport(NamedTuple):
    repo: str
    module: Parts
    start: Commit | None
    end: Commit | None


def absolute_target(path: str, target: str) -> Parts:
    """What an import in this file means, also when it is relative."""
    dots = len(target) - len(target.lstrip("."))
    if not dots:
        return split_name(target)
    package = module_of(path.rpartition("/")[0] + "/__init__.py")
    return (*package[: len(package) - dots + 1], *split_name(target[dots:]))


def as_what_it_binds(binding: Subject, bound: Subject) -> Subject:
    """An import takes its kind and path from its definition, and shares its history while it lasts."""
    end = binding.ended
    shared = [diff for diff in bound.lines if not end or diff.commit.order < end.order]
    subject = binding._replace(
        kind=bound.kind, path=bound.path, lines=[*binding.lines, *shared], definitions=bound.definitions
    )
    has_outlived_it = end and (not is_gone(bound) or (bound.ended and bound.ended.order > end.order))
    return subject._replace(later=[bound]) if has_outlived_it and not subject.later else subject


def find_star_imports(main_line: MainLine, path: str) -> list[StarImport]:
    """The last stay of each in this file."""
    stars: dict[tuple[str, Parts], StarImport] = {}
    selection = Selection([[(Field.PATH, path)]])
    for commit in main_line.commits(selection, oldest_first=True):
        repo = main_line.repo(commit)
        hunks = "\n".join(file.hunks for file in files_at(commit, {path}).values() if file.path == path)
        signs = defaultdict(set)
        for sign, target in _STAR_IMPORT.findall(hunks):
            signs[absolute_target(path, target)].add(sign)
        for module, seen in signs.items():
            star = stars.get((repo, module))
            if not star or star.end:
                star = StarImport(repo, module, commit if seen == {"+"} else None, None)
            stars[repo, module] = star._replace(end=commit if seen == {"-"} else None)
    return list(stars.values())


def while_listed(main_line: MainLine, star: StarImport, name: str) -> StarImport | None:
    """The part of its stay during which the module's `__all__` let the name through."""
    with_list = set(declaring_paths(main_line.index, "__all__"))
    path = next((path for path in files_named(main_line.index, star.module) if path in with_list), "")
    versions = file_history(main_line, star.repo, path, None) if path else []
    if not versions:
        return None if name.startswith("_") else star
    stay = last_stay(versions, (name, "__all__"), lambda text: is_offered_to_star(_marked(text), name))
    if not stay:
        return None
    start = _later(star.start, stay.start)
    end = min(filter(None, (star.end, stay.end)), key=lambda commit: commit.order, default=None)
    return None if start and end and start.order >= end.order else star._replace(start=start, end=end)


def _later(one: Commit | None, other: Commit | None) -> Commit | None:
    return max(filter(None, (one, other)), key=lambda commit: commit.order, default=None)


def _marked(text: Text) -> Text:
    """Unseen lines may follow a hint."""
    return [part for line in text for part in ((line, None) if isinstance(line, Hint) else (line,))]


def as_offered_by(star: StarImport, defined: Subject, name: str) -> Subject | None:
    """It has that name while both the import and the definition last. None if they never met."""
    if star.end and defined.added and defined.added.order >= star.end.order:
        return None
    if star.start and defined.ended and defined.ended.order <= star.start.order:
        return None
    added = _later(star.start, defined.added)
    offered = defined._replace(name=name, added=added)
    if star.end and not (is_gone(defined) and defined.ended and defined.ended.order <= star.end.order):
        binding = offered._replace(state=State.REMOVED, ended=star.end, doubts=(), later=(), lines=())
        return as_what_it_binds(binding, defined)
    return offered
