"""Finds the edits that many pages of a deploy share: a menu, a footer, a version."""

import posixpath
import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from indexer.diff.similarity import pair_lines
from indexer.model import CLIP, Mark, Rendering, SharedEdit

_FEWEST_PAGES = 5
_MOST_LINES = 400  # a page with more has news of its own
_MOST_WORDS = 400
_MOST_KEPT = 50

_Edit = tuple[str, str]


class ComparedPage(NamedTuple):
    path: str
    lines: Sequence[str]
    keys: Mapping[int, str]
    """What its changed lines are compared by."""
    rendering: Rendering


class _Change(NamedTuple):
    """A removed line and the one that replaced it, or either alone."""

    lines: tuple[int, ...]
    edits: frozenset[_Edit]
    is_in_frame: bool


def find_sitewide(pages: Mapping[int, ComparedPage]) -> tuple[dict[int, Rendering], tuple[SharedEdit, ...]]:
    """`pages` are all that the deploy modified. Gives those with new marks, and the edits, the widest first.

    An edit to the content must be on most of them: five pages can well get the same real news. One to a menu
    need not, since each section of a site may have its own.
    """
    if len(pages) < _FEWEST_PAGES:
        return {}, ()
    changes = {at: list(_find_changes(page)) for at, page in pages.items()}
    counts = Counter(
        edit for found in changes.values() for edit in {e for change in found for e in change.edits}
    )
    most = max(_FEWEST_PAGES, len(pages) // 2 + 1)
    renderings = {}
    examples: dict[frozenset[_Edit], SharedEdit] = {}
    pages_with = defaultdict(set)
    for at, found in changes.items():
        page, marks = pages[at], list(pages[at].rendering.marks)
        for lines, edits, is_in_frame in found:
            if all(counts[edit] >= (_FEWEST_PAGES if is_in_frame else most) for edit in edits):
                for number in lines:
                    marks[number] = Mark.SITEWIDE
                pages_with[edits].add(at)
                if edits not in examples:
                    examples[edits] = _as_example(page, lines)
        renderings[at] = page.rendering._replace(marks="".join(marks))
    shared = [example._replace(pages=len(pages_with[edits])) for edits, example in examples.items()]
    return renderings, tuple(sorted(shared, key=lambda edit: -edit.pages)[:_MOST_KEPT])


def _find_changes(page: ComparedPage) -> Iterator[_Change]:
    """What a page declares is its own news, however many others have it."""
    marks = page.rendering.marks
    real = [at for at, mark in enumerate(marks) if mark in (Mark.REAL, Mark.REPEATED)]
    real = [
        at
        for at in real
        if at in page.keys and at not in page.rendering.declared and page.lines[at][-1] != CLIP
    ]
    if len(real) > _MOST_LINES:
        return
    hunk_starts = [at for at, line in enumerate(page.lines) if line[:1] == "@"]
    for _, group in groupby(real, key=lambda at: bisect(hunk_starts, at)):
        keys = {at: _from_root(page.keys[at], page.path) for at in group}
        removed, added = ({at: key for at, key in keys.items() if page.lines[at][0] == side} for side in "-+")
        pairs = pair_lines(removed, added)
        paired = {*pairs, *pairs.values()}
        for lines in (*pairs.items(), *((at,) for at in keys if at not in paired)):
            old, new = (next((side[at] for at in lines if at in side), "") for side in (removed, added))
            yield _Change(lines, _word_edits(old, new), all(marks[at] == Mark.REPEATED for at in lines))


def _from_root(key: str, path: str) -> str:
    """A relative link is spelled otherwise in each folder."""
    words, has_targets, targets = key.partition("\t")
    if not has_targets:
        return re.sub(r"(?:\.\./)+", "", key)
    folder = posixpath.dirname(f"/{path}")
    whole = (
        target if ":" in target else posixpath.normpath(posixpath.join(folder, target))
        for target in targets.split()
    )
    return " ".join((words, *whole))


def _word_edits(old: str, new: str) -> frozenset[_Edit]:
    ours, theirs = old.split(), new.split()
    if not ours or not theirs or ours == theirs or len(ours) + len(theirs) > _MOST_WORDS:
        return frozenset([(old, new)])
    steps = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    return frozenset(
        (" ".join(ours[a:b]), " ".join(theirs[c:d])) for tag, a, b, c, d in steps if tag != "equal"
    )


def _as_example(page: ComparedPage, lines: tuple[int, ...]) -> SharedEdit:
    texts = page.rendering.text.split("\n")
    sides = {page.lines[at][0]: texts[at] for at in lines}
    if len(set(sides.values()) - {""}) < len(sides):  # only a link changed
        sides = {page.lines[at][0]: " ".join(page.keys[at].split()) for at in lines}
    return SharedEdit(sides.get("-", ""), sides.get("+", ""), 0)
