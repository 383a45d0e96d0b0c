"""A search's events as text."""

from collections.abc import Iterable, Sequence

from indexer.model import Commit, Extent
from search.cli.style import name_commit, paint, say
from search.coverage import counted
from search.lines import shorten
from search.period import iso_day
from search.records import Event, Finding, Verdict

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
    commit, first = event.commit, event.deciding[0]
    verdict, subject = _headline(event, asked)
    padding = " " * max(2, _HEADLINE_WIDTH - len(verdict) - len(subject))
    say(
        f"{iso_day(commit.date)}  ",
        paint(verdict, event.verdict, bold=True),
        f"  {paint(subject, bold=True)}{padding}",
        paint(name_commit(commit)),
    )
    if commit.subject and not commit.built_from:
        say(
            "  ", paint(shorten(commit.subject, width=120) + (f" ({commit.author})" if commit.author else ""))
        )
    if event.replaced_by:
        say("  replaced by ", paint(event.replaced_by, bold=True))
    elif event.uses_replaced_by:
        say("  uses replaced by ", paint(event.uses_replaced_by, bold=True))
    if diff:
        _print_diffs(event.findings)
    else:
        _print_evidence(event)
        more = len(event.findings) - 1
        say("  ", paint(describe_file(first) + (f" and {counted(more, 'more file')}" if more else "")))
        if gap := explain_gap(event, first):
            say("  ", paint(gap, Verdict.UNKNOWN))
        elif event.verdict == Verdict.REMOVED and first.of_symbol and not commit.built_from:
            _warn_of_cut(commit)
    if commit.url:
        say("  ", paint(commit.url, dim=True))
    say()


def _warn_of_cut(commit: Commit) -> None:
    if missing := sum(not file.complete for file in commit.own_files):
        say(
            "  ",
            paint(
                f"the mail was cut short, so it may have moved to one of {counted(missing, 'unseen file')}",
                Verdict.UNKNOWN,
            ),
        )


def _headline(event: Event, asked: str) -> tuple[str, str]:
    deciding, verdict = event.deciding, event.verdict
    first = deciding[0]
    if not first.of_symbol:
        name = first.file.path.rpartition("/")[2] or "commit"
        return verdict, shorten(name, width=80) if len(deciding) == 1 else counted(
            len(event.findings), "file"
        )
    asked = shorten(asked, width=80)
    if first.is_left_out:
        return "left out of a copy", asked
    if first.declared or verdict in (Verdict.UNKNOWN, Verdict.NOISE):
        return verdict, asked
    # Deleting one call must not read as the end of the symbol.
    uses = sum(finding.uses for finding in deciding)
    moved_across = verdict == Verdict.MOVED and first.verdict != Verdict.MOVED
    return f"{counted(uses // 2 if moved_across else uses, 'use')} {verdict}", asked


def _print_evidence(event: Event) -> None:
    first = event.deciding[0]
    before, after = first.before, first.after
    if first.of_symbol and event.verdict in (Verdict.CHANGED, Verdict.MOVED):
        before = next((finding.before for finding in event.deciding if finding.before), None)
        after = next((finding.after for finding in event.deciding if finding.after), None)
    if before == after and before:
        say("    ", paint(before))
        return
    for marker, text in (("-", before), ("+", after)):
        if text:
            say("  ", paint(f"{marker} {text}", marker))


def _print_diffs(findings: Sequence[Finding]) -> None:
    from search.cli.diff_text import print_diff
    from search.word_diff import diff_lines

    for finding in findings:
        say("  ", paint(f"{finding.verdict:<8}", finding.verdict), paint(describe_file(finding), bold=True))
        print_diff(diff_lines(finding, context=2))


def describe_file(finding: Finding) -> str:
    file = finding.file
    if not file.path:
        return "no files of its own" if file.complete else "no file is known"
    notes = [
        "path shortened in the mail" if file.is_shortened else "",
        f"was {file.old_path}" if file.old_path not in ("", file.path) else "",
        f"copied from {file.copied_from}" if file.copied_from else "",
        "binary" if file.binary else "",
        "diff missing" if file.has_no_diff else "" if file.complete else "diff cut short",
    ]
    return f"{file.path} ({', '.join(filter(None, notes))})" if any(notes) else file.path


def explain_gap(event: Event, finding: Finding) -> str:
    file = finding.file
    amount = f"{counted(file.stated_lines, 'line')} changed, but " if file.stated_lines else ""
    if event.commit.extent == Extent.ANNOUNCED and not event.commit.is_merge:
        return f"{amount}the commit was announced without a diff"
    if file.has_no_diff:
        return f"{amount}the mail holds no diff of this file"
    if finding.verdict != Verdict.UNKNOWN:
        return "its declaration may have changed too (--diff shows it)" if finding.unsure_declaration else ""
    if not file.complete:
        return "the mail ends inside this file, and the rest could reverse the verdict"
    if file.open_lines:
        return "this copy lost its indentation, so the line may be unchanged context"
    return "the change may lie past the end of a clipped line"
