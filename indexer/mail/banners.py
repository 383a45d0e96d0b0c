"""The warnings that a company's mail gateway puts on top of mail from outside."""

import re
from collections.abc import Iterator

_OPENING_CHARACTERS = 1500
_TITLE_CHARACTERS = 20
_MOST_PARAGRAPHS = 4
_GAP = re.compile(r"\n(?:[ \r]*+\n)++")
_WARNING = re.compile(
    r"\bthis (?:e-?mail|mail|message)\b.{0,60}\b(?:outside|external)\b"
    r"|\A\W*+(?:caution|warning|external)\b.{0,200}\b(?:click|open)(?:ing)?\b"
    r"|\A\W*+external (?:e-?mail|sender)\W*+\Z|often get email from",
    re.IGNORECASE | re.DOTALL,
)
_RULE = re.compile(r"[\s_=*-]*+")


def without_banner(body: str, subject: str) -> str:
    """For a banner in the usual words."""
    rest, start = body, 0
    for end in _paragraph_ends(body):
        paragraph = body[start:end]
        is_warning = _WARNING.search(paragraph) and paragraph.strip()[:_TITLE_CHARACTERS] not in subject
        if is_warning or (rest is not body and _RULE.fullmatch(paragraph)):
            rest = body[end:]
        elif not _RULE.fullmatch(paragraph):
            break
        start = end
    return rest


def possible_banners(body: str) -> Iterator[tuple[str, str]]:
    """Each way to take the first paragraphs for a banner in other words, with what is left."""
    return ((body[:end], body[end:]) for end in _paragraph_ends(body))


def _paragraph_ends(body: str) -> list[int]:
    return [gap.end() for gap in _GAP.finditer(body, 0, _OPENING_CHARACTERS)][:_MOST_PARAGRAPHS]
