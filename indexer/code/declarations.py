"""What a file's hunks, or its plain lines, declare. Search and the index ask here."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from indexer.code.languages import language_of
from indexer.code.prose import blank_prose
from indexer.code.rules import Kind, split_list
from indexer.code.scanner import HIDDEN, NEUTRAL_LINE, Declaration, Scanner, indent_of

__all__ = [
    "HIDDEN",
    "Declaration",
    "Kind",
    "candidate_names",
    "declarations_in_file",
    "end_of",
    "find_declarations",
]


def find_declarations(path: str, lines: Sequence[str], side: str) -> list[Declaration]:
    """Those on the changed lines of one side ("-" or "+") and on context lines. `lines` are a file's hunks."""
    if not language_of(path).rules.rules:
        return []
    scanner = Scanner(path, _indent_step(lines))
    top_line = None
    for header, body in _hunks(lines):
        heading = header.partition(" @@ ")[2].rstrip()
        if not re.match(r"@@ -[01][, ]", header):
            scanner.skip_gap(heading, is_same_block=top_line is not None and top_line.startswith(heading))
        numbers = [at for at in body if lines[at][:1] in (side, " ", "")]
        scanner.read(numbers, [lines[at][1:] for at in numbers]) if numbers else None
        old_top_lines = (lines[at][1:] for at in reversed(body) if re.match(r"[- ][A-Za-z_$]", lines[at]))
        top_line = next(old_top_lines, heading)
    return scanner.found


def declarations_in_file(path: str, lines: Sequence[str]) -> list[Declaration]:
    """`lines` are plain text. Blank lines may stand for text that is not known."""
    scanner = Scanner(path)
    if lines:
        scanner.read(range(len(lines)), lines)
    return scanner.found


def end_of(path: str, lines: Sequence[str], declaration: Declaration) -> int:
    """The index just past the last non-blank line of a definition in plain `lines`."""
    start = declaration.line
    rest = lines[start:]
    codes = blank_prose(language_of(path), rest, is_fragment=False)
    indent = indent_of(rest[0])
    end = 1
    for at in range(1, len(rest)):
        text, previous = codes[at].lstrip(), codes[end - 1]
        if declaration.kind == Kind.MACRO and not previous.endswith("\\"):
            break
        if not text or (text.startswith("#") and declaration.kind != Kind.MACRO):
            continue
        if indent_of(codes[at]) > indent or re.match(NEUTRAL_LINE, text) or previous.endswith("\\"):
            if previous.endswith((";", "}")) and indent_of(previous) == indent and end > 0 and text[0] != ")":
                break  # it was complete
            end = at + 1
        elif (
            text.startswith("}")
            and indent_of(codes[at]) == indent
            and not previous.endswith(";" * (end == 1) or "\n")
        ):
            return start + at + 1
        else:
            break
    return start + end


def candidate_names(path: str, hunks: str) -> set[tuple[str, Kind]]:
    """Every name that `find_declarations` finds on a changed line, but for constructors, and a few more."""
    language = language_of(path)
    tables = [language.rules] if language.rules.rules else []
    if any(cue in hunks for cue in language.list_cues):
        tables.append(language.list_rules)
    names = set()
    for table in tables:
        for found in table.match_changed(hunks):
            kind = found.rule.kind
            if kind is None or kind == Kind.CONSTRUCTOR:
                continue
            if found.name:
                names.add((found.name, kind))
            if found.list:
                listed_kind = Kind.CONSTANT if kind == Kind.ENUM else kind
                names.update((name, listed_kind) for name, _ in split_list(found.list))
    return names


def _hunks(lines: Sequence[str]) -> Iterator[tuple[str, range]]:
    """Each hunk's header, and the numbers of its lines."""
    starts = [at for at, line in enumerate(lines) if line.startswith("@@")]
    for start, end in pairwise([*starts, len(lines)]):
        yield lines[start], range(start + 1, end)


def _indent_step(lines: Sequence[str]) -> int:
    """By how much this file indents a block, going by the blocks that open in its hunks."""
    steps = Counter(
        indent_of(inner[1:]) - indent_of(outer[1:])
        for outer, inner in pairwise(lines)
        if outer.endswith(("{", ":")) and not outer.startswith("@@")
    )
    return 2 if steps[2] > steps[4] else 4
