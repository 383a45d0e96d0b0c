"""Exit codes, and messages on stderr."""

import click

from search.safe_text import printable

EXIT_NOTHING_FOUND = 1
EXIT_ERROR = 2
EXIT_BUSY = 75


def note(message: str) -> None:
    click.echo(printable(message), err=True)


def report_error(message: str) -> None:
    note(f"dsearch: {message}")
