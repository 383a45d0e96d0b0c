"""What an index holds beside a packed commit: a few numbers, and the terms that find it."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, compress, starmap
from typing import NamedTuple

from indexer.code.declarations import Kind, candidate_names
from indexer.code.languages import is_test
from indexer.diff.net_lines import changed_lines
from indexer.index.interface import (
    ANY_CLASS,
    DISPUTED,
    FILES_UNKNOWN,
    GENERATED,
    HASH_PREFIX,
    INCOMPLETE,
    UNFILTERED,
    Field,
    Totals,
    declared_term,
    name_term,
    reference_term,
)
from indexer.index.words import find_terms, fold, split_name
from indexer.model import (
    CLIP,
    Commit,
    Extent,
    FileChange,
    Mark,
    Provenance,
    Rendering,
    Status,
    is_revision,
    path_ending,
)
from indexer.references import find_references

WHOLE, ANNOUNCED = -1, -2
NOISE_RULES_FAILED, CLIPPED, STRIPPED, REWRITTEN, IN_DOUBT, MAYBE_SHALLOW = 1, 2, 4, 8, 16, 32
"""A clone can repair all but the first, so a greater sum than that means an incomplete commit."""
_CHANGED_LINE = re.compile(r"\n[-+].*")
_NOISE_MARKS = frozenset({Mark.CANCELLED.value, Mark.REARRANGED.value})
_CHANGE_MARKS = frozenset(mark.value for mark in Mark) - _NOISE_MARKS - {Mark.CONTEXT.value}


class Facts(NamedTuple):
    """What filters and coverage need without unpacking the commit."""

    date: int
    position: int
    gap: int
    """WHOLE, ANNOUNCED, or for a cut mail the number of files that have no diff."""
    flaws: int
    """The sum of CLIPPED, STRIPPED and the other flags above, as far as they apply."""
    arrival: int
    clipped_pages: int
    """Generated pages whose change is unknown, since it may lie past a clip."""


def find_facts(commit: Commit) -> Facts:
    files = commit.own_files
    if commit.extent == Extent.ANNOUNCED:
        gap = WHOLE if commit.is_merge else ANNOUNCED
    elif (
        commit.extent == Extent.LISTED
        and files
        and all(file.has_no_diff for file in files)
        and not is_revision(commit.hash)
    ):
        gap = ANNOUNCED  # its mailer sends only paths
    elif commit.extent == Extent.PARTIAL or not all(file.complete for file in files):
        gap = sum(file.has_no_diff for file in files)
    else:
        gap = WHOLE
    flaws = NOISE_RULES_FAILED if commit.noise_rules_failed else 0
    if commit.disputed or commit.provenance == Provenance.UNCHECKED_CLONE:
        flaws |= IN_DOUBT
    if commit.provenance == Provenance.UNCHECKED_CLONE and {file.status for file in files} == {Status.ADDED}:
        flaws |= MAYBE_SHALLOW
    for file in files:
        flaws |= CLIPPED * (CLIP in file.hunks) | STRIPPED * file.stripped | REWRITTEN * file.rewritten
    return Facts(commit.date, commit.position, gap, flaws, commit.arrival, sum(map(_is_unknown_page, files)))


def _is_unknown_page(file: FileChange) -> bool:
    marks = file.rendering.marks if file.rendering and file.status == Status.MODIFIED else ""
    return Mark.CLIPPED in marks and Mark.REAL not in marks and Mark.REPEATED not in marks


def sum_facts(
    dates: Collection[int], gaps: Mapping[int, int], flaws: Mapping[int, int], clipped_pages: int
) -> Totals:
    """From at least the first and last date, and the number of commits with each value of a fact."""
    cut = {gap: count for gap, count in gaps.items() if gap not in (WHOLE, ANNOUNCED)}
    return Totals(
        commits=sum(gaps.values()),
        first_date=min(dates, default=None),
        last_date=max(dates, default=None),
        cut_commits=sum(cut.values()),
        files_without_diff=sum(gap * count for gap, count in cut.items()),
        announced_commits=gaps.get(ANNOUNCED, 0),
        clipped_commits=sum(count for flaw, count in flaws.items() if flaw & CLIPPED),
        clipped_pages=clipped_pages,
        rewritten_commits=sum(count for flaw, count in flaws.items() if flaw & REWRITTEN),
        unfiltered_commits=sum(count for flaw, count in flaws.items() if flaw & NOISE_RULES_FAILED),
        unchecked_commits=sum(count for flaw, count in flaws.items() if flaw & MAYBE_SHALLOW),
    )


def term_key(term: bytes) -> bytes:
    """Its folded form, then a NUL and its own spelling if that differs: a word's spellings stand together."""
    folded = term.lower() if term.isascii() else fold(term.decode()).encode()
    return term if folded == term else folded + b"\0" + term


def key_spelling(key: str) -> str:
    return key.rpartition("\0")[2]


def find_all_terms(commit: Commit, facts: Facts) -> dict[Field, set[bytes]]:
    changed: set[str] = set()
    noise: set[str] = set()
    for file in commit.files:
        rendering = file.rendering
        if not file.hunks:
            continue
        if rendering and rendering.generator:
            changed.update(
                _lines_marked(
                    file, rendering, _CHANGE_MARKS if file.complete else _CHANGE_MARKS | _NOISE_MARKS
                )
            )
            changed.update(rendering.declared.values())
            noise.update(_lines_marked(file, rendering, _NOISE_MARKS))
            if rendering.hunks:
                noise.update("<".join(_CHANGED_LINE.findall(file.hunks)).split("<"))
        else:
            changed.update(_CHANGED_LINE.findall(file.hunks))
            if rendering:
                read = rendering.text.split("\n")
                changed.update(read[at] for at in changed_lines(file.hunks.split("\n")))
    changed_terms = find_terms("\n".join(changed))
    renamed = [path for file in commit.files if file.old_path for path in (file.old_path, file.path)]
    paths = [file.path for file in commit.files] + renamed
    blobs = [blob for file in commit.files for blob in (file.old_blob, file.new_blob)]
    hashes = (commit.hash, commit.revision, *blobs)
    return {
        Field.CHANGED: changed_terms,
        Field.NOISE: find_terms("\n".join(noise - changed)) - changed_terms if noise else set(),
        Field.PATH: _terms([*paths, *(file.source_ending for file in commit.files)]),
        Field.ENDING: _terms(map(path_ending, paths)),
        Field.NAME: _terms([name_term(commit.repo, commit.hash)]),
        Field.KIND: _terms(_kinds(commit, facts)),
        Field.RENAMED: _terms(renamed),
        Field.HASH: _terms(digits[:HASH_PREFIX] for digits in hashes if digits),
        Field.REPO: _terms([commit.repo]),
        Field.FULL_REPO: _terms([f"{commit.repo}\t{commit.full_repo}"] if commit.full_repo else []),
        Field.DECLARED: _terms(term for file in commit.files for term in _declared_terms(file)),
        Field.CAME_OR_WENT: _terms(path for file in commit.files for path in _came_or_went(file)),
        Field.MESSAGE: find_terms(commit.message),
        Field.REFERENCE: _terms(starmap(reference_term, find_references(commit.message))),
        Field.BRANCH: _terms(commit.branches),
        Field.LIST: _terms(commit.lists),
        Field.AUTHOR: _terms([commit.author]),
    }


def _declared_terms(file: FileChange) -> list[str]:
    names: Iterable[tuple[str, str]] = ()
    if file.rendering and file.is_generated:
        names = [(split_name(name)[-1], Kind.OBJECT) for name in file.rendering.declared.values()]
    elif file.hunks and not is_test(file.path):
        names = candidate_names(file.path, file.hunks)
    terms = [declared_term(name, file.path, kind) for name, kind in names]
    if file.status != Status.ADDED and any(kind == Kind.CLASS for _, kind in names):
        terms.append(declared_term(ANY_CLASS, file.path, Kind.CLASS))
    return terms


def _came_or_went(file: FileChange) -> tuple[str, ...]:
    if file.status in (Status.ADDED, Status.REMOVED) or file.old_path or file.copied_from:
        return file.path, file.old_path, file.copied_from
    return ()


def _kinds(commit: Commit, facts: Facts) -> Iterator[str]:
    if facts.gap != WHOLE or facts.flaws > NOISE_RULES_FAILED:
        yield INCOMPLETE
    if commit.noise_rules_failed:
        yield UNFILTERED
    if any(file.is_generated for file in commit.files):
        yield GENERATED
    if commit.disputed:
        yield DISPUTED
    if commit.extent == Extent.PARTIAL:
        yield FILES_UNKNOWN


def _terms(values: Iterable[str]) -> set[bytes]:
    return {value.encode() for value in values if value}


def _lines_marked(file: FileChange, rendering: Rendering, marks: frozenset[str]) -> Iterable[str]:
    """In parts: markup repeats so much that the distinct ones leave a fraction to split into words."""
    if marks.isdisjoint(rendering.marks):
        return ()
    wanted = list(map(marks.__contains__, rendering.marks))
    parts = "<".join(compress(file.compared_hunks.split("\n"), wanted)).split("<")
    return chain(parts, compress(rendering.text.split("\n"), wanted))
