"""A search's events as text."""

from collections.abc import Iterable, Sequence

from search.cli.text.diff import print_diff
from search.cli.text.style import paint, say
from search.event import Event
from search.present.events import view_event
from search.present.files import describe_file
from search.present.word_diff import diff_lines
from search.present.wording import counted, name_commit
from search.query.dates import iso_day
from search.verdicts.finding import Finding
from search.verdicts.lines import shorten
from search.verdicts.rule import Verdict

_HEADLINE_WIDTH = 42


def print_events(events: Iterable[Event], asked: str, *, diff: bool) -> None:
    folded = []
    for event in events:
        if not diff and event.is_only_clipped:
            folded.append(event.commit._replace(files=()))
        else:
            print_event(event, asked, diff=diff)
    if folded:
        days = " to ".join(
            dict.fromkeys(map(iso_day, (min(c.date for c in folded), max(c.date for c in folded))))
        )
        where = name_commit(folded[0]) if len(folded) == 1 else counted(len(folded), "commit")
        reason = "any change lies past the end of clipped lines (--diff shows them)"
        say(f"{days}  ", paint("unknown", Verdict.UNKNOWN, bold=True), paint(f"  {where}: {reason}"), "\n")


def print_event(event: Event, asked: str, *, diff: bool) -> None:
    commit, view = event.commit, view_event(event, asked)
    padding = " " * max(2, _HEADLINE_WIDTH - len(view.label) - len(view.name))
    label, name = paint(view.label, event.verdict, bold=True), paint(view.name, bold=True)
    say(f"{iso_day(commit.date)}  {label}  {name}{padding}", paint(name_commit(commit)))
    if view.title:
        author = f" ({commit.author})" if commit.author else ""
        say("  ", paint(shorten(view.title, width=120) + author))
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
        say("  ", paint(f"{finding.verdict:<8}", finding.verdict), paint(describe_file(finding), bold=True))
        print_diff(diff_lines(finding, context=2))
