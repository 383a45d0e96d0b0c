"""The tags of a repository, and the lowest release that holds each commit."""

from collections import defaultdict
from typing import NamedTuple

from indexer.lineage.ancestry import BEFORE_ALL, Ancestry
from indexer.lineage.versions import final_version
from indexer.model import TAGS, Push


class Tag(NamedTuple):
    name: str
    commit: str
    is_from_clone: bool


def find_tags(ancestry: Ancestry) -> list[Tag]:
    """Anyone can post a mail, so a clone's word on a tag stands over it."""
    last: dict[tuple[str, str], Push] = {}
    for push in sorted(ancestry.pushes, key=lambda push: push.filled_at):
        if push.ref.startswith(TAGS) and not push.is_implied:
            key = push.full_repo, push.ref
            if push.new or not push.filled_at:
                last[key] = push
            elif key in last and (last[key].filled_at or last[key].date <= push.date):
                del last[key]  # a clone lost it, and no mail has brought it back since
    return [
        Tag(ref.removeprefix(TAGS), push.new, bool(push.filled_at))
        for (_, ref), push in last.items()
        if push.new
    ]


def in_version_order(tags: list[Tag]) -> list[Tag]:
    """The releases alone. Of two names for one version, the shorter comes first."""
    releases = [tag for tag in tags if final_version(tag.name)]
    at_commit = defaultdict(list)
    for tag in releases:
        at_commit[tag.commit].append(tag.name)
    # `v1` beside `v1.5.0` only points to the newest of its series.
    releases = [
        tag for tag in releases if not any(_floats(tag.name, other) for other in at_commit[tag.commit])
    ]
    return sorted(releases, key=lambda tag: (final_version(tag.name), len(tag.name), tag))


def _floats(name: str, other: str) -> bool:
    return other.startswith(f"{name}.") and final_version(other) != final_version(name)


def find_releases(ancestry: Ancestry, tags: list[Tag]) -> dict[str, str]:
    """By commit. The name is empty for a commit that a lower release may hold too."""
    releases: dict[str, str] = {}
    doubt = BEFORE_ALL
    for tag in sorted(in_version_order(tags), key=lambda tag: not tag.is_from_clone):
        for commit in ancestry.reachable([tag.commit], passing_over=releases):
            is_sure = ancestry.first_seen.get(commit, BEFORE_ALL) >= doubt
            releases[commit] = tag.name if is_sure else ""
        doubt = max(doubt, ancestry.doubt(tag.commit))
    return releases
