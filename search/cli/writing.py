"""The ending that all commands which store mail share."""

from pathlib import Path

from indexer.errors import DsearchError
from indexer.writer import Writer
from search.api import History
from search.cli.progress import index_with_progress
from search.cli.terminal import note
from search.cli.text.watches import print_new_matches
from search.export import write_lines
from search.query.query import Query
from search.rows import Rows
from search.watching import saved_searches


def finish_writing(writer: Writer, *, quiet: bool, csv: Path | None = None) -> None:
    """Index what arrived, print the closing line and watches' new matches, and refresh the export."""
    index_with_progress(writer, quiet=quiet)
    if not quiet:
        note(f"Mail: {writer.counts}.")
    if csv or saved_searches(writer.home):
        with History(writer.home, writer.address) as history:
            failures = print_new_matches(writer, history)
            if csv:
                write_lines(Rows(history, History.export, Query(), "csv"), csv, "csv")
        if failures:
            raise DsearchError("; ".join(failures))
