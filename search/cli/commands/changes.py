"""`dsearch changes`"""

from typing import Any

import click

from search.api import History
from search.cli import options
from search.cli.open_history import open_history
from search.cli.output import finish, print_lines
from search.cli.pager import paged
from search.cli.terminal import note
from search.cli.text.changes import print_notes
from search.notes.sharing import shared_notes
from search.present.formats import FORMATS
from search.present.markdown import markdown_lines
from search.query.query import Query
from search.rows import Rows

_MANY_COMMITS = 2000  # some seconds' worth


@click.command("changes", short_help="Release notes: what changed in the public interface.")
@click.argument("range", metavar="[OLD..NEW | RELEASE]", required=False)
@options.filter_options
@options.order_options
@click.option("--diff", is_flag=True, help="Fold nothing: list every name, member and page.")
@options.format_option_with("markdown")
@options.data_options
def command(diff: bool, form: str, **fields: Any) -> None:
    """List the net change of the public interface, breaking changes first, then that of the documentation.

    OLD..NEW means what it does to git. Without it, --since and --until choose among the default branch's
    commits. --all adds tests, examples and private names. CSV and JSONL have a row for each commit and name.

    \b
    Examples:
      dsearch changes v0.21.0..v0.22.0 --format markdown
      dsearch changes v0.22.0
      dsearch changes --since 2025-08-13 --until 2025-08-13
      dsearch changes --since 73ca8f6233 --verdict removed --format csv
    """
    query = Query(**fields)
    with open_history() as history:
        if form in FORMATS:
            with paged():
                print_lines(rows := Rows(history, History.changes, query, form))
                finish(rows.found.coverage, form, remarks=rows.found.remarks)
        changes = history.changes(query)
        commits = changes.coverage.searched.commits
        # Before the pager starts, which would hold the note back.
        if commits > _MANY_COMMITS and not (query.limit or query.paths):
            note(f"Reading {commits:,} commits before anything is printed; --since or -n would be quicker.")
        with paged():
            notes = shared_notes(history, changes, folded=not diff)
            if form == "text":
                print_notes(notes, whole=diff)
            else:
                title = f"Changes in {query.range or changes.coverage.span()}"
                print_lines(f"{line}\n" for line in markdown_lines(notes, title, whole=diff))
            finish(changes.coverage, form, remarks=changes.remarks)
