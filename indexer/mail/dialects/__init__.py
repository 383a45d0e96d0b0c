"""Turns a mail into commits. A dialect is the layout that one mailer writes.

Each is a module with `parse(mail)`, which returns the commits, or None for mail that is not its own.
To add one, write that module and name it in `_DIALECTS`.
"""

import re

from indexer.errors import MailNotUnderstood
from indexer.mail.dates import is_usable
from indexer.mail.dialects import (
    adacore,
    chatter,
    from_clone,
    git_wip,
    gitbox,
    post_receive,
    subversion,
    tip_bot,
)
from indexer.model import Commit, Mail
from indexer.sites.deploys import find_built_from

# git-wip's mark lies below a free-form message, so it comes after those that know their first line.
_DIALECTS = (gitbox, subversion, post_receive, tip_bot, adacore, from_clone, chatter, git_wip)
_REPLY = re.compile(chatter.REPLY, re.IGNORECASE)
_LIST_TAG = re.compile(rf"\[([^\]]++)\] (?=\[|{chatter.REPLY})", re.IGNORECASE)
# Pipermail writes `user at host (Name)`, in the list's language.
_PIPERMAIL_SENDER = re.compile(r"[^\s@]+ \w{1,12} [\w-]+(?:\.[\w-]+)+(?: \(.*\))?")


def parse_commits(mail: Mail) -> list[Commit]:
    """Empty for mail that is understood and holds no commit. Raises MailNotUnderstood for all else."""
    tag = _LIST_TAG.match(mail.subject)
    if tag and tag[1].lower() == mail.list_name.partition("@")[0].lower():
        mail = mail._replace(subject=mail.subject[tag.end() :])  # Mailman put it before the sender's own
    if _REPLY.match(mail.subject):
        return []  # a forward can repeat a commit mail word for word, under a later date
    for dialect in _DIALECTS:
        commits = dialect.parse(mail)
        if commits is not None:
            return [_as_posted(commit, mail) for commit in commits]
    raise MailNotUnderstood("the format is not one that dsearch reads")


def _as_posted(commit: Commit, mail: Mail) -> Commit:
    """A date in the body may be local time, so it only stands in for a missing or unusable header."""
    if mail.date is None and not (commit.date and is_usable(commit.date)):
        raise MailNotUnderstood("it has no date")
    rewritten = _PIPERMAIL_SENDER.fullmatch(mail.header("from")) is not None
    return commit._replace(
        date=commit.date if mail.date is None else mail.date,
        lists=(mail.list_name,) if mail.list_name else (),
        built_from=find_built_from(commit, rewritten=rewritten),
        files=tuple(file._replace(rewritten=True) for file in commit.files) if rewritten else commit.files,
    )
