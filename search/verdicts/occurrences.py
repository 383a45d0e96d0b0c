"""Where a symbol stands on a file's changed lines."""

import re
from typing import NamedTuple

from indexer.model import FileChange
from search.query.matcher import Matcher
from search.verdicts.lines import Lines
lazy from indexer.sites.markup import named_in_markup  # its patterns take milliseconds to compile

_NAME = re.compile(r"\w+(?:(?:::|\.)~?\w+)*")


class Occurrences(NamedTuple):
    by_line: dict[int, int]
    only_in_markup: set[int]
    """The lines of a generated page that hold it where no reader meets it, as in an anchor."""


def may_hold(file: FileChange, matcher: Matcher) -> bool:
    """A quick test, before the file is split into lines."""
    if not file.hunks:
        return False
    texts = [file.hunks]
    if file.rendering:
        texts += [file.rendering.text, file.rendering.hunks, " ".join(file.rendering.declared.values())]
    return any(map(matcher.may_match, texts))


def find_occurrences(lines: Lines, matcher: Matcher) -> Occurrences:
    possible = [
        at for at in matcher.possible_lines(lines.file.compared_hunks) if lines.side(at) in ("+", "-")
    ]
    as_written = {at: len(matcher.spans(lines.written(at))) for at in possible}
    if not lines.file.rendering:
        return Occurrences({at: count for at, count in as_written.items() if count}, set())
    found = Occurrences({}, set())
    for at in lines.changed:
        written, read = as_written.get(at, 0), _count_as_read(lines, at, matcher)
        if not written and not read:
            continue
        if not lines.file.is_generated:
            found.by_line[at] = max(read, written)
            continue
        found.by_line[at] = read or written
        if not read and not lines.file.rendering.hunks and not _is_in_link(lines.written(at), matcher):
            found.only_in_markup.add(at)
    return found


def _count_as_read(lines: Lines, number: int, matcher: Matcher) -> int:
    """In the line's text without markup, else in the qualified name that the line documents."""
    count = len(matcher.spans(lines.readable[number])) if lines.readable else 0
    rendering = lines.file.rendering
    if not count and rendering and number in rendering.declared:
        return len(matcher.spans(rendering.declared[number]))
    return count


def _is_in_link(markup: str, matcher: Matcher) -> bool:
    return bool(matcher.spans(named_in_markup(markup)))


def declares(lines: Lines, number: int, matcher: Matcher) -> bool:
    def is_sought(name: str | None) -> bool:
        if not name:
            return False
        # A regular expression or a phrase may take in more of the line than the name.
        text = lines.text(number)
        return any(end == len(name) for _, end in matcher.spans(name)) or any(
            name in _NAME.findall(text, start, end) for start, end in matcher.spans(text)
        )

    return any(map(is_sought, lines.may_declare(number))) and is_sought(lines.declares(number))
