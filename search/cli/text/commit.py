"""One commit as text."""

from collections.abc import Sequence

from indexer.model import SharedEdit
from search.aftermath import Aftermath
from search.cli.text.diff import print_diff
from search.cli.text.style import paint, say
from search.present.aftermath import full_release, later_commits, source_title
from search.present.commit import CommitView
from search.present.files import describe_amount, describe_file, has_synopsis, is_worth_lines
from search.present.word_diff import before_and_after, diff_lines, with_changed_words
from search.present.wording import counted, name_commit
from search.query.dates import iso_time
from search.verdicts.file import without_repeats
from search.verdicts.finding import Finding
from search.verdicts.rule import Verdict

_LINES_PER_FILE = 40
_LINES_IN_ALL = 120
_FILES_NAMED = 40
_UNDETERMINED_NAMED = 3
_SITEWIDE_EDITS_NAMED = 5


def print_commit(view: CommitView, aftermath: Aftermath, *, whole: bool, with_noise: bool) -> None:
    _print_heading(view, aftermath)
    if view.why_no_files:
        say(paint(view.why_no_files), "\n")
        return
    listed = [view.real]
    if whole:
        listed += view.undetermined
    if with_noise:
        listed += [view.sitewide, view.noise]
    for sentence in filter(None, (view.gap, view.headline)):
        say(sentence, "\n")
    _print_files([finding for group in listed for finding in group.findings], whole=whole)
    say(f"{view.real.heading}.")
    for heading, findings in view.undetermined:
        names = [finding.file.path.rpartition("/")[2] for finding in findings[:_UNDETERMINED_NAMED]]
        more = ", ..." if len(findings) > _UNDETERMINED_NAMED else ""
        say(paint(f"{heading} ({', '.join(names)}{more})."))
    for group in (view.sitewide, view.noise):
        if group.findings:
            say(group.heading, "." if with_noise else " (--all shows them).")
    say()
    _print_sitewide(view.commit.sitewide, whole=whole)


def _print_sitewide(edits: Sequence[SharedEdit], *, whole: bool) -> None:
    named = edits if whole else edits[:_SITEWIDE_EDITS_NAMED]
    for edit in named:
        say(paint(Verdict.SITEWIDE, Verdict.SITEWIDE), f" on {counted(edit.pages, 'page')}")
        print_diff(with_changed_words(before_and_after(edit.before, edit.after)), carets=False)
    if len(edits) > len(named):
        say(f"... and {counted(len(edits) - len(named), 'more sitewide edit')} (--diff shows them)")
    if edits:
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
        source_title(aftermath),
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
            paint(f"{finding.verdict:<7} ", finding.verdict),
            paint(describe_file(finding), bold=True),
            paint(f"  {describe_amount(finding)}".rstrip(), dim=True),
        )
        if whole:
            print_diff(diff_lines(finding, context=3))
        elif has_synopsis(finding):
            print_diff(before_and_after(finding.before, finding.after))
        elif budget > 0 and is_worth_lines(finding, findings[0]):
            own = finding._replace(lines=without_repeats(finding.file, finding.lines))
            lines = list(diff_lines(own, context=0, most=_LINES_PER_FILE * 5))
            print_diff(lines[:_LINES_PER_FILE], carets=False)
            budget -= len(lines[:_LINES_PER_FILE])
            if len(lines) > _LINES_PER_FILE:
                say("    ", paint("... and more (--diff shows all)", dim=True))
    if len(findings) > len(named):
        say(f"... and {counted(len(findings) - len(named), 'more file')} (--diff shows all)")
    if findings:
        say()
