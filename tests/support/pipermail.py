"""A loopback stand-in for Pipermail, which is static files behind a web server."""

import email
import gzip
import re
from collections import defaultdict
from email.utils import formatdate, parsedate_to_datetime
from urllib.parse import quote

from tests.support.faults import NOT_FOUND, Answer, FaultyServer

_FOLDER = "/pipermail/gears/"


class Pipermail(FaultyServer):
    def __init__(self, address, *, suffix=".txt.gz", charset="us-ascii", at=" at "):
        """`charset` and `at` are those of the list's language."""
        super().__init__()
        self._charset, self._at = charset, at
        self.address, self.suffix, self.source = address, suffix, self.url + _FOLDER
        self._volumes = defaultdict(list)

    def add(self, raw, volume=None):
        message = email.message_from_bytes(raw)
        sent = parsedate_to_datetime(message["Date"])
        sender = message["From"].replace("@", self._at)
        headers = "".join(f"{name}: {message[name]}\n" for name in ("Date", "Subject", "Message-ID"))
        lines = message.get_payload(decode=True).decode().splitlines()  # at a form feed too
        body = re.sub(r"(?a)([-+,.\w]+)@([-+.\w]+)", rf"\1{self._at}\2", "\n".join(lines))
        head = f"From {sender}  {sent.ctime()}\nFrom: {sender} (Ada Example)\n{headers}\n"
        self._volumes[volume or f"{sent:%Y-%B}"].append(f"{head}{body}\n\n".encode(self._charset, "replace"))

    def endpoint_of(self, path, query):
        """The volume counts as a parameter, so that a fault can name it."""
        if found := re.search(r"([^/]+)\.txt", path):
            query["volume"] = found[1]
        return "mbox" if found else "listing"

    def answer(self, seen):
        path = seen.path.removeprefix(_FOLDER)
        if not path:
            return _page(self._index())
        if path.endswith("/date.html"):
            return _page('<LI><A HREF="000007.html">A subject</A>')
        if path.endswith("/000007.html"):
            return _page(f'<LINK REL="made" HREF="mailto:{quote(self.address)}?Subject=Re">')
        mails = self._volumes.get(path.removesuffix(self.suffix))
        if not mails:
            return NOT_FOUND
        modified = formatdate(1_700_000_000 + len(mails), usegmt=True)
        if seen.headers.get("If-Modified-Since") == modified:
            return Answer(b"", 304)
        text = b"".join(mails)
        return Answer(gzip.compress(text) if path.endswith(".gz") else text, 200, {"Last-Modified": modified})

    def _index(self):
        rows = (
            f'<A href="{name}/date.html">[ Date ]</a>\n'
            f'<A href="{name}{self.suffix}">[ Text {sum(map(len, mails)) // 1000} KB ]</a>\n'
            for name, mails in self._volumes.items()
        )
        meta = f'<META http-equiv="Content-Type" content="text/html; charset={self._charset}">'
        return f'{meta}<a href="/mailman/listinfo/gears">About</a>\n{"".join(rows)}'


def _page(content):
    return Answer(f"<!DOCTYPE HTML>\n<HTML>{content}</HTML>\n".encode())
