"""Looks a query up as a page or file: a path, its tail or a site's URL, followed across renames."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import unquote

from indexer.index.interface import EARLIEST, LATEST, MOST_PATHS, AnyOf, Field, Index, Selection
from indexer.index.packed_commit import files_at
from indexer.index.words import fold
from indexer.model import SHORTENED, Commit, Status, path_ending
from search.query.repositories import Repositories
from search.verdicts.file import judge_file
from search.verdicts.finding import Finding

_URL = re.compile(r"(?:https?://[^/]*|(?:[\w-]+\.)+(?:org|com|net|io|dev)(?=/))([^?#]*).*", re.IGNORECASE)
# GitHub and GitLab serve a project's site from a folder of its name.
_PROJECT_HOME = re.compile(r"\S+\.git(?:hub|lab)\.io/[^/?#]+(?:/(?:index\.html)?)?(?:[?#].*)?")
_HOME_PAGE = re.compile(r"(?:(?:content|output|docs|public|publish|_?site|www|build|dist|html)/)?index\.html")
_PAGE_ENDINGS = (".html", ".htm", ".xhtml", ".md", ".mdx", ".markdown", ".rst", ".adoc")
_LONGEST_SITE_ROOT = len(".../content/")


class _Span(NamedTuple):
    """When the page had another name: up to a rename to it, and from a rename of it."""

    until: int = EARLIEST
    since: int = LATEST


_Aliases = dict[tuple[str, str], _Span]
"""By repository and path."""


class PathLookup:
    def __init__(self, index: Index, repositories: Repositories, paths: set[str]) -> None:
        self._index = index
        self._repositories = repositories
        self.paths = paths
        self._aliases: _Aliases = {}
        self._all_paths = set(paths)
        fresh = self.paths
        while fresh:
            found = self._follow_renames(fresh)
            self._aliases |= found
            fresh = {path for _, path in found}
            self._all_paths |= fresh

    def groups(self, *, noise: bool) -> Sequence[AnyOf]:
        paths = self._all_paths
        if len(paths) > MOST_PATHS and all(endings := set(map(path_ending, paths))):
            return [[(Field.ENDING, ending) for ending in endings]]
        return [[(Field.PATH, path) for path in paths]]

    def judge(self, commit: Commit) -> Iterator[tuple[int, Finding]]:
        files = files_at(commit, self._all_paths)
        listed = {file.path for file in files.values() if file.status == Status.REMOVED}
        for at, file in files.items():
            # Subversion lists the old path too, as deleted.
            if file.old_path in self.paths and file.old_path not in listed and file.path not in self.paths:
                finding = judge_file(file)
                yield at, finding._replace(file=file._replace(path=file.old_path), replaced_by=file.path)
            elif self._names(commit, file.path) or self._names(commit, file.old_path):
                yield at, judge_file(file)

    def _names(self, commit: Commit, path: str) -> bool:
        if path in self.paths:
            return True
        span = self._aliases.get((self._repositories.of(commit), path)) if self._aliases else None
        return span is not None and (commit.date <= span.until or commit.date >= span.since)

    def _follow_renames(self, paths: set[str]) -> _Aliases:
        """The names that are one rename away from these, and not yet known."""
        found: _Aliases = defaultdict(_Span)
        for commit in _renaming(self._index, paths):
            repo = self._repositories.of(commit)
            for file in files_at(commit, self._all_paths).values():
                if file.old_path and self._names(commit, file.path):
                    span = found[repo, file.old_path]
                    found[repo, file.old_path] = span._replace(until=max(span.until, commit.date))
                if file.old_path and self._names(commit, file.old_path):
                    span = found[repo, file.path]
                    found[repo, file.path] = span._replace(since=min(span.since, commit.date))
        return {
            key: span for key, span in found.items() if key not in self._aliases and key[1] not in self.paths
        }


def _renaming(index: Index, paths: set[str]) -> Iterator[Commit]:
    terms = [(Field.RENAMED, path) for path in paths]
    for start in range(0, len(terms), MOST_PATHS):
        yield from index.candidates(Selection([terms[start : start + MOST_PATHS]]))


def find_paths(index: Index, text: str, *, case_sensitive: bool) -> set[str]:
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
    if not found and url and _PROJECT_HOME.fullmatch(text):
        return find_paths(index, "https://site/", case_sensitive=case_sensitive)
    if not found and not url and "/" in text and " " not in text:
        below = index.vocabulary(Field.PATH, _as_folder(text), whole=False)
        return {path for path in below if folder_of(path, text)}
    return found


def folder_of(path: str, text: str) -> str:
    """The folder that the text names, if the path lies below it."""
    above, found, _ = f"/{path}".partition(f"/{_as_folder(text)}")
    return (above + found).strip("/") if found else ""


def _as_folder(text: str) -> str:
    return text.removeprefix("./").strip("/") + "/"


def is_url(text: str) -> bool:
    return _URL.fullmatch(text.strip()) is not None


def is_at_url(path: str, url: str) -> bool:
    found = _URL.fullmatch(url.strip())
    return found is not None and fold(f"/{path}").endswith(
        tuple(fold(f"/{end}") for end in _spellings(found[1]))
    )


def is_page(path: str) -> bool:
    return path.endswith(_PAGE_ENDINGS)


def _spellings(url_path: str) -> list[str]:
    path = unquote(url_path).lstrip("/")
    if not path or path.endswith("/"):
        return [f"{path}index.html"]
    return [path] if "." in path.rpartition("/")[2] else [path, f"{path}.html", f"{path}/index.html"]


def _served_at(url_path: str, named: set[str], known: dict[str, str]) -> set[str]:
    """A site is served from the repository's root or a folder near it, perhaps under a prefix."""
    if url_path == "index.html":
        return set(filter(_HOME_PAGE.fullmatch, named))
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
