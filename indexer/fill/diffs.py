"""Stores a clone's copy of each commit that is held in part, or not at all."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from indexer.copies.agreement import titles_agree
from indexer.errors import DsearchError
from indexer.fill.clone import Clone
from indexer.fill.repositories import HeldRepository
from indexer.index.interface import HASH_PREFIX, IS_INCOMPLETE, Field, Index, Selection, name_term
from indexer.mail.dialects import from_clone, parse_commits
from indexer.mail.message import parse_mail
from indexer.model import BRANCHES, Commit, Provenance, is_revision
from indexer.writer import Writer


@dataclass
class FillResult:
    filled: int = 0
    absent: list[str] = field(default_factory=list)
    """The repository of each incomplete commit that the clone lacks."""
    failures: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    tags: int = 0
    """Those that are new, or have changed since the last fill."""
    added: int = 0
    added_to: str = ""
    """The commits that no mail carried, and their repository."""


def complete_commits(writer: Writer, index: Index, clone: Clone, result: FillResult) -> list[Commit]:
    """Returns those that it completed."""
    wanted = _find_incomplete(index)
    full_hashes = clone.resolve(commit.hash for commit in wanted)
    result.absent += [commit.repo for commit in wanted if commit.hash not in full_hashes]
    present = [commit for commit in wanted if commit.hash in full_hashes]
    completed = _store_copies(
        writer, clone, present, [full_hashes[commit.hash] for commit in present], result
    )
    result.filled = len(completed)
    return completed


def add_unposted(
    writer: Writer,
    index: Index,
    clone: Clone,
    repositories: Sequence[HeldRepository],
    branch: str,
    result: FillResult,
) -> None:
    """They go to the first of the repositories, dated as they were committed."""
    tip = clone.tips().get(BRANCHES + branch)
    if not tip:
        raise DsearchError(f"the clone has no branch {branch!r}" if branch else "the clone has no commits")
    history = clone.history([tip])
    held = _find_held(index, clone, repositories, list(history))
    repo, full_repo = repositories[0]
    commits, in_second = [], Counter[int]()
    for digits, (committed, _) in history.items():
        in_second[committed] += 1  # a rebase commits many at once
        if digits not in held:
            commit = Commit(repo, digits, committed, in_second[committed], branches=(branch,))
            commits.append(commit._replace(full_repo=full_repo, is_unposted=True))
    result.added = len(_store_copies(writer, clone, commits, [commit.hash for commit in commits], result))
    result.added_to = repo


def _find_incomplete(index: Index) -> list[Commit]:
    """One side of each dispute, and without their diffs, which would fill the memory."""
    by_name = {
        (commit.repo, commit.full_repo, commit.hash): commit._replace(files=(), copies="")
        for commit in index.candidates(Selection([IS_INCOMPLETE]))
        if not is_revision(commit.hash) and commit.provenance != Provenance.CLONE
    }
    return list(by_name.values())


def _find_held(
    index: Index, clone: Clone, repositories: Sequence[HeldRepository], hashes: list[str]
) -> set[str]:
    """The index lists only their first digits. Where those fit two commits, it is asked for the rest."""
    names = index.vocabulary(Field.NAME)
    terms = {digits: [name_term(held.repo, digits) for held in repositories] for digits in hashes}
    likely = [digits for digits in hashes if not names.isdisjoint(terms[digits])]
    sure = set(clone.resolve(digits[:HASH_PREFIX] for digits in likely).values())
    unsure = [(Field.NAME, term) for digits in likely if digits not in sure for term in terms[digits]]
    return sure | set(clone.resolve(commit.hash for commit in index.candidates(Selection([unsure]))).values())


def _store_copies(
    writer: Writer, clone: Clone, commits: list[Commit], full_hashes: list[str], result: FillResult
) -> list[Commit]:
    stored = []
    for commit, full_hash, entry in zip(commits, full_hashes, clone.show_each(full_hashes), strict=True):
        try:
            if isinstance(entry, DsearchError):
                raise entry
            mail = from_clone.as_mail(commit, full_hash, entry)
            # A short hash can by chance name a commit of another project.
            if commit.has_full_hash or titles_agree(commit, parse_commits(parse_mail(mail))[0]):
                writer.add(mail, url=from_clone.URL)
                stored.append(commit)
            else:
                result.absent.append(commit.repo)
        except DsearchError as error:
            result.failures.append(f"{commit.repo} {commit.hash[:10]}: {error}")
    return stored
