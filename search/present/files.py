"""One judged file in words."""

from search.present.wording import counted
from search.verdicts.finding import Finding
from search.verdicts.rule import Verdict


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


def describe_amount(finding: Finding) -> str:
    file = finding.file
    if not file.hunks:
        return ""
    if file.is_generated and finding.verdict == Verdict.CHANGED and not finding.of_symbol:
        return f"{len(finding.lines):,} of {counted(file.plus + file.minus, 'changed line')} real"
    return f"+{finding.plus or 0:,} -{finding.minus or 0:,}"


def is_worth_lines(finding: Finding) -> bool:
    """Whether an overview should spend room on the file's lines."""
    whole_page = finding.file.is_generated and finding.verdict in (Verdict.ADDED, Verdict.REMOVED)
    return (
        bool(finding.lines) and not finding.is_minor and not whole_page and finding.verdict != Verdict.NOISE
    )
