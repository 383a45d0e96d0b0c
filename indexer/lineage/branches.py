"""Which branches hold each commit now, where that differs from what its own mail said."""

from collections import defaultdict

from indexer.lineage.ancestry import Ancestry
from indexer.lineage.evidence import HASH_DIGITS
from indexer.model import BRANCHES, Push


class BranchMembers:
    def __init__(self, ancestry: Ancestry) -> None:
        self._ancestry = ancestry
        self.default = ""
        """The default branch of the last clone."""
        self.holding: defaultdict[str, set[str]] = defaultdict(set)
        """For each commit that was mailed, the branches that hold it. One that was deleted still counts."""
        self.left: defaultdict[str, set[str]] = defaultdict(set)
        self.joined: set[str] = set()
        """The commits that only the clone shows on its default branch."""
        self.discarded: set[str] = set()
        self._mailed: defaultdict[str, dict[str, int]] = defaultdict(dict)
        """For each branch, when each commit last came or left."""
        defaults = (push for push in ancestry.pushes if push.is_default)
        last_default = max(defaults, key=lambda push: push.filled_at, default=None)
        for push in ancestry.pushes:
            if not push.filled_at:
                self._follow_mail(push)
        if last_default:
            self._follow_clone(last_default)
        self.discarded |= {commit for commit, left in self.left.items() if left and not self.holding[commit]}

    def _follow_mail(self, push: Push) -> None:
        self.discarded.update(push.discarded)
        self.discarded.difference_update(push.added)
        if not push.ref.startswith(BRANCHES):
            for commit in push.added:
                self.holding.setdefault(commit, set())
            return
        branch = push.ref.removeprefix(BRANCHES)
        for commit in push.dropped:
            self._take_off(commit, branch, push.date)
        for commit in push.added:
            self._put_on(commit, branch, push.date)

    def _follow_clone(self, tip: Push) -> None:
        """It knows nothing of what happened after its newest commit."""
        self.default = branch = tip.ref.removeprefix(BRANCHES)
        in_clone, mailed = self._ancestry.reachable([tip.new]), dict(self._mailed[branch])
        for commit in in_clone & self.holding.keys():
            if branch not in self.left.get(commit, ()) or mailed[commit] <= tip.date:
                if commit not in mailed:
                    self.joined.add(commit)
                self._put_on(commit, branch, tip.date)
                self.discarded.discard(commit)
        # Had no force push intervened, a commit that the clone has would hold all that were pushed before it.
        pushed = {commit: date for commit, date in mailed.items() if branch in self.holding[commit]}
        newest = max((date for commit, date in pushed.items() if commit in in_clone), default=0)
        for commit, date in pushed.items():
            if date < newest and commit not in in_clone and len(commit) == HASH_DIGITS:
                self._take_off(commit, branch, date)

    def _put_on(self, commit: str, branch: str, date: int) -> None:
        self.holding[commit].add(branch)
        self._mailed[branch][commit] = date
        if commit in self.left:
            self.left[commit].discard(branch)

    def _take_off(self, commit: str, branch: str, date: int) -> None:
        self.holding[commit].discard(branch)
        self._mailed[branch][commit] = date
        self.left[commit].add(branch)
