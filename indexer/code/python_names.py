"""Two ways in which Python offers a name, or withholds it, that no single line's rule can tell."""

import re
from collections.abc import Sequence

from indexer.code.declarations import Kind, declarations_in_file, end_of

_LITERAL_ALL = (
    r"""(?m)^__all__(?:: [^=\n]++| )= [\[(]((?:[\s,]++|#.*+|"\w++"|'\w++')*+)[\])][ \t]*+(?:#.*)?$"""
)


def is_offered_to_star(text: Sequence[str | None], name: str) -> bool:
    """Whether `import *` takes it from this module. An `__all__` that is computed may hold anything."""
    whole = "\n".join("\0" if line is None else line.rstrip() for line in text)
    uses = len(re.findall(r"""(?<![\w.'"])__all__""", whole))
    listed = re.search(_LITERAL_ALL, whole) if uses == 1 else None
    if listed:
        return name in re.findall(r"""["'](\w+)["']""", re.sub("#.*", "", listed[1]))
    return bool(uses) or not name.startswith("_")


def sets_on_self(path: str, text: Sequence[str | None], owner: str, name: str) -> bool:
    """Whether a method of the class assigns to that attribute, also among other targets."""
    lines = [line or "" for line in text]
    if not any(f"self.{name}" in line for line in lines):
        return False
    target = rf"\bself\.{re.escape(name)}(?: ?, ?[\w.]++)*+(?:: [^=]++| *+)=(?!=)"
    assignment = re.compile(rf"(?:\s*+|[^#(]*[;:,=] ?|\s*+def .*\): ){target}")
    classes = (
        one for one in declarations_in_file(path, lines) if (one.name, one.kind) == (owner, Kind.CLASS)
    )
    return any(any(map(assignment.match, lines[one.line : end_of(path, lines, one)])) for one in classes)
