"""What happened to a commit after it was pushed: its release, and the commits that revert or copy it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from indexer.index.interface import HASH_PREFIX, Field, Index, Selection, reference_term
from indexer.lineage.versions import final_version
from indexer.model import Commit, same_hash
from indexer.references import Relation, find_actions, own_pull_request
from search.query.repositories import Repositories


class Aftermath(NamedTuple):
    awaits_release: bool = False
    """Its repository has releases, and none is known to hold it."""
    reverted_by: tuple[Commit, ...] = ()
    picked_as: tuple[Commit, ...] = ()
    source: Commit | None = None
    """The commit that a deploy was built from, if that is held."""


def find_aftermath(index: Index, repositories: Repositories, commit: Commit) -> Aftermath:
    has_releases = any(map(final_version, repositories.lineage(commit.repo).tags))
    awaits_release = has_releases and not (commit.release or commit.discarded or commit.is_of_site)
    later = list(_later_commits(index, repositories, commit))
    reverts, picks = (
        tuple(other for relation, other in later if relation == wanted)
        for wanted in (Relation.REVERTS, Relation.PICKS)
    )
    return Aftermath(awaits_release, reverts, picks, _find_source(index, commit))


def _find_source(index: Index, deploy: Commit) -> Commit | None:
    if not deploy.revision:
        return None
    held = index.candidates(Selection([[(Field.HASH, deploy.revision[:HASH_PREFIX])]]))
    return next((one._replace(files=()) for one in held if one.hash.startswith(deploy.revision)), None)


def _later_commits(
    index: Index, repositories: Repositories, commit: Commit
) -> Iterator[tuple[Relation, Commit]]:
    number = own_pull_request(commit.message)
    terms = [reference_term(relation, commit.hash) for relation in (Relation.REVERTS, Relation.PICKS)]
    terms += [reference_term(Relation.MENTIONS, number)] if number else []
    selection = Selection([[(Field.REFERENCE, term) for term in terms]])
    for other in map(repositories.with_standing, index.candidates(selection, oldest_first=True)):
        if other.discarded or other.hash == commit.hash:
            continue
        # A hash means one commit anywhere, but a pull request's number only within its repository.
        is_in_same_repository = commit.repo in (other.repo, repositories.of(other))
        means_this = is_in_same_repository and not _means_another_repository(other, commit, number)
        relation = _relation(other, commit, number if means_this else "")
        if relation:
            yield relation, other._replace(files=())


def _means_another_repository(later: Commit, commit: Commit, number: str) -> bool:
    """As `other/name#12` does. Mail may call a repository otherwise, but a revert also quotes the title."""
    names = re.findall(rf"(?<![\w.-])([\w.-]*+)(?:#|/pull/){number[1:]}\b", later.message) if number else []
    is_named = any(name in ("", later.repo) or name.upper() == "PR" for name in names)
    return (
        bool(names)
        and not is_named
        and commit.subject.removesuffix(f"({number})").strip() not in later.message
    )


def _relation(later: Commit, commit: Commit, number: str) -> Relation | None:
    relations = {
        relation
        for relation, target in find_actions(later.message)
        if target == number or same_hash(target, commit.hash) or same_hash(commit.hash, target)
    }
    if Relation.REVERTS in relations:
        return Relation.REVERTS
    # A backport often only keeps the title, and with it the number.
    is_elsewhere = later.date > commit.date and set(later.branches).isdisjoint(commit.branches)
    keeps_title = bool(number) and commit.subject in later.subject and "revert" not in later.subject.lower()
    return Relation.PICKS if Relation.PICKS in relations or (is_elsewhere and keeps_title) else None
