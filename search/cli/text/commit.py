"""One commit as text."""

from collections.abc import Sequence

from search.aftermath import Aftermath
from search.cli.text.diff import print_diff
from search.cli.text.style import paint, say
from search.present.aftermath import full_release, later_commits
from search.present.commit import CommitView
from search.present.files import describe_amount, describe_file, is_worth_lines
from search.present.word_diff import diff_lines
from search.present.wording import counted, name_commit
from search.query.dates import iso_time
from search.verdicts.finding import Finding

_LINES_PER_FILE = 40
_LINES_IN_ALL = 120
_FILES_NAMED = 40
_UNDETERMINED_NAMED = 3


def print_commit(view: CommitView, aftermath: Aftermath, *, whole: bool, with_noise: bool) -> None:
    _print_heading(view, aftermath)
    if view.why_no_files:
        say(paint(view.why_no_files), "\n")
        return
    listed = [view.real]
    if whole:
        listed += view.undetermined
    if with_noise:
        listed.append(view.noise)
    _print_files([finding for group in listed for finding in group.findings], whole=whole)
    say(f"{view.real.heading}.")
    for heading, findings in view.undetermined:
        names = [finding.file.path.rpartition("/")[2] for finding in findings[:_UNDETERMINED_NAMED]]
        more = ", ..." if len(findings) > _UNDETERMINED_NAMED else ""
        say(paint(f"{heading} ({', '.join(names)}{more})."))
    if view.noise.findings:
        say(view.noise.heading, "." if with_noise else " (--all shows them).")
    say()


def _print_heading(view: CommitView, aftermath: Aftermath) -> None:
    commit = view.commit
    say(paint(name_commit(commit), bold=True))
    facts = [iso_time(commit.date), commit.author, " ".join(commit.branches)]
    if commit.is_merge:
        facts.append("merge")
    lines = (
        ", ".join(filter(None, facts)),
        commit.subject,
        full_release(commit),
        *later_commits(aftermath),
        commit.url,
    )
    for line in filter(None, lines):
        say("  ", paint(line))
    if commit.description:
        say()
        for line in commit.description.split("\n"):
            say(paint(f"    {line}".rstrip()))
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
