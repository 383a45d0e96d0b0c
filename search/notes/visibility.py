"""Whether a declaration is public, going by its own line and by what encloses it."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from indexer.code.declarations import HIDDEN, Declaration, Kind
from indexer.code.languages import language_of, module_of
from search.summary.file_text import Hint
from search.verdicts.lines import Lines

_ACCESS_LABEL = re.compile(r"(\s*)(public|protected|private)(?: \w+)? ?:(?!:)")
_INNER_NAMESPACES = frozenset({"internal", "impl", "detail", "details"})


def is_exported(
    path: str, text: Sequence[str | None], found: Declaration, enclosing: Declaration | None
) -> bool:
    """`enclosing` is its class, if that was seen. Whether the class itself is public is not asked."""
    language = language_of(path)
    if not language.interface or not _INNER_NAMESPACES.isdisjoint(found.namespace):
        return False
    if found.kind == Kind.IMPORT:
        return _is_reexport(path, found) and not _is_used(text, found)
    if enclosing and enclosing.kind == Kind.ENUM and found.kind == Kind.CONSTANT and not language.is_header:
        return True
    if language.is_header and found.scope and _is_private_member(text, found, enclosing):
        return False
    opening = (text[enclosing.line] or "") if enclosing else HIDDEN * bool(found.scope)
    return language.interface.is_exported(found.name, text[found.line] or "", opening)


def is_exported_in_diff(lines: Lines, found: Declaration) -> bool:
    """With its classes and its module, as far as the hunks show them."""
    path, side = lines.file.path, "-" if lines.side(found.line) == "-" else "+"
    text = lines.on_one_side(side)
    above = (other for other in reversed(lines.declarations(side)) if other.line < found.line)
    enclosing = next((other for other in above if (*other.scope, other.name) == found.scope), None)
    if any(part.startswith("_") for part in (*module_of(path), *found.scope)):
        return False
    return is_exported(path, text, found, enclosing) and (
        not enclosing or is_exported_in_diff(lines, enclosing)
    )


def _is_reexport(path: str, found: Declaration) -> bool:
    """A package's own file offers what it imports from the project. Any other file only uses it."""
    if language_of(path).separator == "::":
        return True
    is_from_project = found.target.partition(".")[0] in ("", *module_of(path)[:1]) and "." in found.target
    return is_from_project and not found.name.startswith("_") and PurePosixPath(path).stem == "__init__"


def _is_used(text: Sequence[str | None], found: Declaration) -> bool:
    """A package's file with code of its own imports names for that code too. `__all__` tells them apart."""
    others = [line for at, line in enumerate(text) if line and found.name in line and at != found.line]
    if any(f'"{found.name}"' in line or f"'{found.name}'" in line for line in others):
        return False
    code = (line.partition("#")[0] for line in others if not line.startswith(("from ", "import ", '"""')))
    return any(
        found.name in re.findall(r"(?<![\w.])\w+(?=[(.\[,:)\]]|$)", line)
        and not re.fullmatch(r"\s*\w+,?", line)
        for line in code
    )


def _is_private_member(text: Sequence[str | None], found: Declaration, enclosing: Declaration | None) -> bool:
    """By the last label above it that is not a nested class's. Where that is unseen, it counts as public."""
    own = text[found.line] or ""
    indent = len(own) - len(own.lstrip())
    for above in reversed(text[enclosing.line + 1 if enclosing else 0 : found.line]):
        if above is None:
            return False
        if ":" in above and (label := _ACCESS_LABEL.match(above)) and len(label[1]) <= indent:
            return label[2] == "private"
    if not enclosing or enclosing.kind != Kind.CLASS or isinstance(text[enclosing.line], Hint):
        return False
    before_name = (text[enclosing.line] or "").partition(f" {enclosing.name}")[0]
    return "class" in before_name.rpartition(">")[2].split()
