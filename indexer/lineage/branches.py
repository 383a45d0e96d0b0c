"""Which branches hold each commit now, where that differs from what its own mail said."""

from collections import defaultdict

from indexer.lineage.ancestry import Ancestry
from indexer.lineage.evidence import HASH_DIGITS
from indexer.model import BRANCHES, Push

_NANOSECONDS = 10**9

_Branch = tuple[str, str]
"""The repository's fuller name, since two can share a lineage, and the branch's name."""


class BranchMembers:
    def __init__(self, ancestry: Ancestry) -> None:
        self._ancestry = ancestry
        self.default = ""
        """The default branch of the last clone."""
        self.holding: defaultdict[str, set[_Branch]] = defaultdict(set)
        """For each commit that was mailed, the branches that gained it and never dropped it."""
        self.left: defaultdict[str, set[_Branch]] = defaultdict(set)
        self.joined: set[str] = set()
        """The commits that only the clone shows on its default branch."""
        self._dates: defaultdict[_Branch, dict[str, int]] = defaultdict(dict)
        """When each commit last came or left."""
        self._deleted: set[_Branch] = set()
        for push in ancestry.pushes:
            if not push.is_from_clone:
                self._follow_mail(push)
        defaults = sorted(
            (push for push in ancestry.pushes if push.is_default), key=lambda push: push.filled_at
        )
        for tip in {push.full_repo: push for push in defaults}.values():
            self._follow_clone(tip)

    def discarded(self) -> set[str]:
        """Those that a branch dropped and no other has. A branch created at a commit has all before it."""
        lost = {
            commit for commit, left in self.left.items() if left and self.holding[commit] <= self._deleted
        }
        emptied = {branch for commit in lost for branch in self.left[commit]}
        tips = self._ancestry.branch_tips() if lost else {}
        lost -= self._ancestry.reachable(tip for branch in tips.keys() - emptied for tip in tips[branch])
        return lost

    def _follow_mail(self, push: Push) -> None:
        if not push.ref.startswith(BRANCHES):
            for commit in push.added:
                self.holding.setdefault(commit, set())
            return
        branch = push.full_repo, push.ref.removeprefix(BRANCHES)
        (self._deleted.add if push.deletes else self._deleted.discard)(branch)
        for commit in push.dropped:
            self._take_off(commit, branch, push.date)
        for commit in push.added:
            self._put_on(commit, branch, push.date)

    def _follow_clone(self, tip: Push) -> None:
        self.default = tip.ref.removeprefix(BRANCHES)
        branch = tip.full_repo, self.default
        in_clone, dates = self._ancestry.reachable([tip.new]), dict(self._dates[branch])
        pushed = {commit: date for commit, date in dates.items() if branch in self.holding[commit]}
        # The clone is as of the fill, unless it lacks a later push and so was not fetched.
        is_behind = any(date > tip.date and commit not in in_clone for commit, date in pushed.items())
        as_of = tip.date if is_behind else tip.filled_at // _NANOSECONDS
        for commit in in_clone & self.holding.keys():
            if commit not in dates:
                self.joined.add(commit)
            if dates.get(commit, 0) <= as_of:
                self._put_on(commit, branch, tip.date)
        # Had no force push intervened, a commit that the clone has would hold all that were pushed before it.
        newest = max((date for commit, date in pushed.items() if commit in in_clone), default=0)
        for commit, date in pushed.items():
            if date < newest and commit not in in_clone and len(commit) == HASH_DIGITS:
                self._take_off(commit, branch, date)

    def _put_on(self, commit: str, branch: _Branch, date: int) -> None:
        self.holding[commit].add(branch)
        self._dates[branch][commit] = date
        if commit in self.left:
            self.left[commit].discard(branch)

    def _take_off(self, commit: str, branch: _Branch, date: int) -> None:
        self.holding[commit].discard(branch)
        self._dates[branch][commit] = date
        self.left[commit].add(branch)
