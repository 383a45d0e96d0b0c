"""Whom a file is for. Only those for the project's users have a public interface."""

import re
from enum import StrEnum
from functools import cache
from itertools import batched, islice

from indexer.code.c_family import C
from indexer.code.languages import is_test, language_of
from indexer.index.interface import MOST_PATHS, Field, Index, Selection
from search.query.repositories import Repositories


class Audience(StrEnum):
    """The values follow a number, as in "3 test files"."""

    USERS = "public"
    TESTS = "test"
    EXAMPLES = "example"
    IMPLEMENTATION = "implementation"
    TOOLS = "other"


# Deeper down, the last few are often names of packages.
_EXAMPLES = (
    r"(?:^|/)(?<!org/)(?<!com/)(?:examples?|samples?|demos?|tutorials?)/|^(?:apps|docs?|gallery|notebooks)/"
)
_TOOLS = (
    r"(?:^|/)(?:\.[^/]+|3rdparty|third_?party|vendor|node_modules|benchmarks?|jmh)/"
    r"|^(?:[\w-]+/)?(?:scripts|docs)/|^(?:tools?|ci|dev|docker|bin|bench|build(?:[-_][\w-]*)?|cmake|conda|packaging)/"
    r"|(?:^|/)(?:setup|noxfile|__main__)\.py$|\.config\.[cm]?[jt]s$"
)
_INSIDE = r"(?:^|/)(?:internal|impl|private|details?|migrations)/|_(?:impl|internal|private)\.h\w*$|\.px[di]$"
_PATHS_PER_LOOK = 200


class Audiences:
    def __init__(self, index: Index, repositories: Repositories) -> None:
        self._index = index
        self._repositories = repositories
        self.of = cache(self._find)
        self._has_path = cache(self._look_for_path)

    def _find(self, repo: str, path: str) -> Audience:
        language = language_of(path)
        if is_test(path):
            return Audience.TESTS
        if re.search(_EXAMPLES, path):
            return Audience.EXAMPLES
        # Beside a package, a module at the top is a script.
        is_script = path.endswith(".py") and "/" not in path and self._has_path(repo, "/__init__.py")
        if is_script or re.search(_TOOLS, path) or not (language.interface or language.rules is C):
            return Audience.TOOLS
        # A project that has such a folder publishes only the headers in it.
        is_private_header = language.is_header and "include/" not in path and self._has_path(repo, "include/")
        if not language.interface or is_private_header or re.search(_INSIDE, path):
            return Audience.IMPLEMENTATION
        return Audience.USERS

    def _look_for_path(self, repo: str, part: str) -> bool:
        """One that holds this text, outside its tests and tools."""
        paths = self._index.vocabulary(Field.PATH, part, whole=False)
        own = (
            path
            for path in sorted(paths)
            if part in path and not re.search(_TOOLS, path) and not is_test(path)
        )
        in_repository = self._repositories.terms(repo)
        selections = (
            Selection([[(Field.PATH, path) for path in some], in_repository])
            for some in batched(islice(own, MOST_PATHS), _PATHS_PER_LOOK, strict=False)
        )
        return any(self._index.totals(selection).commits for selection in selections)
