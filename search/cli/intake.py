"""The ending that `crawl` and `import` share."""

from indexer.writer import Writer
from search.cli.terminal import note


def finish_intake(writer: Writer, *, quiet: bool) -> None:
    """Index what arrived and print the closing line."""
    writer.index()
    if not quiet:
        note(f"Mail: {writer.tally}.")
