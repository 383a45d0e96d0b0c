"""The releases that are held, each with the date of its last commit."""

from typing import NamedTuple

from indexer.index.interface import Field, Index, Selection, name_term
from indexer.lineage.ancestry import Ancestry
from indexer.lineage.releases import find_tags, in_version_order


class Release(NamedTuple):
    date: int
    repo: str
    tag: str


def find_releases(index: Index) -> list[Release]:
    releases = []
    for repo in index.vocabulary(Field.REPO):
        lineage = index.lineage(repo)
        tags = in_version_order(find_tags(Ancestry(lineage.evidence()))) if lineage.tags else []
        by_term = {name_term(repo, tag.commit): tag.name for tag in tags}
        for commit in index.candidates(Selection([[(Field.NAME, term) for term in by_term]])) if tags else ():
            releases.append(Release(commit.date, repo, by_term[name_term(repo, commit.hash)]))
    return sorted(releases)
