"""Limits on input, far above real mail. docs/reliability.md lists them for users."""

import re

from indexer.errors import LimitExceeded

MIB = 1 << 20
MAIL_BYTES = 64 * MIB
HEADER_BYTES = 1 * MIB
MIME_CONTAINERS = 50
QUERY_CHARACTERS = 1000
# Mail packs about 5 to 30 times. The ratio applies only to large output, where it costs time.
UNPACK_RATIO = 200
UNPACK_FREE_BYTES = 128 * MIB

_CONTAINER = re.compile(rb"\ncontent-type:\s{0,99}+(?:multipart|message)/", re.IGNORECASE)


def mail_too_large() -> LimitExceeded:
    return LimitExceeded(f"a mail is past the size limit of {MAIL_BYTES // MIB} MiB")


def check_mail(raw: bytes) -> None:
    """Refuse a mail whose parsing would take unbounded time or memory."""
    if len(raw) > MAIL_BYTES:
        raise mail_too_large()
    # Nested parts follow a boundary line or a message/ type; plain commit mail rarely has either.
    may_nest = b"oundary" in raw or b"OUNDARY" in raw or b"822" in raw[:4096]
    if may_nest and len(_CONTAINER.findall(raw)) > MIME_CONTAINERS:
        raise LimitExceeded(f"a mail is past the MIME depth limit of {MIME_CONTAINERS} nested parts")
