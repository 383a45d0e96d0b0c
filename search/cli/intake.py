"""The ending that `crawl` and `import` share."""

from pathlib import Path

from indexer.errors import DsearchError
from indexer.writer import Writer
from search.api import History
from search.cli.export import write_file
from search.cli.progress import index_with_progress
from search.cli.terminal import note
from search.cli.watch import print_hits
from search.query import Query


def finish_intake(writer: Writer, *, quiet: bool, csv: Path | None = None) -> None:
    """Index what arrived, print the closing line and new watch hits, and refresh the export."""
    index_with_progress(writer, quiet=quiet)
    if not quiet:
        note(f"Mail: {writer.tally}.")
    if csv or writer.store.watches.all():
        with History(writer.home, writer.address) as history:
            failures = print_hits(writer, history)
            if csv:
                write_file(history.export(Query()), csv)
        if failures:
            raise DsearchError("; ".join(failures))
