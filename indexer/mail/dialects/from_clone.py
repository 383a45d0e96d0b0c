"""What `dsearch fill` takes from a clone: a commit, or the refs and parents. Each is stored as a mail."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from indexer.diff.gitlog import COMMIT_LINE, parse_commit
from indexer.diff.parse import Damage
from indexer.model import Commit, Extent, Mail, Parents, Provenance, Push, Report

URL = "a git clone"
"""Stands where the store has a crawled mail's link. Anyone can post the text below, but not with this."""

_INTRO = "Taken from a git clone by dsearch"
_START = re.compile(rf"{_INTRO}(?:; posted (-?\d{{1,12}}), position (-?\d{{1,9}}))?, in (.+)\n")
_LINEAGE_START = re.compile(rf"{_INTRO}: refs and parents, in (.+)\n")
_REF = re.compile(r"^(ref|default) (\S++) ([0-9a-f]*+) (\d{1,12}) ([1-9]\d{0,19})$", re.MULTILINE)
_PARENTS = re.compile(r"^[0-9a-f ]++$", re.MULTILINE)
_NEVER_CLIPPED = 1 << 40
_LINES_PER_MAIL = 100_000


def as_mail(commit: Commit, full_hash: str, log_entry: bytes) -> bytes:
    """A commit that no mail carried brings its own date and branch."""
    names, posted = [commit.repo, commit.full_repo], ""
    if commit.is_unposted:
        names, posted = [*names, *commit.branches], f"; posted {commit.date}, position {commit.position}"
    return _mail(full_hash, f"{_INTRO}{posted}, in " + "\t".join(names) + "\n") + log_entry


def lineage_as_mails(
    repo: str, full_repo: str, refs: Iterable[Push], parents: Iterable[Parents]
) -> Iterator[bytes]:
    """The refs come last, so that a fill which is cut short stores none without its history."""
    rows = [" ".join((known.hash, *known.parents)) for known in parents]
    for ref in refs:
        rows.append(
            f"{'default' if ref.is_default else 'ref'} {ref.ref} {ref.new} {ref.date} {ref.filled_at}"
        )
    remaining = iter(rows)
    while batch := list(islice(remaining, _LINES_PER_MAIL)):
        yield _mail(repo, "\n".join([f"{_INTRO}: refs and parents, in {repo}\t{full_repo}", *batch, ""]))


def _mail(subject: str, text: str) -> bytes:
    return f"Subject: {subject}\nContent-Type: text/plain; charset=utf-8\n\n{text}".encode()


def parse(mail: Mail) -> list[Report] | None:
    """Copies in a store of format 1 say when their commit was posted, and name no branch."""
    if start := _LINEAGE_START.match(mail.body):
        return list(_parse_lineage(start[1], mail.body))
    start = _START.match(mail.body)
    entry = start and COMMIT_LINE.match(mail.body, start.end())
    if not start or not entry:
        return None
    posted, position, names = start.groups()
    repo, _, names = names.partition("\t")
    full_repo, _, branch = names.partition("\t")
    known = Commit(
        repo,
        entry[1],
        int(posted or 0),
        int(position or 1),
        branches=(branch,) if branch else (),
        full_repo=full_repo,
        provenance=Provenance.UNCHECKED_CLONE,
        is_unposted=bool(branch),
    )
    commit = parse_commit(known, mail.body[entry.end() :], Damage(clipped_at=_NEVER_CLIPPED))
    return [commit._replace(extent=Extent.LISTED, date=commit.date or 1)]  # an author's date can be 1970


def _parse_lineage(names: str, body: str) -> Iterator[Push | Parents]:
    repo, _, full_repo = names.partition("\t")
    for digits, *parents in filter(None, map(str.split, _PARENTS.findall(body))):
        yield Parents(repo, digits, tuple(parents), is_from_clone=True)
    for word, ref, digits, date, filled_at in _REF.findall(body):
        yield Push(
            repo,
            ref,
            int(date),
            full_repo=full_repo,
            new=digits,
            deletes=not digits,
            filled_at=int(filled_at),
            is_default=word == "default",
        )
