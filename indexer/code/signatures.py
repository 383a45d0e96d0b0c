"""Finds the functions whose parameters changed on lines of their own, below the line with the name."""

from collections.abc import Iterator, Sequence

from indexer.code.languages import find_declared, language_of

_LONGEST_SIGNATURE = 60  # lines


def changed_parameters(path: str, lines: Sequence[str]) -> Iterator[tuple[str, int]]:
    """(name, line) for each changed hunk line inside the parentheses of a declaration that itself stays."""
    for side in "-+":
        name, depth, start = None, 0, 0
        for at, line in enumerate(lines):
            marker, text = line[:1], line[1:]
            opened = text.count("(") - text.count(")")
            if line.startswith("@@"):
                name, depth, start = _declared_in_heading(path, lines, at), 1, at
            elif marker not in (" ", side):
                continue
            elif name and depth > 0 and at - start <= _LONGEST_SIGNATURE:
                if marker == side:
                    yield name, at
                depth += opened
            else:
                may_open_parameters = opened > 0 and marker == " " and "=" not in text.partition("(")[0]
                name = find_declared(path, text) if may_open_parameters else None
                depth, start = opened, at


def _declared_in_heading(path: str, lines: Sequence[str], number: int) -> str | None:
    """Git repeats the enclosing declaration in a hunk's header. Its name, if the hunk starts within it."""
    heading = lines[number].partition(" @@ ")[2]
    first_line = lines[number + 1][1:] if number + 1 < len(lines) else ""
    starts_in_parameters = language_of(path).starts_in_parameters
    if starts_in_parameters and starts_in_parameters(heading, first_line):
        return find_declared(path, heading)
    return None
