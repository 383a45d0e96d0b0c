"""The commits between two revisions, as git means `A..B`: those that B holds and A does not."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from shlex import quote

from indexer.errors import BadQuery
from indexer.index.interface import HASH_PREFIX, AnyOf, Field, Index, Selection, name_term
from indexer.lineage.ancestry import BEFORE_ALL, Ancestry
from indexer.lineage.evidence import HASH_DIGITS
from indexer.lineage.releases import Tag, find_tags, in_version_order
from indexer.lineage.versions import newest_first, tags_called
from indexer.model import BRANCHES, TAGS, Commit
from search.present.wording import counted, some_of
from search.query.repositories import Repositories

_SHORTEST_HASH = 4
_MOST_BRANCHES_TRIED = 100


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
        *lower, own = self._releases_up_to(name)
        return [tag.commit for tag in lower if tag.commit != own.commit]

    def lower_twin(self, name: str) -> str:
        *lower, own = self._releases_up_to(name)
        return next((tag.name for tag in lower if tag.commit == own.commit), "")

    def branch_with(self, commits: set[str]) -> str:
        """The one that holds the most of them, if a clone has shown any. Of equals, the default."""
        refs = {push.ref for push in self.ancestry.pushes if push.is_from_clone}
        branches = sorted(ref.removeprefix(BRANCHES) for ref in refs if ref.startswith(BRANCHES))
        counts = {
            branch: len(commits & self.ancestry.reachable(self.ancestry.tips(branch)))
            for branch in [self._lineage.default_branch, *branches[:_MOST_BRANCHES_TRIED]]
        }
        best = max(counts, key=counts.__getitem__)
        return best if counts[best] else ""

    def _releases_up_to(self, name: str) -> list[Tag]:
        releases = in_version_order(find_tags(self.ancestry))
        names = tags_called(name, [tag.name for tag in releases])
        if not names:
            raise BadQuery(f"{name!r} is no release; write a range, as in OLD..{name}")
        place = next(place for place, tag in enumerate(releases) if tag.name in names)
        return releases[: place + 1]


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
        self._revisions = revisions
        for known in revisions:
            if start is None and (twin := known.lower_twin(end)):
                self.remarks.append(f"{end} names the same commit as {twin}, whose changes these are.")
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

    def describe_absent(self, index: Index) -> Iterator[str]:
        """Its commits that are known only as the parents of others, so that nothing of them is searched."""
        if index.totals(Selection([self.terms])).commits >= len(self.terms):
            return
        for known in self._revisions:
            names = index.vocabulary(Field.NAME, name_term(known.repo, ""))
            members = self.members[known.repo]
            if absent := {digits for digits in members if name_term(known.repo, digits) not in names}:
                branch = known.branch_with(absent)
                is_default = branch in ("", self._repositories.lineage(known.repo).default_branch)
                command = "dsearch fill --all" + ("" if is_default else f" --branch {quote(branch)}")
                commits = counted(len(absent), "commit of this range was", "commits of this range were")
                them = "it" if len(absent) == 1 else "them"
                yield f'{commits} never loaded, so this answer lacks {them}; run "{command} CLONE".'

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
