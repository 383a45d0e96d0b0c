"""Whom a file is for. Only those for the project's users have a public interface."""

import re
from enum import StrEnum
from functools import cached_property

from indexer.code.c_family import C
from indexer.code.languages import is_test, language_of
from indexer.index.interface import Field, Index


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
    r"|^(?:[\w-]+/)?(?:scripts|docs)/|^(?:tools?|ci|dev|docker|bin|bench|build[\w-]*|cmake|conda|packaging)/"
    r"|(?:^|/)(?:setup|noxfile|__main__)\.py$|\.config\.[cm]?[jt]s$"
)
_INSIDE = r"(?:^|/)(?:internal|impl|private|details?)/|_(?:impl|internal|private)\.h\w*$|\.px[di]$"


class Audiences:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._known: dict[str, Audience] = {}

    def of(self, path: str) -> Audience:
        if path not in self._known:
            self._known[path] = self._find(path)
        return self._known[path]

    def _find(self, path: str) -> Audience:
        language = language_of(path)
        if is_test(path):
            return Audience.TESTS
        if re.search(_EXAMPLES, path):
            return Audience.EXAMPLES
        if re.search(_TOOLS, path) or not (language.interface or language.rules is C):
            return Audience.TOOLS
        is_private_header = language.is_header and "include/" not in path and self._has_include_folder
        if not language.interface or is_private_header or re.search(_INSIDE, path):
            return Audience.IMPLEMENTATION
        return Audience.USERS

    @cached_property
    def _has_include_folder(self) -> bool:
        """A project that has one publishes only the headers in it."""
        paths = self._index.vocabulary(Field.PATH, "include/", whole=False)
        return any(re.search(r"(?:^|/)include/", path) and not re.search(_TOOLS, path) for path in paths)
