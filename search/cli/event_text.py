"""A search's events as text."""

from collections.abc import Iterable, Sequence

from search.cli.style import name_commit, paint, say
from search.coverage import counted
from search.lines import shorten
from search.period import iso_day
from search.records import Event, Finding, Verdict
from search.summary import Summary, describe_file, summarise

_HEADLINE_WIDTH = 42


def print_events(events: Iterable[Event], asked: str, *, diff: bool) -> None:
    folded = []
    for event in events:
        if not diff and event.is_past_clips:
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
    commit, summary = event.commit, summarise(event, asked)
    padding = " " * max(2, _HEADLINE_WIDTH - len(summary.label) - len(summary.name))
    label, name = paint(summary.label, event.verdict, bold=True), paint(summary.name, bold=True)
    say(f"{iso_day(commit.date)}  {label}  {name}{padding}", paint(name_commit(commit)))
    if commit.subject and not commit.built_from:
        author = f" ({commit.author})" if commit.author else ""
        say("  ", paint(shorten(commit.subject, width=120) + author))
    if summary.replacement:
        say(f"  {summary.replacement[0]} ", paint(summary.replacement[1], bold=True))
    if diff:
        _print_diffs(event.findings)
    else:
        _print_evidence(summary)
    for line in (paint(summary.caveat, Verdict.UNKNOWN), paint(commit.url, dim=True)):
        if line:
            say("  ", line)
    say()


def _print_evidence(summary: Summary) -> None:
    sides = (
        [(" ", summary.before)]
        if summary.before == summary.after
        else [("-", summary.before), ("+", summary.after)]
    )
    for marker, text in sides:
        if text:
            say("  ", paint(f"{marker} {text}", marker))
    say("  ", paint(summary.files))


def _print_diffs(findings: Sequence[Finding]) -> None:
    from search.cli.diff_text import print_diff
    from search.word_diff import diff_lines

    for finding in findings:
        say("  ", paint(f"{finding.verdict:<8}", finding.verdict), paint(describe_file(finding), bold=True))
        print_diff(diff_lines(finding, context=2))
