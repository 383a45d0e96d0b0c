"""The ending that `crawl` and `import` share."""

import sys
from pathlib import Path

import click

from indexer.writer import Writer
from search.api import History
from search.cli.export import write_file
from search.cli.terminal import note
from search.cli.watch import print_hits
from search.query import Query

_BAR_FROM_BYTES = 16 << 20


def finish_intake(writer: Writer, *, quiet: bool, csv: Path | None = None) -> None:
    """Index what arrived, print new watch hits and the closing line, and refresh the export."""
    index_with_progress(writer, quiet=quiet)
    if not quiet:
        note(f"Mail: {writer.tally}.")
    if csv or writer.store.watches.all():
        with History(writer.home) as history:
            print_hits(writer, history)
            if csv:
                write_file(history.search(Query(noise=True)), csv)


def index_with_progress(writer: Writer, *, rebuild: bool = False, quiet: bool = False) -> None:
    size = writer.store.bytes_after(0) if rebuild else writer.added_bytes
    hidden = quiet or size < _BAR_FROM_BYTES or not sys.stderr.isatty()
    with click.progressbar(length=size, label="Indexing", file=sys.stderr, hidden=hidden) as bar:
        writer.index(rebuild=rebuild, advance=bar.update)
