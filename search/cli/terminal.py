"""Exit codes, and messages on stderr."""

import os
import sys

import click

from search.present.safe_text import printable

EXIT_NOTHING_FOUND = 1
EXIT_ERROR = 2
EXIT_BUSY = 75


def discard_output() -> None:
    """After a closed pipe, Python would complain again at each flush."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def note(message: str) -> None:
    click.echo(printable(message), err=True)


def report_error(message: str) -> None:
    note(f"dsearch: {message}")
