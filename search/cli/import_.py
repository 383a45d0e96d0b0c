"""`dsearch import`"""

import sys
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from typing import cast

import click

from indexer.errors import DamagedFile, LimitExceeded, NotMail
from indexer.files import find_files, read_mails
from indexer.writer import Writer, open_writer
from search.cli.intake import finish_intake
from search.cli.options import current_home, current_index, data_options, quiet_option
from search.cli.terminal import EXIT_ERROR, report_error


@click.command("import", short_help="Read mail from files, folders or stdin.")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@quiet_option
@data_options
def command(paths: tuple[str, ...], quiet: bool) -> None:
    """Store and index the mail in files, in folders, or on stdin (-).

    Reads single mails, mbox and Maildir, also gzip or zstd compressed, and Pony Mail's plain view
    as saved from a browser. Importing the same mail again changes nothing.

    \b
    Examples:
      dsearch import commits_2025-08.mbox saved-pages/
      dsearch import - < one.eml
    """
    failed = False
    with open_writer(current_home(), current_index()) as writer:
        for given in paths:
            for problem in _import_path(writer, given):
                report_error(problem)
                failed = True
        finish_intake(writer, quiet=quiet)
    if failed:
        sys.exit(EXIT_ERROR)


def _import_path(writer: Writer, given: str) -> Iterator[str]:
    """Yields what could not be imported, and goes on with the rest."""
    if given == "-":
        yield from _import_stream(writer, "stdin", cast(BufferedReader, sys.stdin.buffer))
        return
    for path in find_files(Path(given)):
        try:
            with path.open("rb") as stream:
                yield from _import_stream(writer, str(path), stream)
        except OSError as error:
            yield f"{path}: {error.strerror}"


def _import_stream(writer: Writer, name: str, stream: BufferedReader) -> Iterator[str]:
    try:
        for mail in read_mails(stream):
            try:
                if isinstance(mail, LimitExceeded):
                    raise mail
                writer.add(mail)
            except LimitExceeded as error:
                yield f"{name}: {error}"
    except NotMail as error:
        yield f"{name} is not mail: {error}"
    except (DamagedFile, LimitExceeded) as error:
        yield f"{name}: {error}"
