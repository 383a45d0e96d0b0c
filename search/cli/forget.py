"""`dsearch forget`: stop following a source."""

import click

from crawler.errors import BadSource
from crawler.source import parse_source
from indexer.writer import open_writer
from search.cli.options import current_home, home_option
from search.cli.terminal import note


@click.command("forget")
@click.argument("source")
@home_option
def command(source: str) -> None:
    """Stop following a source. Its mail stays searchable.

    \b
    Example:
      dsearch forget commits@tvm.apache.org
    """
    name = parse_source(source).name
    with open_writer(current_home()) as writer:
        sources = writer.store.sources
        if not sources.forget(name):
            followed = ", ".join(sources.remembered()) or "none"
            raise BadSource(f"{name} is not a remembered source; those are: {followed}")
        writer.store.commit()
    note(f"No longer following {name}. Its mail is kept.")
