"""Git's post-receive-email: one mail for a whole push, newest first, with diffs only where a site asks."""

import re

from indexer.diff.gitlog import parse_commit, summary_files
from indexer.mail.dialects.footers import without_footer
from indexer.mail.dialects.push_table import PushRow, find_rows, ref_name, with_rows
from indexer.model import Commit, Extent, Mail, Push, Report

_INTRO = re.compile(
    r"\s*+This is an automated email from the git hooks/post-receive script\.\s++It was\s++generated because"
    r'[^"]{0,200}+"([^\n]{0,300}?)"\.\s++The ([a-z ]{1,20}+), (\S+?),? has been \w++'
)
_LOG_START = re.compile(r"\n- Log -{20,}")
_LOG_END = re.compile(r"\n-{71}[ \r]*+(?=\s*+(?:Summary of changes:|hooks/post-receive|\Z))")
_COMMIT = re.compile(r"\ncommit ([0-9a-f]{40})\b.*+(?=\n(?:Author|Merge):)")


def parse(mail: Mail) -> list[Report] | None:
    intro = _INTRO.match(mail.body)
    if not intro:
        return None
    project, ref_kind, ref = intro.groups()
    text, damage = without_footer(mail.body[intro.end() :])
    table, *rest = _LOG_START.split(text, 1)
    rows = find_rows(table)
    push = Push(project, ref_name(ref_kind, ref))
    if ref_kind != "branch":
        return [with_rows(push, rows)]
    _, *entries = _COMMIT.split(_LOG_END.split("".join(rest), 1)[0])
    pushed = Commit(project, "", 0, branches=(ref,), extent=Extent.ANNOUNCED)
    commits = {row.hash: pushed._replace(hash=row.hash) for row in rows if row.verb == "via"}
    if any(row.verb == "was" for row in rows):
        entries = []  # the log of a deleted branch only repeats its last commit
    for at in range(0, len(entries), 2):
        own_damage = damage._replace(cut=damage.cut and at == len(entries) - 2)
        commit = parse_commit(pushed._replace(hash=entries[at]), entries[at + 1], own_damage)
        commits[commit.hash] = commit if commit.files else commit._replace(extent=Extent.ANNOUNCED)
    ordered = [commit._replace(position=at) for at, commit in enumerate(reversed(commits.values()), 1)]
    if [row.verb for row in rows] == ["via", "from"] and not ordered[0].files:
        ordered[0] = ordered[0]._replace(files=summary_files(text))
    gained = [PushRow("via", commit.hash, "") for commit in ordered]
    return [*ordered, with_rows(push, [row for row in rows if row.verb != "via"] + gained)]
