"""Git's post-receive-email and its variants: one mail for a whole push, newest first, seldom with diffs."""

import re

from indexer.diff.diffstat import parse_rows
from indexer.diff.gitlog import in_push_order, parse_log, summary_files
from indexer.diff.parse import FILE_START, Damage, parse_diff
from indexer.mail.dialects.footers import without_footer
from indexer.mail.dialects.push_table import PushRow, find_rows, ref_name, with_rows
from indexer.mail.dialects.whole_push import with_push_diff
from indexer.model import Commit, Extent, Mail, Push, Report

_INTRO = re.compile(
    r"\s*+(?:This is an automated email from the git hooks/post-receive script\.\s++It was\s++"
    r'generated because[^"]{0,200}+"([^\n]{0,300}?)"\.\s++)?'
    r"The ([a-z ]{1,20}+), (\S+?),? has been \w++"
)
_PROJECT_IN_SUBJECT = re.compile(r"(?:\[[^\]]*+\] ?)*+(.+?)(?: -)? (?:annotated tag|branch|tag)\b")
_PROJECT_IN_FOOTER = re.compile(r"\nhooks/post-receive\s++--\s++(.*\S)")
_ROW_WITHOUT_VERB = re.compile(r"^ {1,4}(?=[0-9a-f]{7,40} )", re.MULTILINE)
_LOG_START = re.compile(r"\n- Log -{20,}")
_LOG_END = re.compile(r"\n-{71}[ \r]*+(?=\s*+(?:Summary of changes:|hooks/post-receive|\Z))")
_LINE_LIMIT = re.compile(r"\nChangeset truncated at (\d{1,9}) lines:")


def parse(mail: Mail) -> list[Report] | None:
    intro = _INTRO.match(mail.body)
    if not intro:
        return None
    project, ref_kind, ref = intro.groups()
    named = _PROJECT_IN_SUBJECT.match(mail.subject) or _PROJECT_IN_FOOTER.search(mail.body)
    project = project or (named[1] if named else mail.list_name) or "git"
    text, damage = without_footer(mail.body[intro.end() :])
    table, *rest = _LOG_START.split(text, 1)
    rows = find_rows(_ROW_WITHOUT_VERB.sub("via ", table.partition("\nSummary of changes:")[0]))
    push = Push(project, ref_name(ref_kind, ref))
    if ref_kind != "branch":
        return [with_rows(push, rows)]
    log, *summary = _LOG_END.split("".join(rest), 1)
    pushed = Commit(project, "", 0, branches=(ref,), extent=Extent.ANNOUNCED)
    is_deleted = any(row.verb == "was" for row in rows)  # its log only repeats the last commit
    newest_first = _joined(pushed, rows, [] if is_deleted else parse_log(pushed, log, damage))
    commits = in_push_order(newest_first)
    commits = _with_summary(commits, rows, "".join(summary) if rest else text, damage)
    gained = [PushRow("via", commit.hash, "") for commit in commits]
    return [*commits, with_rows(push, [row for row in rows if row.verb != "via"] + gained)]


def _joined(pushed: Commit, rows: list[PushRow], logged: list[Commit]) -> list[Commit]:
    """The table has all that the branch gained, and the log only those that are new to the repository."""
    gained = [row for row in rows if row.verb == "via"]
    lengths = {len(row.hash) for row in gained}
    by_start = {commit.hash[:length]: commit for commit in logged for length in lengths}
    commits = [
        by_start.get(row.hash) or pushed._replace(hash=row.hash, subject=row.title.removesuffix("(commit)"))
        for row in gained
    ]
    return list({commit.hash: commit for commit in (*commits, *logged)}.values())


def _with_summary(commits: list[Commit], rows: list[PushRow], summary: str, damage: Damage) -> list[Commit]:
    """Its diffstat and diff are those of the whole push."""
    is_alone = [row.verb for row in rows] == ["via", "from"] and len(commits) == 1
    diff = FILE_START.search(summary)
    if not diff or (is_alone and commits[0].is_merge):
        is_bare = is_alone and not commits[0].files
        return (
            [commits[0]._replace(files=summary_files(summary[: diff and diff.start()]))]
            if is_bare
            else commits
        )
    limit = _LINE_LIMIT.search(summary)
    is_cut = damage.cut or bool(limit and summary.count("\n", diff.start()) >= int(limit[1]))
    files = parse_diff(
        summary[diff.start() :], parse_rows(summary[: diff.start()]), damage._replace(cut=is_cut)
    )
    if is_alone:
        return [commits[0]._replace(files=commits[0].files or files, extent=Extent.LISTED)]
    return with_push_diff(commits, files)
