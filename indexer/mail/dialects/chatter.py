"""Mail that shares a commit list but reports no pushed commit, even when it holds a whole diff.

A commit's title can be anything, so a subject only raises a suspicion, which the body must bear out.
"""

import re
from collections.abc import Sequence

from indexer.model import Commit, Mail, Report

_TAGS = r"(?:\[[^\]]{1,80}+\]\ *+){0,4}"
_REPLY = re.compile(rf"{_TAGS}(?P<rest>(?:re|aw|sv|wg|fwd?)\ ?:\ *+.*)", re.IGNORECASE)
PROPOSAL = re.compile(r"\[[^\]]{0,40}\b(?:PATCH(?:v\d+)?|PULL|RFC)(?![\w-])", re.IGNORECASE)
_NOTICE = re.compile(
    rf"{_TAGS}(?:\[(?:PR|I|D|GH|GitHub|jira|ANNOUNCE)\]|{PROPOSAL.pattern})|svn (?:propchange|lock|unlock):",
    re.IGNORECASE,
)
_GITHUB_FOOTER = "This is an automated message from the Apache Git Service"
_INCLUDED_MAIL = re.compile(
    r"^(?:[-_ ]*+(?:Original Message|(?:Begin )?Forwarded message)|From: .*+\n(?:Sent|Date|To): )",
    re.IGNORECASE | re.MULTILINE,
)
_QUOTATION = re.compile(r"^>|wrote:$", re.MULTILINE)
# A hash that ends a line of its own, not one in a sentence or in a quotation.
_STATED_HASH = re.compile(
    r"^(?!>|Fixes|base-commit|index )(?:[ \w-]{0,24}?:? *+\S{0,200}?)\b[0-9a-f]{40}\W?$", re.MULTILINE
)
_OPENING_CHARACTERS = 400
_TITLE_CHARACTERS = 20


def parse(mail: Mail) -> list[Commit] | None:
    """Replies, forwards, proposed patches, announcements, and notices from GitHub and Jira."""
    is_titled_reply = bool(_REPLY.match(mail.subject))
    is_threaded = bool(mail.header("in-reply-to") or mail.header("references"))
    quotes = bool(_QUOTATION.search(mail.body) or _INCLUDED_MAIL.search(mail.body))
    if _GITHUB_FOOTER in mail.body[-1000:] or (is_titled_reply and (is_threaded or quotes)):
        return []
    is_suspect = is_titled_reply or (is_threaded and quotes) or _NOTICE.match(mail.subject)
    opening = mail.body.lstrip()[:_OPENING_CHARACTERS]
    return [] if is_suspect and not _STATED_HASH.search(opening) else None


def only_repeats(mail: Mail, reports: Sequence[Report]) -> bool:
    """Whether mail in a mailer's layout is a reply or a forward, and not a commit whose title starts so."""
    reply = _REPLY.match(mail.subject)
    if not reply:
        return False
    if re.search(r"\[[^\]]*commit", reply["rest"]):
        return True  # the mailer's own tag follows the prefix
    commits = [report for report in reports if isinstance(report, Commit)]
    # KDE's subjects start with the folder.
    folders = {file.path.partition("/")[0] for commit in commits for file in commit.files}
    is_own = any(reply["rest"][:_TITLE_CHARACTERS] in commit.subject for commit in commits)
    return not (is_own or (mail.subject.startswith("[") and reply["rest"].partition(":")[0] in folders))


def leads_into_other_mail(mail: Mail, text: str) -> bool:
    """Whether the text above a mailer's fields is an answer. Pipermail takes "Re:" off its subject."""
    return bool(_INCLUDED_MAIL.search(text) or (mail.header("in-reply-to") and _QUOTATION.search(text)))
