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
        "diff missing"
        if file.has_no_diff
        else ""
        if file.complete or file.is_of_whole_push
        else "diff cut short",
    ]
    return f"{file.path} ({', '.join(filter(None, notes))})" if any(notes) else file.path


def describe_amount(finding: Finding) -> str:
    file = finding.file
    if not file.hunks or file.is_built_page:  # paragraphs are not the file's lines
        return ""
    if file.is_generated and finding.verdict == Verdict.CHANGED and not finding.of_symbol:
        return f"{len(finding.lines):,} of {counted(file.plus + file.minus, 'changed line')} real"
    return f"+{finding.plus or 0:,} -{finding.minus or 0:,}"


def is_worth_lines(finding: Finding, first: Finding) -> bool:
    """Whether an overview that opens with `first` should spend room on the file's lines."""
    whole_page = finding.file.is_generated and finding.verdict in (Verdict.ADDED, Verdict.REMOVED)
    is_asset = first.file.is_generated and not finding.file.is_generated
    is_aside = (finding.is_minor and finding is not first) or is_asset
    return bool(finding.lines) and not (is_aside or whole_page or finding.verdict == Verdict.NOISE)


def has_synopsis(finding: Finding) -> bool:
    """Whether it is a page that came or went, with `before` or `after` to describe it."""
    return bool(finding.file.rendering and finding.file.rendering.synopsis) and not finding.is_minor
