"""`dsearch export`"""

from pathlib import Path
from typing import Any

import click

from search.api import History
from search.cli import options
from search.cli.open_history import open_history
from search.cli.output import finish, print_lines
from search.export import write_lines
from search.present.formats import FORMATS
from search.query.query import Query
from search.rows import Rows


@click.command("export", short_help="CSV of a search, or of every changed file.")
@click.argument("text", metavar="[QUERY]", required=False)
@click.option(
    "-o", "--output", metavar="FILE", type=click.Path(dir_okay=False, allow_dash=True), help="Write here."
)
@options.query_options
@options.filter_options
@options.order_options
@click.option("--format", "form", type=click.Choice(list(FORMATS), case_sensitive=False), default="csv")
@options.data_options
def command(output: str | None, form: str, **fields: Any) -> None:
    """Write the records of a search as CSV. With no QUERY: of every changed file, noise included.

    FILE is replaced only once it is complete, and opens in Excel with the right characters.

    \b
    Examples:
      dsearch export -o all.csv
      dsearch export prefetch_scope --since 2025
    """
    with open_history() as history:
        rows = Rows(history, History.export, Query(**fields), form)
        if output in (None, "-"):
            print_lines(rows)
        else:
            write_lines(rows, Path(output), form)
        finish(rows.found.coverage, form, remarks=rows.found.remarks, of_commits=True)
