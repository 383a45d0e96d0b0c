"""`dsearch import`"""

import sys

import click

from indexer.importing import import_paths
from indexer.writer import open_writer
from search.cli.options import current_home, current_index, data_options, quiet_option
from search.cli.terminal import EXIT_ERROR, report_error
from search.cli.writing import finish_writing


@click.command("import", short_help="Read mail from files, folders or stdin.")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@quiet_option
@data_options
def command(paths: tuple[str, ...], quiet: bool) -> None:
    """Store and index the mail in files, in folders, or on stdin (-).

    Reads single mails, digests, mbox and Maildir, also packed, and Pony Mail's plain view
    as saved from a browser. Also reads another data folder or its store.sqlite3, even a damaged one.
    Importing the same mail again changes nothing.

    \b
    Examples:
      dsearch import commits_2025-08.mbox saved-pages/
      dsearch import backup/store.sqlite3
      dsearch import - < one.eml
    """
    failed = False
    with open_writer(current_home(), current_index()) as writer:
        for problem in import_paths(writer, paths):
            report_error(problem)
            failed = True
        finish_writing(writer, quiet=quiet)
    if failed:
        sys.exit(EXIT_ERROR)
