"""Blanks the comments and strings in a stretch of source, so that only code is left to read."""

import re
from collections.abc import Sequence

from indexer.code.languages import Language

_QUOTES = '"""'
# """Turns the gear, or: text = """
_OPENS_DOCSTRING = r'[ \t]*[rbfu]*"""[^\s)\],.]|.*[=(,] *[rbfu]*"""'
# An underline, an example, `:param steps:`, `steps : int`, or a capital and four words
_SENTENCE = r"(?m)^[ \t]*+(?:-{4,}|>>> .*|:\w+ \w+:.*|\w+ : \w.*|[A-Z][a-z]*(?: [\w,`'-]+){3}.*)$"
_CODE = r"(?m)^[^\S\n]*+(?:def |class |return |self\.)"
# Gear driver, or :param steps:
_STARTS_AS_TEXT = r"[ \t]*(?:[A-Z][\w-]*(?: \w|\.?$)|:\w)"


def blank_prose(language: Language, lines: Sequence[str], is_fragment: bool) -> list[str]:
    """Line for line. A string leaves `""` where it began. A fragment can begin inside a comment or string."""
    text = "\n".join(lines)
    opening = _lost_opening(language, text) if is_fragment else ""
    blanked = re.sub(language.prose, _blank, opening + text)
    if opening:
        blanked = blanked.removeprefix('""')
    return [line.rstrip(" \t\r\0") for line in blanked.split("\n")]


def _blank(found: re.Match[str]) -> str:
    prose = found[0]
    is_comment = prose[0] in "#/"
    if "\n" not in prose:
        return " " * len(prose) if is_comment else '""'
    # What follows on the last line goes on with the statement, so it starts like a closing bracket.
    return ("" if is_comment else '""') + "\n" * prose.count("\n") + ("" if is_comment else ")")


def _lost_opening(language: Language, text: str) -> str:
    if re.match(language.prose, "/*"):
        return "/*" if _starts_in_comment(text) else ""
    if re.fullmatch(language.prose, '"""\n"""'):
        return _QUOTES if _starts_in_docstring(text) else ""
    return ""


def _starts_in_comment(text: str) -> bool:
    before, closing, _ = text.partition("*/")
    return bool(closing) and "/*" not in before and '"' not in before.rpartition("\n")[2]


def _starts_in_docstring(text: str) -> bool:
    """The same quotes open and close, so what stands around the first of them has to tell."""
    previous = ""
    lines = text.split("\n") if _QUOTES in text else []
    for at, line in enumerate(lines):
        if _QUOTES in line:
            if line.count(_QUOTES) > 1 or re.match(_OPENS_DOCSTRING, line):
                return False
            if line.strip().lstrip("rbfu") != _QUOTES:
                return not line.lstrip().startswith(_QUOTES + " ")
            following = lines[at + 1] if at + 1 < len(lines) else ""
            opens = previous.endswith((":", "(", ",", "\\")) or re.match(_STARTS_AS_TEXT, following)
            return not opens and not previous.startswith("#")
        previous = line.strip() or previous
    return not re.search(_CODE, text) and bool(re.search(_SENTENCE, text))
