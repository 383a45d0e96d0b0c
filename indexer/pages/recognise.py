"""Tells which generator wrote each file of a commit. In doubt a file counts as written by people."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from indexer.model import Commit, FileChange, Role
from indexer.pages.rules import BUILD_STAMP, DOXYGEN_TABLES, GALLERY, GENERATORS, GRAPHVIZ, Generator

HTML = (".html", ".htm", ".xhtml")
MARKUP = (*HTML, ".svg")
_SOURCE_COPY = re.compile(r"/_sources/.*\.(?:rst|txt)$")
_TEMPLATE_FOLDER = re.compile(r"/_?(?:templates?|layouts|includes|themes?)/")
_MAY_BE_GENERATED = (
    *MARKUP, ".js", ".json", ".rst", ".txt", ".zip", ".png", ".map", ".md5",
    ".inv", ".buildinfo", ".doctree", ".pickle"
)  # fmt: skip
_OWN_FILES = [(re.compile(path), maker, role) for maker in GENERATORS for path, role in maker.files.items()]
_SITES = [(at, re.compile(maker.site)) for at, maker in enumerate(GENERATORS) if maker.site]
_PAGE_MAKERS = [maker for maker in GENERATORS if maker is not GRAPHVIZ and maker is not DOXYGEN_TABLES]
_REMEMBERED_PATHS = 20_000


class Origin(NamedTuple):
    generator: Generator
    role: Role


def find_origins(commit: Commit) -> dict[int, Origin]:
    """By the file's place in the commit."""
    possible = {at: file for at, file in enumerate(commit.files) if file.path.endswith(_MAY_BE_GENERATED)}
    shown = {site for file in possible.values() for site in _sites_shown_by(f"/{file.path}")}
    sites = [(folder, GENERATORS[at]) for folder, at in sorted(shown, key=lambda site: (-len(site[0]), site))]

    @cache
    def makers_of(folder: str) -> list[Generator]:
        """Of the sites that hold a folder, the innermost first."""
        return [maker for site, maker in sites if _holds(site, maker, f"{folder}/")]

    has_gallery = any(maker is GALLERY for _, maker in sites)
    found = ((at, _find_origin(file, makers_of, has_gallery)) for at, file in possible.items())
    origins = {at: origin for at, origin in found if origin}
    if origins and commit.built_from:
        stamp = "\n+" + commit.revision
        for at, file in enumerate(commit.files):
            if file.plus == 1 and file.minus <= 1 and stamp in file.hunks and "\n " not in file.hunks:
                origins[at] = Origin(BUILD_STAMP, Role.BY_PRODUCT)
    return origins


def _find_origin(
    file: FileChange, makers_of: Callable[[str], list[Generator]], has_gallery: bool
) -> Origin | None:
    path = f"/{file.path}"
    if own := _own_origin(path):
        return own
    if path.endswith(".zip"):
        # The gallery zips each example anew; only the time stamps differ when the size does not.
        rezipped = "/_downloads/" in path and file.same_size and has_gallery
        return Origin(GALLERY, Role.BY_PRODUCT) if rezipped else None
    if path.endswith(".svg"):
        return Origin(GRAPHVIZ, Role.INDEX) if _is_signed(file, GRAPHVIZ) else None
    if path.endswith(".js"):
        is_tree = _is_signed(file, DOXYGEN_TABLES) and ".html" in file.hunks
        return Origin(DOXYGEN_TABLES, Role.SEARCH_TABLE) if is_tree else None
    housing = makers_of(path.rpartition("/")[0])
    if not path.endswith(HTML):
        is_example = _SOURCE_COPY.search(path) and (_is_signed(file, GALLERY) or GALLERY in housing)
        return Origin(GALLERY, Role.LISTING) if is_example else None
    if _TEMPLATE_FOLDER.search(path) or _is_template(file):
        return None
    for maker in _PAGE_MAKERS:
        if (housing and maker is housing[0]) or _is_signed(file, maker):
            return Origin(maker, _role(path, tuple(maker.roles.items())))
    return None


# Each deploy names mostly the same paths.
@lru_cache(_REMEMBERED_PATHS)
def _own_origin(path: str) -> Origin | None:
    return next((Origin(maker, role) for pattern, maker, role in _OWN_FILES if pattern.search(path)), None)


@lru_cache(_REMEMBERED_PATHS)
def _role(path: str, roles: tuple[tuple[str, Role], ...]) -> Role:
    return next((role for pattern, role in roles if re.search(pattern, path)), Role.PAGE)


@lru_cache(_REMEMBERED_PATHS)
def _sites_shown_by(path: str) -> tuple[tuple[str, int], ...]:
    """Folders, each with its generator's place in GENERATORS."""
    return tuple((found[1], at) for at, pattern in _SITES if (found := pattern.match(path)))


def _holds(folder: str, maker: Generator, path: str) -> bool:
    """A gallery's examples lie beside its table of timings; other sites have subfolders."""
    return path.startswith(folder) and (maker is not GALLERY or "/" not in path[len(folder) :])


def _is_signed(file: FileChange, maker: Generator) -> bool:
    return bool(file.hunks) and any(map(file.hunks.__contains__, maker.signs))


def _is_template(file: FileChange) -> bool:
    return "{% " in file.hunks or "{%- " in file.hunks or "$projectname" in file.hunks
