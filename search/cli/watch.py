"""`dsearch watch`"""

import shlex
import sys
from contextlib import closing
from typing import Any

import click

from indexer.errors import BadQuery, DsearchError
from indexer.store import Store
from indexer.watches import Watch
from indexer.writer import Writer, open_writer
from search.api import History
from search.cli import options
from search.cli.event_text import print_event
from search.cli.style import paint, say
from search.cli.terminal import discard_output, note
from search.coverage import counted
from search.query import Query
from search.watching import add_watch, new_hits, query_of


@click.group("watch", short_help="Saved searches, whose new hits crawl and import print.")
@options.data_options
def command() -> None:
    """Keep searches whose new hits `crawl` and `import` print, each once.

    \b
    Examples:
      dsearch watch add prefetch_scope --repo tvm
      dsearch watch list
      dsearch watch remove 1
    """


@command.command("add")
@click.argument("text", metavar="QUERY")
@options.reading_options
@options.filter_options
@options.data_options
def add(**fields: Any) -> None:
    """Report changes to QUERY in mail that arrives from now on, whatever its date.

    \b
    Example:
      dsearch watch add 'tvm::tir::*' --verdict removed
    """
    with open_writer(options.current_home(), options.current_index()) as writer:
        writer.index()
        with History(writer.home, writer.address) as history:
            watch, answer = add_watch(writer.store, history, Query(**fields))
    for remark in answer.filters.remarks:
        note(remark)
    held = answer.coverage.changes
    note(
        f"Watch {watch.id}: {_describe(watch)}. It has {counted(held, 'change')} so far; "
        "only new ones are reported."
    )


@command.command("list")
@options.data_options
def list_() -> None:
    """Show the watches, each with its number.

    \b
    Example:
      dsearch watch list
    """
    with closing(Store.open(options.current_home())) as store:
        watches = store.watches.all()
    for watch in watches:
        say(f"{watch.id}  ", paint(_describe(watch)))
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
        watches = writer.store.watches.all()
        chosen = [w for w in watches if str(w.id) == which] or [
            w for w in watches if query_of(w).text == which
        ]
        if not chosen:
            raise DsearchError(f'there is no watch {which!r}; see "dsearch watch list"')
        for watch in chosen:
            writer.store.watches.remove(watch)
        writer.store.commit()
    for watch in chosen:
        note(f"Removed watch {watch.id}: {_describe(watch)}.")


def print_hits(writer: Writer, history: History) -> list[str]:
    """Returns what went wrong; one failing watch does not stop the others."""
    failures = []
    for watch in writer.store.watches.all():
        try:
            for number, event in enumerate(new_hits(writer.store, history, watch)):
                if not number:
                    say(paint(f"Watch {watch.id}: {_describe(watch)}", bold=True))
                print_event(event, query_of(watch).text or "", diff=False)
                sys.stdout.flush()  # before the hit is recorded as reported
        except BadQuery as error:
            failures.append(f"watch {watch.id} cannot run: {error}")
        except BrokenPipeError:
            discard_output()
            return ["the output was closed, so the next run prints the remaining watch hits"]
    return failures


def _describe(watch: Watch) -> str:
    """As the arguments of `watch add`."""
    query = query_of(watch)
    words = [query.text or ""]
    for option in add.params:
        value = query._asdict().get(option.name or "")
        if not isinstance(option, click.Option) or value is None:
            continue
        if isinstance(value, bool):
            words += (option.opts if value else option.secondary_opts)[:1]
        else:
            words += [
                word
                for one in (value if isinstance(value, tuple) else [value])
                for word in (option.opts[0], one)
            ]
    return shlex.join(words)
