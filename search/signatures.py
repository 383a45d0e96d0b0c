"""Finds the definitions whose parameters changed on lines of their own, below the line with the name."""

from collections.abc import Iterator

from search.definitions import find_defined
from search.lines import Lines

_LONGEST_SIGNATURE = 60  # lines


def changed_parameters(lines: Lines) -> Iterator[tuple[str, int]]:
    """(name, line) for each changed line inside the parentheses of a definition that itself stays."""
    for side in "-+":
        name, depth, start = None, 0, 0
        for at, raw in enumerate(lines.raw):
            text = raw[1:]
            if raw.startswith("@@"):
                name, depth, start = _open_above(lines, at), 1, at
            elif raw[:1] not in (" ", side):
                continue
            elif name and depth > 0 and at - start <= _LONGEST_SIGNATURE:
                if raw[0] == side:
                    yield name, at
                depth += text.count("(") - text.count(")")
            else:
                depth, start = text.count("(") - text.count(")"), at
                name = (
                    lines.declares(at)
                    if depth > 0 and raw[0] == " " and "=" not in text.partition("(")[0]
                    else None
                )


def _open_above(lines: Lines, number: int) -> str | None:
    """Git names the enclosing definition in the header. In Python, the indent tells its parameters."""
    heading = lines.raw[number].partition(" @@ ")[2]
    first = lines.raw[number + 1][1:] if number + 1 < len(lines.raw) else ""
    is_parameter = first.endswith(",") and len(first) - len(first.lstrip()) == 4 and "(" not in first
    if heading.startswith(("def ", "async def ")) and heading.endswith("(") and is_parameter:
        return find_defined(lines.file.path, heading)
    return None
