"""Makes one commit of copies that agree: the earliest posting, and the most complete diff of each file."""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from indexer.model import CLIP, SHORTENED, Commit, Extent, FileChange, Status, is_revision, path_ending

CLOCKS_MAY_DIFFER = 86_400


def merge_copies(copies: Sequence[Commit]) -> Commit:
    authored = max(copy.authored for copy in copies)
    # No mail tells of a commit before it was written, whatever date it bears.
    possible = [copy for copy in copies if copy.date >= authored - CLOCKS_MAY_DIFFER] or copies
    date, position = min((copy.date, copy.position) for copy in possible)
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
    titled = list(filter(is_unaltered, described)) or described
    files = _merge_files([copy.files for copy in described])
    merged = Commit(
        repo=copies[0].repo,
        hash=_fullest(copy.hash for copy in copies),
        date=date,
        position=position,
        lists=tuple(sorted({name for copy in copies for name in copy.lists})),
        branches=tuple(sorted({name for copy in copies for name in copy.branches})),
        author=_fullest(copy.author for copy in titled),
        subject=_fullest(copy.subject for copy in titled),
        description=_fullest(copy.description for copy in titled),
        parents=max(copy.parents for copy in copies),
        built_from=_fullest(copy.built_from for copy in described),
        url=url,
        url_only_announces=announces and extent != Extent.ANNOUNCED,
        is_merge=any(copy.is_merge for copy in copies),
        extent=extent,
        stands_for_push=any(file.is_of_whole_push for file in files),
        authored=authored,
        full_repo=max(copy.full_repo for copy in copies),
        provenance=max(copy.provenance for copy in copies),
        files=files if is_revision(copies[0].hash) else _without_rename_sources(files),
    )
    return with_moves(merged)


def is_unaltered(copy: Commit) -> bool:
    """Whether its title and author are as the mailer wrote them."""
    is_described = copy.extent != Extent.ANNOUNCED and bool(copy.subject) and bool(copy.files)
    return is_described and not any(file.stripped or file.rewritten for file in copy.files)


def with_moves(commit: Commit) -> Commit:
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
    def intactness(text: str) -> tuple[object, ...]:
        has_plain_address = "@" in text and "...@" not in text
        return "\ufffd" not in text, has_plain_address, len(text), text

    return max(texts, key=intactness)


def _merge_files(listings: Sequence[Sequence[FileChange]]) -> tuple[FileChange, ...]:
    best: dict[str, FileChange] = {}
    for file in chain.from_iterable(listings):
        if not file.is_shortened:
            best[file.path] = max(best.get(file.path, file), file, key=completeness)
    kept = list(best.values())
    endings = sorted(file.path[::-1] for file in kept)
    listed = [sorted(file.path[::-1] for file in listing) for listing in listings]
    # A shortened path stays while some copy has more files with that ending than are kept so far.
    shortened: Counter[FileChange] = Counter()
    for listing in listings:
        shortened |= Counter(file for file in listing if file.is_shortened)
    # Of rows with one ending, those go last whose size a named file accounts for.
    sizes = {(path_ending(file.path), file.stated_lines) for file in kept}

    def need(file: FileChange) -> tuple[int, bool, str]:
        return -len(file.path), (path_ending(file.path), file.stated_lines) in sizes, json.dumps(file)

    for file in sorted(shortened, key=need):
        ending = file.path.removeprefix(SHORTENED)[::-1]
        missing = max(_count_starting(paths, ending) for paths in listed) - _count_starting(endings, ending)
        for _ in range(min(shortened[file], missing)):
            kept.append(file)
            endings.insert(bisect_left(endings, file.path[::-1]), file.path[::-1])
    return tuple(kept)


def _count_starting(ordered: Sequence[str], start: str) -> int:
    return bisect_left(ordered, start + "\U0010ffff") - bisect_left(ordered, start)


def completeness(file: FileChange) -> tuple[object, ...]:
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
        json.dumps(file._replace(hunks="")),
    )
