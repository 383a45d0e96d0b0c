"""`dsearch forget`: stop following a source."""

import click

from crawler.job import forget_source
from crawler.source_url import parse_source
from indexer.writer import open_writer
from search.cli.options import current_home, current_index, data_options
from search.cli.terminal import note


@click.command("forget")
@click.argument("source")
@data_options
def command(source: str) -> None:
    """Stop following a source. Its mail stays searchable.

    \b
    Examples:
      dsearch forget commits@tvm.apache.org
      dsearch forget "*@tvm.apache.org"
    """
    named = parse_source(source)
    with open_writer(current_home(), current_index()) as writer:
        names = forget_source(writer, named)
        note(f"No longer following {', '.join(names)}. The mail is kept.")
        writer.index()  # last, as a cluster may be down; it tells its readers of each store's sources
