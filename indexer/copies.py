"""Merges the copies of one commit, to the same result in any order and grouping."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from indexer.model import CLIP, SHORTENED, Commit, Extent, FileChange, Status, is_revision, path_ending


def same_hash(short: str, full: str) -> bool:
    """A hash can be abbreviated; a revision number cannot."""
    return short == full if is_revision(short) else bool(short) and full.startswith(short)


def same_path(given: str, full: str) -> bool:
    """`given` may be a path that a diffstat shortened."""
    return full.endswith(given.removeprefix(SHORTENED)) if given.startswith(SHORTENED) else given == full


def group_copies(names: Iterable[tuple[str, str]]) -> dict[tuple[str, str], tuple[str, str]]:
    """Map each (repository, hash) to its commit's fullest name. A short hash joins the one it starts."""
    fullest: dict[tuple[str, str], tuple[str, str]] = {}
    following = ("", "")
    for name in sorted(set(names), reverse=True):
        repo, short = name
        extends = repo == following[0] and same_hash(short, following[1])
        fullest[name] = fullest[following] if extends else name
        following = name
    return fullest


def merge_all(commits: Sequence[Commit]) -> list[Commit]:
    fullest = group_copies((commit.repo, commit.hash) for commit in commits)

    def name(commit: Commit) -> tuple[str, str]:
        return fullest[commit.repo, commit.hash]

    return [merge_copies(list(copies)) for _, copies in groupby(sorted(commits, key=name), key=name)]


def merge_copies(copies: Sequence[Commit]) -> Commit:
    if len(copies) == 1:
        return _with_moves(copies[0])
    date, position = min((copy.date, copy.position) for copy in copies)
    extent = max(copy.extent for copy in copies)
    # A summary may shorten a title.
    described = [copy for copy in copies if min(copy.extent, Extent.PARTIAL) == min(extent, Extent.PARTIAL)]
    announces, url = min(
        (
            (copy.extent == Extent.ANNOUNCED or copy.url_only_announces, copy.url)
            for copy in copies
            if copy.url
        ),
        default=(False, ""),
    )
    files = _merge_files([copy.files for copy in described])
    merged = Commit(
        repo=copies[0].repo,
        hash=_fullest(copy.hash for copy in copies),
        date=date,
        position=position,
        lists=tuple(sorted({name for copy in copies for name in copy.lists})),
        branches=tuple(sorted({name for copy in copies for name in copy.branches})),
        author=_fullest(copy.author for copy in described),
        subject=_fullest(copy.subject for copy in described),
        built_from=_fullest(copy.built_from for copy in described),
        url=url,
        url_only_announces=announces and extent != Extent.ANNOUNCED,
        is_merge=any(copy.is_merge for copy in copies),
        extent=extent,
        arrival=max(copy.arrival for copy in copies),
        files=files if is_revision(copies[0].hash) else _without_rename_sources(files),
    )
    return _with_moves(merged)


def holds_copy(commit: Commit, copy: Commit) -> bool:
    """Whether merging the copy in would change nothing."""
    return same_hash(copy.hash, commit.hash) and merge_copies([commit, copy]) == merge_copies([commit] * 2)


def _with_moves(commit: Commit) -> Commit:
    """Subversion moves a file by copying it and deleting the source, perhaps in different mails."""
    if not is_revision(commit.hash):
        return commit
    removed = {file.path.rstrip("/") for file in commit.files if file.status == Status.REMOVED}

    def is_move(file: FileChange) -> bool:
        parts = file.copied_from.rstrip("/").split("/")
        return any("/".join(parts[: depth + 1]) in removed for depth in range(len(parts)))

    files = (
        file._replace(status=Status.RENAMED, old_path=file.copied_from, copied_from="")
        if is_move(file)
        else file
        for file in commit.files
    )
    return commit._replace(files=tuple(files))


def _without_rename_sources(files: tuple[FileChange, ...]) -> tuple[FileChange, ...]:
    """A mailer that does not look for renames reports the old path as a file of its own."""
    sources = {file.old_path for file in files if file.old_path and file.complete}
    apart = (Status.REMOVED, Status.LISTED)
    return tuple(file for file in files if file.path not in sources or file.status not in apart)


def _fullest(texts: Iterable[str]) -> str:
    return max(texts, key=lambda text: ("\ufffd" not in text, "@" in text, len(text), text))


def _merge_files(listings: Sequence[Sequence[FileChange]]) -> tuple[FileChange, ...]:
    best: dict[str, FileChange] = {}
    for file in (file._replace(rendering=None) for listing in listings for file in listing):
        if not file.is_shortened:
            best[file.path] = max(best.get(file.path, file), file, key=_completeness)
    kept = list(best.values())
    endings = sorted(file.path[::-1] for file in kept)
    listed = [sorted(file.path[::-1] for file in listing) for listing in listings]
    # A shortened path stays while some copy has more files with that ending than are kept so far.
    shortened: Counter[FileChange] = Counter()
    for listing in listings:
        shortened |= Counter(file._replace(rendering=None) for file in listing if file.is_shortened)
    # Of rows with one ending, those go last whose size a named file accounts for.
    sizes = {(path_ending(file.path), file.stated_lines) for file in kept}

    def need(file: FileChange) -> tuple[int, bool, str]:
        return -len(file.path), (path_ending(file.path), file.stated_lines) in sizes, repr(file)

    for file in sorted(shortened, key=need):
        ending = file.path.removeprefix(SHORTENED)[::-1]
        missing = max(_count_starting(paths, ending) for paths in listed) - _count_starting(endings, ending)
        for _ in range(min(shortened[file], missing)):
            kept.append(file)
            endings.insert(bisect_left(endings, file.path[::-1]), file.path[::-1])
    return tuple(kept)


def _count_starting(ordered: Sequence[str], start: str) -> int:
    return bisect_left(ordered, start + "\U0010ffff") - bisect_left(ordered, start)


def _completeness(file: FileChange) -> tuple[object, ...]:
    """The last three only break ties, so that the order of arrival never decides."""
    return (
        file.complete,
        file.complete and bool(file.old_path),
        bool(file.hunks),
        file.status != Status.LISTED,
        file.plus + file.minus if not file.complete else 0,
        not file.stripped,
        not file.rewritten,
        -file.hunks.count(CLIP),
        -file.hunks.count("\ufffd"),
        file.binary,
        len(file.hunks) + len(file.old_blob) + len(file.new_blob),
        file.hunks,
        repr(file._replace(hunks="")),
    )
