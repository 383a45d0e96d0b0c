"""Changed lines on a terminal. Changed words are inverted; without colour, a line of carets marks them."""

from collections.abc import Iterable
from itertools import pairwise

from search.cli.style import has_colour, paint, say
from search.safe_text import printable
from search.word_diff import GAP, DiffLine


def print_diff(lines: Iterable[DiffLine], *, carets: bool = True) -> None:
    for line in lines:
        if line.marker == GAP:
            say("    ", paint("...", dim=True))
            continue
        edges = [0, *(edge for span in line.changed for edge in span), len(line.text)]
        parts = [line.text[start:end] for start, end in pairwise(edges)]
        painted = (paint(part, line.marker, reverse=bool(at % 2)) for at, part in enumerate(parts))
        say("    ", paint(f"{line.marker} ", line.marker), *painted)
        if carets and line.changed and not has_colour():
            marks = "".join(" ^"[at % 2] * len(printable(part)) for at, part in enumerate(parts))
            say("      ", marks.rstrip())
