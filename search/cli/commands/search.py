"""`dsearch search`, the default command."""

import sys
from typing import Any, NoReturn
lazy from difflib import get_close_matches

import click

from search.answer import MOST_TITLES_COUNTED, Answer
from search.api import History
from search.cli import options
from search.cli.open_history import open_history
from search.cli.output import finish, print_lines, print_rows
from search.cli.pager import paged
from search.cli.terminal import EXIT_NOTHING_FOUND, note
from search.cli.text.events import print_events
from search.cli.text.summary import print_summary
from search.present.wording import describe_titles
from search.query.query import Query, checked
from search.summary.subject import Summary
lazy from search.rows import Rows

TEXT_LIMIT = 20


@click.command("search", short_help="History of a symbol, page or commit.")
@click.argument("text", metavar="[QUERY]", required=False)
@options.query_options
@options.filter_options
@options.order_options
@options.diff_option
@click.option("--summary", is_flag=True, help="Only what became of the name or page, without its history.")
@options.format_option
@options.data_options
def command(diff: bool, summary: bool, form: str, **fields: Any) -> None:
    """Say what became of a name or page, then show when it changed, newest first.

    QUERY is a name, which may be qualified, or an error message that holds one; literal text, with * as a
    wildcard in names; a path, its tail, a folder or a site's URL; a commit, built-from or blob hash; or a
    pull request or ticket. Without QUERY, filters such as --grep list commits.
    Text shows 20 commits unless -n is given.

    \b
    Examples:
      dsearch prefetch_scope
      dsearch "AttributeError: module 'tvm.te' has no attribute 'create_schedule'"
      dsearch tvm.contrib.nvcc.get_target_compute_version --body
      dsearch 'tvm::tir::*' --since 2025-08 --verdict removed
      dsearch classtvm_1_1Bool.html --diff
      dsearch '#18689'
      dsearch --grep 'phase out' --since v0.19.0
      dsearch search export        (a symbol that shares a command's name)
    """
    query = Query(**fields)
    if query.text is None:
        if summary or checked(query)._replace(limit=None, oldest_first=False) == Query():
            raise click.UsageError("give a QUERY, or a filter such as --grep TEXT or --author NAME")
        query = query._replace(read_as="commit")
    with open_history() as history, paged():
        if summary:
            _print_summary_alone(history, query, form)
        if form == "text":
            answer = history.search(query._replace(limit=query.limit or TEXT_LIMIT))
            print_summary(answer.subjects, answer.notes)
            print_events(answer, diff=diff)
            remarks = answer.filters.remarks
        else:
            print_lines(rows := Rows(history, History.search, query, form))
            answer = rows.found
            remarks = [*answer.notes, *answer.filters.remarks]
        suggestions = _suggestions(answer)
        if titles := answer.count_titles():
            remarks = [*remarks, describe_titles(titles, is_exact=titles < MOST_TITLES_COUNTED)]
            suggestions.insert(0, ["--grep", answer.query.text or ""])
        finish(answer.coverage, form, suggestions, remarks, of_commits=answer.lists_commits)


def _print_summary_alone(history: History, query: Query, form: str) -> NoReturn:
    summary = history.summarise(query)
    subjects, notes = summary.subjects, summary.notes_when_alone(history.coverage().span())
    if form == "text":
        print_summary(subjects, notes, is_alone=True)
    else:
        print_rows(form, Summary._fields, (subject.row for subject in subjects))
        for text in notes:
            note(text)
    sys.exit(0 if subjects else EXIT_NOTHING_FOUND)


def _suggestions(answer: Answer) -> list[list[str]]:
    """The command that may have been meant, and other searches."""
    root = click.get_current_context().find_root()
    commands = root.command.list_commands(root) if isinstance(root.command, click.Group) else []
    searches = [["search", text] if text in commands else [text] for text in answer.suggestions()]
    if answer.coverage.changes or answer.query.text in commands:
        return searches
    return [*([name] for name in get_close_matches(answer.query.text or "", commands, 1, 0.8)), *searches]
