"""The state of a file, or of several that count as one thing: a folder, or a module that changed folders."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator

from indexer.index.interface import Field, Selection
from indexer.model import Commit, FileChange, Status
from search.summary.main_line import MainLine
from search.summary.mentions import Mention, PathSet, path_terms
from search.summary.names import is_copy_of
from search.summary.subject import Doubt, State, Subject

_MOST_COMMITS_PASSED_OVER = 50
_LONGEST_LIFE_OF_A_BRANCH = 180 * 24 * 3600


def summarise_files(
    main_line: MainLine,
    name: str,
    kind: str,
    paths: Collection[str],
    name_for: Callable[[Mention], str],
    *,
    is_folder: bool = False,
) -> Iterator[Subject]:
    """One for each repository that has any of the paths. `name_for` gives the new name after a rename."""
    for repo in _repositories_with(main_line, paths):
        last = _last_mentions(main_line, repo, paths)
        if not last:
            continue
        by_state = {mention.state: mention for mention in reversed(last)}
        newest = by_state.get(State.PRESENT) or by_state.get(State.UNKNOWN) or last[0]
        subject = Subject(name, kind, main_line.repo(newest.commit), newest.path, newest.state)
        own = paths if is_folder else _without_stray_copies(paths, newest.path)
        subject = subject._replace(added=_find_start(main_line, repo, own, is_folder), files=frozenset(own))
        if newest.state == State.PRESENT:
            yield subject if is_folder else _unless_edited_after_its_end(main_line, subject, newest)
        elif newest.state == State.UNKNOWN:
            newest = last[0]  # had the others gone, this one went last
            yield subject._replace(ended=newest.commit, doubts=[Doubt(newest.commit, newest.file, True)])
        else:
            yield _as_ended(
                subject, [mention for mention in last if mention.commit is newest.commit], name_for
            )


def _without_stray_copies(paths: Collection[str], last: str) -> list[str]:
    return [path for path in paths if path == last or not any(is_copy_of(path, other) for other in paths)]


def _unless_edited_after_its_end(main_line: MainLine, subject: Subject, edit: Mention) -> Subject:
    """A branch can edit a file that another has deleted. Their merge mostly deletes it, with no diff."""
    if edit.file.status != Status.MODIFIED:
        return subject
    groups = [[(Field.REPO, edit.commit.repo)], [(Field.CAME_OR_WENT, edit.path)]]
    selection = Selection(groups, since=edit.commit.date - _LONGEST_LIFE_OF_A_BRANCH)
    wanted = PathSet([edit.path])
    for commit in main_line.commits(selection):
        states = {mention.state for mention in wanted.mentions(commit)}
        if states == {State.REMOVED} and commit.date < edit.commit.date:
            remark = "a branch edited it after that, and no mail shows which side their merge kept"
            return subject._replace(state=State.UNKNOWN, ended=commit, remark=remark)
        if states:
            break
    return subject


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
    """Each path's last, newest first, up to the first that leaves its file there."""
    last: list[Mention] = []
    left, wanted = set(paths), PathSet(paths)
    while left:
        passed_over, known = 0, len(last)
        for commit in main_line.commits(Selection([[(Field.REPO, repo)], path_terms(left)])):
            mentions = [one for one in wanted.mentions(commit) if one.path in left and _tells(one, wanted)]
            # A path that one file left and another took is still there.
            mentions.sort(key=lambda mention: mention.state == State.PRESENT)
            by_path = {mention.path: mention for mention in mentions}
            last += by_path.values()
            left -= by_path.keys()
            if not left or any(mention.state == State.PRESENT for mention in mentions):
                return last
            passed_over += not mentions
            if passed_over > _MOST_COMMITS_PASSED_OVER and len(last) > known:
                break  # ask again for the rest alone, so that a folder's older commits are never read
        else:
            break
    return last


def _tells(mention: Mention, wanted: PathSet) -> bool:
    """A shortened row also fits the paths that the file had before, and must not bring those back."""
    file = mention.file
    if not file.is_shortened or mention.state != State.PRESENT or file.old_path:
        return True
    return file.stated_signs == "+" and len(wanted.spelled_as(file.path)) == 1


def _find_start(main_line: MainLine, repo: str, paths: Collection[str], is_folder: bool) -> Commit | None:
    """The commit that gave it this name: for a file the last such, for a folder its first file's."""
    wanted = PathSet(paths)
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
