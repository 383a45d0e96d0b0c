"""Git's post-receive-email: one mail for a whole push, newest first, with diffs only where a site asks."""

import re

from indexer.diff.gitlog import parse_commit, summary_files
from indexer.mail.dialects.footers import without_footer
from indexer.model import Commit, Extent, Mail

_INTRO = re.compile(
    r"\s*+This is an automated email from the git hooks/post-receive script\.\s++It was\s++generated because"
    r'[^"]{0,200}+"([^\n]{0,300}?)"\.\s++The ([a-z ]{1,20}+), (\S+?),? has been \w++'
)
_ROW = re.compile(r"^ *+(via|from|discards) ++([0-9a-f]{40})\b", re.MULTILINE)
_LOG_START = re.compile(r"\n- Log -{20,}")
_LOG_END = re.compile(r"\n-{71}[ \r]*+(?=\s*+(?:Summary of changes:|hooks/post-receive|\Z))")
_COMMIT = re.compile(r"\ncommit ([0-9a-f]{40})\b.*+(?=\n(?:Author|Merge):)")


def parse(mail: Mail) -> list[Commit] | None:
    intro = _INTRO.match(mail.body)
    if not intro:
        return None
    project, ref_kind, ref = intro.groups()
    if ref_kind != "branch":
        return []
    text, damage = without_footer(mail.body[intro.end() :])
    table, *rest = _LOG_START.split(text, 1)
    _, *entries = _COMMIT.split(_LOG_END.split("".join(rest), 1)[0])
    pushed = Commit(project, "", 0, branches=(ref,), extent=Extent.ANNOUNCED)
    rows = _ROW.findall(table)
    commits = {digits: pushed._replace(hash=digits) for verb, digits in rows if verb == "via"}
    for at in range(0, len(entries), 2):
        own_damage = damage._replace(cut=damage.cut and at == len(entries) - 2)
        commit = parse_commit(pushed._replace(hash=entries[at]), entries[at + 1], own_damage)
        commits[commit.hash] = commit if commit.files else commit._replace(extent=Extent.ANNOUNCED)
    ordered = [commit._replace(position=at) for at, commit in enumerate(reversed(commits.values()), 1)]
    if [verb for verb, _ in rows] == ["via", "from"] and not ordered[0].files:
        ordered[0] = ordered[0]._replace(files=summary_files(text))
    return ordered
