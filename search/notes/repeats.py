"""Folds the entries of one commit that say the same of many names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from indexer.code.declarations import Kind
from search.notes.edits import FEWEST_REPEATS
from search.notes.entry import Entry
from search.notes.surface import HEADER, MODULE
from search.verdicts.rule import Verdict

_SEPARATOR = r"::|[./]"


def fold_repeats(entries: Iterable[Entry]) -> Iterator[Entry]:
    return _fold(_fold(entries, _pattern), _place_of_addition)


def _fold(entries: Iterable[Entry], pattern: Callable[[Entry], tuple[str, str]]) -> Iterator[Entry]:
    groups = defaultdict(list)
    for entry in entries:
        names = (entry.name, entry.new_name) if entry.is_repeated else pattern(entry)
        groups[entry.section, entry.commit.order, entry.change, entry.is_repeated, names].append(entry)
    for (*_, (name, new_name)), group in groups.items():
        members = tuple(dict.fromkeys(entry.name for entry in group))
        if len(members) < FEWEST_REPEATS:
            yield from group
            continue
        first = group[0]._replace(before="", after="") if name else group[0]
        yield first._replace(
            kind=first.kind if all(entry.kind == first.kind for entry in group) else "name",
            name=name or first.name,
            new_name=new_name,
            members=members,
            remark=first.remark if all(entry.remark == first.remark for entry in group) else "",
            weight=sum(entry.weight for entry in group),
            is_repeated=True,
        )


def _place_of_addition(entry: Entry) -> tuple[str, str]:
    start, _ = _split(entry)
    return (f"{start}*", "") if entry.verdict == Verdict.ADDED and start else (entry.name, entry.new_name)


def _pattern(entry: Entry) -> tuple[str, str]:
    """Its name and new name, with a star for what may differ between the entries of one edit."""
    start, last = _split(entry)
    if entry.verdict == Verdict.CHANGED:
        return "", ""
    if entry.kind == Kind.CONSTRUCTOR and not entry.new_name:
        return "*", ""
    if entry.kind == Kind.IMPORT:
        return f"{start}*", ""
    new_start, new_last = _split(entry._replace(name=entry.new_name))
    if last == new_last:
        return f"{start}*", f"{new_start}*"
    if entry.kind in (HEADER, MODULE):
        return (entry.name, entry.new_name) if entry.new_name else (f"{start}*", "")
    return f"*{'::' if start.endswith('::') else '.'}{last}", new_last


def _split(entry: Entry) -> tuple[str, str]:
    last = re.split("/" if entry.kind == HEADER else _SEPARATOR, entry.name)[-1]
    return entry.name.removesuffix(last), last
