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


class Body:
    def __init__(self, folder: Path, limit: int) -> None:
        # Not in the system's temporary folder, which is often memory. `close` ends it.
        self._file = TemporaryFile(dir=folder)  # noqa: SIM115
        self._limit = limit
        self.begin()

    def close(self) -> None:
        self._file.close()

    def begin(self, encoding: bytes = b"") -> None:
        """Drop what is held, and expect content with this Content-Encoding."""
        self._file.seek(0)
        self._file.truncate()
        self._received = 0
        self._gzip = zlib.decompressobj(_GZIP) if encoding.lower() in (b"gzip", b"x-gzip") else None

    def write(self, data: bytes) -> None:
        self._received += len(data)
        for piece in self._unpacked(data):
            self._file.write(piece)
            self._check_limits()
        self._check_limits()

    def end(self) -> None:
        if self._gzip and self._received and not self._gzip.eof:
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

    def _unpacked(self, data: bytes) -> Iterator[bytes]:
        if not self._gzip:
            yield data
            return
        while True:
            if self._gzip.eof:  # gzip members may follow one another
                self._gzip = zlib.decompressobj(_GZIP)
            try:
                piece = self._gzip.decompress(data, _PIECE_BYTES)
            except zlib.error:
                self.begin()  # the damage can be anywhere
                raise WrongAnswer("the answer's gzip stream is damaged") from None
            yield piece
            data = self._gzip.unused_data if self._gzip.eof else self._gzip.unconsumed_tail
            if not data and (self._gzip.eof or len(piece) < _PIECE_BYTES):
                return

    def _check_limits(self) -> None:
        size = self._file.tell()
        if max(size, self._received) > self._limit:
            raise TooLarge(f"the answer is past the download limit of {self._limit / limits.MIB:g} MiB")
        if size > max(limits.UNPACK_FREE_BYTES, self._received * limits.UNPACK_RATIO):
            raise TooLarge(f"the answer is past the unpacking limit of {limits.UNPACK_RATIO} times its size")
