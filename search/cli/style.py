"""Colour, and the phrases that several text views share. Mail text passes `printable` before any colour."""

import os
import sys

import click

from indexer.model import Commit
from search.records import Verdict
from search.safe_text import printable
from search.summary import short_built_from, short_hash

_COLOURS: dict[str, str] = {
    Verdict.ADDED: "green",
    Verdict.REMOVED: "red",
    Verdict.CHANGED: "yellow",
    Verdict.MOVED: "cyan",
    Verdict.UNKNOWN: "magenta",
    "+": "green",
    "-": "red",
}
_USUAL_BRANCHES = {"main", "master", "trunk", "asf-site", "gh-pages"}


def has_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def paint(text: str, like: str = "", **styles: bool) -> str:
    """`like` is a verdict or a diff marker."""
    text = printable(text)
    return click.style(text, _COLOURS.get(like), **styles) if text and has_colour() else text


def say(*parts: str) -> None:
    """Print parts that came from `paint`."""
    sys.stdout.write("".join(parts) + "\n")


def name_commit(commit: Commit) -> str:
    aside = (
        f" on {commit.branches[0]}" if commit.branches and _USUAL_BRANCHES.isdisjoint(commit.branches) else ""
    )
    built = f", built from {short_built_from(commit)}" if commit.built_from else ""
    return f"{commit.repo} {short_hash(commit.hash)}{aside}{built}"
