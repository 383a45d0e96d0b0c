"""A loopback stand-in for Pony Mail Foal, with the real server's quirks and faults on demand.

with PonyMail() as archive:
    archive.add(commit_mail(...))
    archive.fail("mbox", stall, times=1)
    dsearch("crawl", archive.source, "--delay", 0)
"""

import email
import gzip
import hashlib
import json
import math
import re
import socket
import struct
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from tests.mails import LIST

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
        return {**self.summary(), "from_raw": str(self.message["From"]), "body": redacted}


class Seen(NamedTuple):
    endpoint: str
    query: dict
    headers: dict
    time: float


@dataclass
class _Fault:
    endpoint: str
    answer: object
    times: float
    query: dict


class PonyMail:
    def __init__(self, *, hit_cap=1000, robots=None, packs=False, tls=None):
        """`packs` gzips answers, as a proxy would. `tls` is a server's SSLContext."""
        self.hit_cap, self.robots, self.packs = hit_cap, robots, packs
        self.mails, self.requests, self.faults = [], [], []
        self.closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.archive = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        self.source = f"{self.url}/list.html?{LIST}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def add(self, raw, list_name=LIST, **quirks):
        """Archive a mail. `quirks` are the flags of `Archived`."""
        mail_id = hashlib.sha256(list_name.encode() + raw).hexdigest()[:32]
        self.mails.append(Archived(raw, mail_id, f"{self.url}/thread/{mail_id}", list_name, **quirks))
        return self.mails[-1]

    def fail(self, endpoint, answer, times=math.inf, **query):
        """Let `answer(handler, body)` reply to requests for `endpoint` that have these parameters."""
        self.faults.append(_Fault(endpoint, answer, times, query))

    def asked(self, *endpoints):
        return [seen for seen in self.requests if seen.endpoint in endpoints]

    def downloads(self):
        return self.asked("mbox", "source", "email")

    def take_fault(self, endpoint, query):
        for fault in self.faults:
            if fault.endpoint == endpoint and fault.times > 0 and fault.query.items() <= query.items():
                fault.times -= 1
                return fault.answer
        return None

    def answer(self, endpoint, query):
        """The body of a healthy answer, or None for 404."""
        mail = next((mail for mail in self.mails if mail.id == query.get("id") and mail.is_listed), None)
        if endpoint == "robots":
            return self.robots and self.robots.encode()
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


class _Server(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        """Clients hang up on faults, and are killed."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        archive, url = self.server.archive, urlsplit(self.path)
        endpoint = url.path.rpartition("/")[2].partition(".")[0]
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        archive.requests.append(Seen(endpoint, query, dict(self.headers), time.monotonic()))
        body = archive.answer(endpoint, query)
        if fault := archive.take_fault(endpoint, query):
            fault(self, body)
        elif body is None:
            self.reply(b"Email not found", 404)
        elif archive.packs:
            self.reply(gzip.compress(body), headers={"Content-Encoding": "gzip"})
        else:
            self.reply(body)

    def begin(self, code=200, headers=None):
        self.send_response(code)
        for name, value in {"Transfer-Encoding": "chunked", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()

    def chunk(self, data):
        if data:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def reply(self, body, code=200, headers=None):
        self.begin(code, headers)
        self.chunk(body)
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass


def status(code, headers=None):
    return lambda handler, _: handler.reply(b"API error occurred", code, headers)


def web_page(handler, _):
    handler.reply(b"<!doctype html><title>One moment</title>", headers={"Content-Type": "text/html"})


def stall(handler, body):
    handler.begin()
    handler.chunk(body[: len(body) // 2])
    handler.server.archive.closing.wait()


def silence(handler, _):
    handler.server.archive.closing.wait()


def reset(handler, body):
    handler.begin()
    handler.chunk(body[: len(body) // 2])
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    handler.close_connection = True
    handler.connection.close()


def error_after_headers(handler, _):
    handler.begin()
    handler.reply(b"API error occurred", 500)


def cut_without_length(handler, body):
    """An answer that only the closed connection ends, so that the cut cannot be seen."""
    handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + body[:-20])
    handler.close_connection = True


def cut_gzip(handler, body):
    handler.reply(gzip.compress(body)[:-20], headers={"Content-Encoding": "gzip"})


def gzip_bomb(handler, _):
    """Unpacks to 10 GiB."""
    member = gzip.compress(bytes(10 << 20))
    handler.begin(headers={"Content-Encoding": "gzip"})
    with suppress(OSError):
        for _ in range(1024):
            handler.chunk(member)
    handler.close_connection = True
