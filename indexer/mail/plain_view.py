"""Pony Mail's plain view, saved as text or as HTML. A "Posted to" line takes the place of headers."""

import html
import re
from collections.abc import Iterator
from datetime import UTC, datetime

from indexer.errors import MailNotUnderstood
from indexer.mail.dates import as_epoch
from indexer.model import Mail

_POSTED = (
    r"Posted to (\S{1,300}+) by [^\n]{0,300}? on (\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T]\d\d?:\d\d[^\n]{0,20})"
)
# Browsers save a title and a banner above it.
_START = re.compile(rf"(?:[^\n]{{0,600}}+\n){{0,12}}?[ \t]{{0,99}}+{_POSTED}".encode(), re.IGNORECASE)
_START_BYTES = 10_000
_PAGE = re.compile(rf"{_POSTED}\s++([^\n]*+)\n?", re.IGNORECASE)
_HAS_HEADERS = re.compile(rb"^(?:message-id|received|mime-version|date): ", re.IGNORECASE | re.MULTILINE)
_TAG = re.compile(r"<[^<>]*+>")
_HTML_POSTED = re.compile(r"Posted to <a [^<>]*+>[^<]*+</a>[^<]*+", re.IGNORECASE)
_HTML_TITLE = re.compile(r"<title>([^<]*+)", re.IGNORECASE)
_HTML_BODY = re.compile(r"<pre>([^<]*+)</pre>", re.IGNORECASE)
_HTML_REPLY_SUBJECT = re.compile(r"<h2>(.{0,2000}?)</h2>", re.IGNORECASE)
_TEXT_REPLY = re.compile(rb"\n([^\n]{1,600}+)\n\s{0,9}+Posted by [^\n]{1,200}?@[^\n]{1,200}?\.[ \r]*+(?=\n)")
_TIME = re.compile(r"(\d{4})\D(\d+)\D(\d+)\D(\d+):(\d+)(?::(\d+))?")


def is_plain_view(raw: bytes) -> bool:
    found = _find_start(raw)
    return found is not None and not _HAS_HEADERS.search(found.string, 0, found.start(1))


def _find_start(raw: bytes) -> re.Match[bytes] | None:
    """A browser may copy blanks as no-break spaces."""
    return _START.match(raw[:_START_BYTES].replace("\xa0".encode(), b" "))


def is_html_view(text: str) -> bool:
    return _HTML_POSTED.search(text) is not None


def split_html(page: str) -> Iterator[bytes]:
    """Each mail of a thread's page, as if saved as text. Replies show no date, so get the first's."""
    posted, title = _HTML_POSTED.search(page), _HTML_TITLE.search(page)
    if not posted:
        return
    start = posted.end()
    for body in _HTML_BODY.finditer(page, start):
        # The first subject is not escaped in its heading, only in the title.
        heading = title if start == posted.end() else _HTML_REPLY_SUBJECT.search(page, start, body.start())
        subject = " ".join(html.unescape(heading[1]).split()) if heading else ""
        yield (
            f"{' '.join(without_tags(posted[0]).split())}\n{subject or '-'}\n{html.unescape(body[1])}"
        ).encode()
        start = body.end()


def split_text(page: bytes) -> Iterator[bytes]:
    """The same for a page saved as text. A push's commit mails are replies to its summary."""
    start = _find_start(page)
    first, *replies = _TEXT_REPLY.split(page) if b"Posted by " in page else [page]
    yield first
    for subject, body in zip(replies[::2], replies[1::2], strict=True):
        yield b"%s\n%s%s" % (start[0] if start else b"", subject, body)


def without_tags(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup))


def parse(text: str) -> Mail:
    page = _PAGE.search(text.replace("\xa0", " "))
    if not page:
        raise MailNotUnderstood("its page ends before the subject")
    list_name, posted, subject = page.groups()
    return Mail(subject.strip(), _parse_time(posted), list_name.lower(), text[page.end() :])


def _parse_time(text: str) -> int | None:
    parts = _TIME.match(text)
    try:
        year, month, day, hour, minute, second = map(int, parts.groups("0") if parts else ())
        return as_epoch(datetime(year, month, day, hour, minute, second, tzinfo=UTC))
    except ValueError, OverflowError:
        return None
