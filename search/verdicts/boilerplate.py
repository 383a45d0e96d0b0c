"""Finds the first line of a file that says something of its own, past the licence and other boilerplate."""

import re
from collections.abc import Iterator, Sequence

# The patterns are compiled on first use, since a search for a symbol needs none.
_COMMENT_OR_LINE = r"""(?xm)
    (?P<comment>
        (?s: /\*.*?(?:\*/|\Z) | \{\#.*?(?:\#\}|\Z) | \"\"\".*?(?:\"\"\"|\Z) ) .*
      | (?:<\?xml[^>\n]*>)? (?: (?s:<!--.*?(?:-->|\Z)) .* \n? )+   # some give each line a comment of its own
      | \.\.[ ].* (?: \n (?:[ \t].*|$) )*                          # reStructuredText
      | (?P<sign> \#(?![a-z]) | // | -- | ; | % | :: | (?i:@?rem\b) ) .* (?: \n (?P=sign) .* )*
    )
    | \S.*
"""
_LICENCE = (
    r"(?i)copyright|spdx-|licensed (?:to|under)|(?:under the|this|public) licen[cs]e|licen[cs]e file"
    r"|/licenses/|all rights reserved|permission is hereby|redistributions? (?:and|of|in)"
    r"|free software|warrant(?:y|ies)"
)
_SAYS_NOTHING = r"""(?x)
      [\W_]*$ | r\"\"\"$ | \#!(?!\[) | <\?xml | <\?php$ | <!(?i:doctype) | @echo[ ]off | set[ ]-\w+
    | \W* (?: -\*- | (?:en)?coding[:=] | (?:vim|pylint|ruff|flake8|mypy|isort|fmt|type): | eslint- | noqa )
    | .*(?:DO[ ]NOT[ ]EDIT|(?i:all[ ]rights[ ]reserved)) | \W*[\\@]file\b
    | \#[ ]*(?:ifndef|endif|include|pragma)\b | \#define[ ]\w+$
    | (?:package|import|use|using[ ]namespace)[ ] | from[ ]\S+[ ]import[ ] | namespace[ ][\w:]+[ ]\{$
"""


def first_telling_line(lines: Sequence[str]) -> int | None:
    """Its place among a file's first lines. An import or the like must do if there is nothing better."""
    fallback = None
    for at in _outside_licence(lines):
        line = lines[at].strip()
        if not re.match(_SAYS_NOTHING, line):
            return at
        if fallback is None and line[:1].isalpha():
            fallback = at
    return fallback


def _outside_licence(lines: Sequence[str]) -> Iterator[int]:
    """A comment is judged as a whole, since most lines of a licence do not look like one."""
    text = "\n".join(lines)
    for piece in re.finditer(_COMMENT_OR_LINE, text):
        if piece["comment"] and re.search(_LICENCE, piece[0]):
            continue
        first = text.count("\n", 0, piece.start())
        yield from range(first, first + piece[0].rstrip().count("\n") + 1)
