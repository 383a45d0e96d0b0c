"""The copy of a commit that `dsearch fill` takes from a clone. It is stored as a mail like any other."""

import re

from indexer.diff.gitlog import COMMIT_LINE, parse_commit
from indexer.diff.parse import Damage
from indexer.model import Commit, Mail

_START = re.compile(
    r"Taken from a git clone by dsearch; posted (-?\d{1,11}), position (-?\d{1,9}), in (.+)\n"
)
_NEVER_CLIPPED = 1 << 40


def as_mail(commit: Commit, log_entry: bytes) -> bytes:
    """It repeats the commit's place in time, so that merging it in moves nothing."""
    head = (
        f"Subject: {commit.hash}\nContent-Type: text/plain; charset=utf-8\n\n"
        f"Taken from a git clone by dsearch; posted {commit.date}, position "
        f"{commit.position}, in {commit.repo}\n"
    )
    return head.encode() + log_entry


def parse(mail: Mail) -> list[Commit] | None:
    start = _START.match(mail.body)
    entry = start and COMMIT_LINE.match(mail.body, start.end())
    if not start or not entry:
        return None
    known = Commit(start[3], entry[1], int(start[1]), int(start[2]))
    return [parse_commit(known, mail.body[entry.end() :], Damage(clipped_at=_NEVER_CLIPPED))]
