"""Changed lines on a terminal. Changed words are inverted; without colour, a line of carets marks them."""

from collections.abc import Iterable

from search.cli.text.style import has_colour, paint, say
from search.present.safe_text import printable
from search.present.word_diff import GAP, DiffLine


def print_diff(lines: Iterable[DiffLine], *, carets: bool = True) -> None:
    for line in lines:
        if line.marker == GAP:
            say("    ", paint("...", dim=True))
            continue
        painted = (paint(part, line.marker, reverse=changed) for part, changed in line.parts)
        say("    ", paint(f"{line.marker} ", line.marker), *painted)
        if carets and line.changed and not has_colour():
            marks = "".join(" ^"[changed] * len(printable(part)) for part, changed in line.parts)
            say("      ", marks.rstrip())
