"""Finds the mails in files and folders. What a file is, is told by its content and never by its name."""

import os
import re
from collections.abc import Iterable, Iterator
from io import BufferedReader
from itertools import chain
from pathlib import Path

from w3lib.encoding import html_to_unicode, read_bom

from indexer import limits
from indexer.errors import LimitExceeded, NotMail
from indexer.mail import mbox, plain_view
from indexer.mail.containers import Unpacker

_PAGE_HEAD_BYTES = 20_000
_MAILDIR_BOOKKEEPING = re.compile(r"tmp$|dovecot|courier|maildir|subscriptions$")
# What Apple Mail, macOS, Thunderbird, Google Takeout and Maildir servers keep beside the mail.
_BOOKKEEPING = re.compile(
    r"(?:^|/)(?:table_of_contents|Info\.plist|archive_browser\.html|[^/]*\.msf|dovecot[-.][^/]*|\.[^/]*)$"
    r"|(?:^|/)__MACOSX/|\.mbox/.*Attachments/"
)
_APPLE_MAIL = re.compile(rb"(\d{1,10}) *\r?\n(?=[!-9;-~]{1,80}:)")
_APPLE_FLAGS = re.compile(rb"(?<![-+ ])<\?xml [^\n]*+\s++<!DOCTYPE plist(?s:.{0,20000})\Z")
_HEADER_BLOCK = re.compile(rb"(?:[!-9;-~]{1,80}+:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)++")
_MAIL_HEADER = re.compile(rb"^(?:from|subject|message-id|received):", re.IGNORECASE | re.MULTILINE)


def find_files(path: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """The files below a folder, in a fixed order. Anything else is yielded for `open` to judge."""
    if not path.is_dir() or not os.access(path, os.R_OK | os.X_OK):
        yield path
        return
    if path.resolve() in above:
        return  # a link back up
    is_maildir = (path / "cur").is_dir() and (path / "new").is_dir()
    for entry in sorted(path.iterdir()):
        # Maildir++ keeps its subfolders under dotted names, and unfinished mail under tmp.
        hidden = entry.name.startswith(".") and not (is_maildir and entry.is_dir())
        if (
            not hidden
            and not (is_maildir and _MAILDIR_BOOKKEEPING.match(entry.name))
            and (entry.is_dir() or entry.is_file())
        ):
            yield from find_files(entry, above | {path.resolve()}) if entry.is_dir() else [entry]


def read_mails(stream: BufferedReader) -> Iterator[bytes | LimitExceeded | NotMail]:
    """Yield each mail, or why one was passed over. Raises when the file as a whole is at fault."""
    for name, chunks in Unpacker(stream).members():
        try:
            yield from _split(chunks)
        except _MailTooLarge:
            yield limits.mail_too_large()
        except NotMail as error:
            if _BOOKKEEPING.search(name or str(getattr(stream, "name", ""))):
                continue
            if not name:
                raise
            yield NotMail(f"{name} is not mail: {error}")


class _MailTooLarge(Exception):
    """Unlike the limit on unpacking, it does not end the file."""


def _split(chunks: Iterator[bytes]) -> Iterator[bytes | LimitExceeded]:
    head = next(chunks, b"")
    if read_bom(head)[0] not in (None, "utf-8"):
        head = html_to_unicode(None, _whole(chain([head], chunks)))[1].encode()
    head = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    if b"\n" not in head:
        head, chunks = head.replace(b"\r", b"\n"), (chunk.replace(b"\r", b"\n") for chunk in chunks)
    if mbox.FROM_LINE.match(head):
        yield from mbox.split_mbox(chain([head], chunks))
    elif head.startswith(b"<") and plain_view.is_html_view(head[:_PAGE_HEAD_BYTES].decode(errors="replace")):
        yield from plain_view.split_html(_whole(chain([head], chunks)).decode(errors="replace"))
    elif plain_view.is_plain_view(head):
        yield from plain_view.split_text(_whole(chain([head], chunks)))
    elif emlx := _APPLE_MAIL.match(head):
        # Its first line counts the mail's bytes, but is wrong once an editor has changed the line ends.
        yield _APPLE_FLAGS.sub(b"", _whole(chain([head], chunks))[emlx.end() :])
    elif _has_headers(head):
        yield _whole(chain([head], chunks))
    elif head.startswith(b"From ") and _has_headers(head.partition(b"\n")[2]):
        yield _whole(chain([head.partition(b"\n")[2]], chunks))  # a patch, or an envelope with no time
    elif head or next(chunks, b"").strip():
        raise NotMail('it starts with neither mail headers, an mbox "From " line nor a "Posted to" line')


def _has_headers(head: bytes) -> bool:
    block = _HEADER_BLOCK.match(head)
    return block is not None and _MAIL_HEADER.search(block[0]) is not None


def _whole(chunks: Iterable[bytes]) -> bytes:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > limits.MAIL_BYTES:
            raise _MailTooLarge
    return bytes(data)
