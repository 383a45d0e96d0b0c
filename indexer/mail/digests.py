"""A digest is many mails in one, as MIME parts or as plain text (RFC 1153)."""

import re

from indexer import limits
from indexer.mail.message import parse_mail

_IN_SUBJECT = re.compile(rb"^subject:.{0,200}digest", re.IGNORECASE | re.MULTILINE)
_END_OF_CONTENTS = re.compile(r"\n-{70}\n\n(?=(?:Message|Date|From): )")
_BETWEEN_MAILS = re.compile(r"\n\n?-{30}\n\n(?=(?:Message|Date|From|Subject): |End of |_{20})")
_MIME_HEADER = re.compile(
    r"^content-(?:type|transfer-encoding):.*+(?:\n[ \t].*+)*+\n?", re.IGNORECASE | re.MULTILINE
)


def split_digest(raw: bytes) -> list[bytes]:
    """Any other mail stands for itself."""
    end = limits.HEADER_END.search(raw)
    head = raw[: end.start()] if end else b""
    if b"multipart/" in head.lower():
        # Mailman wraps the digest in another part, below its table of contents.
        digest = limits.DIGEST.search(b"\n" + raw)
        return _split_parts(raw, digest[1] or digest[2]) if digest else [raw]
    return (_IN_SUBJECT.search(head) and _split_text(parse_mail(raw).body)) or [raw]


def _split_parts(raw: bytes, boundary: bytes) -> list[bytes]:
    """As bytes, since Python's parser cannot give a part back as it was written."""
    _, *parts = raw.split(b"\n--" + boundary)
    headed = (limits.HEADER_END.split(part, 1) for part in parts if not part.startswith(b"--"))
    return [pieces[1] for pieces in headed if len(pieces) == 2] or [b""]


def _split_text(body: str) -> list[bytes]:
    """Each was decoded for the digest, so its own MIME headers no longer hold."""
    _, *below = _END_OF_CONTENTS.split(body, 1)
    mails = []
    for text in _BETWEEN_MAILS.split("".join(below)):
        head, _, rest = text.partition("\n\n")
        if re.search(r"(?m)^Date: ", head):
            head = _MIME_HEADER.sub("", f"{head}\n")
            mails.append(f"{head}Content-Type: text/plain; charset=utf-8\n\n{rest}\n".encode())
    return mails
