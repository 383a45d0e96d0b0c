"""Watches and their new matches as text."""

import errno
import shlex
import sys

import click

from indexer.errors import BadQuery
from indexer.writer import Writer
from search.aftermath import Aftermath
from search.api import History
from search.cli import options
from search.cli.terminal import discard_output
from search.cli.text.events import print_event
from search.cli.text.style import paint, say
from search.event import Event
from search.present.events import view_event
from search.watching import SavedSearch, new_matches, recover_verdicts, saved_searches


def print_new_matches(writer: Writer, history: History) -> list[str]:
    """Returns what went wrong; one failing watch does not stop the others."""
    recover_verdicts(writer, history)
    failures: list[str] = []
    for watch in saved_searches(writer.home):
        try:
            for number, event in enumerate(new_matches(writer, history, watch)):
                try:
                    _print_match(watch, event, is_first=not number)
                except OSError as error:
                    discard_output()
                    return [
                        *failures,
                        f"cannot print the watches' matches ({error.strerror}); the next run does",
                    ]
        except BadQuery as error:
            failures.append(f"watch {watch.id} cannot run: {error}")
    return failures


def _print_match(watch: SavedSearch, event: Event, *, is_first: bool) -> None:
    """Raises OSError unless all of it was written."""
    if sys.__stdout__ is None:  # what stands in for it takes anything, and shows nothing
        raise OSError(errno.EBADF, "the output is closed")
    if is_first:
        say(paint(f"Watch {watch.id}: {describe_watch(watch)}", bold=True))
    print_event(event, view_event(event, watch.query.text or ""), Aftermath(), diff=False)
    sys.stdout.flush()


@click.command()
@options.query_options
@options.filter_options
def _search_options() -> None:
    """Never run: it only holds the options, in the order of `watch add`."""


def describe_watch(watch: SavedSearch) -> str:
    """As the arguments of `watch add`."""
    words = [watch.query.text or ""]
    for option in _search_options.params:
        value = getattr(watch.query, option.name or "")
        if value is True:
            words.append(option.opts[0])
        elif value is False:
            words += option.secondary_opts[:1]
        elif isinstance(value, str):
            words += [option.opts[0], value]
        else:
            words += [word for one in value or () for word in (option.opts[0], one)]
    return shlex.join(words)
