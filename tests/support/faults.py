"""The base of the tests' archives: a loopback server that logs requests and has faults on demand."""

import gzip
import math
import socket
import ssl
import struct
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


class Answer(NamedTuple):
    body: bytes
    code: int = 200
    headers: dict | None = None


NOT_FOUND = Answer(b"Not found", 404)


class Seen(NamedTuple):
    endpoint: str
    query: dict
    headers: dict
    time: float
    path: str
    method: str


@dataclass
class _Fault:
    endpoint: str
    answer: object
    times: float
    query: dict


class FaultyServer:
    """Subclasses give `endpoint_of(path, query)`, a short name for faults, and the healthy `answer(seen)`."""

    def __init__(self, *, robots=None, packs=False, tls=None):
        """`packs` gzips answers, as a proxy would. `tls` is a server's SSLContext."""
        self.robots, self.packs = robots, packs
        self.requests, self.faults = [], []
        self.closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.archive = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def fail(self, endpoint, answer, times=math.inf, **query):
        """Let `answer(handler, body)` reply to requests for `endpoint` that have these parameters."""
        self.faults.append(_Fault(endpoint, answer, times, query))

    def asked(self, *endpoints):
        return [seen for seen in self.requests if seen.endpoint in endpoints]

    def take_fault(self, endpoint, query):
        for fault in self.faults:
            if fault.endpoint == endpoint and fault.times > 0 and fault.query.items() <= query.items():
                fault.times -= 1
                return fault.answer
        return None


class _Server(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        """Clients hang up on faults, and are killed."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        archive, url = self.server.archive, urlsplit(self.path)
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        endpoint = "robots" if url.path == "/robots.txt" else archive.endpoint_of(url.path, query)
        seen = Seen(endpoint, query, dict(self.headers), time.monotonic(), self.path, self.command)
        archive.requests.append(seen)
        if endpoint == "robots":
            body, code, headers = Answer(archive.robots.encode()) if archive.robots else NOT_FOUND
        else:
            body, code, headers = archive.answer(seen)
        if fault := archive.take_fault(endpoint, query):
            fault(self, body)
        elif archive.packs:
            self.reply(gzip.compress(body), code, {**(headers or {}), "Content-Encoding": "gzip"})
        else:
            self.reply(body, code, headers)

    do_POST = do_GET

    def begin(self, code=200, headers=None):
        self.send_response(code)
        for name, value in {"Transfer-Encoding": "chunked", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()

    def chunk(self, data):
        if data:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def reply(self, body, code=200, headers=None):
        if code in (204, 304):  # these have no body
            self.send_response(code)
            self.end_headers()
            return
        self.begin(code, headers)
        self.chunk(body)
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass


def self_signed(path):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "archive")])
    now, day = datetime.now(UTC), timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(
        x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(secret + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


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


def cut_file(handler, body):
    """Whole as HTTP, but the gzip file in it lacks its end."""
    handler.reply(body[:-20])


def empty(handler, _):
    handler.reply(b"")


def gzip_file_bomb(handler, _):
    """A file of 2 GiB of mbox, served without Content-Encoding."""
    handler.reply(gzip.compress(b"From ") + gzip.compress(bytes(1 << 20)) * 2048)
