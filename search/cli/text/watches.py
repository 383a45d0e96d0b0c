"""Watches and their new matches as text."""

import shlex
import sys

import click

from indexer.errors import BadQuery
from indexer.writer import Writer
from search.api import History
from search.cli import options
from search.cli.terminal import discard_output
from search.cli.text.events import print_event
from search.cli.text.style import paint, say
from search.watching import SavedSearch, new_matches, saved_searches


def print_new_matches(writer: Writer, history: History) -> list[str]:
    """Returns what went wrong; one failing watch does not stop the others."""
    failures = []
    for watch in saved_searches(writer.home):
        try:
            for number, event in enumerate(new_matches(writer, history, watch)):
                if not number:
                    say(paint(f"Watch {watch.id}: {describe_watch(watch)}", bold=True))
                print_event(event, watch.query.text or "", diff=False)
                sys.stdout.flush()  # before the match is recorded as reported
        except BadQuery as error:
            failures.append(f"watch {watch.id} cannot run: {error}")
        except BrokenPipeError:
            discard_output()
            return ["the output was closed, so the next run prints the watches' remaining matches"]
    return failures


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
