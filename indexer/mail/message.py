"""Decodes a stored mail: an RFC 822 message, or an archive's plain view."""

import logging
import re
from collections.abc import Callable
from email.header import decode_header
from email.message import Message
from email.parser import BytesHeaderParser
from functools import partial

from w3lib.encoding import resolve_encoding
lazy import mailparser  # takes as long to load as a small import takes in all

from indexer import limits
from indexer.errors import MailNotUnderstood
from indexer.mail import plain_view
from indexer.mail.dates import parse_date
from indexer.model import CLIP, Mail

logging.getLogger("mailparser").setLevel(logging.CRITICAL)

_NEEDS_DECODING = re.compile(rb"(?im)^content-(?:type:\s*+(?!text/plain)|transfer-encoding:\s*+(?![78]bit))")
# Text copied from a web page has no-break spaces where no mailer puts one: as indent, or in its first line.
_PASTED_START = re.compile(r"\s*+[^\n\xa0]*+\xa0")
_LONGEST_ENCODED_HEADER = 5000  # decoding takes quadratic time
_SOFT_BREAK = re.compile(r"(?<!\n)(?<!\n--) \n")
_BRACKETED_BOUNDARY = re.compile(rb'(?i)boundary="(<[^"\n]{1,70}>)"')
_ADDRESS = re.compile(r"[\w.+-]{1,100}@[\w.-]{1,200}")
_LIST_ID = re.compile(r"(?:^|<)([\w+-]{1,100})\.([\w.-]{1,200})(?:>|$)")


def parse_mail(raw: bytes) -> Mail:
    if plain_view.is_plain_view(raw):
        return plain_view.parse(_clean(raw.decode(errors="replace")))
    end = limits.HEADER_END.search(raw)
    head, body = (raw[: end.end()], raw[end.end() :]) if end else (raw, b"")
    if len(head) > limits.HEADER_BYTES:
        raise MailNotUnderstood(f"its header is past the limit of {limits.HEADER_BYTES // limits.MIB} MiB")
    # Most commit mail is one unencoded part, which needs no MIME parser.
    plain = not _NEEDS_DECODING.search(head)
    message = BytesHeaderParser().parsebytes(head) if plain else _parse_mime(raw)
    text = _as_text(body, message) if plain else _find_text(message)
    header = partial(_decode_header, message)
    return Mail(header("subject"), parse_date(header("date")), _find_list(header), _clean(text), header)


def _parse_mime(raw: bytes) -> Message:
    if limits.has_too_many_parts(raw):
        raise MailNotUnderstood(f"it is past the limit of {limits.MIME_CONTAINERS} nested parts")
    if boundary := _BRACKETED_BOUNDARY.search(raw):  # Python's parser takes its brackets for quotes
        raw = raw.replace(boundary[1], b"=_%s_=" % boundary[1][1:-1])
    message: Message = mailparser.parse_from_bytes(raw).message
    return message


def _find_text(message: Message) -> str:
    """The first plain part, else the first of HTML. Taken as bytes: mail-parser's text would alter a diff."""
    for kind in ("text/plain", "text/html"):
        for part in message.walk():
            payload = part.get_payload(decode=True) if part.get_content_type() == kind else None
            if isinstance(payload, bytes):
                text = _as_text(payload, part)
                return text if kind == "text/plain" else plain_view.without_tags(text)
    return ""


def _as_text(payload: bytes, part: Message) -> str:
    # mail-parser's own method raises for a label that is ill formed.
    text = _decode(payload, Message.get_content_charset(part))
    kind = str(part.get("content-type", "")).lower().replace('"', "")
    return _unflowed(text, drops_blank="delsp=yes" in kind) if "format=flowed" in kind else text


def _unflowed(text: str, *, drops_blank: bool) -> str:
    """RFC 3676: a line that ends in a blank goes on, and a blank at the start of one was added."""
    text = re.sub(r"(?m)^ ", "", text.replace("\r\n", "\n"))
    return _SOFT_BREAK.sub("" if drops_blank else " ", text)


def _decode(data: bytes, charset: str | None) -> str:
    """UTF-8 stands in for an unknown label, and for ASCII, which mailers claim for any bytes."""
    encoding = resolve_encoding(charset) if charset and "ascii" not in charset else None
    return data.decode(encoding or "utf-8", errors="replace")


def _clean(text: str) -> str:
    """A CRLF copy loses one CR a line. In any other, a CR is part of the changed file."""
    if len(text) > limits.MAIL_LINES and text.count("\n") > limits.MAIL_LINES:
        raise MailNotUnderstood(f"it is past the limit of {limits.MAIL_LINES:,} lines")
    if "\r" in text and text.count("\n") - text.count("\r\n") <= 1:
        text = text.replace("\r\n", "\n")
    if "\xa0" in text and (_PASTED_START.match(text) or "\n\xa0" in text):
        text = text.replace("\xa0", " ")
    return text.replace(CLIP, "\ufffd")


def _decode_header(message: Message, name: str) -> str:
    value = message.get(name, "")
    if not isinstance(value, str) or "=?" in value:
        words = decode_header(value[:_LONGEST_ENCODED_HEADER] if isinstance(value, str) else value)
        value = "".join(word if isinstance(word, str) else _decode(word, charset) for word, charset in words)
    return " ".join(value.split())


def _find_list(header: Callable[[str], str]) -> str:
    if posted := _ADDRESS.search(header("list-post")):
        return posted[0].lower()
    if identified := _LIST_ID.search(header("list-id")):
        return f"{identified[1]}@{identified[2]}".lower()
    addressed = _ADDRESS.search(header("to"))
    return addressed[0].lower() if addressed else ""
