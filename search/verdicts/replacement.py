"""What took a removed name's place, where the diff shows the same line with another name in it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from search.query.matcher import Matcher
from search.verdicts.lines import Lines

_NAME = re.compile(r"[^\W\d]\w*(?:(?:\.|::|-|/)\w+)*")
_MOST_LINES_TRIED = 30
_LARGEST_BLOCK = 100  # lines; each name of a block is tried against it


def find_replacement(lines: Lines, removed: Sequence[int], matcher: Matcher) -> str | None:
    """One matching line proves little: a function may just have been deleted where another was added."""
    support = defaultdict(list)
    for number in removed[:_MOST_LINES_TRIED]:
        names = set(_substitutes(lines, number, matcher))
        if len(names) == 1:
            support[names.pop()].append(number)
    if not support:
        return None
    name, numbers = max(support.items(), key=lambda item: len(item[1]))
    if len(numbers) * 2 <= sum(map(len, support.values())):
        return None
    # A page shows each member in several places, so there only its uses are separate witnesses.
    witnesses = [
        at
        for at in numbers
        if not lines.file.is_generated or (" " in lines.text(at) and not lines.declares(at))
    ]
    return name if len(witnesses) > 1 or _explains_blocks(lines, numbers, name, matcher) else None


def _substitutes(lines: Lines, number: int, matcher: Matcher) -> Iterator[str]:
    """Names that turn this line into an added line of its block."""
    parts = _around_matches(lines.text(number), matcher)
    block = lines.block(number)
    if len(parts) < 2 or number not in block.removed:  # it may have cancelled against another class's line
        return
    # A block that was rewritten line for line pairs by position.
    for other in lines.opposite(number, 1 if len(block.added) == len(block.removed) else _LARGEST_BLOCK):
        text = lines.text(other)
        length, rest = divmod(len(text) - sum(map(len, parts)), len(parts) - 1)
        name = text[len(parts[0]) :][:length]
        if not rest and name.join(parts) == text and _NAME.fullmatch(name):
            yield name


def _explains_blocks(lines: Lines, numbers: Sequence[int], name: str, matcher: Matcher) -> bool:
    """Whether the new name accounts for most of what changed around these lines."""
    explained = total = 0
    for _, removed, added in {block.start: block for block in map(lines.block, numbers)}.values():
        if len(removed) + len(added) > _LARGEST_BLOCK:
            return False
        texts = {lines.text(at) for at in added}
        total += len(removed)
        if _renames_all(lines, removed, added):
            explained += len(removed)
        else:
            explained += sum(name.join(_around_matches(lines.text(at), matcher)) in texts for at in removed)
    return explained * 3 > total * 2


def _renames_all(lines: Lines, removed: Sequence[int], added: Sequence[int]) -> bool:
    """Equally indented lines, each the same but for its names."""
    if len(removed) != len(added) or lines.file.is_generated:
        return False
    shapes = [[re.sub(r"[^\W\d]\w*", "", lines.written(at)) for at in side] for side in (removed, added)]
    return shapes[0] == shapes[1] and len({len(shape) - len(shape.lstrip()) for shape in shapes[0]}) == 1


def _around_matches(text: str, matcher: Matcher) -> list[str]:
    edges = [0, *(edge for span in matcher.spans(text) for edge in span), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
