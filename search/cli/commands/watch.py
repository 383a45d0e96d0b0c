"""`dsearch watch`"""

from typing import Any

import click

from indexer.writer import open_writer
from search.cli import options
from search.cli.terminal import note
from search.cli.text.style import paint, say
from search.cli.text.watches import describe_watch
from search.present.wording import counted
from search.query.query import Query
from search.watching import add_watch, remove_watches, saved_searches


@click.group("watch", short_help="Save a search, and be told of its new matches.")
@options.data_options
def command() -> None:
    """Save a search. New matches are printed after each crawl or import, and again if their verdict changes.

    \b
    Examples:
      dsearch watch add prefetch_scope --repo tvm
      dsearch watch list
      dsearch watch remove 1
    """


@command.command("add")
@click.argument("text", metavar="QUERY")
@options.query_options
@options.filter_options
@options.data_options
def add(**fields: Any) -> None:
    """Report changes to QUERY in mail that arrives from now on, whatever its date.

    \b
    Example:
      dsearch watch add 'tvm::tir::*' --verdict removed
    """
    with open_writer(options.current_home(), options.current_index()) as writer:
        watch, answer, suggestions = add_watch(writer, Query(**fields))
    for remark in answer.filters.remarks:
        note(remark)
    held = answer.coverage.changes
    note(
        f"Watch {watch.id}: {describe_watch(watch)}. It has {counted(held, 'change')} so far; "
        "only new ones are reported."
    )
    if suggestions:
        note(f"Check its spelling. Similar names: {', '.join(suggestions)}.")


@command.command("list")
@options.data_options
def list_() -> None:
    """Show the watches, each with its number.

    \b
    Example:
      dsearch watch list
    """
    watches = saved_searches(options.current_home())
    for watch in watches:
        say(f"{watch.id}  ", paint(describe_watch(watch)))
    if not watches:
        note('No watches. Add one with "dsearch watch add QUERY".')


@command.command("remove")
@click.argument("which", metavar="NUMBER|QUERY")
@options.data_options
def remove(which: str) -> None:
    """Remove the watch with this number, or those with this query.

    \b
    Example:
      dsearch watch remove prefetch_scope
    """
    with open_writer(options.current_home(), options.current_index()) as writer:
        chosen = remove_watches(writer, which)
    for watch in chosen:
        note(f"Removed watch {watch.id}: {describe_watch(watch)}.")
