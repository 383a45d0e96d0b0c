"""Splits an mbox stream into mails, in memory bounded by the size limit of one mail."""

import re
from collections.abc import Iterable, Iterator

from indexer import limits
from indexer.errors import LimitExceeded

# Some servers leave "From " in bodies unquoted, so a separator is bare or has a time, and a header follows.
# The fixed date of `git format-patch` marks an attached patch, not another mail.
_FROM_LINE = (
    rb"From (?![0-9a-f]{40,64} Mon Sep 17 00:00:00 2001)"
    rb"(?:-?[ \r]{0,2}|(?=[^\n]{0,500}?\d:\d\d)[^\n]{1,600}+)\n(?=>?[!-9;-~]{1,80}+:)"
)
FROM_LINE = re.compile(_FROM_LINE)
_SEPARATOR = re.compile(rb"\n" + _FROM_LINE)
_LONGEST_SEPARATOR = 700
# Pony Mail quotes "From" before any white space; other servers only before a blank.
_QUOTED = re.compile(rb"\n>(>*+From(?:\s|\xc2[\x85\xa0]|\xe2\x80[\x80-\x8a\xa8\xa9\xaf]|\xe3\x80\x80))")


def split_mbox(chunks: Iterable[bytes]) -> Iterator[bytes | LimitExceeded]:
    """Yield each mail, unquoted and without its From_ line, or the reason why it was passed over."""
    pending = bytearray(b"\n")
    passing_over = False
    for chunk in chunks:
        searched = max(0, len(pending) - _LONGEST_SEPARATOR)
        pending += chunk
        start = 0
        for end, following in [found.span() for found in _SEPARATOR.finditer(pending, searched)]:
            if not passing_over:
                yield from _unquoted(bytes(pending[start:end]))
            start, passing_over = following, False
        del pending[:start]
        if len(pending) > limits.MAIL_BYTES and not passing_over:
            passing_over = True
            yield limits.mail_too_large()
        if passing_over:
            del pending[:-_LONGEST_SEPARATOR]
    if not passing_over:
        yield from _unquoted(bytes(pending[:-1] if pending.endswith((b"\n\n", b"\n\r\n")) else pending))


def without_from_line(raw: bytes) -> bytes:
    """A single mail as `split_mbox` would give it, so that both copies count as one."""
    found = FROM_LINE.match(raw)
    return raw[found.end() :] if found else raw


def _unquoted(mail: bytes) -> Iterator[bytes]:
    if mail and not mail.isspace():
        yield _QUOTED.sub(rb"\n\1", mail.removesuffix(b"\r"))
