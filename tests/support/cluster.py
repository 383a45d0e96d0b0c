"""The OpenSearch server that the tests were given, and a proxy that adds faults, TLS or a login to it."""

import json
import os
import threading
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlsplit
from uuid import uuid4

from tests.support.installed import require

URL = os.environ.get("DSEARCH_TEST_OPENSEARCH", "")


def ask(method, path, body=None):
    """The status and the JSON of the server's reply."""
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    with closing(HTTPConnection(urlsplit(URL).netloc, timeout=120)) as connection:
        connection.request(method, path, data or None, {"Content-Type": "application/json"})
        reply = connection.getresponse()
        return reply.status, json.loads(reply.read() or "{}")


class Cluster:
    """Hands out unused indexes, each of two shards, and deletes them at the end."""

    def __init__(self):
        require(URL, "An OpenSearch server at $DSEARCH_TEST_OPENSEARCH")
        self._prefix = f"dsearch-test-{uuid4().hex}"

    def __enter__(self):
        settings = {"number_of_shards": 2, "number_of_replicas": 0}
        template = {"index_patterns": [f"{self._prefix}-*"], "template": {"settings": settings}}
        assert ask("PUT", f"/_index_template/{self._prefix}", template)[0] == 200
        return self

    def __exit__(self, *_):
        ask("DELETE", f"/{self._prefix}-*")
        ask("DELETE", f"/_index_template/{self._prefix}")

    def new_index(self):
        return f"{URL}/{self._prefix}-{uuid4().hex[:8]}"


def path_of(index):
    return urlsplit(index).path


class Request(NamedTuple):
    method: str
    path: str
    body: bytes
    login: str | None

    def forward(self):
        return ask(*self[:3])


class Proxy:
    """Set `answer` to a function from a Request to a status and JSON, or to None to hang up."""

    def __init__(self, tls=None):
        self.answer, self.requests = Request.forward, []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.proxy = self
        self.tls = tls
        self.hang_ups = 0
        """So many connections are closed at their first bytes."""
        self._url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def to(self, index):
        return self._url + path_of(index)

    def on(self, endpoint, answer, times=None):
        """Let `answer` reply to the first requests, or to all, whose path holds `endpoint`."""
        met = []

        def choose(request):
            if endpoint in request.path and len(met) != times:
                met.append(request)
                return answer(request)
            return request.forward()

        self.answer = choose
        return met


class _Server(ThreadingHTTPServer):
    def finish_request(self, request, client_address):
        if self.proxy.hang_ups:
            self.proxy.hang_ups -= 1
            request.recv(65536)
            return
        with (
            self.proxy.tls.wrap_socket(request, server_side=True) if self.proxy.tls else request as connection
        ):
            super().finish_request(connection, client_address)

    def handle_error(self, request, client_address):
        """Clients hang up on a certificate that they do not trust."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, body, self.headers.get("Authorization"))
        self.server.proxy.requests.append(request)
        if answer := self.server.proxy.answer(request):
            self.send_response(answer[0])
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(answer[1]).encode())

    do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, *_):
        pass
