"""Sums up the definitions that share a qualified name."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from indexer.code.c_family import C
from indexer.code.declarations import Kind
from indexer.code.languages import language_of, module_of
from indexer.index.packed_commit import files_holding
from indexer.model import Commit, FileChange, Status
from search.query.matcher import TextMatcher
from search.summary.definitions import Definition
from search.summary.names import Parts, ends_with, is_copy_of, spelled
from search.summary.places import KINDS
from search.summary.subject import Doubt, State, Subject
from search.summary.uses import find_rewrite
from search.verdicts.replacement import find_replacement


def group_by_name(definitions: Iterable[Definition]) -> list[list[Definition]]:
    """One whose outer namespaces were not seen joins the name that it may have."""
    groups: dict[tuple[str, Parts], list[Definition]] = defaultdict(list)
    for definition in sorted(
        definitions, key=lambda d: (not d.declaration.has_whole_namespace, -len(d.parts))
    ):
        key = definition.repo, definition.parts
        if not definition.declaration.has_whole_namespace and key not in groups:
            longer = (known for known in groups if known[0] == key[0] and ends_with(known[1], key[1]))
            key = next((known for known in longer if not module_of(groups[known][0].path)), key)
        groups[key].append(definition)
    # Documentation decides only where no source is held.
    return [[d for d in group if d.declaration.kind != Kind.OBJECT] or group for group in groups.values()]


def summarise_definitions(group: Sequence[Definition]) -> Subject:
    group = [one for one in group if not any(_is_stray_copy(one, other) for other in group)]
    still_open = [definition for definition in group if not definition.end]
    if still_open:
        main = min(still_open, key=lambda d: (bool(d.doubts), _is_implementation(d.path), _kind_rank(d)))
    else:
        main = max(
            group,
            key=lambda d: (d.end.order if d.end else (), not _is_implementation(d.path), -_kind_rank(d)),
        )
    subject = Subject(
        name=_name_of(max(group, key=lambda definition: len(definition.parts))),
        kind=main.declaration.kind,
        repo=main.repo,
        path=main.path,
        state=State.PRESENT,
        added=_first_start(main, group),
        lines=[lines for definition in group for lines in definition.lines],
        definitions=group,
    )
    if main.end:
        subject = _as_ended(subject, main, main.end)
    doubts = _likeliest_first(main) or _may_have_moved_unseen(main)
    if doubts:
        ended = main.end if main.end and doubts[0].commit.order >= main.end.order else doubts[0].commit
        subject = subject._replace(state=State.UNKNOWN, ended=ended, doubts=doubts)
        return subject if ended is main.end else subject._replace(later=(), gone_by=main.end)
    return subject


def _is_stray_copy(copy: Definition, original: Definition) -> bool:
    is_outlived = not original.end or (copy.end is not None and copy.end.order < original.end.order)
    is_younger = copy.start is not None and (not original.start or original.start.order < copy.start.order)
    return is_copy_of(copy.path, original.path) and is_younger and is_outlived


def _name_of(definition: Definition) -> str:
    if "::" in definition.declaration.target and definition.declaration.kind == Kind.OBJECT:
        return definition.declaration.target
    return spelled(definition.path, definition.parts)


def _kind_rank(definition: Definition) -> int:
    return KINDS.index(definition.declaration.kind)


def _is_implementation(path: str) -> bool:
    language = language_of(path)
    return language.rules is C and not language.is_header


def _first_start(main: Definition, group: Sequence[Definition]) -> Commit | None:
    """Back through the stays that overlap or touch, as when a header was renamed."""
    start = main.start
    for other in sorted(group, key=lambda d: d.start.order if d.start else (), reverse=True):
        reaches_start = start is not None and (not other.end or other.end.order >= start.order)
        if start and reaches_start and (not other.start or other.start.order < start.order):
            start = other.start
    return start


def _as_ended(subject: Subject, main: Definition, commit: Commit) -> Subject:
    subject = subject._replace(state=State.REMOVED, ended=commit)
    new_name = _name_of(main.successor) if main.successor else _renamed_in_place(main)
    if new_name and new_name != subject.name:
        subject = subject._replace(state=State.MOVED)
    elif not main.declaration.scope or main.declaration.kind == Kind.OBJECT:
        new_name = _name_in_uses(main.parts, commit)
    elif _may_have_other_overloads(main):
        subject = subject._replace(remark="an overload from before the mail that is held may remain")
    if new_name and new_name != subject.name:
        return subject._replace(later=[Subject(new_name, subject.kind, subject.repo, "", State.PRESENT)])
    return subject


def _may_have_other_overloads(definition: Definition) -> bool:
    is_overloadable = (
        language_of(definition.path).has_overloads and definition.declaration.kind == Kind.METHOD
    )
    file_remains = definition.last_edit is not None and definition.last_edit.file.status != Status.REMOVED
    return is_overloadable and file_remains and not definition.start


def _renamed_in_place(definition: Definition) -> str:
    edit, known = definition.last_edit, definition.declaration
    if not edit or not edit.file.plus:
        return ""
    numbers = [
        found.line for found in edit.old if definition.is_declared_by(found) and edit.is_changed(found)
    ]
    new_name = find_replacement(edit.lines, numbers, TextMatcher(known.name, case_sensitive=True))
    old_names = {found.name for found in edit.declarations("-")}
    for found in edit.declarations("+"):
        if found.name == new_name and new_name not in old_names:
            target = known.target.removesuffix(known.name) + new_name
            renamed = Definition(
                definition.repo, edit.file.path, known._replace(name=new_name, target=target), None
            )
            return _name_of(renamed)
    return ""


def _name_in_uses(parts: Parts, commit: Commit) -> str:
    """Code seldom spells the whole name, so its endings are tried, and their missing start is put back."""
    files = files_holding(commit, parts[-1]) if len(parts) > 1 else []
    for skipped in range(len(parts) - 1):
        for separator in (".", "::"):
            rewrite = find_rewrite(files, separator.join(parts[skipped:]))
            if rewrite and rewrite.uses > 1:
                new_parts = rewrite.new_name.split(separator)
                keeps_place = len(new_parts) == len(parts) - skipped and new_parts[0] != parts[0]
                return separator.join([*parts[:skipped], *new_parts] if keeps_place else new_parts)
    return ""


def _likeliest_first(definition: Definition) -> list[Doubt]:
    """A diffstat of only minus signs points to a removal, and so does a commit that drops the name's uses."""
    weighed = []
    for doubt in definition.doubts:
        is_last_deletion = doubt.file.stated_signs == "-" and doubt is definition.doubts[-1]
        drops_uses = len(definition.doubts) > 1 and _drops_uses(doubt.commit, definition.declaration.name)
        weight = (doubt.points_to_removal, is_last_deletion, drops_uses, doubt.file.stated_lines or 0)
        points_to_removal = doubt.points_to_removal or is_last_deletion or bool(definition.end)
        weighed.append((weight, doubt._replace(points_to_removal=points_to_removal)))
    return [doubt for _, doubt in sorted(weighed, key=lambda pair: pair[0], reverse=True)]


def _drops_uses(commit: Commit, name: str) -> bool:
    sides = [
        line[0] for file in files_holding(commit, name) for line in file.hunks.split("\n") if name in line
    ]
    return sides.count("-") > sides.count("+")


def _may_have_moved_unseen(definition: Definition) -> list[Doubt]:
    """The commit that ended it may have put it, under the same name, into a file whose diff is missing."""
    if not definition.end or definition.successor or definition.declaration.kind == Kind.OBJECT:
        return []
    unseen = (file for file in definition.end.own_files if not file.complete and file.stated_signs != "-")
    holders = [
        file for file in unseen if file.status != Status.REMOVED and _could_spell(file, definition.path)
    ]
    return [Doubt(definition.end, holders[0], points_to_removal=True)] if holders else []


def _could_spell(file: FileChange, path: str) -> bool:
    language = language_of(path)
    if language_of(file.path).separator != language.separator or not language_of(file.path).endings:
        return False
    if language.file_declares_stem:
        return PurePosixPath(file.path).name == PurePosixPath(path).name
    return module_of(file.path)[-2:] == module_of(path)[-2:]
