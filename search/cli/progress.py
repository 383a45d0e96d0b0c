"""Indexing with a progress bar, when it takes long and someone is watching."""

import sys

import click

from indexer.writer import Writer
from search.cli.terminal import note

_BAR_FROM_BYTES = 16 << 20


def index_with_progress(writer: Writer, *, rebuild: bool = False, quiet: bool = False) -> None:
    size = writer.store.bytes_after(0) if rebuild else writer.added_bytes
    hidden = quiet or size < _BAR_FROM_BYTES or not sys.stderr.isatty()
    with click.progressbar(length=size, label="Indexing", file=sys.stderr, hidden=hidden) as bar:
        writer.index(rebuild=rebuild, advance=bar.update)
    if writer.created_index and not quiet:
        note(f"Created the index {writer.address}.")
