"""Completes the commits whose mail was cut, clipped, disputed or never sent, from a local git clone."""

from contextlib import closing
from dataclasses import dataclass, field

from indexer.clone import Clone
from indexer.copies.agreement import titles_agree
from indexer.errors import DsearchError
from indexer.index.engines import open_index
from indexer.index.interface import Selection
from indexer.mail.dialects import from_clone, parse_commits
from indexer.mail.message import parse_mail
from indexer.model import Commit, Provenance, is_revision
from indexer.writer import Writer


@dataclass
class FillResult:
    filled: int = 0
    absent: list[str] = field(default_factory=list)
    """The repository of each incomplete commit that the clone lacks."""
    failures: list[str] = field(default_factory=list)


def fill_from_clone(writer: Writer, clone: Clone) -> FillResult:
    """Stores the clone's copy of each incomplete commit. The caller indexes them."""
    wanted = _find_incomplete(writer)
    full_hashes = clone.resolve(commit.hash for commit in wanted)
    result = FillResult()
    for commit in wanted:
        repo, digits = commit.repo, commit.hash
        try:
            if digits in full_hashes and _store_copy(writer, clone, commit, full_hashes[digits]):
                result.filled += 1
            else:
                result.absent.append(repo)
        except DsearchError as error:
            result.failures.append(f"{repo} {digits[:10]}: {error}")
    return result


def _find_incomplete(writer: Writer) -> list[Commit]:
    """One side of each dispute, and without their diffs, which would fill the memory."""
    writer.index()
    with closing(open_index(writer.store, writer.address)) as index:
        by_name = {
            (commit.repo, commit.full_repo, commit.hash): commit._replace(files=(), copies="")
            for commit in index.candidates(Selection(incomplete=True))
            if not is_revision(commit.hash) and commit.provenance != Provenance.CLONE
        }
    return list(by_name.values())


def _store_copy(writer: Writer, clone: Clone, commit: Commit, full_hash: str) -> bool:
    mail = from_clone.as_mail(commit, full_hash, clone.show(full_hash))
    # A short hash can by chance name a commit of another project.
    if not commit.has_full_hash and not titles_agree(commit, parse_commits(parse_mail(mail))[0]):
        return False
    writer.add(mail, url=from_clone.URL)
    return True
