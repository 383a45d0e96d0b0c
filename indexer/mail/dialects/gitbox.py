"""ASF gitbox and git-multimail, from which it was forked: commit mails and push summaries."""

import re

from indexer.diff.clips import find_clipped_length
from indexer.diff.gitlog import COMMIT_LINE, parse_commit, parse_log, summary_files
from indexer.diff.parse import Damage
from indexer.errors import MailNotUnderstood
from indexer.mail.dialects.footers import without_footer
from indexer.mail.dialects.push_table import find_rows, ref_name, with_rows
from indexer.mail.dialects.repository_names import full_git_name
from indexer.model import BRANCHES, Commit, Extent, Mail, Push, Report

_INTRO = re.compile(
    r"\s*+(?:This is an automated email from the "
    r"(?:ASF dual-hosted git repository|git hooks/post-receive script)[^\n]*+\s++)?"
    r"(?!>)[^\n]{0,200}?pushed a (commit|change) to (?:annotated )?(\w+) (\S++)\s++in repository (\S++)"
)
_TABLE_END = re.compile(r"^(?:Summary of changes:|Detailed log|Graph of |commit [0-9a-f]{40})", re.MULTILINE)
_DETAILED_LOG = re.compile(
    r"\nDetailed log of (?:new|added) commits:(.*?)(?:\nSummary of changes:|\Z)", re.DOTALL
)
_TAG_MESSAGE = re.compile(r"\n- Log -(?s:.*)\n-{71}[ \r]*+$|\n- Log -(?s:.*)", re.MULTILINE)
_TAG_DELETED = re.compile(r"\s*+\*\*\* WARNING: tag \S+ was deleted")
_HASH = re.compile(r"(?!0{40})[0-9a-f]{40}")
_COUNTER = re.compile(r"(?:^| )(\d{1,6})/\d{1,6}: ")
_TIPS_IN_SUBJECT = re.compile(r" updated \(([0-9a-f]{4,64}) -> ([0-9a-f]{4,64})\)$")


def parse(mail: Mail) -> list[Report] | None:
    intro = _INTRO.match(mail.body)
    if not intro:
        return None
    kind, ref_kind, ref, address = intro.groups()
    repo = address.rstrip("./").rpartition("/")[2].removesuffix(".git")
    branches = (ref,) if ref_kind == "branch" else ()
    pushed = Commit(repo, "", mail.date or 0, branches=branches, full_repo=full_git_name(address))
    push = Push(repo, ref_name(ref_kind, ref), full_repo=pushed.full_repo)
    text, damage = without_footer(mail.body[intro.end() :])
    if kind == "commit":
        return _parse_commit(mail, text, damage, pushed, _with_tips(push, mail))
    return _parse_summary(text, damage, pushed, _with_tips(push, mail))


def _with_tips(push: Push, mail: Mail) -> Push:
    """A tag's may be the hashes of tag objects. Its table has the commits."""
    if not push.ref.startswith(BRANCHES):
        return push
    in_subject = _TIPS_IN_SUBJECT.search(mail.subject)
    if in_subject and " updated: " not in mail.subject and not _COUNTER.search(mail.subject):
        return push._replace(old=in_subject[1], new=in_subject[2])
    old = mail.header("x-git-oldrev")
    return push._replace(old=old) if _HASH.fullmatch(old) else push


def _parse_commit(mail: Mail, text: str, damage: Damage, pushed: Commit, push: Push) -> list[Report]:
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
        pushed._replace(hash=short, position=2, subject=title, is_merge=True, extent=Extent.ANNOUNCED)
        for verb, short, title in find_rows(text[: start.start()])
        if verb == "new" and not commit.hash.startswith(short)
    ]
    added = (commit.hash, *(merge.hash for merge in clean_merges))
    push = push._replace(
        date=commit.date,
        position=commit.position,
        authored=commit.authored,
        added=added,
        new=added[-1],
        is_implied=" updated:" not in mail.subject,
    )
    return [commit, *clean_merges, push]


def _parse_summary(text: str, damage: Damage, pushed: Commit, push: Push) -> list[Report]:
    """`new` rows get their own mails, numbered from 1. `add` rows come before them and get none."""
    table = _TABLE_END.split(_TAG_MESSAGE.sub("", text), 1)[0]
    rows = find_rows(table)
    known, new = ([row for row in rows if row.verb == verb] for verb in ("add", "new"))
    if not pushed.branches:
        known = []  # a tag that moves only passes over them
    commits = [
        pushed._replace(hash=short, position=position, subject=title, extent=Extent.ANNOUNCED)
        for position, (_, short, title) in (*enumerate(known, -len(known)), *enumerate(new, 1))
    ]
    if len(commits) == 1 and [row.verb for row in rows] == ["from", "add"]:
        commits = [commits[0]._replace(files=summary_files(text))]
    if log := _DETAILED_LOG.search(text):
        commits = _with_logged(commits, log[1], damage._replace(clipped_at=find_clipped_length(log[1])))
    push = push._replace(deletes=bool(_TAG_DELETED.match(text)))
    return [*commits, with_rows(push, rows)]


def _with_logged(announced: list[Commit], log: str, damage: Damage) -> list[Commit]:
    """A site can have the summary repeat its commits, diffs and all."""
    logged = parse_log(announced[0], log, damage) if announced else []
    by_start = {commit.hash[: len(announced[0].hash)]: commit for commit in logged if commit.files}
    return [by_start.get(short.hash, short)._replace(position=short.position) for short in announced]
