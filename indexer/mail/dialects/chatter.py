"""Mail that shares a commit list but reports no pushed commit, even when it holds a whole diff."""

import re

from indexer.model import Commit, Mail

REPLY = r"(?:re|aw|sv|fwd?)\ ?:"
_SUBJECT = re.compile(
    rf"""(?:\[[^\]]{{1,40}}\]\ *){{0,3}}(?:{REPLY} | \[(?:PR|I|D|GH|GitHub|jira|ANNOUNCE)\]
    | \[[^\]]{{0,40}}\b(?:PATCH|PULL|RFC)\b) | svn\ (?:propchange|lock|unlock):""",
    re.IGNORECASE | re.VERBOSE,
)
_GITHUB_FOOTER = "This is an automated message from the Apache Git Service"


def parse(mail: Mail) -> list[Commit] | None:
    """Replies, forwards, proposed patches, announcements, and notices from GitHub and Jira."""
    return [] if _SUBJECT.match(mail.subject) or _GITHUB_FOOTER in mail.body[-1000:] else None
