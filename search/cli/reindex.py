"""`dsearch reindex`"""

import click

from indexer.writer import open_writer
from search.api import History
from search.cli.options import current_home, home_option
from search.cli.progress import index_with_progress
from search.cli.terminal import note


@click.command("reindex", short_help="Rebuild the index from the stored mail.")
@home_option
def command() -> None:
    """Rebuild the index from the stored mail, offline. Searches use the old index until it is done.

    \b
    Example:
      dsearch reindex
    """
    with open_writer(current_home(), mend=False) as writer:
        index_with_progress(writer, rebuild=True)
        with History(writer.home) as history:
            coverage = history.coverage()
    note(" ".join([f"Indexed {coverage.span()}.", *coverage.gaps()]))
