"""`dsearch status`"""

import click

from indexer.errors import ClusterError
from search.api import read_store
from search.cli.open_history import open_history
from search.cli.options import current_home, current_index, data_options
from search.cli.text.style import paint, say
from search.present.status import describe_contents, describe_source
from search.present.wording import counted


@click.command("status", short_help="What is held, and what is missing.")
@data_options
def command() -> None:
    """Show what the store holds, what is known to be missing, and how each source's crawl went.

    \b
    Example:
      dsearch status
    """
    home, address = current_home(), current_index()
    _row("Data folder", str(home))
    _row("Index", str(address) if address.cluster else "")
    try:
        with open_history() as history:
            for label, values in describe_contents(history):
                _row(label, *values)
            sources, failure = history.sources(), None
    except ClusterError as error:
        mails, sources = read_store(home)
        _row("In this store", counted(mails, "mail"))
        failure = error
    for source in sources:
        say("\n", paint(source.name, bold=True))
        for label, values in describe_source(source):
            _row(f"  {label}", *values)
    if failure:
        raise failure


def _row(label: str, *values: str) -> None:
    for at, value in enumerate(filter(None, values)):
        say(f"{'' if at else label:<16}" if label else "", paint(value))
