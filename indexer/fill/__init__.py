"""`dsearch fill`: takes from a local git `clone` what the mail lacks.

That is the `diffs` of incomplete commits, the `refs` and parents that make releases exact, and on request the
commits that no mail carried. `repositories` finds out which of those held the clone is of.
"""

from contextlib import closing

from indexer.errors import DsearchError
from indexer.fill.clone import Clone, open_clone
from indexer.fill.diffs import FillResult, add_unposted, complete_commits
from indexer.fill.refs import store_refs
from indexer.fill.repositories import find_repositories, new_repository
from indexer.index.engines import open_index
from indexer.writer import Writer

__all__ = ["FillResult", "fill_from_clone", "open_clone"]


def fill_from_clone(
    writer: Writer, clone: Clone, *, whole: bool = False, repo: str = "", branch: str = ""
) -> FillResult:
    """Stores what it takes as mail. The caller indexes that.

    `whole` adds the commits of the default branch, or of `branch`, that are not held. They go to `repo`.
    """
    if whole and clone.is_shallow:
        raise DsearchError('the clone is shallow, so it lacks the history; run "git fetch --unshallow" there')
    writer.index(will_write=whole)
    result = FillResult()
    with closing(open_index(writer.store, writer.address)) as index:
        completed = complete_commits(writer, index, clone, result)
        repositories = find_repositories(index, clone, completed, repo)
        if whole and not repositories:
            repositories = [new_repository(index, clone, repo)]
            if not repo:
                result.remarks.append(
                    "If its list uses another name, give that as --repo, in a new data folder."
                )
        if not repositories:
            result.remarks.append('No commit of this clone is held; "dsearch fill --all" adds them.')
            return result
        if clone.is_shallow:
            result.remarks.append("The clone is shallow, so its tags are not recorded.")
            return result
        result.tags = store_refs(writer, index, clone, repositories)
        if whole:
            add_unposted(writer, index, clone, repositories, branch or clone.names.default_branch, result)
    return result
