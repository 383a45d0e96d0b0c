"""`dsearch changes`"""

from typing import Any

import click

from search.changes.per_commit import CHANGE_COLUMNS
from search.cli import options
from search.cli.open_history import open_history
from search.cli.output import finish, print_rows
from search.cli.pager import paged
from search.cli.terminal import note
from search.cli.text.changes import print_changes
from search.query.query import Query

_MANY_COMMITS = 2000  # some seconds' worth


@click.command("changes", short_help="Symbols and pages that came, went or changed.")
@options.filter_options
@options.order_options
@click.option(
    "--diff", is_flag=True, help="List every member and page, each with its lines before and after."
)
@options.format_option
@options.data_options
def command(diff: bool, form: str, **fields: Any) -> None:
    """List the declared symbols and the pages that were added, removed, renamed or retyped.

    CSV and JSONL have a search's columns, with `name` and `kind` (symbol or page).

    \b
    Examples:
      dsearch changes --since 2025-08-13 --until 2025-08-13
      dsearch changes --since 73ca8f6233 --verdict removed --format csv
    """
    with open_history() as history:
        changes = history.changes(query := Query(**fields))
        commits = changes.coverage.searched.commits
        # Before the pager starts, which would hold the note back.
        if form == "text" and commits > _MANY_COMMITS and not (query.limit or query.paths):
            note(f"Reading {commits:,} commits before anything is printed; --since or -n would be quicker.")
        with paged():
            if form == "text":
                print_changes(changes, whole=diff)
            else:
                print_rows(form, CHANGE_COLUMNS, (change.row for change in changes))
            finish(changes.coverage, form, remarks=changes.remarks)
