"""Two ways in which Python offers a name, or withholds it, that no single line's rule can tell."""

import re
from collections.abc import Iterator, Sequence

from indexer.code.blocks import indent_of
from indexer.code.declarations import Kind, declarations_in_file, end_of
from indexer.code.languages import language_of
from indexer.code.prose import blank_prose

_LITERAL_ALL = (
    r"""(?m)^__all__(?:: [^=\n]++| )= [\[(]((?:[\s,]++|#.*+|"\w++"|'\w++')*+)[\])][ \t]*+(?:#.*)?$"""
)


def is_offered_to_star(text: Sequence[str | None], name: str) -> bool:
    """Whether `import *` takes it from this module. An `__all__` that is computed may hold anything."""
    whole = "\n".join("\0" if line is None else line.rstrip() for line in text)
    uses = len(re.findall(r"""(?<![\w.'"])__all__""", whole))
    listed = re.search(_LITERAL_ALL, whole) if uses == 1 else None
    names = re.findall(r"""["'](\w+)["']""", re.sub("#.*", "", listed[1])) if listed else []
    if names:  # an empty one is there for a decorator to fill
        return name in names
    return bool(uses) or not name.startswith("_")


def sets_on_self(path: str, text: Sequence[str | None], owner: str, name: str) -> bool:
    """Whether a method of the class assigns to that attribute, also among other targets."""
    lines = [line or "" for line in text]
    if not any(f"self.{name}" in line for line in lines):
        return False
    assignment = re.compile(
        rf"(?:^|[;:,=])\s*+self\.{re.escape(name)}(?: ?, ?[\w.]++)*+(?:: [^=]++| *+)=(?!=)"
    )
    for found in declarations_in_file(path, lines):
        if (found.name, found.kind) == (owner, Kind.CLASS):
            body = blank_prose(language_of(path), lines[found.line + 1 : end_of(path, lines, found)], False)
            if any(map(assignment.search, _own_statements(body))):
                return True
    return False


def _own_statements(body: list[str]) -> Iterator[str]:
    """Without what stands in brackets, where `=` names an argument, and without nested classes."""
    code, count = "\n".join(body), 1
    while count:  # brackets nest
        code, count = re.subn(r"[(\[{][^()\[\]{}]*+[)\]}]", "~", code)
    nested_at = None
    for line in filter(None, code.split("\n")):
        if nested_at is not None and indent_of(line) > nested_at:
            continue
        nested_at = indent_of(line) if line.lstrip().startswith("class ") else None
        if nested_at is None:
            yield line
