"""Finds the mails in files and folders. What a file is, is told by its content and never by its name."""

import gzip
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from compression import zstd  # unlike the library in `packing`, it notices a stream that breaks off
from functools import partial
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

from w3lib.encoding import html_to_unicode, read_bom

from indexer import limits
from indexer.errors import DamagedFile, LimitExceeded, NotMail
from indexer.mail import mbox, plain_view

_CHUNK_BYTES = limits.MIB
_PAGE_HEAD_BYTES = 20_000
_MAILDIR_BOOKKEEPING = re.compile(r"tmp$|dovecot|courier|maildir|subscriptions$")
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


def read_mails(stream: BufferedReader) -> Iterator[bytes | LimitExceeded]:
    """Yield each mail, or why one was passed over. Raises when the file as a whole is at fault."""
    chunks = _unpacked_chunks(stream)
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
            raise limits.mail_too_large()
    return bytes(data)


class _Counting:
    """Pipes cannot tell their position."""

    def __init__(self, stream: BufferedReader) -> None:
        self._stream = stream
        self.count = 0

    def read(self, size: int = -1) -> bytes:
        data = self._stream.read(size)
        self.count += len(data)
        return data


def _unpacked_chunks(stream: BufferedReader) -> Iterator[bytes]:
    magic = stream.peek(4)[:4]
    packed = _Counting(stream)
    read: Callable[[int], bytes]
    if magic.startswith(b"\x1f\x8b"):
        read = gzip.GzipFile(fileobj=cast(BinaryIO, packed)).read1
    elif magic == b"\x28\xb5\x2f\xfd":
        read = zstd.ZstdFile(cast(BinaryIO, packed)).read1
    else:
        yield from iter(partial(stream.read, _CHUNK_BYTES), b"")
        return
    chunk, unpacked = bytearray(), 0
    try:
        while piece := read(_CHUNK_BYTES):
            chunk += piece
            unpacked += len(piece)
            if limits.unpacks_too_far(packed.count, unpacked):
                raise LimitExceeded(f"it unpacks past the limit of {limits.UNPACK_RATIO} times its size")
            if len(chunk) >= _CHUNK_BYTES:
                yield bytes(chunk)
                chunk.clear()
    except (EOFError, zlib.error, gzip.BadGzipFile, zstd.ZstdError) as error:
        if chunk:
            yield bytes(chunk)  # the whole mails before the damage still count
        raise DamagedFile(f"its compressed data is cut or damaged ({error})") from None
    yield bytes(chunk)
