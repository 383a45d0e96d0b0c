"""Finds the permalink of each mail in an mbox, which carries none."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise

from crawler.ponymail.api import Listed
from crawler.ponymail.mending import body_start
from indexer.mbox import split_mbox

_END_MARK = b"From dsearch Thu Jan  1 00:00:00 1970\nSubject: end\n"
_MESSAGE_ID = re.compile(rb"^message-id:[ \t]*(?:\r?\n[ \t]+)?([^\r\n]*)", re.IGNORECASE | re.MULTILINE)


def message_id(raw: bytes) -> str:
    found = _MESSAGE_ID.search(raw, 0, body_start(raw))
    return found[1].strip().decode(errors="replace") if found else ""


def by_message_id(listing: list[Listed]) -> dict[str, Listed]:
    """Only the mails that a Message-ID names beyond doubt."""
    uses = Counter(mail.message_id for mail in listing)
    return {mail.message_id: mail for mail in listing if mail.message_id and uses[mail.message_id] == 1}


def match_mbox(
    read: Callable[[], Iterable[bytes]], known: dict[str, Listed], *, is_whole: bool
) -> Iterator[tuple[bytes, Listed | None]]:
    """Each whole mail, with its entry in the listing unless there is none or two could claim it."""
    uses = Counter(map(message_id, _whole_mails(read(), is_whole)))
    for raw in _whole_mails(read(), is_whole):
        name = message_id(raw)
        yield raw, known.get(name) if uses[name] == 1 else None


def _whole_mails(pieces: Iterable[bytes], is_whole: bool) -> Iterator[bytes]:
    """A mail is whole when another follows it, so a whole transfer gets a mark to stand for one."""
    mails = split_mbox(chain(pieces, [_END_MARK] if is_whole else []))
    return (mail for mail, _following in pairwise(mails) if isinstance(mail, bytes))
