"""Zstandard with a checksum, so that damaged bytes raise and never pass as data."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["pack", "unpack", "zstd"]

_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 3,
    zstd.CompressionParameter.checksum_flag: 1,
}


def pack(data: bytes | bytearray) -> bytes:
    return zstd.compress(data, options=_OPTIONS)


def unpack(data: bytes) -> bytes:
    return zstd.decompress(data)
