"""Tells which generator wrote each file of a commit. In doubt a file counts as written by people."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

import re2

from indexer.model import Commit, FileChange, Role
from indexer.sites.generators import GENERATORS
from indexer.sites.rules import Generator, Sites

HTML = (".html", ".htm", ".xhtml")
MARKUP = (*HTML, ".svg")
_TEMPLATE_FOLDER = re.compile(r"/_?(?:templates?|layouts|includes|themes?)/")
_TEMPLATE_SIGNS = ("{% ", "{%- ", *(sign for generator in GENERATORS for sign in generator.template_signs))
# RE2 looks for all of them in the time that Python takes for two.
_ANY_SIGN = re2.compile("|".join(re2.escape(sign) for one in GENERATORS for sign in one.signs).encode())
_MAY_BE_GENERATED = (*HTML, *{ending for generator in GENERATORS for ending in generator.endings})
_OWN_FILES = [
    (re.compile(path), generator, role) for generator in GENERATORS for path, role in generator.files.items()
]
_SITES = [(rank, re.compile(generator.site)) for rank, generator in enumerate(GENERATORS) if generator.site]
_BUILD_STAMP = Generator("Deploy", files={})
REMEMBERED_PATHS = 20_000  # each deploy names mostly the same paths


class Origin(NamedTuple):
    generator: Generator
    role: Role


def find_origins(commit: Commit) -> dict[int, Origin]:
    """By the file's place in the commit."""
    possible = {at: file for at, file in enumerate(commit.files) if file.path.endswith(_MAY_BE_GENERATED)}
    shown = {
        (folder, rank)
        for file in possible.values()
        for folder, rank in _sites_shown_by(f"/{file.path}")
        if not any(text in file.hunks for text in GENERATORS[rank].look_alikes)
    }
    innermost_first = sorted(shown, key=lambda site: (-len(site[0]), site))
    sites = [(folder, GENERATORS[rank]) for folder, rank in innermost_first]
    in_commit = {generator.name for _, generator in sites}

    @cache
    def generators_around(folder: str) -> list[Generator]:
        return [generator for site, generator in sites if _holds(site, generator, folder)]

    origins = {}
    for at, file in possible.items():
        path = f"/{file.path}"
        around = generators_around(path[: path.rindex("/") + 1])
        origin = _origin_by_path(path) or _page_origin(file, around) or _other_origin(file, around, in_commit)
        if origin:
            origins[at] = origin
    if origins and commit.built_from:
        for at, file in enumerate(commit.files):
            if _is_build_stamp(file, commit.revision):
                origins[at] = Origin(_BUILD_STAMP, Role.BUILD_PRODUCT)
    return origins


def _page_origin(file: FileChange, around: list[Generator]) -> Origin | None:
    path = f"/{file.path}"
    if not path.endswith(HTML) or _is_template(file):
        return None
    may_be_signed = _ANY_SIGN.search(file.hunks.encode()) is not None
    for generator in GENERATORS:
        is_in_its_site = bool(around) and generator is around[0]
        if generator.writes_html and (is_in_its_site or (may_be_signed and generator.signed(file))):
            return Origin(generator, _page_role(path, tuple(generator.roles.items())))
    return None


def _other_origin(file: FileChange, around: list[Generator], in_commit: set[str]) -> Origin | None:
    sites = Sites(in_commit, [generator.name for generator in around])
    for generator in GENERATORS:
        role = generator.other_file_role(file, sites) if generator.other_file_role else None
        if role is not None:
            return Origin(generator, role)
    return None


@lru_cache(REMEMBERED_PATHS)
def _origin_by_path(path: str) -> Origin | None:
    for pattern, generator, role in _OWN_FILES:
        if pattern.search(path):
            return Origin(generator, role)
    return None


@lru_cache(REMEMBERED_PATHS)
def _page_role(path: str, roles: tuple[tuple[str, Role], ...]) -> Role:
    return next((role for pattern, role in roles if re.search(pattern, path)), Role.PAGE)


@lru_cache(REMEMBERED_PATHS)
def _sites_shown_by(path: str) -> tuple[tuple[str, int], ...]:
    """Folders, each with its generator's place in GENERATORS."""
    return tuple((found[1], rank) for rank, pattern in _SITES if (found := pattern.match(path)))


def _holds(site: str, generator: Generator, folder: str) -> bool:
    return folder.startswith(site) if generator.site_has_subfolders else folder == site


def _is_template(file: FileChange) -> bool:
    is_in_template_folder = _TEMPLATE_FOLDER.search(f"/{file.path}") is not None
    return is_in_template_folder or any(sign in file.hunks for sign in _TEMPLATE_SIGNS)


def _is_build_stamp(file: FileChange, revision: str) -> bool:
    """A file that holds nothing but the revision that the site was built from."""
    is_one_line = file.plus == 1 and file.minus <= 1 and "\n " not in file.hunks
    return is_one_line and f"\n+{revision}" in file.hunks
