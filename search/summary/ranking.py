"""Which of the things that a name can mean is the likeliest."""

from collections.abc import Iterable
from typing import NamedTuple

from indexer.code.declarations import Kind
from indexer.code.languages import language_of
from indexer.index.interface import LATEST
from indexer.index.words import split_name
from search.summary.names import Parts, is_aside
from search.summary.places import KINDS
from search.summary.subject import State, Subject


class _Rank(NamedTuple):
    """The lowest comes first."""

    is_only_an_ending: bool
    differs_in_case: bool
    is_only_documented: bool
    is_aside_or_private: bool
    is_member: bool
    age: int
    kind: int
    length: int
    name: str


def lasted_until(subject: Subject) -> int:
    """LATEST for what is probably still there."""
    is_gone = subject.state != State.PRESENT and (not subject.doubts or subject.doubts[0].points_to_removal)
    return subject.ended.date if subject.ended and is_gone else LATEST


def is_gone(subject: Subject) -> bool:
    return lasted_until(subject) != LATEST


def likeliest_first(subjects: Iterable[Subject], asked: Parts, *, is_whole: bool) -> list[Subject]:
    """Of two with one name, such as a module and the function that replaced it, the later one stands.

    `is_whole`: what was asked may be all of the name, as a qualified one may.
    """
    by_name: dict[tuple[str, str], Subject] = {}
    for subject in sorted(subjects, key=lasted_until, reverse=True):
        key = subject.repo, subject.name
        by_name[key] = _continuing(by_name[key], subject) if key in by_name else subject
    ranked = sorted(by_name.values(), key=lambda subject: _rank(subject, asked, is_whole))
    if is_whole:
        return ranked
    names = {subject.name for subject in ranked}
    return [subject for subject in ranked if not _is_older_place(subject, names)]


def _continuing(later: Subject, earlier: Subject) -> Subject:
    """A name that never lapsed is as old as its first form, as when a definition gives way to an import."""
    if not later.added or (earlier.added and earlier.added.order >= later.added.order):
        return later
    if language_of(earlier.path).rules is not language_of(later.path).rules:
        return later
    has_lapsed = is_gone(earlier) and earlier.ended is not None and earlier.ended.order < later.added.order
    return later if has_lapsed else later._replace(added=earlier.added)


def _rank(subject: Subject, asked: Parts, is_whole: bool) -> _Rank:
    parts = split_name(subject.name)
    kind = KINDS.index(Kind(subject.kind)) if subject.kind in KINDS else KINDS.index(Kind.FUNCTION)
    return _Rank(
        is_only_an_ending=not (is_whole and parts == asked),
        differs_in_case=parts[-1] != asked[-1],
        is_only_documented=subject.kind == Kind.OBJECT,
        is_aside_or_private=is_aside(subject.path) or any(part.startswith("_") for part in parts[:-1]),
        is_member=kind >= KINDS.index(Kind.METHOD),
        age=-lasted_until(subject),
        kind=kind,
        length=len(parts),
        name=subject.name,
    )


def _is_older_place(subject: Subject, names: set[str]) -> bool:
    """Where the same thing once was is no other meaning of a bare name."""
    return subject.state == State.MOVED and bool(subject.later) and subject.later[0].name in names
