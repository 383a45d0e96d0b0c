"""Makes good what the archive damages or withholds, from its decoded view of the mail."""

import re
from collections import defaultdict, deque
from email.header import Header
from email.utils import format_datetime

from crawler.fetch.mbox import body_start
from crawler.spiders.ponymail.api import DecodedMail

_REPLACEMENT = "\ufffd".encode()
_CHARSET = re.compile(
    rb"""^content-type:(?:[^\n]|\n[ \t]){0,200}?charset=["']?([\w.:-]{1,40})""", re.I | re.M
)
_WORD = re.compile(rb"\S+")


def damaged_charset(raw: bytes) -> str | None:
    """The archive reads all mail as UTF-8, so 8-bit text in another charset arrives as U+FFFD."""
    if raw.find(_REPLACEMENT, body_start(raw)) < 0 or not (declared := _CHARSET.search(raw)):
        return None
    charset = declared[1].decode()
    try:
        is_utf8 = "\ufffd".encode(charset, "replace") == _REPLACEMENT
    except LookupError, UnicodeError:
        return None
    return None if is_utf8 or charset.lower().endswith("ascii") else charset


def restore_text(raw: bytes, charset: str, text: str) -> bytes:
    """Put the original bytes back, word by word: `text` is decoded well, but its addresses are shortened."""
    originals: defaultdict[bytes, deque[bytes]] = defaultdict(deque)
    for word in text.encode(charset, "replace").split():
        if not word.isascii():
            originals[word.decode(errors="replace").encode()].append(word)

    def original(word: re.Match[bytes]) -> bytes:
        waiting = originals.get(word[0])
        return waiting.popleft() if waiting else word[0]

    start = body_start(raw)
    return raw[:start] + _WORD.sub(original, raw[start:])


def rebuild(mail: DecodedMail, list_name: str) -> bytes:
    """A mail whose source the archive hides, as it does after an edit."""
    headers = {
        "From": mail.sender,
        "To": list_name,
        "Date": format_datetime(mail.sent),
        "Subject": mail.subject,
        "Message-ID": mail.message_id,
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=utf-8",
        "Content-Transfer-Encoding": "8bit",
    }
    head = "".join(f"{name}: {_header_value(value)}\n" for name, value in headers.items() if value)
    return f"{head}\n{mail.text}".encode()


def _header_value(value: str) -> str:
    value = " ".join(value.split())
    return value if value.isascii() else Header(value, "utf-8").encode()
