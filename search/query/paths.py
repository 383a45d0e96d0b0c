"""Looks a query up as a page or file: a path, its tail or a site's URL, followed across renames."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import unquote

from indexer.index.interface import EARLIEST, LATEST, MOST_PATHS, AnyOf, Field, Index, Selection
from indexer.index.words import fold
from indexer.model import SHORTENED, Commit, FileChange, Status, path_ending
from search.verdicts.file import judge_file
from search.verdicts.finding import Finding

_URL = re.compile(r"(?:https?://[^/]*|(?:[\w-]+\.)+(?:org|com|net|io|dev)(?=/))([^?#]*).*", re.IGNORECASE)
_LONGEST_SITE_ROOT = len(".../content/")


class _Alias(NamedTuple):
    """Another name that the page had, in one repository and for a time."""

    repo: str
    path: str
    since: int
    until: int


class PathLookup:
    def __init__(self, index: Index, text: str, *, case_sensitive: bool) -> None:
        self.paths = _find_paths(index, text, case_sensitive=case_sensitive)
        self._aliases = _follow_renames(index, self.paths) if self.paths else set()

    def groups(self, *, noise: bool) -> Sequence[AnyOf]:
        paths = self.paths | {alias.path for alias in self._aliases}
        if len(paths) > MOST_PATHS and all(endings := set(map(path_ending, paths))):
            return [[(Field.ENDING, ending) for ending in endings]]
        return [[(Field.PATH, path) for path in paths]]

    def judge(self, commit: Commit) -> Iterator[tuple[int, Finding]]:
        named = (self.paths & _paths_of(commit)) | _paths_at(commit, self._aliases)
        listed = {file.path for file in commit.files if file.status == Status.REMOVED}
        for at, file in enumerate(commit.own_files):
            # Subversion lists the old path too, as deleted.
            if file.old_path in self.paths and file.old_path not in listed and file.path not in self.paths:
                finding = judge_file(file)
                yield at, finding._replace(file=file._replace(path=file.old_path), replaced_by=file.path)
            elif file.path in named or file.old_path in named:
                yield at, judge_file(file)


def _paths_of(commit: Commit) -> set[str]:
    return {path for file in commit.files for path in (file.path, file.old_path)}


def _paths_at(commit: Commit, aliases: set[_Alias]) -> set[str]:
    return {a.path for a in aliases if a.repo == commit.repo and a.since <= commit.date <= a.until}


def _follow_renames(index: Index, paths: set[str]) -> set[_Alias]:
    aliases: set[_Alias] = set()
    fresh = paths
    while fresh:
        found: set[_Alias] = set()
        for commit in _renaming(index, fresh):
            named = (paths & _paths_of(commit)) | _paths_at(commit, aliases)
            found.update(alias for file in commit.own_files for alias in _other_names(commit, file, named))
        found = {alias for alias in found - aliases if alias.path not in paths}
        # A name that is reached again, from the other end of the same rename, adds nothing.
        found = {new for new in found if not any(old[:2] == new[:2] for old in aliases)}
        aliases |= found
        fresh = {alias.path for alias in found}
    return aliases


def _renaming(index: Index, paths: set[str]) -> Iterator[Commit]:
    terms = [(Field.RENAMED, path) for path in paths]
    for start in range(0, len(terms), MOST_PATHS):
        yield from index.candidates(Selection([terms[start : start + MOST_PATHS]]))


def _other_names(commit: Commit, file: FileChange, named: set[str]) -> Iterator[_Alias]:
    if file.old_path and file.path in named:
        yield _Alias(commit.repo, file.old_path, EARLIEST, commit.date)
    if file.old_path in named:
        yield _Alias(commit.repo, file.path, commit.date, LATEST)


def _find_paths(index: Index, text: str, *, case_sensitive: bool) -> set[str]:
    """The indexed paths that the text names."""
    url = _URL.fullmatch(text)
    same = str if case_sensitive else fold
    found: set[str] = set()
    for wanted in map(same, _spellings(url[1]) if url else [text.removeprefix("./").lstrip("/")]):
        wild = "*" in wanted and ("." in wanted or "/" in wanted)
        if wild:
            known = index.vocabulary(Field.PATH, max(wanted.split("*"), key=len))
            pattern = "*/" + re.sub(r"[\[?]", r"[\g<0>]", wanted)
            found |= {path for path in known if fnmatchcase(f"/{same(path)}", pattern)}
            continue
        ending = path_ending(wanted)
        known = index.paths_like(wanted) if ending and index.spellings(Field.ENDING, ending) else set()
        whole = {path for path in known if not path.startswith(SHORTENED)}
        named = {path for path in whole if f"/{same(path)}".endswith(f"/{wanted}")}
        found |= _served_at(wanted, named, {same(path): path for path in whole}) if url else named
        # A URL's path is all but the top of the file's path, so a longer ending is another page's.
        shortened = (
            path for path in known - whole if not url or len(path) <= len(wanted) + _LONGEST_SITE_ROOT
        )
        found |= {path for path in shortened if _may_end(same(path.removeprefix(SHORTENED)), wanted)}
    return found


def _spellings(url_path: str) -> list[str]:
    path = unquote(url_path).lstrip("/")
    if not path or path.endswith("/"):
        return [f"{path}index.html"]
    return [path] if "." in path.rpartition("/")[2] else [path, f"{path}.html", f"{path}/index.html"]


def _served_at(url_path: str, named: set[str], known: dict[str, str]) -> set[str]:
    """A site is served from the repository's root or a folder near it, perhaps under a prefix."""
    if named:
        depth = min(path.count("/") for path in named)
        return {path for path in named if path.count("/") == depth} if "/" in url_path or depth < 2 else set()
    parts = url_path.split("/")
    tails = ("/".join(parts[skipped:]) for skipped in range(1, len(parts)))
    return next(({known[tail]} for tail in tails if tail in known and tail != "index.html"), set())


def _may_end(kept: str, wanted: str) -> bool:
    """Whether a path of which a diffstat kept only this ending may be the wanted one."""
    wanted = wanted.removeprefix(SHORTENED)
    return f"/{wanted}".endswith(kept) or kept.endswith(f"/{wanted}")
