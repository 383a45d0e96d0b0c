"""An answer's content, unpacked to a nameless file as it arrives, within limits."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile

from crawler.errors import BrokenTransfer, TooLarge, WrongAnswer
from indexer import limits

DOWNLOAD_BYTES = 1024 * limits.MIB
# For answers that are read into memory whole: a listing, or one mail.
DOCUMENT_BYTES = limits.MAIL_BYTES
_PIECE_BYTES = limits.MIB
_GZIP = 16 + zlib.MAX_WBITS
_GZIP_FIRST_BYTE = b"\x1f"


class _Gunzip:
    def __init__(self) -> None:
        self._stream = zlib.decompressobj(_GZIP)

    @property
    def has_ended(self) -> bool:
        return self._stream.eof

    def unpack(self, data: bytes) -> Iterator[bytes]:
        is_drained = not data
        while not is_drained:
            if self._stream.eof:  # gzip members may follow one another
                self._stream = zlib.decompressobj(_GZIP)
            piece = self._stream.decompress(data, _PIECE_BYTES)
            yield piece
            data = self._stream.unused_data if self._stream.eof else self._stream.unconsumed_tail
            is_drained = not data and (self._stream.eof or len(piece) < _PIECE_BYTES)


class Body:
    def __init__(self, folder: Path, limit: int, *, may_be_gzip_file: bool = False) -> None:
        """A gzip file is known by its content: servers differ on whether to call that an encoding."""
        # Not in the system's temporary folder, which is often memory. `close` ends it.
        self._file = TemporaryFile(dir=folder)  # noqa: SIM115
        self._limit = limit
        self._may_be_gzip_file = may_be_gzip_file
        self.begin()

    @property
    def is_gzip(self) -> bool:
        """Then `end` has proof that nothing is cut off."""
        return bool(self._received and (self._encoding or self._packing))

    def close(self) -> None:
        self._file.close()

    def begin(self, encoding: bytes = b"") -> None:
        """Drop what is held, and expect content with this Content-Encoding."""
        self._file.seek(0)
        self._file.truncate()
        self._received = self._decoded = 0
        self._encoding = _Gunzip() if encoding.lower() in (b"gzip", b"x-gzip") else None
        self._packing: _Gunzip | None = None

    def write(self, data: bytes) -> None:
        self._received += len(data)
        try:
            for piece in self._encoding.unpack(data) if self._encoding else [data]:
                self._write_decoded(piece)
        except zlib.error:
            self.begin()  # the damage can be anywhere
            raise WrongAnswer("the answer's gzip stream is damaged") from None

    def end(self) -> None:
        if self._received and any(gzip and not gzip.has_ended for gzip in (self._encoding, self._packing)):
            raise BrokenTransfer("the answer's gzip stream is cut short")

    def head(self) -> bytes:
        self._file.seek(0)
        return self._file.read(1024)

    def read(self) -> bytes:
        self._file.seek(0)
        return self._file.read()

    def pieces(self) -> Iterator[bytes]:
        self._file.seek(0)
        return iter(lambda: self._file.read(_PIECE_BYTES), b"")

    def _write_decoded(self, data: bytes) -> None:
        if self._may_be_gzip_file and not self._decoded and data.startswith(_GZIP_FIRST_BYTE):
            self._packing = _Gunzip()
        self._decoded += len(data)
        for piece in self._packing.unpack(data) if self._packing else [data]:
            self._file.write(piece)
            self._check_limits()

    def _check_limits(self) -> None:
        size = max(self._file.tell(), self._decoded)
        if max(size, self._received) > self._limit:
            raise TooLarge(f"the answer is past the download limit of {self._limit / limits.MIB:g} MiB")
        if limits.unpacks_too_far(self._received, size):
            raise TooLarge(f"the answer is past the unpacking limit of {limits.UNPACK_RATIO} times its size")
