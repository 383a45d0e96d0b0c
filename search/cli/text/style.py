"""Colour and printing. Mail text passes `printable` before any colour."""

import os
import sys

import click

from search.present.safe_text import printable
from search.verdicts.rule import Verdict

_COLOURS: dict[str, str] = {
    Verdict.ADDED: "green",
    Verdict.REMOVED: "red",
    Verdict.CHANGED: "yellow",
    Verdict.EDITED: "yellow",
    Verdict.MOVED: "cyan",
    Verdict.SITEWIDE: "blue",
    Verdict.UNKNOWN: "magenta",
    "+": "green",
    "-": "red",
}


def has_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def paint(text: str, like: str = "", **styles: bool) -> str:
    """`like` is a verdict or a diff marker."""
    text = printable(text)
    return click.style(text, _COLOURS.get(like), **styles) if text and has_colour() else text


def say(*parts: str) -> None:
    """Print parts that came from `paint`."""
    sys.stdout.write("".join(parts) + "\n")
