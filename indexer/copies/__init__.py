"""One commit can arrive many times: announced, cut short, on another branch, from a clone, or forged.

Copies that agree (`agreement`) become one commit (`merge`). Those that do not stay apart and are marked as
disputed, until a copy from a clone settles it. A commit keeps its copies (`originals`), and each new one has
them all sorted again, so the order of arrival never matters.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from indexer.copies.agreement import agree, may_be_same_commit, titles_agree
from indexer.copies.merge import merge_copies, with_moves
from indexer.copies.originals import originals, with_originals, without_indexing
from indexer.copies.rewritten import with_true_paths
from indexer.model import Commit, Extent, Provenance, is_revision

_SHORTEST_HASH = 4
_MOST_SIDES_COMPARED = 20  # a copy that fits none of them stands alone, so a flood of forgeries stays cheap


class _Side:
    """Copies that agree, and the commit that they make."""

    def __init__(self, copy: Commit) -> None:
        self.copies = [copy]
        self.commit = copy

    @property
    def is_settled(self) -> bool:
        return self.commit.provenance == Provenance.CLONE

    def takes(self, copy: Commit) -> bool:
        if self.is_settled and may_be_same_commit(self.commit, copy):
            return _claims_its_hash(copy) or titles_agree(self.commit, copy)
        return agree(self.commit, copy)

    def add(self, copy: Commit) -> None:
        self.copies.append(copy)
        if not self.is_settled:
            self.commit = merge_copies(with_true_paths(self.commit, copy))

    def finish(self) -> Commit:
        if len(self.copies) == 1:
            return self.commit
        if self.is_settled:
            return _settled(self.commit, self.copies[1:])
        return with_originals(self.commit, self.copies)


def merge_all(commits: Sequence[Commit]) -> list[Commit]:
    """They may be copies, or the results of earlier merges."""
    groups = defaultdict(list)
    for commit in commits:
        start = commit.hash if is_revision(commit.hash) else commit.hash[:_SHORTEST_HASH]
        groups[commit.repo, start].append(with_moves(commit))
    merged = []
    for _, group in sorted(groups.items()):
        merged += _merge_group(group) if len(group) > 1 else group
    return merged


def adds_nothing(held: Sequence[Commit], copy: Commit) -> bool:
    """`held` are all commits that may share its hash."""
    known = set(map(without_indexing, held))
    return without_indexing(copy) in known or set(map(without_indexing, merge_all([*held, copy]))) == known


def supersedes(commit: Commit, earlier: Commit) -> bool:
    """Whether it holds every copy that the earlier one does."""
    return set(originals(earlier)) <= set(originals(commit))


def _merge_group(commits: list[Commit]) -> list[Commit]:
    copies = {copy for commit in commits for copy in originals(commit)}
    sides: list[_Side] = []
    for copy in sorted(copies, key=_detail, reverse=True):
        taking = [side for side in sides[:_MOST_SIDES_COMPARED] if side.takes(copy)]
        # A cut copy can fit both sides of a dispute. A short hash that fits two commits tells of neither.
        if len({side.commit.hash for side in taking}) == 1:
            for side in taking:
                side.add(copy)
        else:
            sides.append(_Side(copy))
    merged = [side.finish() for side in sides]
    claims = [commit for commit in merged if _claims_its_hash(commit)]
    arrival = max(commit.arrival for commit in commits)
    numbers: defaultdict[str, Iterator[int]] = defaultdict(count)
    return [
        commit._replace(
            arrival=arrival, disputed=_is_disputed(commit, claims), side=next(numbers[commit.hash])
        )
        for commit in merged
    ]


def _detail(copy: Commit) -> tuple[object, ...]:
    """The copies that tell most go first, so that each vague one finds all that it may belong to."""
    return (
        copy.provenance == Provenance.CLONE,
        len(copy.hash),
        bool(copy.full_repo),
        copy.extent,
        sum(file.complete for file in copy.files),
        sum(file.plus + file.minus for file in copy.files),
        json.dumps(copy),
    )


def _claims_its_hash(copy: Commit) -> bool:
    """A short hash with nothing but a title may well be another commit's."""
    return copy.has_full_hash or copy.extent != Extent.ANNOUNCED


def _is_disputed(commit: Commit, claims: list[Commit]) -> bool:
    rivals = (other for other in claims if other is not commit and may_be_same_commit(commit, other))
    return _claims_its_hash(commit) and commit.provenance != Provenance.CLONE and any(rivals)


def _settled(clone: Commit, others: list[Commit]) -> Commit:
    """The clone says what the commit is. The mail that bears it out says when and where it was posted."""
    # Their diffs are of no more use, once it is noted whether they agree.
    checked = [_without_diff(copy, is_false=copy.is_refuted or not agree(clone, copy)) for copy in others]
    mails = [copy for copy in checked if copy.provenance != Provenance.CLONE]
    true_mails = [copy for copy in mails if not copy.is_refuted]
    postings = true_mails or [copy for copy in mails if titles_agree(clone, copy)]
    commit = clone
    if postings:
        posted = merge_copies([copy._replace(authored=clone.authored) for copy in postings])
        commit = clone._replace(
            date=posted.date,
            position=posted.position,
            lists=posted.lists,
            branches=posted.branches,
            url=posted.url,
            is_unposted=False,
            full_repo=clone.full_repo or posted.full_repo,
        )
    return with_originals(commit, [clone, *checked])


def _without_diff(copy: Commit, *, is_false: bool) -> Commit:
    return copy._replace(
        files=(), description="", extent=min(copy.extent, Extent.PARTIAL), is_refuted=is_false
    )
