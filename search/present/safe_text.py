"""Keeps text from mail inert in a terminal or a spreadsheet."""

import re

# C0 and C1 controls, line separators, and the marks that reorder text on screen.
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """One line, with each control code spelled out as `\\x1b`."""
    if text.isprintable():
        return text
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def spreadsheet_cell(text: str) -> str:
    """An apostrophe in front stops a spreadsheet from reading the cell as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith("\t") else text


def encodable(argument: str) -> str:
    """An argument that was not UTF-8 comes with surrogates, which no index takes."""
    return argument.encode(errors="replace").decode()
