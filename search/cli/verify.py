"""`dsearch verify`"""

import sys
from contextlib import closing

import click

from indexer.store import Store
from search.cli.options import current_home, current_index, data_options
from search.cli.style import paint, say
from search.cli.terminal import EXIT_ERROR
from search.coverage import counted


@click.command("verify", short_help="Check the store and the index against each other.")
@data_options
def command() -> None:
    """Check every stored mail and the whole index, and say how to mend what is wrong. Changes nothing.

    \b
    Example:
      dsearch verify
    """
    from indexer.verify import find_faults  # brings the mail parsers

    home = current_home()
    with closing(Store.open(home)) as store:
        faults = list(find_faults(store, current_index()))
        for fault in faults:
            say(paint(fault))
        if faults:
            sys.exit(EXIT_ERROR)
        if not store.exists:
            say(paint(f"There is no store in {home}, so nothing to check."))
            return
        say(f"The store and the index agree: {counted(store.count_mails(), 'mail')} checked.")
