"""Zstandard with a checksum, so that damaged bytes raise and never pass as data."""

import threading

from zstandard import ZstdCompressor, ZstdDecompressor, ZstdError, frame_content_size

__all__ = ["ZstdError", "pack", "unpack"]

_LARGEST_BYTES = 1 << 30


class _Contexts(threading.local):
    """Reusing them takes two fifths off the time to unpack commits. Python's own module cannot."""

    def __init__(self) -> None:
        self.compress = ZstdCompressor(level=3, write_checksum=True).compress
        self.compress_tightly = ZstdCompressor(level=5, write_checksum=True).compress
        self.decompress = ZstdDecompressor().decompress


_contexts = _Contexts()


def pack(data: bytes | bytearray, *, tightly: bool = False) -> bytes:
    """`tightly` saves a twentieth, and takes twice as long."""
    return _contexts.compress_tightly(data) if tightly else _contexts.compress(data)


def unpack(data: bytes | memoryview) -> bytes:
    # The library trusts this size: it allocates it, and for 0 reads no further.
    size = frame_content_size(data)
    if not 0 < size <= _LARGEST_BYTES and data != pack(b""):
        raise ZstdError("the frame's header is damaged")
    return _contexts.decompress(data)
