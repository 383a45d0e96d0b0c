"""The commits between two revisions, as git means `A..B`: those that B holds and A does not."""

from collections.abc import Iterable
from functools import cached_property

from indexer.errors import BadQuery
from indexer.index.interface import HASH_PREFIX, AnyOf, Field, name_term
from indexer.lineage.ancestry import BEFORE_ALL, Ancestry
from indexer.lineage.evidence import HASH_DIGITS
from indexer.lineage.releases import find_tags, in_version_order
from indexer.lineage.versions import newest_first, tags_called
from indexer.model import BRANCHES, TAGS, Commit
from search.present.wording import counted, some_of
from search.query.repositories import Repositories

_SHORTEST_HASH = 4


class Revisions:
    """One repository's tags, branches and hashes."""

    def __init__(self, repositories: Repositories, repo: str) -> None:
        self.repo = repo
        self._repositories = repositories
        self._lineage = repositories.lineage(repo)

    @cached_property
    def ancestry(self) -> Ancestry:
        return Ancestry(self._lineage.evidence())

    def resolve(self, name: str) -> list[str]:
        """The commits that it names. Empty if it is unknown here."""
        name = name.removeprefix("refs/")
        if names := tags_called(name.removeprefix(TAGS), self._lineage.tags):
            return [tag.commit for tag in find_tags(self.ancestry) if tag.name in names]
        branches = self._repositories.default_branches(self.repo) if name == "HEAD" else [name]
        if tips := [
            tip
            for branch in branches
            for tip in self.ancestry.tips(branch.removeprefix("origin/").removeprefix(BRANCHES))
        ]:
            return tips
        digits = name.lower()[:HASH_DIGITS]
        known = (commit for commit in self.ancestry.spellings.values() if len(commit) >= _SHORTEST_HASH)
        fitting = {commit for commit in known if commit.startswith(digits) or digits.startswith(commit)}
        return list(fitting) if len(fitting) == 1 and len(digits) >= _SHORTEST_HASH else []

    def earlier_releases(self, name: str) -> list[str]:
        """The commits of all releases below this one."""
        releases = in_version_order(find_tags(self.ancestry))
        names = tags_called(name, [tag.name for tag in releases])
        if not names:
            raise BadQuery(f"{name!r} is no release; write a range, as in OLD..{name}")
        place = next(place for place, tag in enumerate(releases) if tag.name in names)
        return [tag.commit for tag in releases[:place] if tag.commit != releases[place].commit]


class CommitRange:
    """Over every repository that knows both ends. Raises BadQuery if none does."""

    def __init__(self, repositories: Repositories, repos: Iterable[str], start: str | None, end: str) -> None:
        """An empty `end` is the present, on any branch. For `start`, None is the releases before `end`."""
        self._repositories = repositories
        self.remarks: list[str] = []
        self.members: dict[str, set[str]] = {}
        self.before: dict[str, set[str]] = {}
        """What the start and the end both hold."""
        revisions = [Revisions(repositories, repo) for repo in sorted(repos)]
        for name in filter(None, (start, end)):
            revisions = [known for known in revisions if known.resolve(name)]
            if not revisions:
                raise _unknown(name, repositories, repos)
        for known in revisions:
            starts = known.earlier_releases(end) if start is None else known.resolve(start) if start else []
            self._add(known, starts, known.resolve(end) if end else [])

    def _add(self, known: Revisions, starts: list[str], ends: list[str]) -> None:
        ancestry = known.ancestry
        old = ancestry.reachable(starts)
        new = ancestry.reachable(ends or known.resolve("HEAD"))
        if not ends:
            began = max(
                (ancestry.first_seen.get(commit, len(ancestry.pushes)) for commit in starts), default=0
            )
            new.update(commit for commit, step in ancestry.first_seen.items() if step >= began)
        self.members[known.repo] = members = new - old - {""}
        self.before[known.repo] = old & new
        if not members and ends and old - new:
            self.remarks.append("The range is empty: write the older end first.")

        def unsure(commits: Iterable[str], tips: list[str]) -> int:
            doubt = max(map(ancestry.doubt, tips), default=BEFORE_ALL)
            return sum(ancestry.first_seen.get(commit, doubt) < doubt for commit in commits)

        others = ancestry.first_seen.keys() - new - old - {""}
        if doubtful := unsure(members, starts) + unsure(others, ends):
            self.remarks.append(
                f"The mail does not tell whether {counted(doubtful, 'commit is', 'commits are')} in this "
                'range; "dsearch fill CLONE" settles that.'
            )

    @cached_property
    def terms(self) -> AnyOf:
        return {
            (Field.NAME, name_term(repo, digits))
            for repo, members in self.members.items()
            for digits in members
        }

    def holds(self, commit: Commit) -> bool:
        return _is_among(commit, self.members.get(self._repositories.short_name(commit.repo), set()))

    def starts_after(self, commit: Commit) -> bool:
        return _is_among(commit, self.before.get(self._repositories.short_name(commit.repo), set()))


def _is_among(commit: Commit, hashes: set[str]) -> bool:
    if len(commit.hash) >= HASH_DIGITS:
        return any(commit.hash[:length] in hashes for length in range(HASH_DIGITS, HASH_PREFIX - 1, -1))
    return commit.hash in hashes or any(digits.startswith(commit.hash) for digits in hashes)


def _unknown(name: str, repositories: Repositories, repos: Iterable[str]) -> BadQuery:
    tags = [tag for repo in sorted(repos) for tag in repositories.lineage(repo).tags]
    held = f"the last tags are {some_of(newest_first(tags))}" if tags else "no tag is held"
    return BadQuery(
        f'{name!r} is no tag, branch or commit that is held; {held}. "dsearch fill CLONE" adds tags'
    )
