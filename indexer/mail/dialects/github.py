"""GitHub's mail for a push: each commit's paths and message, and never a diff."""

import re

from indexer.diff.gitlog import announced_if_bare, author_name, split_message
from indexer.errors import MailNotUnderstood
from indexer.mail.dialects.footers import without_footer
from indexer.mail.dialects.repository_names import names_in_link
from indexer.mail.dialects.whole_push import as_merge
from indexer.model import BRANCHES, Commit, FileChange, Mail, Push, Report, Status

_INTRO = re.compile(r"\s*+Branch: refs/(\S++)\s++Home: ++(https?://\S++)")
_COMMIT = re.compile(
    r"\n *+Commit: ([0-9a-f]{40,64})\s++(?:https?://.*+\s++)?Author: (.*+)(?:\n.*+)??\s++Date: .*+"
)
_STATED_COMMIT = re.compile(r"\n  Commit: [0-9a-f]{40}")
_MESSAGE = re.compile(r"\n *+Log Message:\s++-++[ \r]*+\n? {0,2}")
_PATH = re.compile(r"^ *+([AMR]) (.++)", re.MULTILINE)
_ENDING = re.compile(r"\n(?:Compare: http|To unsubscribe from these emails|-- ?\nYou received this)")
_STATUSES = {"A": Status.ADDED, "R": Status.REMOVED, "M": Status.LISTED}


def parse(mail: Mail) -> list[Report] | None:
    intro = _INTRO.match(mail.body)
    if not intro:
        return None
    ref, (repo, full_repo) = intro[1], names_in_link(intro[2])
    branches = (ref.removeprefix(BRANCHES),) if ref.startswith(BRANCHES) else ()
    pushed = Commit(repo or mail.list_name, "", 0, branches=branches, full_repo=full_repo)
    text, damage = without_footer(mail.body[intro.end() :])
    _, *entries = _COMMIT.split(text)
    if len(_STATED_COMMIT.findall(text)) > len(entries) // 3:
        raise MailNotUnderstood("it has GitHub's layout, but one of its commits cannot be read")
    commits = [
        _parse_commit(pushed._replace(position=at // 3 + 1), *entries[at : at + 3], stripped=damage.stripped)
        for at in range(0, len(entries), 3)
    ]
    push = Push(pushed.repo, ref, full_repo=full_repo)
    if "-000000@" in mail.header("message-id"):  # it holds the old tip and the new
        return [push._replace(deletes=True)]
    return [*commits, push._replace(new=commits[-1].hash)] if commits and not branches else [*commits]


def _parse_commit(pushed: Commit, digits: str, author: str, text: str, *, stripped: bool) -> Commit:
    paths, *message = _MESSAGE.split(text, 1)
    title, description = split_message(_ENDING.split("".join(message), 1)[0], stripped=stripped)
    files = (
        FileChange(path.rstrip(), _STATUSES[letter], complete=False) for letter, path in _PATH.findall(paths)
    )
    commit = pushed._replace(
        hash=digits, author=author_name(author), subject=title, description=description, files=tuple(files)
    )
    return announced_if_bare(as_merge(commit))
