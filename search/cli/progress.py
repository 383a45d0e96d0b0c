"""Indexing with a progress bar, when it takes long and someone is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import click

from search.cli.terminal import note
lazy from indexer.writer import Writer

_BAR_FROM_BYTES = 16 << 20


@contextmanager
def progress_bar(total_bytes: int, *, quiet: bool = False) -> Iterator[Callable[[int], None]]:
    hidden = quiet or total_bytes < _BAR_FROM_BYTES or not sys.stderr.isatty()
    with click.progressbar(length=total_bytes, label="Indexing", file=sys.stderr, hidden=hidden) as bar:
        yield bar.update


def index_with_progress(writer: Writer, *, rebuild: bool = False, quiet: bool = False) -> None:
    writer.index(rebuild=rebuild, progress=partial(progress_bar, quiet=quiet))
    if writer.created_index and not quiet:
        note(f"Created the index {writer.address}.")
