"""Finds the edits that many pages of a deploy share: a menu, a footer, a version."""

import posixpath
import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import chain, groupby
from typing import NamedTuple

from indexer.diff.similarity import pair_lines
from indexer.model import CLIP, Mark, Rendering, SharedEdit

_FEWEST_PAGES = 5
_MOST_LINES = 400  # a page with more has news of its own
_MOST_WORDS = 400
_MOST_KEPT = 50
_WORDS_PER_MENU_LINK = 8


class _Edit(NamedTuple):
    old: str
    new: str
    after_word: str = ""
    """Outside the frame, the word before it: a year in the text is not the footer's."""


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
    is_menu_item: bool
    """In the frame, short, and a link or beside one."""


def find_sitewide(pages: Mapping[int, ComparedPage]) -> tuple[dict[int, Rendering], tuple[SharedEdit, ...]]:
    """`pages` are all that the deploy modified. Gives them with new marks, and the edits, the widest first.

    An edit to the content must be on most of them: five pages can well get the same real news. One to a menu
    need not, since each section of a site may have its own, and each page has its own neighbours.
    """
    if len(pages) < _FEWEST_PAGES:
        return {}, ()
    changes = {at: list(_numbered(_find_changes(page))) for at, page in pages.items()}
    counts = Counter(
        chain.from_iterable({edit for _, edits in found for edit in edits} for found in changes.values())
    )
    most = max(_FEWEST_PAGES, len(pages) // 2 + 1)
    with_new_menu = sum(any(change.is_menu_item for change, _ in found) for found in changes.values())
    renderings = {}
    examples: dict[frozenset[_Edit], SharedEdit] = {}
    pages_with = defaultdict(set)
    for at, found in changes.items():
        page, marks = pages[at], list(pages[at].rendering.marks)
        for change, edits in found:
            sharing = with_new_menu if change.is_menu_item else min(counts[edit] for edit in edits)
            if sharing >= (_FEWEST_PAGES if change.is_in_frame else most):
                for number in change.lines:
                    marks[number] = Mark.SITEWIDE
                pages_with[change.edits].add(at)
                if change.edits not in examples:
                    examples[change.edits] = _as_example(page, change.lines)
        renderings[at] = page.rendering._replace(marks="".join(marks))
    shared = [example._replace(pages=len(pages_with[edits])) for edits, example in examples.items()]
    return renderings, tuple(sorted(shared, key=lambda edit: -edit.pages)[:_MOST_KEPT])


def _numbered(changes: Iterable[_Change]) -> Iterator[tuple[_Change, list[tuple[_Edit, int]]]]:
    """With each edit's number among its like: a page may add to its text what all add to a menu."""
    seen: Counter[_Edit] = Counter()
    for change in sorted(changes, key=lambda change: not change.is_in_frame):
        seen.update(change.edits)
        # A version is replaced wherever it stands, so only insertions are told apart.
        yield change, [(edit, 1 if edit.old else seen[edit]) for edit in change.edits]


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
        has_menu_link = any(marks[at] == Mark.REPEATED and "\t" in page.keys[at] for at in keys)
        paired = {*pairs, *pairs.values()}
        for lines in (*pairs.items(), *((at,) for at in keys if at not in paired)):
            old, new = (next((side[at] for at in lines if at in side), "") for side in (removed, added))
            is_in_frame = all(marks[at] == Mark.REPEATED for at in lines)
            is_menu_item = is_in_frame and has_menu_link and all(_is_short(page.keys[at]) for at in lines)
            if is_menu_item:  # links that differ from page to page can share a new branch or hash
                old, new = old.replace("/", " "), new.replace("/", " ")
            yield _Change(lines, _word_edits(old, new, is_in_frame=is_in_frame), is_in_frame, is_menu_item)


def _is_short(key: str) -> bool:
    words, _, targets = key.partition("\t")
    return len(words.split()) <= _WORDS_PER_MENU_LINK * max(1, len(targets.split()))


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


def _word_edits(old: str, new: str, *, is_in_frame: bool) -> frozenset[_Edit]:
    ours, theirs = old.split(), new.split()
    if not ours or not theirs or ours == theirs or len(ours) + len(theirs) > _MOST_WORDS:
        return frozenset([_Edit(old, new)])
    steps = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    return frozenset(
        _Edit(" ".join(ours[a:b]), " ".join(theirs[c:d]), ours[a - 1] if a and not is_in_frame else "")
        for tag, a, b, c, d in steps
        if tag != "equal"
    )


def _as_example(page: ComparedPage, lines: tuple[int, ...]) -> SharedEdit:
    texts = page.rendering.text.split("\n")
    sides = {page.lines[at][0]: texts[at] for at in lines}
    if len(set(sides.values()) - {""}) < len(sides):  # only a link changed
        is_built = bool(page.rendering.hunks)
        sides = {page.lines[at][0]: page.lines[at][1:] if is_built else page.keys[at] for at in lines}
    return SharedEdit(sides.get("-", ""), sides.get("+", ""), 0)
