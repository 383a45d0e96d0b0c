"""The bot of the Linux tip tree."""

import re

from indexer.diff.gitlog import parse_commit
from indexer.mail.dialects.footers import without_footer
from indexer.model import Commit, Extent, Mail

_START = re.compile(
    r"\s*+(?:The following commit has been merged into the (\S++) branch of (\S+):\s++)?"
    r"Commit-ID: ++([0-9a-f]{40})\b.*+(?:\nGitweb:.*+)?"
)
_OLD_PREFIX = re.compile(r"\[(\w++): ?([^\]\s]++)\]")


def parse(mail: Mail) -> list[Commit] | None:
    start = _START.match(mail.body)
    if not start:
        return None
    prefix = _OLD_PREFIX.search(mail.subject)
    branch = start[1] or (prefix[2] if prefix else "")
    text, damage = without_footer(mail.body[start.end() :])
    pushed = Commit(start[2] or "tip", start[3], 0, branches=(branch,) if branch else ())
    commit = parse_commit(pushed, text, damage, indented=False)
    if not commit.files and commit.subject.startswith("Merge "):
        return [commit._replace(is_merge=True, extent=Extent.LISTED)]
    return [commit]
