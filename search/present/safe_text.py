"""Keeps text from mail inert in a terminal or a spreadsheet."""

import re

# C0 and C1 controls, line separators, and the marks that reorder text on screen.
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
# A spreadsheet may be set to split at semicolons or tabs. It then drops quotes, and perhaps blanks.
_BEFORE_FORMULA = re.compile(r'(?:^|[;\t])(?=(?:"|[^\S\t])*+[-=+@])')


def printable(text: str) -> str:
    """One line, with each control code spelled out as `\\x1b`."""
    if text.isprintable():
        return text
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def spreadsheet_cell(text: str) -> str:
    """An apostrophe, wherever a cell may start, stops a spreadsheet from reading a formula there."""
    if text[:1].isalnum() and ";" not in text and text.isprintable():
        return text
    text = printable(text)
    if text.startswith("\t"):
        text = f"'{text}"
    return _BEFORE_FORMULA.sub(r"\g<0>'", text)


def encodable(argument: str) -> str:
    """An argument that was not UTF-8 comes with surrogates, which no index takes."""
    return argument.encode(errors="replace").decode()
