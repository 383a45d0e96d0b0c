"""`dsearch search`, the default command."""

from typing import Any

import click

from search.answer import Answer
from search.cli import options
from search.cli.open_history import open_history
from search.cli.output import finish, print_rows
from search.cli.text.events import print_events
from search.query.query import Query
from search.records import Record

TEXT_LIMIT = 20


@click.command("search", short_help="History of a symbol, page or commit.")
@click.argument("text", metavar="QUERY")
@options.query_options
@options.filter_options
@options.order_options
@options.diff_option
@options.format_option
@options.data_options
def command(diff: bool, form: str, **fields: Any) -> None:
    """Show when a symbol, page or commit changed, newest first.

    QUERY is a whole identifier or literal text, with * as a wildcard in names; a path, its tail or
    a site's URL; or a commit, built-from or blob hash. Text shows 20 commits unless -n is given.

    \b
    Examples:
      dsearch prefetch_scope
      dsearch 'tvm::tir::*' --since 2025-08 --verdict removed
      dsearch classtvm_1_1Bool.html --diff
      dsearch search export        (a symbol that shares a command's name)
    """
    query = Query(**fields)
    if form == "text":
        query = query._replace(limit=query.limit or TEXT_LIMIT)
    with open_history() as history:
        answer = history.search(query)
        if form == "text":
            print_events(answer, query.text or "", diff=diff)
        else:
            print_rows(form, Record._fields, answer.records())
        finish(answer.coverage, form, _suggestions(answer), answer.filters.remarks)


def _suggestions(answer: Answer) -> list[list[str]]:
    """The command that may have been meant, and other searches."""
    root = click.get_current_context().find_root()
    commands = root.command.list_commands(root) if isinstance(root.command, click.Group) else []
    searches = [["search", text] if text in commands else [text] for text in answer.suggestions()]
    if answer.coverage.changes or answer.query.text in commands:
        return searches
    from difflib import get_close_matches

    return [*([name] for name in get_close_matches(answer.query.text or "", commands, 1, 0.8)), *searches]
