"""`dsearch export`"""

from pathlib import Path
from typing import Any

import click

from indexer.durable import replacing
from indexer.errors import DsearchError
from indexer.store import FILE_NAME
from search.answer import Answer
from search.cli import options
from search.cli.opening import open_history
from search.cli.output import finish, print_rows
from search.formats import BYTE_ORDER_MARK, FORMATS
from search.query import Query
from search.records import Record


@click.command("export", short_help="CSV of a search, or of every changed file.")
@click.argument("text", metavar="[QUERY]", required=False)
@click.option(
    "-o", "--output", metavar="FILE", type=click.Path(dir_okay=False, allow_dash=True), help="Write here."
)
@options.reading_options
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
        answer = history.export(Query(**fields))
        if output in (None, "-"):
            print_rows(form, Record._fields, answer.records())
        else:
            write_file(answer, Path(output), form)
        finish(answer.coverage, form, remarks=answer.filters.remarks)


def write_file(answer: Answer, path: Path, form: str = "csv") -> None:
    # Such as /dev/stdout, which must not be replaced even when it leads to a file.
    is_device = str(path).startswith(("/dev/std", "/dev/fd/")) or (path.exists() and not path.is_file())
    if path.resolve().name.startswith(FILE_NAME):
        raise DsearchError(f"{path} has the store's name; choose another")
    try:
        with path.open("ab") if is_device else replacing(path.resolve()) as file:
            file.write(BYTE_ORDER_MARK.encode() if form == "csv" else b"")
            file.writelines(map(str.encode, FORMATS[form](Record._fields, answer.records())))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DsearchError(f"cannot write {path}: {error.strerror}") from None
