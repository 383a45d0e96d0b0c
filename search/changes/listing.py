"""The changes of every commit in a period, as `History.changes` gives them."""

from collections.abc import Iterator

from search.answer import Answer
from search.changes.per_commit import Change, find_changes
from search.query.query import Query
from search.verdicts.rule import Verdict


class Changes:
    """Iterate once; `coverage` is final after that."""

    def __init__(self, files: Answer, query: Query) -> None:
        self._files = files
        self._query = query
        self.coverage = files.coverage
        self.remarks = files.filters.remarks

    def __iter__(self) -> Iterator[Change]:
        commits, count, more = 0, 0, False
        disputed = set()
        for event in self._files:
            changes = list(filter(self._is_wanted, find_changes(event)))
            if not changes:
                continue
            if commits == self._query.limit:
                more = True
                break
            commits += 1
            count += len(changes)
            if event.commit.disputed:
                disputed.add((event.commit.repo, event.commit.hash))
            yield from changes
        self.coverage = self._files.coverage._replace(
            changes=count, more=more, disputed_commits=len(disputed)
        )

    def _is_wanted(self, change: Change) -> bool:
        finding, filters = change.finding, self._files.filters
        if self._query.verdicts and finding.verdict not in self._query.verdicts:
            return False
        if finding.verdict == Verdict.NOISE and not filters.shows_noise:
            return False
        left_wanted_file = bool(finding.other_path) and filters.admits_path(finding.other_path)
        return filters.admits_file(finding.file) or left_wanted_file
