"""Unpacks compressed files, zip and tar, as streams and within the limit on unpacking."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Buffer, Callable, Iterable, Iterator
from compression import zstd  # unlike the library in `packing`, it notices a stream that breaks off
from functools import partial
from itertools import chain
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

from indexer import limits
from indexer.errors import DamagedFile, LimitExceeded

_CHUNK_BYTES = limits.MIB
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\x28\xb5\x2f\xfd": zstd.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_TAR = slice(257, 262)
# zipfile raises the last two for a password, and for a method that it lacks.
_DAMAGE = (
    *(EOFError, zlib.error, gzip.BadGzipFile, zstd.ZstdError, lzma.LZMAError),
    *(tarfile.TarError, zipfile.BadZipFile, RuntimeError, UnicodeDecodeError),
)


class Member(NamedTuple):
    name: str
    """Empty for the file itself."""
    chunks: Iterator[bytes]


class Unpacker:
    """All layers of one file count against one limit."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._packed = self._unpacked = 0

    def members(self) -> Iterator[Member]:
        """Read each before asking for the next. Raises DamagedFile or LimitExceeded, and so may they."""
        return self._members("", self._file_chunks(), depth=0)

    def _file_chunks(self) -> Iterator[bytes]:
        for chunk in iter(partial(self._stream.read, _CHUNK_BYTES), b""):
            self._packed += len(chunk)
            yield chunk

    def _members(self, name: str, chunks: Iterator[bytes], depth: int) -> Iterator[Member]:
        head = next(chunks, b"")
        chunks = chain([head], chunks)
        decompress = next((way for magic, way in _DECOMPRESSORS.items() if head.startswith(magic)), None)
        if decompress:
            inner: Iterable[tuple[str, Any]] = [(name, decompress(_as_stream(chunks)))]
        elif head.startswith(_ZIP):
            inner = _zip_members(chunks)
        elif head[_TAR] == b"ustar" and b"\0" in head[:100]:
            inner = _tar_members(chunks)
        else:
            yield Member(name, chunks)
            return
        if depth == limits.PACKING_LAYERS:
            raise LimitExceeded(f"it is packed past the limit of {limits.PACKING_LAYERS} layers")
        try:
            for inner_name, stream in inner:
                yield from self._members(inner_name, self._unpacked_chunks(stream), depth + 1)
        except _DAMAGE as error:
            raise _damaged(error) from None

    def _unpacked_chunks(self, stream: io.BufferedIOBase) -> Iterator[bytes]:
        chunk = bytearray()
        try:
            while piece := stream.read1(_CHUNK_BYTES):
                chunk += piece
                self._unpacked += len(piece)
                if limits.unpacks_too_far(self._packed, self._unpacked):
                    raise LimitExceeded(f"it unpacks past the limit of {limits.UNPACK_RATIO} times its size")
                if len(chunk) >= _CHUNK_BYTES:
                    yield bytes(chunk)
                    chunk.clear()
        except (*_DAMAGE, OSError) as error:
            if isinstance(error, OSError) and error.errno:  # bz2 raises one without a number
                raise
            if chunk:
                yield bytes(chunk)  # the whole mails before the damage still count
            raise _damaged(error) from None
        yield bytes(chunk)


def _damaged(error: BaseException) -> DamagedFile:
    return DamagedFile(f"its compressed data is cut or damaged ({error})")


def _zip_members(chunks: Iterator[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with TemporaryFile() as copy:  # a zip is read from its end, which a pipe does not allow
        copy.writelines(chunks)
        with zipfile.ZipFile(copy) as archive:
            for member in archive.infolist():
                if not member.is_dir():
                    yield member.filename, archive.open(member)


def _tar_members(chunks: Iterator[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=_as_stream(chunks), mode="r|") as archive:
        for member in archive:
            if member.isfile() and (stream := archive.extractfile(member)):
                yield member.name, stream


class _ChunkReader(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._current = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        if count := self._current.readinto(buffer):
            return count
        self._current = io.BytesIO(next(self._chunks, b""))
        return self._current.readinto(buffer)


def _as_stream(chunks: Iterator[bytes]) -> IO[bytes]:
    return io.BufferedReader(_ChunkReader(chunks))
