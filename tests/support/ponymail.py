"""A loopback stand-in for Pony Mail Foal, with the real server's quirks and faults on demand.

with PonyMail() as archive:
    archive.add(commit_mail(...))
    archive.fail("mbox", stall, times=1)
    dsearch("crawl", archive.source, "--delay", 0)
"""

import email
import hashlib
import json
import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from tests.support.faults import NOT_FOUND, Answer, FaultyServer
from tests.support.mails import LIST

FROM_LINE = b"From bounces@example.org  Tue Mar  4 10:00:05 2025\n"


@dataclass
class Archived:
    raw: bytes
    id: str
    url: str
    list_name: str
    in_mbox: bool = True  # False: dropped from every mbox without an error
    has_source: bool = True  # False: edited by an admin, so only email.lua has it
    has_text: bool = True  # False: email.lua does not have it either
    is_listed: bool = True  # False: hidden, and seen only in its month's count

    def __post_init__(self):
        self.message = email.message_from_bytes(self.raw)
        self.epoch = int(parsedate_to_datetime(self.message["Date"]).timestamp())
        self.month = time.strftime("%Y-%m", time.gmtime(self.epoch))

    @property
    def as_served(self):
        return self.raw.decode(errors="replace").encode()

    def summary(self):
        headers = {name: str(self.message.get(name, "")) for name in ("message-id", "subject")}
        return {"id": self.id, "mid": self.id, "epoch": self.epoch, "from": "ad...@example.org", **headers}

    def decoded(self):
        part = next(part for part in self.message.walk() if part.get_content_maintype() == "text")
        text = part.get_payload(decode=True).decode(part.get_content_charset("utf-8"), "replace")
        redacted = re.sub(r"<(\S{1,2})\S*@([-\w.]+)>", r"<\1...@\2>", text)
        list_id = f"<{self.list_name.replace('@', '.')}>"
        return {
            **self.summary(),
            "from_raw": str(self.message["From"]),
            "body": redacted,
            "list_raw": list_id,
        }


class PonyMail(FaultyServer):
    def __init__(self, *, hit_cap=1000, **options):
        super().__init__(**options)
        self.hit_cap, self.mails = hit_cap, []
        self.source = f"{self.url}/list.html?{LIST}"

    def add(self, raw, list_name=LIST, **quirks):
        """Archive a mail. `quirks` are the flags of `Archived`."""
        mail_id = hashlib.sha256(list_name.encode() + raw).hexdigest()[:32]
        self.mails.append(Archived(raw, mail_id, f"{self.url}/thread/{mail_id}", list_name, **quirks))
        return self.mails[-1]

    def downloads(self):
        return self.asked("mbox", "source", "email")

    def endpoint_of(self, path, _query):
        return path.rpartition("/")[2].partition(".")[0]

    def answer(self, seen):
        body = self._body(seen.endpoint, seen.query)
        return NOT_FOUND if body is None else Answer(body)

    def _body(self, endpoint, query):
        mail = next((mail for mail in self.mails if mail.id == query.get("id") and mail.is_listed), None)
        if endpoint == "preferences":
            return json.dumps({"lists": self._lists()}).encode()
        if endpoint == "stats":
            return json.dumps(self._stats(query), indent=2).encode()
        if endpoint == "mbox":
            mails = [mail for mail in self._select(query) if mail.in_mbox and mail.has_source]
            return b"".join(map(_mbox_entry, sorted(mails, key=lambda mail: mail.epoch)))
        if endpoint == "source" and mail and mail.has_source:
            return FROM_LINE + mail.as_served
        if endpoint == "email" and mail and mail.has_text:
            return json.dumps(mail.decoded()).encode()
        return None

    def _lists(self):
        lists = defaultdict(dict)
        for name, domain in (mail.list_name.split("@") for mail in self.mails):
            lists[domain][name] = 0  # the count is of the last 90 days
        return lists

    def _stats(self, query):
        # The cap keeps mails by order of storage, not by date.
        mails = sorted(self._select(query)[: self.hit_cap], key=lambda mail: mail.epoch)
        return {
            "active_months": Counter(mail.month for mail in self._on_list(query)),
            "hits": len(mails),
            "emails": [{"epoch": mail.epoch} if "quick" in query else mail.summary() for mail in mails],
        }

    def _on_list(self, query):
        return [mail for mail in self.mails if mail.list_name == f"{query['list']}@{query['domain']}"]

    def _select(self, query):
        return [mail for mail in self._on_list(query) if mail.is_listed and is_within(mail.epoch, query["d"])]


def is_within(epoch, dates):
    if days := re.fullmatch(r"dfr=([\d-]{10})\|dto=([\d-]{10})", dates):
        first, last = (datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp() for day in days.groups())
        return first < epoch < last + 86399  # without the first and the last second
    if re.fullmatch(r"\d{4}-\d\d", dates):
        return time.strftime("%Y-%m", time.gmtime(epoch)) == dates
    return epoch > time.time() - 30 * 86400


def _mbox_entry(mail):
    quoted = re.sub(rb"(?m)^(>*From\s)", rb">\1", mail.as_served)
    return FROM_LINE + quoted + (b"\n" if quoted.endswith(b"\n") else b"\n\n")
