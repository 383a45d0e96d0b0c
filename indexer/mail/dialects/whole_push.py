"""What a mail shows of a push as a whole, and how much of that is known of any one commit."""

from collections.abc import Sequence

from indexer.diff.gitlog import is_merge_title
from indexer.diff.net_lines import changed_lines
from indexer.model import Commit, FileChange, Status


def with_push_diff(commits: list[Commit], files: Sequence[FileChange]) -> list[Commit]:
    """Any of them may have made a change. So it is found under the last, where all of it is in doubt."""
    own = [at for at, commit in enumerate(commits) if not (commit.is_merge or is_merge_title(commit.subject))]
    if not own or any(commit.files for commit in commits):
        return commits
    doubtful = tuple(_in_doubt(file) for file in files if file.hunks)
    last = commits[own[-1]]._replace(files=doubtful, stands_for_push=bool(doubtful))
    return [last if at == own[-1] else commit for at, commit in enumerate(commits)]


def as_merge(commit: Commit) -> Commit:
    """For a mailer that compares a merge with its first parent: those changes are other commits'."""
    if not (commit.is_merge or is_merge_title(commit.subject)):
        return commit
    files = tuple(FileChange(file.path, Status.LISTED, complete=False) for file in commit.files)
    return commit._replace(is_merge=True, files=files)


def _in_doubt(file: FileChange) -> FileChange:
    lines = tuple(changed_lines(file.hunks.split("\n")))
    return FileChange(file.path, Status.LISTED, hunks=file.hunks, complete=False, ambiguous_lines=lines)
