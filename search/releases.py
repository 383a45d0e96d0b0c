"""The releases that are held, each with the day of its last commit."""

from collections import defaultdict
from typing import NamedTuple

from indexer.index.interface import DAY, Field, Index, Selection, name_term


class Release(NamedTuple):
    date: int
    repo: str
    tag: str


def find_releases(index: Index) -> list[Release]:
    releases = []
    for repo in index.vocabulary(Field.REPO):
        members = defaultdict(list)
        for digits, standing in index.lineage(repo).standings():
            if standing.release:
                members[standing.release].append((Field.NAME, name_term(repo, digits)))
        for tag, terms in members.items():
            if days := index.days(Selection([terms])):
                releases.append(Release(max(days) * DAY, repo, tag))
    return sorted(releases)
