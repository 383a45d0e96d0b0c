"""Adds new evidence to a repository's lineage, and works the table out again."""

from collections import defaultdict
from collections.abc import Iterable

from indexer.lineage.ancestry import Ancestry
from indexer.lineage.branches import BranchMembers
from indexer.lineage.evidence import as_lines, from_lines
from indexer.lineage.releases import find_releases, find_tags
from indexer.lineage.table import Lineage, Standing, pack_lineage
from indexer.model import TAGS, Parents, Push

NewEvidence = dict[str, set[bytes]]
"""By repository."""


def add_evidence(new: NewEvidence, evidence: Iterable[Push | Parents]) -> None:
    by_repo = defaultdict(list)
    for told in evidence:
        by_repo[told.repo].append(told)
    for repo, group in by_repo.items():
        new.setdefault(repo, set()).update(as_lines(group))


def joined(parts: Iterable[NewEvidence]) -> NewEvidence:
    whole: NewEvidence = {}
    for part in parts:
        for repo, lines in part.items():
            whole.setdefault(repo, set()).update(lines)
    return whole


def with_evidence(packed: bytes, new_lines: set[bytes]) -> bytes:
    held = Lineage(packed).evidence_lines
    if new_lines <= held:
        return packed
    lines = sorted(held | new_lines)
    evidence = from_lines(lines)
    if not any(map(_changes_a_standing, evidence)):
        return pack_lineage(lines, [], "", {})
    ancestry = Ancestry(evidence)
    tags, members = find_tags(ancestry), BranchMembers(ancestry)
    standings = _find_standings(find_releases(ancestry, tags), members)
    return pack_lineage(lines, sorted({tag.name for tag in tags}), members.default, standings)


def _changes_a_standing(told: Push | Parents) -> bool:
    return isinstance(told, Push) and bool(told.dropped or told.filled_at or told.ref.startswith(TAGS))


def _find_standings(releases: dict[str, str], members: BranchMembers) -> dict[str, Standing]:
    standings, discarded = {}, members.discarded()
    for commit in releases.keys() | members.holding.keys():
        left = " ".join(sorted({name for _, name in members.left.get(commit, ())}))
        standing = Standing(
            release=releases.get(commit, ""),
            left=left,
            joined=members.default if commit in members.joined else "",
            discarded=commit in discarded and commit not in releases,
            only_tagged=members.holding.get(commit) == set() and not left,
        )
        if any(standing):
            standings[commit] = standing
    return standings
