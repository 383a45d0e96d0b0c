"""Stores a clone's branches, tags and parents, as far as the last fill has not."""

import time
from collections.abc import Iterator, Sequence

from indexer.fill.clone import Clone
from indexer.fill.repositories import HeldRepository
from indexer.index.interface import Index
from indexer.lineage.evidence import HASH_DIGITS
from indexer.mail.dialects import from_clone
from indexer.model import BRANCHES, TAGS, Parents, Push
from indexer.writer import Writer


def store_refs(writer: Writer, index: Index, clone: Clone, repositories: Sequence[HeldRepository]) -> int:
    """Returns the number of new tags. Only the first repository gets the branches: another may be a fork."""
    tips = clone.tips()
    history = clone.history(tips.values())
    newest = max((ancestor.committed for ancestor in history.values()), default=0)
    default = BRANCHES + clone.names.default_branch
    new_tags = set()
    for held in repositories:
        evidence = index.lineage(held.repo).evidence()
        pushes = [told for told in evidence if isinstance(told, Push)]
        known = {told.hash for told in evidence if isinstance(told, Parents) and told.is_from_clone}
        parents = [
            Parents(
                held.repo, digits[:HASH_DIGITS], tuple(parent[:HASH_DIGITS] for parent in ancestor.parents)
            )
            for digits, ancestor in history.items()
            if digits[:HASH_DIGITS] not in known
        ]
        now = Push(held.repo, "", newest, full_repo=held.full_repo, filled_at=time.time_ns())
        found = [
            now._replace(ref=ref, new=digits[:HASH_DIGITS], is_default=ref == default)
            for ref, digits in tips.items()
            if held == repositories[0] or ref.startswith(TAGS)
        ]
        refs = list(_changed(found, pushes, now, {digits[:HASH_DIGITS] for digits in history}))
        new_tags |= {ref.ref for ref in refs if ref.ref.startswith(TAGS) and ref.new}
        for mail in from_clone.lineage_as_mails(held.repo, held.full_repo, refs, parents):
            writer.add(mail, url=from_clone.URL)
    return len(new_tags)


def _changed(found: list[Push], earlier: list[Push], now: Push, in_clone: set[str]) -> Iterator[Push]:
    """A tag that is gone was deleted, unless this clone lacks its commit or was made without any tags."""
    fills = sorted((push for push in earlier if push.is_from_clone), key=lambda push: push.filled_at)
    last = {push.ref: (push.new, push.is_default) for push in fills if push.full_repo == now.full_repo}
    # An unchanged branch is news too, if a mail has since said that it lost commits.
    last_fill = max((push.filled_at for push in fills if push.is_default), default=0) // 10**9
    is_doubted = any(push.dropped and push.date > last_fill for push in earlier)
    for push in found:
        if last.get(push.ref) != (push.new, push.is_default) or (push.is_default and is_doubted):
            yield push
    tags = {push.ref for push in found if push.ref.startswith(TAGS)}
    for ref, (commit, _) in last.items():
        if tags and commit in in_clone and ref.startswith(TAGS) and ref not in tags:
            yield now._replace(ref=ref)
