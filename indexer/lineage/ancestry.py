"""The graph of a repository's commits, as far as it is certain, and how far that is.

A clone gives every parent. Mail seldom names one, but a push proves that the new tip holds the old one and
all that was added. No mail says where a branch or tag starts that was created with new commits.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from indexer.lineage.order import in_order, longest_spellings, respelled
from indexer.model import BRANCHES, Parents, Push

BEFORE_ALL = -1
"""As a step: before the first push that is held."""


class _Base(NamedTuple):
    """What new commits are put on."""

    commits: Sequence[str]
    doubt: int


class Ancestry:
    """Time is counted in steps: a push's place in `pushes`."""

    def __init__(self, evidence: Sequence[Push | Parents]) -> None:
        self.spellings = spellings = longest_spellings(evidence)
        self.exact: dict[str, Sequence[str]] = {}
        """The parents that a clone gave."""
        self._stated: dict[str, tuple[str, ...]] = {}
        pushes = []
        for told in sorted(evidence, key=lambda told: isinstance(told, Parents) and len(told.parents)):
            if isinstance(told, Push):
                pushes.append(respelled(told, spellings))
            elif told.is_from_clone:
                self.exact[told.hash] = told.parents
            else:
                self._stated[spellings[told.hash]] = tuple(spellings[parent] for parent in told.parents)
        # Two repositories can share a name, and with it this graph. Their refs stay apart.
        if len({push.full_repo for push in pushes} - {""}) < 2:
            pushes = [push._replace(full_repo="") if push.full_repo else push for push in pushes]
        self.pushes = list(in_order(pushes))
        self.first_seen: dict[str, int] = {}
        self._before: defaultdict[str, set[str]] = defaultdict(set)
        self._doubts: dict[str, int] = {}
        self._tips: dict[tuple[str, str], _Base] = {}
        for commit, parents in self._stated.items():
            self._before[commit].update(parents)
        for step, push in enumerate(self.pushes):
            if not push.filled_at:
                self._replay(step, push)

    def reachable(self, tips: Iterable[str], passing_over: Container[str] = ()) -> set[str]:
        """The tips and all that is known to lie before them."""
        found: set[str] = set()
        waiting = list(tips)
        while waiting:
            commit = waiting.pop()
            if commit not in found and commit not in passing_over:
                found.add(commit)
                waiting += self._known_before(commit)
        return found

    def doubt(self, commit: str) -> int:
        """Commits first seen before this step may lie before it too, though they are not reachable.

        A branch that push 40 created with new commits may start at any commit of pushes 0 to 39. So its
        commits, and all that are put on them, have the doubt 40.
        """
        if commit in self.exact:
            return BEFORE_ALL
        return self._doubts.get(commit, self.first_seen.get(commit, BEFORE_ALL))

    def tips(self, branch: str) -> list[str]:
        """By the mail and by the last clone, either of which may be ahead."""
        ref = BRANCHES + branch
        in_clones = [push for push in self.pushes if push.filled_at and push.ref == ref]
        last_filled = sorted(in_clones, key=lambda push: push.filled_at)[-1:]
        mailed = [commit for (_, name), tip in self._tips.items() if name == ref for commit in tip.commits]
        return [*mailed, *(push.new for push in last_filled if push.new)]

    def branch_tips(self) -> dict[tuple[str, str], Sequence[str]]:
        """Of those that exist, by the mail alone. Each goes by its repository's fuller name and its own."""
        branches = (key for key in self._tips if key[1].startswith(BRANCHES))
        return {(repo, ref.removeprefix(BRANCHES)): self._tips[repo, ref].commits for repo, ref in branches}

    def _known_before(self, commit: str) -> Iterable[str]:
        return self.exact[commit] if commit in self.exact else self._before.get(commit, ())

    def _replay(self, step: int, push: Push) -> None:
        ref = push.full_repo, push.ref
        base = self._base_of(step, push, None if push.creates else self._tips.get(ref))
        for commit in (*push.added, push.new):
            self.first_seen.setdefault(commit, step)
        stated = self._stated.get(push.new)
        if push.is_implied and stated:
            # The commit that was mailed before it may be of the other side of a merge.
            base = _Base(
                (), max(self.doubt(parent) if parent in self.first_seen else step for parent in stated)
            )
        if push.added:
            self._put_on(base, push.added)
        if push.deletes:
            self._tips.pop(ref, None)
        else:
            self._tips[ref] = _Base([push.new], self.doubt(push.new)) if push.new else base

    def _base_of(self, step: int, push: Push, tip: _Base | None) -> _Base:
        if push.old and push.old not in self.first_seen:
            self.first_seen[push.old] = step - 1
            if tip and push.ref.startswith(BRANCHES):  # the mails between are missing
                self._join(push.old, tip)
        base = _Base([push.old], self.doubt(push.old)) if push.old else tip or _Base((), step)
        if not push.dropped:
            return base
        dropped = set(push.dropped)
        kept = {parent for commit in dropped for parent in self._known_before(commit)} - dropped
        return _Base(sorted(kept), base.doubt if kept else step)

    def _put_on(self, base: _Base, added: Sequence[str]) -> None:
        """The last merge holds all before it, in no known order. After it, each follows the last."""
        last_merge = max((at for at, commit in enumerate(added) if self._is_merge(commit)), default=0)
        line = list(pairwise([*base.commits[:1], *added] if not last_merge else added[last_merge:]))
        if any(self._before.get(commit) and parent not in self._before[commit] for parent, commit in line):
            last_merge = len(added) - 1  # an earlier push shows that they form no line, so one is a merge
        self._join(added[last_merge], base._replace(commits=[*base.commits, *added[:last_merge]]))
        for parent, commit in pairwise(added[last_merge:]):
            self._join(commit, _Base([parent], self.doubt(parent)))

    def _is_merge(self, commit: str) -> bool:
        parents = self.exact.get(commit, self._stated.get(commit))
        return parents is not None and len(parents) != 1

    def _join(self, commit: str, base: _Base) -> None:
        self._before[commit].update(base.commits)
        self._doubts[commit] = min(self.doubt(commit), base.doubt)
