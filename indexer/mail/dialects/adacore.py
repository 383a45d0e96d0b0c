"""AdaCore's git-hooks, as on gcc-cvs and the Sourceware lists."""

import re
from collections.abc import Sequence

from indexer.diff.clips import clipped
from indexer.diff.gitlog import parse_commit
from indexer.mail.dialects.footers import without_footer
from indexer.model import BRANCHES, TAGS, Commit, Extent, Mail, Push, Report

_START = re.compile(r"\s*+(?:https?://\S++\s++)?commit ([0-9a-f]{40})\b.*+(?=\n(?:Author|Merge):)")
_NOTICE = re.compile(r"\s*+(?:The (?:\w+ )?(?:branch|tag) '[^\n]{0,300}?'[^\n]{0,99}? was|A Git [Nn]ote)")
_REF_CHANGE = re.compile(
    r"\s*+The (?:\w+ )?(branch|tag) '([^\s']++)' was (created|updated|deleted)[^:]{0,99}:\s++([0-9a-f]{7,40})"
)
# [repo], [repo/branch], [repo(refs/x/y)] or [gcc r15-1234].
_PREFIX = re.compile(r"\[([\w.+-]++)(?:/([^\]\s]++)|\((\S+)\)| r\d+-\d+)?\]")
_TRUNCATED = re.compile(r"\[\.\.\.\]\s*+\[diff truncated at \d+ bytes\]")
_DIFF_START = re.compile(r"\nDiff:[ \r]*+\n")


def parse(mail: Mail) -> Sequence[Report] | None:
    """Archives drop the headers that name the repository and the branch, so the subject stands in."""
    prefix = _PREFIX.search(mail.subject)
    repo = mail.header("x-act-checkin") or (prefix[1] if prefix else "")
    start = _START.match(mail.body)
    if not start:
        return _parse_notice(repo, mail.body) if repo and _NOTICE.match(mail.body) else None
    if not repo or not (mail.header("x-act-checkin") or _DIFF_START.search(mail.body)):
        return None
    ref = mail.header("x-git-refname") or (prefix[2] or prefix[3] or "" if prefix else "")
    text, damage = without_footer(mail.body[start.end() :])
    if cut := _TRUNCATED.search(text):
        text, damage = _up_to_cut(text[: cut.start()]), damage._replace(cut=True)
    pushed = Commit(repo, start[1], 0, branches=(ref.removeprefix("refs/heads/"),) if ref else ())
    commit = parse_commit(pushed, text, damage)
    return [commit if _DIFF_START.search(text) else commit._replace(extent=Extent.ANNOUNCED)]


def _parse_notice(repo: str, body: str) -> list[Push]:
    found = _REF_CHANGE.match(body)
    if not found:
        return []
    kind, name, verb, digits = found.groups()
    ref = (TAGS if kind == "tag" else BRANCHES) + name
    return [Push(repo, ref, new="" if verb == "deleted" else digits, deletes=verb == "deleted")]


def _up_to_cut(text: str) -> str:
    """The cut falls in mid-line. What is left of a changed line is still evidence."""
    whole, _, last = text.rpartition("\n")
    in_hunk = whole.rfind("\n@@") > whole.rfind("\ndiff --")
    return f"{whole}\n{clipped(last)}" if in_hunk and last.startswith(("+", "-")) else whole
