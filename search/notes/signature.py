"""A declaration's whole signature, on one line and without comments or body."""

import re
from collections.abc import Sequence

from indexer.code.declarations import Declaration, Kind
from indexer.code.languages import Language

UNSEEN = "…"
"""Ends a signature whose rest no diff shows."""
CALLABLES = (Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR)

TOKEN = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)'|\w++|::|->|=>|\.\.\.|\*\*|\S""")
MOST_SIGNATURE_LINES = 80
_GOES_ON = (",", "=", "<", "extends", "implements", "throws", "::")
_CONTINUES = (":", "extends ", "implements ", "throws ", "const", "noexcept", "->")
_LOOSE_BLANK = re.compile(r"(?<=[(\[]) |,? (?=[)\]])|,(?=\)[^,)\]]*$)")


def read_signature(language: Language, text: Sequence[str | None], found: Declaration) -> str:
    if found.kind == Kind.MACRO and "define" in (text[found.line] or ""):
        return _of_macro(text[found.line : found.line + MOST_SIGNATURE_LINES], found.name)
    statement = _statement(language, text, found)
    if found.kind not in (*CALLABLES, Kind.CLASS, Kind.ENUM):
        return statement.rstrip(";,")
    # `Gear(int n) : teeth_(n) {` and `def turn(): pass` end at the colon, and `class A : B {` does not.
    ends_at_colon = language.file_is_module or (language.is_header and found.kind in CALLABLES)
    depth = 0
    for token in TOKEN.finditer(statement):
        word = token[0]
        if depth == 0 and (word in ("{", ";") or (word == ":" and ends_at_colon)):
            return statement[: token.start()].rstrip()
        depth += (word in ("(", "[")) - (word in (")", "]"))
    return statement


def _of_macro(lines: Sequence[str | None], name: str) -> str:
    joined = " ".join((line or "").rstrip("\\ \r") for line in lines)
    parameters = re.search(rf"\b{re.escape(name)}(\([^)]*\))?", joined)
    return " ".join(f"#define {parameters[0] if parameters else name}".split())


def _statement(language: Language, text: Sequence[str | None], found: Declaration) -> str:
    """A value that takes several lines is left out."""
    lines = _type_above(text, found) if language.has_overloads else []
    depth = 0
    is_value = found.kind not in (*CALLABLES, Kind.CLASS, Kind.ENUM, Kind.TYPE)
    for at in range(found.line, min(found.line + MOST_SIGNATURE_LINES, len(text) + 1)):
        line = text[at] if at < len(text) else None
        if line is None:
            lines.append(UNSEEN)
            break
        bare = line
        if "#" in line or "/" in line or '"' in line or "'" in line:
            line, bare = re.sub(language.prose, _without_comment, line), re.sub(language.prose, "", line)
        lines.append(line.strip(" \t\r\0\\"))
        depth += bare.count("(") + bare.count("[") - bare.count(")") - bare.count("]")
        following = ((text[at + 1] if at + 1 < len(text) else None) or "").lstrip()
        if is_value:
            is_open = depth > 0 or bare.rstrip().endswith(("{", "=", "\\"))
            return " ".join((lines[0].partition("=")[0] if is_open else lines[0]).split())
        has_ended = "{" in bare or ";" in bare or bare.rstrip().endswith(":")
        if depth <= 0 and (
            has_ended or not (lines[-1].endswith(_GOES_ON) or following.startswith(_CONTINUES))
        ):
            break
    return _LOOSE_BLANK.sub("", " ".join(" ".join(lines).split()))


def _type_above(text: Sequence[str | None], found: Declaration) -> list[str]:
    """A long function's type may stand on a line of its own."""
    starts_with_name = found.kind in (Kind.FUNCTION, Kind.METHOD) and (
        text[found.line] or ""
    ).lstrip().startswith(f"{found.name}(")
    above = (text[found.line - 1] or "").strip() if starts_with_name and found.line else ""
    return [above] if re.fullmatch(r"\w[^;{}()]*[\w>*&]", above) else []


def _without_comment(found: re.Match[str]) -> str:
    """A longer text gets double quotes, since a single one may also start a Rust lifetime."""
    prose = found[0]
    if prose[0] in "#/":
        return ""
    return (
        '"{}"'.format(prose[1:-1].replace('"', "'"))
        if prose[0] == "'" and len(prose) != 3 and "\\" not in prose
        else prose
    )
