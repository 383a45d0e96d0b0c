"""`dsearch show`"""

import sys
from collections.abc import Sequence
from typing import Any

import click

from search.cli import options
from search.cli.diff_text import print_diff
from search.cli.opening import open_history
from search.cli.output import finish, print_rows
from search.cli.style import name_commit, paint, say
from search.cli.terminal import EXIT_NOTHING_FOUND
from search.coverage import counted
from search.period import iso_time
from search.query import Query
from search.records import Event, Finding, Record
from search.summary import describe_amount, describe_file, is_worth_lines, sort_files, why_no_files
from search.word_diff import diff_lines

_LINES_PER_FILE = 40
_LINES_IN_ALL = 120
_FILES_NAMED = 40


@click.command("show", short_help="One commit: real changes first, noise counted.")
@click.argument("text", metavar="COMMIT")
@options.filter_options
@options.order_options
@click.option("--diff", is_flag=True, help="Show every file and changed line, with context.")
@options.format_option
@options.data_options
def command(diff: bool, form: str, **fields: Any) -> None:
    """Show what one commit really changed. COMMIT is its hash, or the revision that it was built from.

    \b
    Examples:
      dsearch show ec6ab7a0495
      dsearch show ec6ab7a0495 --diff --path '*.html'
    """
    with open_history() as history:
        answer = history.search(Query(read_as="commit", **fields))
        if form != "text":
            print_rows(form, Record._fields, answer.records())
            finish(answer.coverage, form)
        for event in answer:
            _print_commit(event, whole=diff, with_noise=answer.filters.shows_noise)
        if not answer.coverage.changes:
            held = history.search(Query(fields["text"], "commit", limit=1))
            remark = (
                "The filters leave nothing of it." if list(held) else f"No commit {fields['text']} is held."
            )
            say(paint(" ".join([remark, f"Searched {answer.coverage.span()}.", *answer.coverage.gaps()])))
            sys.exit(EXIT_NOTHING_FOUND)
        finish(answer.coverage._replace(noise_files=0), form)


def _print_commit(event: Event, *, whole: bool, with_noise: bool) -> None:
    commit = event.commit
    say(paint(name_commit(commit), bold=True))
    facts = (
        iso_time(commit.date),
        commit.author,
        " ".join(commit.branches),
        "merge" if commit.is_merge else "",
    )
    for line in filter(None, (", ".join(filter(None, facts)), commit.subject, commit.url)):
        say("  ", paint(line))
    say()
    if not event.findings[0].file.path:
        say(paint(why_no_files(event)), "\n")
        return
    real, unknown, missing, noise = sort_files(event)
    if whole:
        _print_files([*real, *unknown, *missing, *(noise if with_noise else [])], whole=True)
    else:
        _print_files([*real, *(noise if with_noise else [])], whole=False)
    nothing = "none seen" if unknown or missing else "none"
    say(f"Real changes: {counted(len(real), 'file') if real else nothing}.")
    _print_rest("Unknown, because lines are clipped or cut", unknown)
    _print_rest("Changed, but the mail has no diff", missing)
    if noise:
        lines = counted(sum(f.file.plus + f.file.minus for f in noise), "changed line")
        say(
            f"Noise: {counted(len(noise), 'file')} with {lines}{'' if with_noise else ' (--all shows them)'}."
        )
    say()


def _print_files(findings: Sequence[Finding], *, whole: bool) -> None:
    budget = _LINES_IN_ALL
    named = findings if whole else findings[:_FILES_NAMED]
    for finding in named:
        say(
            paint(f"{finding.verdict:<8}", finding.verdict),
            paint(describe_file(finding), bold=True),
            paint(f"  {describe_amount(finding)}".rstrip(), dim=True),
        )
        if whole:
            print_diff(diff_lines(finding, context=3))
        elif budget > 0 and is_worth_lines(finding):
            lines = list(diff_lines(finding, context=0, most=_LINES_PER_FILE * 5))
            print_diff(lines[:_LINES_PER_FILE], carets=False)
            budget -= len(lines[:_LINES_PER_FILE])
            if len(lines) > _LINES_PER_FILE:
                say("    ", paint("... and more (--diff shows all)", dim=True))
    if len(findings) > len(named):
        say(f"... and {counted(len(findings) - len(named), 'more file')} (--diff shows all)")
    if findings:
        say()


def _print_rest(label: str, findings: Sequence[Finding]) -> None:
    if findings:
        names = ", ".join(finding.file.path.rpartition("/")[2] for finding in findings[:3])
        say(paint(f"{label}: {counted(len(findings), 'file')} ({names}{', ...' if findings[3:] else ''})."))
