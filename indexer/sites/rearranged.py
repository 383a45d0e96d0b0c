"""Finds the lines that cancelled, although the page reads differently.

Cancelling ignores order and white space. A reader does not: two steps of a guide can swap, and an indent
can take a statement out of a loop.
"""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from indexer.model import CLIP, Mark, Role
from indexer.sites.page import GeneratedPage

_LONGEST_ALIGNED = 2000  # lines; aligning is quadratic at worst


def find_rearranged(page: GeneratedPage, marks: Sequence[str]) -> list[int]:
    if page.role > Role.LISTING or not page.file.complete:
        return []
    cancelled = _whole_lines(page, marks, Mark.CANCELLED)
    if not cancelled:
        return []
    return _respaced(page, cancelled) + _reordered(page, cancelled, marks)


def _whole_lines(page: GeneratedPage, marks: Sequence[str], mark: Mark) -> list[int]:
    """The lines with this mark that have something to read and are not clipped."""
    return [at for at in page.keys if marks[at] == mark and page.lines[at][-1] != CLIP]


def _respaced(page: GeneratedPage, cancelled: list[int]) -> list[int]:
    """An indent in a listing, or a blank in a default value, can change what code does."""
    spacing = _find_spacing(page, cancelled)
    shapes = {at: (page.keys[at], spacing[at]) for at in spacing}
    old_shapes = {shape for at, shape in shapes.items() if page.lines[at][0] == "-"}
    new_shapes = {shape for at, shape in shapes.items() if page.lines[at][0] == "+"}
    on_one_side = old_shapes ^ new_shapes
    if not on_one_side:
        return []
    # When one of several equal lines came or went, cancelling may have paired two with different indents.
    uses = Counter(page.keys[at] for at in page.changed if at in page.keys)
    return [at for at, shape in shapes.items() if shape in on_one_side and uses[page.keys[at]] % 2 == 0]


def _find_spacing(page: GeneratedPage, cancelled: list[int]) -> dict[int, object]:
    """For each line whose white space has a meaning: a listing's indent, or a signature with its blanks."""
    if page.role == Role.LISTING:
        return {at: len(page.spaced[at]) - len(page.spaced[at].lstrip()) for at in cancelled}
    signatures = set(page.signatures).intersection(cancelled)
    # An object's address, as a default value, differs in each build.
    return {at: page.spaced[at].strip() for at in signatures if "0x" not in page.texts[at]}


def _reordered(page: GeneratedPage, cancelled: list[int], marks: Sequence[str]) -> list[int]:
    """Compares the order of the lines that the old and the new page both have."""
    in_both = sorted(cancelled + _whole_lines(page, marks, Mark.CONTEXT))
    signatures = set(page.signatures)
    texts = {at: page.texts[at] if at in signatures else page.keys[at] for at in in_both}
    old_order = [at for at in in_both if page.lines[at][0] != "+"]
    new_order = [at for at in in_both if page.lines[at][0] != "-"]
    if [texts[at] for at in old_order] == [texts[at] for at in new_order]:
        return []

    old_order = [at for at in old_order if not page.is_repeated(at)]
    new_order = [at for at in new_order if not page.is_repeated(at)]
    # Beside real changes, only a text that stands once is sure to be the same line on both sides.
    most_uses = 1 if Mark.REAL in marks else len(in_both)
    comparable = _used_equally([texts[at] for at in old_order], [texts[at] for at in new_order], most_uses)
    old_order = [at for at in old_order if texts[at] in comparable]
    new_order = [at for at in new_order if texts[at] in comparable]

    moved = _left_out_of_alignment(old_order, new_order, texts)
    moved_changes = [at for at in moved if marks[at] == Mark.CANCELLED]
    if moved and not moved_changes:
        # The alignment blamed the context that a changed line moved past.
        return [at for at in cancelled if texts[at] in comparable]
    return moved_changes


def _used_equally(old: list[str], new: list[str], most_uses: int) -> set[str]:
    new_uses = Counter(new)
    return {text for text, uses in Counter(old).items() if uses == new_uses[text] and uses <= most_uses}


def _left_out_of_alignment(old: list[int], new: list[int], texts: dict[int, str]) -> list[int]:
    """`old` and `new` are lines with the same texts, in two orders."""
    differing = [place for place in range(len(old)) if texts[old[place]] != texts[new[place]]]
    if not differing:
        return []
    if differing[-1] - differing[0] > _LONGEST_ALIGNED:
        return [side[place] for place in differing for side in (old, new)]
    stretch = slice(differing[0], differing[-1] + 1)
    old, new = old[stretch], new[stretch]
    alignment = SequenceMatcher(None, [texts[at] for at in old], [texts[at] for at in new])
    left_out = []
    for tag, old_start, old_end, new_start, new_end in alignment.get_opcodes():
        if tag != "equal":
            left_out += old[old_start:old_end] + new[new_start:new_end]
    return left_out
