"""The copy of a commit that `dsearch fill` takes from a clone. It is stored as a mail like any other."""

import re

from indexer.diff.gitlog import COMMIT_LINE, parse_commit
from indexer.diff.parse import Damage
from indexer.model import Commit, Extent, Mail, Provenance

URL = "a git clone"
"""Stands where the store has a crawled mail's link. Anyone can post the text below, but not with this."""
_START = re.compile(
    r"Taken from a git clone by dsearch(?:; posted (-?\d{1,12}), position (-?\d{1,9}))?, in (.+)\n"
)
_NEVER_CLIPPED = 1 << 40


def as_mail(commit: Commit, full_hash: str, log_entry: bytes) -> bytes:
    head = f"Subject: {full_hash}\nContent-Type: text/plain; charset=utf-8\n\n"
    return (
        f"{head}Taken from a git clone by dsearch, in {commit.repo}\t{commit.full_repo}\n".encode()
        + log_entry
    )


def parse(mail: Mail) -> list[Commit] | None:
    """Copies in a store of format 1 also say when their commit was posted."""
    start = _START.match(mail.body)
    entry = start and COMMIT_LINE.match(mail.body, start.end())
    if not start or not entry:
        return None
    posted, position, names = start.groups()
    repo, _, full_repo = names.partition("\t")
    known = Commit(
        repo,
        entry[1],
        int(posted or 0),
        int(position or 1),
        full_repo=full_repo,
        provenance=Provenance.UNCHECKED_CLONE,
    )
    commit = parse_commit(known, mail.body[entry.end() :], Damage(clipped_at=_NEVER_CLIPPED))
    return [commit._replace(extent=Extent.LISTED, date=commit.date or 1)]  # an author's date can be 1970
