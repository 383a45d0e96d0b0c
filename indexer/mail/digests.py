"""A digest is many mails in one, as MIME parts or as plain text (RFC 1153)."""

import re

from indexer import limits
from indexer.mail.message import parse_mail

_IN_SUBJECT = re.compile(rb"^subject:.{0,200}digest", re.IGNORECASE | re.MULTILINE)
_END_OF_CONTENTS = re.compile(r"\n-{70}\n\n(?=[\w-]{1,40}: )")
_BETWEEN_MAILS = re.compile(r"\n\n?-{30}\n\n(?=[\w-]{1,40}: |End of |_{20})")
_NAMES_A_LIST = re.compile(rb"^(?:to|list-id|list-post):", re.IGNORECASE | re.MULTILINE)
_MIME_HEADER = re.compile(
    r"^content-(?:type|transfer-encoding):.*+(?:\n[ \t].*+)*+\n?", re.IGNORECASE | re.MULTILINE
)


def split_digest(raw: bytes) -> list[bytes]:
    """Any other mail stands for itself."""
    head = _head(raw)
    # As bytes, since Python's parser cannot give a part back as it was written.
    mails = [limits.HEADER_END.split(part, 1)[-1] for part in limits.digest_parts(head, raw)]
    if not mails and _IN_SUBJECT.search(head):
        mails = _split_text(parse_mail(raw).body)
    if not mails:
        return [raw]
    recipient = f"To: {parse_mail(head).list_name}\n".encode()
    return [mail if _NAMES_A_LIST.search(_head(mail)) else recipient + mail for mail in mails]


def _head(raw: bytes) -> bytes:
    end = limits.HEADER_END.search(raw)
    return raw[: end.start()] if end else b""


def _split_text(body: str) -> list[bytes]:
    """Each was decoded for the digest, so its own MIME headers no longer hold."""
    _, *below = _END_OF_CONTENTS.split(body, 1)
    mails = []
    for text in _BETWEEN_MAILS.split("".join(below)):
        head, _, rest = text.partition("\n\n")
        if re.search(r"(?m)^(?:Date|From|Subject): ", head):
            head = _MIME_HEADER.sub("", f"{head}\n")
            mails.append(f"{head}Content-Type: text/plain; charset=utf-8\n\n{rest}\n".encode())
    return mails
