"""Qualified names: as a query spells them, and as a path and a scope give them."""

import re
from pathlib import PurePosixPath

from indexer.code.declarations import HIDDEN
from indexer.code.languages import language_of, module_of
from indexer.index.words import fold, split_name

Parts = tuple[str, ...]

# A module's name may start with a digit, as a migration's does.
# Go writes an import path first, Javadoc writes `Type#member`, and people add parentheses to a function.
_NAME = re.compile(r"(?:[\w.-]+\.[a-z]+/(?:[\w.-]+/)*|::|@)?([^\W\d]\w*(?:(?:\.|::|#)\w+)*)(?:\(\))?")
_SIDE_FOLDERS = re.compile(
    r"(?:^|/)(?:3rdparty|third_?party|vendor|examples?|apps|docs?|tutorials|bench\w*)/"
)


def parse_name(text: str) -> Parts:
    """Empty when the text is no name."""
    found = _NAME.fullmatch(text)
    return split_name(found[1].replace("#", ".")) if found else ()


def name_of_file(path: str) -> Parts:
    """The name by which code imports the file itself: a Python module, a Java class. Otherwise empty."""
    language = language_of(path)
    if language.file_declares_stem:
        return (*module_of(path), PurePosixPath(path).stem)
    return module_of(path) if language.file_is_module else ()


def spelled(path: str, parts: Parts) -> str:
    return language_of(path).separator.join(part for part in parts if part != HIDDEN)


def ends_with(name: Parts, ending: Parts, *, exactly: bool = True) -> bool:
    if len(ending) > len(name):
        return False
    pairs = zip(reversed(name), reversed(ending), strict=False)
    return all(
        HIDDEN in (ours, theirs) or ours == theirs or (not exactly and fold(ours) == fold(theirs))
        for ours, theirs in pairs
    )


def fits(known: Parts, seen: Parts) -> bool:
    """Whether two scopes may be the same, though a hunk hid a level of one."""
    if HIDDEN not in known and HIDDEN not in seen:
        return known == seen
    patterns = [re.escape(".".join(scope)).replace(re.escape(HIDDEN), ".+") for scope in (known, seen)]
    return bool(re.fullmatch(patterns[0], ".".join(seen)) or re.fullmatch(patterns[1], ".".join(known)))


def is_compound(word: str) -> bool:
    """`gear_ratio` and `GearBox` are made-up names, but `initialize` is anyone's."""
    return "_" in word or word[1:] != word[1:].lower()


def is_copy_of(path: str, original: str) -> bool:
    """Whether it may lie in a copy of the whole tree, such as an unpacked release."""
    return path.endswith(f"/{original}")


def is_aside(path: str) -> bool:
    """Examples and other projects' code are seldom what a name means."""
    return _SIDE_FOLDERS.search(path) is not None
