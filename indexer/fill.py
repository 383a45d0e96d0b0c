"""Completes the commits whose mail was cut, clipped or never sent, from a local git clone."""

from contextlib import closing
from dataclasses import dataclass, field

from indexer.clone import Clone
from indexer.errors import DsearchError
from indexer.index.engines import open_index
from indexer.index.interface import Selection
from indexer.mail.dialects import from_clone, parse_commits
from indexer.mail.message import parse_mail
from indexer.model import Commit, is_revision
from indexer.writer import Writer

_FULL_HASH = 40
_TITLE_COMPARED = 20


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
        try:
            if commit.hash in full_hashes and _store_copy(
                writer, commit, clone.show(full_hashes[commit.hash])
            ):
                result.filled += 1
            else:
                result.absent.append(commit.repo)
        except DsearchError as error:
            result.failures.append(f"{commit.repo} {commit.hash[:10]}: {error}")
    return result


def _find_incomplete(writer: Writer) -> list[Commit]:
    """Without their files, which would fill the memory."""
    writer.index()
    with closing(open_index(writer.store, writer.address)) as index:
        commits = index.candidates(Selection(incomplete=True))
        return [commit._replace(files=()) for commit in commits if not is_revision(commit.hash)]


def _store_copy(writer: Writer, commit: Commit, log_entry: bytes) -> bool:
    mail = from_clone.as_mail(commit, log_entry)
    if not _is_same_commit(commit, mail):
        return False
    writer.add(mail)
    return True


def _is_same_commit(commit: Commit, mail: bytes) -> bool:
    """A short hash can by chance name a commit of another project."""
    if len(commit.hash) >= _FULL_HASH or not commit.subject:
        return True
    titles = [copy.subject for copy in parse_commits(parse_mail(mail))]
    return any(title.startswith(commit.subject[:_TITLE_COMPARED]) for title in titles)
