"""`dsearch show`"""

import sys
from typing import Any

import click

from search.cli import options
from search.cli.open_history import open_history
from search.cli.output import finish, print_rows
from search.cli.pager import paged
from search.cli.terminal import EXIT_NOTHING_FOUND
from search.cli.text.commit import print_commit
from search.cli.text.style import paint, say
from search.present.commit import view_commit
from search.query.query import Query
from search.records import Record


@click.command("show", short_help="One commit: real changes first, noise counted.")
@click.argument("text", metavar="COMMIT")
@options.filter_options
@options.order_options
@click.option("--diff", is_flag=True, help="Show every file and changed line, with context.")
@options.format_option
@options.data_options
def command(diff: bool, form: str, **fields: Any) -> None:
    """Show one commit: its message, its release, and what it really changed.

    COMMIT is its hash, its pull request, or the revision that it was built from.
    A blob's hash gives the commits that changed that file.

    \b
    Examples:
      dsearch show ec6ab7a0495
      dsearch show '#18689'
      dsearch show ec6ab7a0495 --diff --path '*.html'
    """
    with open_history() as history, paged():
        answer = history.search(Query(read_as="commit", **fields))
        if form != "text":
            print_rows(form, Record._fields, answer.records())
            finish(answer.coverage, form, remarks=answer.filters.remarks, of_commits=True)
        for text in answer.notes:
            say(paint(text), "\n")
        for event in answer:
            print_commit(
                view_commit(event),
                answer.aftermath(event.commit),
                whole=diff,
                with_noise=answer.filters.shows_noise,
            )
        if not answer.coverage.changes:
            held = history.search(Query(fields["text"], "commit", limit=1))
            remark = (
                "The filters leave nothing of it." if list(held) else f"No commit {fields['text']} is held."
            )
            say(
                paint(
                    " ".join(
                        [
                            *answer.filters.remarks,
                            remark,
                            f"Searched {answer.coverage.span()}.",
                            *answer.coverage.gaps(),
                        ]
                    )
                )
            )
            sys.exit(EXIT_NOTHING_FOUND)
        finish(answer.coverage._replace(noise_files=0), form, remarks=answer.filters.remarks, of_commits=True)
