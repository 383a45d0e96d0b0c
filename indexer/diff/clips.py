"""Lines that a mailer clipped. git-multimail ends them with a mark that authors write too."""

import re

from indexer.model import CLIP

CLIP_MARK = " [...]"
DEFAULT_LENGTH = 499
"""Of a clipped line, which is one shorter than the mailer's limit."""
_SHORTEST_LENGTH = 60
_SLACK = 2  # for a merge's extra marker, and for a character that was cut in two
_SPELLED_AT = re.compile(r" at |\(a\)| a bildua ")
_WORD_AT_START = re.compile(r"\w*")


def find_clipped_length(text: str) -> int:
    """A site sets its own limit, and the mail does not state it. But no line is longer than a clipped one."""
    if CLIP_MARK not in text:
        return DEFAULT_LENGTH
    longest = _SHORTEST_LENGTH
    # Archives and lists lengthen lines afterwards: Pipermail spells out `@`, and footers have no limit.
    for line in text.split("\n"):
        if len(line) > longest and line.startswith(("+", "-", " ", "diff --")):
            longest = max(longest, len(_SPELLED_AT.sub("@", line)))
    return longest


def mark_clipped(hunks: str, length: int, *, stripped: bool) -> str:
    """Put CLIP in place of the mailer's mark. On a line shorter than `length`, the author wrote the dots."""
    if CLIP_MARK not in hunks:
        return hunks
    # Decoded entities and collapsed blanks shorten a clipped line by any amount.
    shortest = _SHORTEST_LENGTH if stripped else length - _SLACK
    lines = hunks.split("\n")
    for number, line in enumerate(lines):
        if not line.endswith(CLIP_MARK) or line[0] == "@" or len(line.encode()) < shortest:
            continue
        visible = line.removesuffix(CLIP_MARK)
        is_stripped_markup = stripped and "<" in line
        if _ends_at_usual_limit(line) or is_stripped_markup:
            lines[number] = clipped(visible)
        else:
            lines[number] = visible + CLIP  # the dots may yet be the author's, so the last word stays
    return "\n".join(lines)


def _ends_at_usual_limit(line: str) -> bool:
    """The default, or another round hundred. Older mailers count bytes, and newer ones characters."""
    lengths = (len(line), len(line.encode()))
    return any(abs(length - DEFAULT_LENGTH) <= _SLACK or (length + 1) % 100 == 0 for length in lengths)


def clipped(visible: str) -> str:
    """Ends the line with CLIP in place of its last word, which may be a stump."""
    stump = _WORD_AT_START.match(visible[::-1])
    return visible[: len(visible) - (stump.end() if stump else 0)] + CLIP
