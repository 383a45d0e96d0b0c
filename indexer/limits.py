"""Limits on input, far above real mail. docs/reliability.md lists them for users."""

import re

from indexer.errors import LimitExceeded

MIB = 1 << 20
MAIL_BYTES = 64 * MIB
MAIL_LINES = 1_000_000
HEADER_BYTES = 1 * MIB
MIME_CONTAINERS = 50
QUERY_CHARACTERS = 1000
PASTED_ERROR_CHARACTERS = 100_000
# Mail packs about 5 to 30 times. The ratio applies only to large output, where it costs time.
UNPACK_RATIO = 200
UNPACK_FREE_BYTES = 128 * MIB
PACKING_LAYERS = 4

HEADER_END = re.compile(rb"\n\r?\n")
_DIGEST = re.compile(
    rb"""\ncontent-type:\s*+multipart/digest;[^:]{0,200}?boundary=(?:"([^"\n]{1,99})"|([^\s;]{1,99}))""",
    re.IGNORECASE,
)
_CONTAINER = re.compile(rb"\ncontent-type:\s*+(?:multipart|message)/", re.IGNORECASE)


def unpacks_too_far(packed_bytes: int, unpacked_bytes: int) -> bool:
    return unpacked_bytes > max(UNPACK_FREE_BYTES, packed_bytes * UNPACK_RATIO)


def mail_too_large() -> LimitExceeded:
    return LimitExceeded(f"a mail is past the size limit of {MAIL_BYTES // MIB} MiB")


def check_mail(raw: bytes) -> None:
    """Refuse a mail whose parsing would take unbounded time or memory."""
    if len(raw) > MAIL_BYTES:
        raise mail_too_large()
    header_end = HEADER_END.search(raw)
    head = b"\n" + raw[: header_end.start() if header_end else None]
    if _CONTAINER.search(head) and any(map(has_too_many_parts, digest_parts(head, raw) or [raw])):
        raise LimitExceeded(f"a mail is past the MIME depth limit of {MIME_CONTAINERS} nested parts")


def has_too_many_parts(raw: bytes) -> bool:
    return len(_CONTAINER.findall(raw)) > MIME_CONTAINERS


def digest_parts(head: bytes, raw: bytes) -> list[bytes]:
    """Those of a MIME digest, which are parsed one by one. Mailman wraps the digest in another part."""
    digest = _DIGEST.search(b"\n" + raw) if b"multipart/" in head.lower() else None
    parts = raw.split(b"\n--" + (digest[1] or digest[2]))[1:] if digest else []
    return [part for part in parts if not part.startswith(b"--")]
