"""`dsearch forget`: stop following a source."""

import click

from crawler.errors import BadSource
from crawler.source import parse_source
from indexer.sources import Source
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
        remembered = writer.store.sources.remembered()
        names = [name for name, known in remembered.items() if _stands_for(named, known)]
        if not names:
            followed = ", ".join(remembered) or "none"
            raise BadSource(f"{named.name} is not a remembered source; those are: {followed}")
        for name in names:
            writer.store.sources.forget(name)
        writer.store.commit()
        note(f"No longer following {', '.join(names)}. The mail is kept.")
        writer.index()  # a shared index also tells its readers of each store's sources


def _stands_for(named: Source, known: Source) -> bool:
    return named.name == known.name or (named.base_url == known.base_url and named.covers(known.list_name))
