"""ASF gitbox and git-multimail, from which it was forked: commit mails and push summaries."""

import re

from indexer.diff.clips import find_clipped_length
from indexer.diff.gitlog import COMMIT_LINE, parse_commit, summary_files
from indexer.diff.parse import Damage
from indexer.errors import MailNotUnderstood
from indexer.mail.dialects.footers import without_footer
from indexer.mail.dialects.repository_names import full_git_name
from indexer.model import Commit, Extent, Mail

_INTRO = re.compile(
    r"\s*+This is an automated email from the "
    r"(?:ASF dual-hosted git repository|git hooks/post-receive script)"
    r"[^\n]*+\s++[^\n]{0,200}?pushed a (commit|change) to (?:annotated )?(\w+) (\S++)\s++in repository (\S++)"
)
_ROW = re.compile(r"^ *+(from|new|add|omit|discard)s? ++([0-9a-f]{4,64}+)(?:[ \r](.*))?$", re.MULTILINE)
_TABLE_END = re.compile(r"^(?:Summary of changes:|- Log -|commit [0-9a-f]{40})", re.MULTILINE)
_HASH = re.compile(r"[0-9a-f]{40}")
_COUNTER = re.compile(r"(?:^| )(\d{1,6})/\d{1,6}: ")


def parse(mail: Mail) -> list[Commit] | None:
    intro = _INTRO.match(mail.body)
    if not intro:
        return None
    kind, ref_kind, ref, address = intro.groups()
    repo = address.rstrip("./").rpartition("/")[2].removesuffix(".git")
    branches = (ref,) if ref_kind == "branch" else ()
    pushed = Commit(repo, "", mail.date or 0, branches=branches, full_repo=full_git_name(address))
    text, damage = without_footer(mail.body[intro.end() :])
    return _parse_commit(mail, text, damage, pushed) if kind == "commit" else _parse_summary(text, pushed)


def _parse_commit(mail: Mail, text: str, damage: Damage, pushed: Commit) -> list[Commit]:
    start = COMMIT_LINE.search(text)
    if not start:
        if _HASH.fullmatch(digits := mail.header("x-git-rev")):
            return [pushed._replace(hash=digits, extent=Extent.PARTIAL)]
        raise MailNotUnderstood("it ends before the commit's hash")
    counter = _COUNTER.search(mail.subject.partition(" updated: ")[0])
    known = pushed._replace(hash=start[1], position=int(counter[1]) if counter else 1)
    entry = text[start.end() :]
    commit = parse_commit(known, entry, damage._replace(clipped_at=find_clipped_length(entry)))
    pushed = pushed._replace(date=commit.date)
    # The mailer sends one mail for two new commits only when the other is a merge with no diff.
    clean_merges = [
        pushed._replace(hash=short, position=2, subject=_tidy(title), is_merge=True, extent=Extent.ANNOUNCED)
        for verb, short, title in _ROW.findall(text, 0, start.start())
        if verb == "new" and not commit.hash.startswith(short)
    ]
    return [commit, *clean_merges]


def _parse_summary(text: str, pushed: Commit) -> list[Commit]:
    """`new` rows get their own mails, numbered from 1. `add` rows come before them and get none."""
    table_end = _TABLE_END.search(text)
    rows = _ROW.findall(text, 0, table_end.start() if table_end else len(text))
    known, new = ([row for row in rows if row[0] == verb] for verb in ("add", "new"))
    commits = [
        pushed._replace(hash=short, position=position, subject=_tidy(title), extent=Extent.ANNOUNCED)
        for position, (_, short, title) in (*enumerate(known, -len(known)), *enumerate(new, 1))
    ]
    if len(commits) == 1 and [verb for verb, _, _ in rows] == ["from", "add"]:
        return [commits[0]._replace(files=summary_files(text))]
    return commits


def _tidy(title: str) -> str:
    return " ".join(title.split())
