"""A search's events as text."""

from collections.abc import Sequence

from search.aftermath import Aftermath
from search.answer import Answer
from search.cli.text.diff import print_diff
from search.cli.text.style import paint, say
from search.event import Event
from search.present.aftermath import brief_release, later_commits, source_title
from search.present.events import EventView, view_in_answer
from search.present.files import describe_file
from search.present.folding import Fold, fold_history
from search.present.word_diff import diff_lines
from search.present.wording import name_commit, short_title
from search.query.dates import iso_day
from search.verdicts.finding import Finding
from search.verdicts.rule import Verdict

_HEADLINE_WIDTH = 42


def print_events(answer: Answer, *, diff: bool) -> None:
    for entry in answer if diff else fold_history(answer):
        if isinstance(entry, Fold):
            _print_fold(entry)
        else:
            print_event(entry, view_in_answer(entry, answer), answer.aftermath(entry.commit), diff=diff)


def _print_fold(fold: Fold) -> None:
    if fold.reason:
        label = paint(fold.label, fold.label, bold=True)
        say(f"{fold.days}  ", label, paint(f"  {fold.commits}: {fold.reason} (--diff shows them)"))
    else:
        say(paint(f"{fold.days}  {fold.label} in {fold.commits} (--diff unfolds)", dim=True))
    say()


def print_event(event: Event, view: EventView, aftermath: Aftermath, *, diff: bool) -> None:
    commit = event.commit
    padding = " " * max(2, _HEADLINE_WIDTH - len(view.label) - len(view.name))
    stands_out = any(finding.declared or not finding.of_symbol for finding in event.deciding)
    label, name = paint(view.label, event.verdict, bold=stands_out), paint(view.name, bold=stands_out)
    say(
        f"{iso_day(commit.date)}  {label}  {name}{padding}",
        paint(name_commit(commit) + brief_release(commit, aftermath)),
    )
    if view.title:
        author = f" ({commit.author})" if commit.author else ""
        say("  ", paint(short_title(view.title) + author))
    if aftermath.source:
        say("  ", paint(source_title(aftermath)))
    if view.quotation:
        say("  ", paint(f"> {view.quotation}", dim=True))
    for sequel in later_commits(aftermath):
        say("  ", paint(sequel, Verdict.CHANGED))
    if view.replacement:
        say(f"  {view.replacement[0]} ", paint(view.replacement[1], bold=True))
    if diff:
        _print_diffs(event.findings)
    else:
        for line in view.lines:
            say("  ", paint(f"{line.marker} {line.text}", line.marker))
        say("  ", paint(view.files))
    for note in (paint(view.caveat, Verdict.UNKNOWN), paint(commit.url, dim=True)):
        if note:
            say("  ", note)
    say()


def _print_diffs(findings: Sequence[Finding]) -> None:
    for finding in findings:
        say("  ", paint(f"{finding.verdict:<7} ", finding.verdict), paint(describe_file(finding), bold=True))
        print_diff(diff_lines(finding, context=2))
