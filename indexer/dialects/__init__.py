"""Turns a mail into commits. Each dialect returns None for mail that is not its own."""

import re

from indexer.dialects import chatter, gitbox
from indexer.errors import UnreadMail
from indexer.model import Commit, Mail

_DIALECTS = (gitbox.parse, chatter.parse)
_REPLY = re.compile(r"(?:re|aw|fwd?) ?:", re.IGNORECASE)
_BUILT_FROM = re.compile(r"(?<![\w.-])[\w.-]{1,100}+/[\w.-]{1,100}+@[0-9a-f]{7,64}\b")


def parse_commits(mail: Mail) -> list[Commit]:
    """Empty for mail that is understood and holds no commit. Raises UnreadMail for all else."""
    if _REPLY.match(mail.subject):
        return []  # a forward can repeat a commit mail word for word, under a later date
    for parse in _DIALECTS:
        commits = parse(mail)
        if commits is not None:
            break
    else:
        raise UnreadMail("its format is not one that dsearch reads")
    if commits and mail.date is None:
        raise UnreadMail("it has no date")
    lists = (mail.list_name,) if mail.list_name else ()
    return [commit._replace(lists=lists, built_from=_find_built_from(commit.subject)) for commit in commits]


def _find_built_from(title: str) -> str:
    found = _BUILT_FROM.search(title) if "@" in title else None
    return found[0] if found else ""
