"""The little that a crawl reads of mail: where each one ends, and its Message-ID."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from indexer.errors import LimitExceeded
from indexer.limits import HEADER_END
from indexer.mail.mbox import split_mbox

_MESSAGE_ID = re.compile(rb"^message-id:[ \t]*(?:\r?\n[ \t]+)?([^\r\n]*)", re.IGNORECASE | re.MULTILINE)


def whole_mails(pieces: Iterable[bytes], *, is_whole: bool) -> Iterator[bytes | LimitExceeded]:
    """In a broken transfer, a mail is whole only when another follows it."""
    mails = split_mbox(pieces)
    return mails if is_whole else (mail for mail, _following in pairwise(mails))


def body_start(raw: bytes) -> int:
    end = HEADER_END.search(raw)
    return end.end() if end else len(raw)


def message_id(raw: bytes) -> str:
    found = _MESSAGE_ID.search(raw, 0, body_start(raw))
    return found[1].strip().decode(errors="replace") if found else ""
