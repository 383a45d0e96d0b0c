"""The state of a file, or of several that count as one thing: a folder, or a module that changed folders."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from indexer.index.interface import Field, Selection
from indexer.model import SHORTENED, Commit, FileChange, Status
from search.summary.main_line import MainLine, path_terms, shortened_forms
from search.summary.subject import Doubt, State, Subject

_MOST_NAMES_OF_ONE_FILE = 8  # more paths than this are a folder's


class Mention(NamedTuple):
    """A commit's diff, or row of its diffstat, for one of the paths."""

    commit: Commit
    file: FileChange
    path: str

    @property
    def new_path(self) -> str:
        """Where the file went, if this renamed it."""
        return renamed_to(self.file, self.path)

    @property
    def state(self) -> State:
        file = self.file
        if self.new_path:
            return State.MOVED
        if file.status == Status.REMOVED:
            return State.REMOVED
        # A row of minus signs may be a deletion. Shortening can hide that a row is a rename.
        may_be_gone = file.stated_signs == "-" or (file.is_shortened and file.stated_lines == 0)
        is_unclear = file.status == Status.LISTED and not file.old_path and not file.copied_from
        return State.UNKNOWN if is_unclear and may_be_gone else State.PRESENT


def renamed_to(file: FileChange, path: str) -> str:
    """The new path if this renames `path`. A diffstat shortens the old and the new path alike."""
    if not file.old_path or file.path == path:
        return ""
    if file.old_path == path:
        return file.path
    tail = file.old_path.removeprefix(SHORTENED)
    if file.old_path.startswith(SHORTENED) and path.endswith(tail):
        return path.removesuffix(tail) + file.path.removeprefix(SHORTENED)
    return ""


class PathSet:
    """Finds paths among a commit's files, under their old, new or shortened names."""

    def __init__(self, paths: Collection[str]) -> None:
        self._by_spelling = defaultdict(list)
        for path in sorted(paths):
            for spelling in (path, *shortened_forms(path)):
                self._by_spelling[spelling].append(path)

    def mentions(self, commit: Commit) -> Iterator[Mention]:
        for file in commit.own_files:
            for spelling in (file.old_path, file.path):
                for path in self._by_spelling.get(spelling, ()):
                    yield Mention(commit, file, path)


def summarise_files(
    main_line: MainLine, name: str, kind: str, paths: Collection[str], name_for: Callable[[Mention], str]
) -> Iterator[Subject]:
    """One for each repository that has any of the paths. `name_for` gives the new name after a rename."""
    for repo in _repositories_with(main_line, paths):
        last = _last_mentions(main_line, repo, paths)
        if not last:
            continue
        by_state = {mention.state: mention for mention in reversed(last)}
        newest = by_state.get(State.PRESENT) or by_state.get(State.UNKNOWN) or last[0]
        subject = Subject(name, kind, main_line.repo(newest.commit), newest.path, newest.state)
        subject = subject._replace(added=_find_start(main_line, repo, paths), files=frozenset(paths))
        if newest.state == State.PRESENT:
            yield subject
        elif newest.state == State.UNKNOWN:
            newest = last[0]  # had the others gone, this one went last
            yield subject._replace(ended=newest.commit, doubts=[Doubt(newest.commit, newest.file, True)])
        else:
            yield _as_ended(
                subject, [mention for mention in last if mention.commit is newest.commit], name_for
            )


def _repositories_with(main_line: MainLine, paths: Collection[str]) -> list[str]:
    repos = sorted(main_line.index.vocabulary(Field.REPO))
    if len(repos) == 1:
        return repos
    touching = [(Field.PATH, path) for path in paths]
    found: list[str] = []
    while True:
        others = [(Field.REPO, repo) for repo in repos if repo not in found]
        commit = next(main_line.commits(Selection([touching, others])), None)
        if not commit:
            return found
        found.append(commit.repo)


def _last_mentions(main_line: MainLine, repo: str, paths: Collection[str]) -> list[Mention]:
    """Each path's last, newest first, up to the first that leaves its file there.

    The index is asked again after each, so that a folder's thousands of older commits are never read.
    """
    last: list[Mention] = []
    left, wanted = set(paths), PathSet(paths)
    while left and not any(mention.state == State.PRESENT for mention in last):
        commits = main_line.commits(Selection([[(Field.REPO, repo)], path_terms(left)]))
        found = (
            [mention for mention in wanted.mentions(commit) if mention.path in left] for commit in commits
        )
        mentions = next(filter(None, found), None)
        if not mentions:
            break
        # A path that one file left and another took is still there.
        by_path = {
            mention.path: mention for mention in sorted(mentions, key=lambda m: m.state == State.PRESENT)
        }
        last += by_path.values()
        left -= by_path.keys()
    return last


def _find_start(main_line: MainLine, repo: str, paths: Collection[str]) -> Commit | None:
    """The commit that gave it this name: for a file the last such, for a folder its first file's."""
    wanted = PathSet(paths)
    is_folder = len(paths) > _MOST_NAMES_OF_ONE_FILE
    field = Field.PATH if is_folder else Field.CAME_OR_WENT
    selection = Selection([[(Field.REPO, repo)], [(field, path) for path in paths]])
    for commit in main_line.commits(selection, oldest_first=is_folder):
        mentions = list(wanted.mentions(commit))
        if mentions and all(map(_is_arrival, mentions)):
            return commit
        if mentions and is_folder:
            break
    return None


def _is_arrival(mention: Mention) -> bool:
    file = mention.file
    return mention.state == State.PRESENT and (file.status == Status.ADDED or bool(file.old_path))


def _as_ended(subject: Subject, mentions: list[Mention], name_for: Callable[[Mention], str]) -> Subject:
    """It moved if most of the files that its last commit took away went to one new name."""
    commit = mentions[0].commit
    subject = subject._replace(state=State.REMOVED, ended=commit)
    added = _added_by_name(commit)
    new_names: Counter[str] = Counter()
    for mention in mentions:
        namesakes = added.get(mention.path.rpartition("/")[2], [])
        if not mention.new_path and len(namesakes) == 1 and _has_lines_of(namesakes[0], mention.file):
            mention = mention._replace(
                file=namesakes[0]._replace(old_path=mention.path)
            )  # too unlike for git
        new_names[name_for(mention) if mention.new_path else ""] += 1
    new_name, files = new_names.most_common(1)[0]
    if not new_name or files * 2 <= len(mentions):
        return subject
    return subject._replace(
        state=State.MOVED, later=[Subject(new_name, subject.kind, subject.repo, "", State.PRESENT)]
    )


def _added_by_name(commit: Commit) -> dict[str, list[FileChange]]:
    added = defaultdict(list)
    for file in commit.own_files:
        if file.status == Status.ADDED:
            added[file.path.rpartition("/")[2]].append(file)
    return added


def _has_lines_of(added: FileChange, removed: FileChange) -> bool:
    """A third of the old file's lines of code. Comments would make any two licensed files alike."""
    old, new = ({line[1:].strip() for line in file.hunks.split("\n")} for file in (removed, added))
    code = {line for line in old if line[:1].isalpha()}
    return 3 * len(code & new) >= len(code) > 0
