"""Colour, and the phrases that several text views share. Mail text passes `printable` before any colour."""

import os
import sys

import click

from indexer.model import Commit
from search.records import Verdict
from search.safe_text import printable

_COLOURS: dict[str, str] = {
    Verdict.ADDED: "green",
    Verdict.REMOVED: "red",
    Verdict.CHANGED: "yellow",
    Verdict.MOVED: "cyan",
    Verdict.UNKNOWN: "magenta",
    "+": "green",
    "-": "red",
}
_SHORT_HASH = 10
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
    source, _, revision = commit.built_from.partition("@")
    short = commit.hash if commit.hash.startswith("r") else commit.hash[:_SHORT_HASH]
    aside = commit.branches and not _USUAL_BRANCHES.intersection(commit.branches)
    return (
        f"{commit.repo} {short}"
        + (f" on {commit.branches[0]}" if aside else "")
        + (f", built from {source}@{revision[:_SHORT_HASH]}" if source else "")
    )
