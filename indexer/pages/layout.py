"""Cancelling ignores order and white space. This finds the lines where a reader would not."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from indexer.model import CLIP, Mark, Role
from indexer.pages.page import Page

_LONGEST_ALIGNED = 2000  # lines; aligning is quadratic at worst


def find_rearranged(page: Page, marks: Sequence[str]) -> list[int]:
    if page.role > Role.LISTING or not page.file.complete:
        return []
    cancelled = [at for at in page.changed if marks[at] == Mark.CANCELLED and at in page.keys]
    whole = [at for at in cancelled if page.lines[at][-1] != CLIP]
    return _respaced(page, whole) + _reordered(page, whole, marks) if whole else []


def _respaced(page: Page, cancelled: list[int]) -> list[int]:
    """An indent in a listing, or a blank in a default value, can change what code does."""
    if page.role == Role.LISTING:
        shapes = {
            at: (page.keys[at], str(len(page.spaced[at]) - len(page.spaced[at].lstrip()))) for at in cancelled
        }
    else:
        signatures = set(page.signatures).intersection(cancelled)
        shapes = {
            at: (page.keys[at], page.spaced[at].strip()) for at in signatures if "0x" not in page.texts[at]
        }
    old, new = ({shape for at, shape in shapes.items() if page.lines[at][0] == side} for side in "-+")
    # Of several equal lines, cancelling may have picked the one with the other indent.
    uses = Counter(page.keys[at] for at in page.changed if at in page.keys) if old != new else Counter()
    odd = old ^ new
    return [at for at, shape in shapes.items() if shape in odd and uses[shape[0]] % 2 == 0]


def _reordered(page: Page, cancelled: list[int], marks: Sequence[str]) -> list[int]:
    steady = sorted(
        [*cancelled, *(at for at in page.keys if marks[at] == Mark.CONTEXT and page.lines[at][-1] != CLIP)]
    )
    old, new = ([at for at in steady if page.lines[at][0] != other] for other in "+-")
    signatures = set(page.signatures)
    words = {at: page.texts[at] if at in signatures else page.keys[at] for at in steady}
    if [words[at] for at in old] == [words[at] for at in new]:
        return []
    old, new = ([at for at in side if not page.is_echo(at)] for side in (old, new))
    old_uses, new_uses = (Counter(words[at] for at in side) for side in (old, new))
    # Beside real changes, only lines that stand once are sure to be the same line.
    most = 1 if Mark.REAL in marks else len(steady)
    shared = {word for word, uses in old_uses.items() if uses == new_uses[word] <= most}
    old, new = ([at for at in side if words[at] in shared] for side in (old, new))
    moved = [
        (old, new)[side][at]
        for side, at in _out_of_step([words[at] for at in old], [words[at] for at in new])
    ]
    # The alignment may blame the context that a line moved past.
    return [at for at in moved if marks[at] == Mark.CANCELLED] or [
        at for at in cancelled if moved and words[at] in shared
    ]


def _out_of_step(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """(side, place) of the words that an alignment leaves out."""
    differing = [at for at, pair in enumerate(zip(old, new, strict=True)) if pair[0] != pair[1]]
    if not differing or differing[-1] - differing[0] > _LONGEST_ALIGNED:
        return [(side, at) for at in differing for side in (0, 1)]
    start, end = differing[0], differing[-1] + 1
    found = []
    for tag, *edges in SequenceMatcher(None, old[start:end], new[start:end]).get_opcodes():
        if tag != "equal":
            found += [
                (side, start + at) for side in (0, 1) for at in range(edges[2 * side], edges[2 * side + 1])
            ]
    return found
