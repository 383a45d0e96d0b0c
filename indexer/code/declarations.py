"""What a file's hunks, or its plain lines, declare. Search and the index ask here."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from indexer.code.blocks import HIDDEN, indent_of
from indexer.code.languages import language_of
from indexer.code.prose import blank_prose
from indexer.code.rules import Kind, split_list
from indexer.code.scanner import NEUTRAL_LINE, Declaration, Scanner

__all__ = [
    "HIDDEN",
    "Declaration",
    "Kind",
    "candidate_names",
    "declarations_in_file",
    "end_of",
    "find_declarations",
    "is_top_level",
]

_AT_START_OF_FILE = r"@@ -[01][, ]"
# A line two deep, or a statement four deep, where a class that indents by four has only members.
_INDENTED_BY_TWO = r".  [\w/@}]|.    (?:return\b|[a-z][\w.]*(?: ?\(| [-+]?= )).*[;{]$"
# A line or a heading, and what follows until its own side or the context is indented no further.
_BLOCK = (
    r"(?P<side>.)(?:@ [^@\n]++@@ )?(?P<indent>[ \t]{0,40}+)(?![ \t]).*"
    r"(?P<below>(?>(?:\n(?!@@|(?:(?P=side)| )(?!(?P=indent)[ \t])[ \t]*+[\w}]).*)*))"
)


def find_declarations(
    path: str, lines: Sequence[str], side: str, is_stripped: bool = False
) -> list[Declaration]:
    """Those on the changed lines of one side ("-" or "+") and on context lines. `lines` are a file's hunks.

    `is_stripped`: they lost their indentation, so each line is read alone, and members get a hidden scope.
    """
    if not language_of(path).rules.rules:
        return []
    scanner = Scanner(path, _indent_step(lines), is_stripped)
    last_top_line = None
    for header, body in _hunks(lines):
        heading = header.partition(" @@ ")[2].rstrip()
        if not re.match(_AT_START_OF_FILE, header):
            is_same_block = last_top_line is not None and last_top_line.startswith(heading)
            scanner.skip_gap(heading, is_same_block)
        numbers = [at for at in body if lines[at][:1] in (side, " ", "")]
        # A stripped line still shows after its sign whether it was indented, but a context line does not.
        texts = [lines[at] if is_stripped and lines[at][:1] == " " else lines[at][1:] for at in numbers]
        scanner.read(numbers, texts)
        old_lines = (lines[at][1:] for at in reversed(body) if lines[at][:1] != "+")
        last_top_line = next(filter(is_top_level, old_lines), heading)
    return scanner.found


def declarations_in_file(path: str, lines: Sequence[str]) -> list[Declaration]:
    """`lines` are plain text. Blank lines may stand for text that is not known."""
    scanner = Scanner(path)
    scanner.read(range(len(lines)), lines)
    return scanner.found


def end_of(path: str, lines: Sequence[str], declaration: Declaration) -> int:
    """The index just past the last non-blank line of a definition in plain `lines`."""
    codes = blank_prose(language_of(path), lines[declaration.line :], is_fragment=False)
    if declaration.kind == Kind.MACRO and codes[0].lstrip().startswith("#"):
        last = next((at for at, code in enumerate(codes) if not code.endswith("\\")), len(codes) - 1)
    else:
        last = _last_line_of_block(codes)
    return declaration.line + last + 1


def _last_line_of_block(codes: Sequence[str]) -> int:
    indent = indent_of(codes[0])
    last = depth = 0
    for at, code in enumerate(codes):
        text = code.lstrip()
        if not text or text.startswith("#"):
            continue
        is_outer = indent_of(code) <= indent
        if at and is_outer and not re.match(NEUTRAL_LINE, text) and not text.startswith("}"):
            break
        if indent_of(code) < indent and depth <= 0 and not text.startswith(")"):
            break
        last = at
        depth += text.count("{") - text.count("}")
        # In a Python body, a brace only ends a value.
        is_complete = text.endswith(";") or (text.endswith("}") and is_outer)
        if is_complete and depth <= 0:
            break
    return last


def candidate_names(path: str, hunks: str) -> set[tuple[str, Kind]]:
    """Every name that `find_declarations` finds on a changed line, but for constructors, and a few more."""
    language = language_of(path)
    if not language.rules.rules:
        return set()
    matches = list(language.rules.match_changed(hunks))
    for block in _list_blocks(language.list_cue, hunks):
        matches += language.list_rules.match_changed(block)
    names: set[tuple[str, Kind]] = set()
    for rule, name, _, listed, _ in matches:
        if rule.kind is None or rule.kind == Kind.CONSTRUCTOR:
            continue
        if name:
            names.add((name, rule.kind))
        if listed:
            kind = Kind.CONSTANT if rule.kind == Kind.ENUM else rule.kind
            names.update((name, kind) for name, _ in split_list(listed))
    return names


def _list_blocks(cue: str, hunks: str) -> Iterator[str]:
    """The lines below each line that may open a list. Bare names elsewhere are arguments."""
    cues = re.finditer(rf"(?:{cue}).*", hunks) if cue else ()
    for found in cues:
        start = hunks.rfind("\n", 0, found.start()) + 1
        if block := re.compile(_BLOCK).match(hunks, start):
            yield block["below"]


def is_top_level(line: str) -> bool:
    """As git picks the line for a hunk's heading."""
    return line[:1].isalpha() or line[:1] == "_"


def _hunks(lines: Sequence[str]) -> Iterator[tuple[str, range]]:
    """Each hunk's header, and the numbers of its lines."""
    starts = [at for at, line in enumerate(lines) if line.startswith("@@")]
    for start, end in pairwise([*starts, len(lines)]):
        yield lines[start], range(start + 1, end)


def _indent_step(lines: Sequence[str]) -> int | None:
    """By how much this file indents a block, going by the blocks that open or close in its hunks."""
    steps: Counter[int] = Counter()
    for first, second in pairwise(lines):
        if first.endswith(("{", ":")) and not first.startswith("@@"):
            steps[indent_of(second[1:]) - indent_of(first[1:])] += 1
        elif second.endswith(("  }", "  };")) and first.endswith((";", "}")):
            steps[indent_of(first[1:]) - indent_of(second[1:])] += 1
    if steps[2] or steps[4]:
        return 2 if steps[2] > steps[4] else 4
    return 2 if any(map(re.compile(_INDENTED_BY_TWO).match, lines)) else None
