"""`dsearch verify`"""

import sys

import click

from search.cli.options import current_home, current_index, data_options
from search.cli.terminal import EXIT_ERROR
from search.cli.text.style import paint, say
from search.present.wording import counted
lazy from indexer.verify import verify  # brings the mail parsers


@click.command("verify", short_help="Check the store and the index against each other.")
@data_options
def command() -> None:
    """Check every stored mail and the whole index, and say how to repair what is wrong. Changes nothing.

    \b
    Example:
      dsearch verify
    """
    home = current_home()
    checked = verify(home, current_index())
    for fault in checked.faults:
        say(paint(fault))
    if checked.faults:
        sys.exit(EXIT_ERROR)
    if checked.has_store:
        say(f"The store and the index agree: {counted(checked.mails, 'mail')} checked.")
    else:
        say(paint(f"There is no store in {home}, so nothing to check."))
