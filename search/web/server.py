"""The application, its guards, and the server that runs it."""

import ipaddress
import logging
import sqlite3
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, abort, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from indexer.errors import BadQuery, DsearchError
from indexer.location import IndexAddress, find_index
from search.budget import OutOfTime
from search.web import changes_page, commit_page, downloads, helpers, search_page, visit
from search.web.turns import MOST_SLOW_REQUESTS, ClientLeft

_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_EVERY_ADDRESS = ("0.0.0.0", "::", "*")
_SETTINGS: dict[str, Any] = {
    "ident": "dsearch",
    "threads": MOST_SLOW_REQUESTS + 8,
    "connection_limit": 600,
    "asyncore_use_poll": True,
    "channel_timeout": 20,
    "cleanup_interval": 5,
    "channel_request_lookahead": 1,  # to notice that a client has left
    "outbuf_high_watermark": 1 << 32,  # what a client does not read waits in a file, not in a thread
    "max_request_header_size": 1 << 17,
    "max_request_body_size": 1 << 10,
}


def make_app(
    home: Path, index: IndexAddress | None = None, host: str = "127.0.0.1", names: Sequence[str] = ()
) -> Flask:
    app = Flask(__name__)
    app.extensions["dsearch"] = visit.Shared(home, find_index(index))
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "finalize": helpers.inert}
    app.jinja_env.globals.update(helpers.FOR_TEMPLATES, request=request)
    for module in (search_page, commit_page, changes_page, downloads):
        app.register_blueprint(module.site)
    app.after_request(visit.give_back_after)
    known = {name.lower() for name in (*_LOOPBACK, host, *names)}

    @app.before_request
    def refuse_foreign_host() -> None:
        """Another site could otherwise point its name at this address, and read the answers."""
        if not _is_own(request.headers.get("Host", ""), known, any_address=host in _EVERY_ADDRESS):
            abort(Response("Unknown host name. See --allow-host.\n", 400, mimetype="text/plain"))

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    app.register_error_handler(BadQuery, lambda error: _failure(str(error), 400))
    app.register_error_handler(HTTPException, lambda error: _failure(error.description, error.code))
    app.register_error_handler(ClientLeft, lambda _: _failure("The request was given up.", 408))
    app.register_error_handler(
        OutOfTime, lambda error: _failure(f"{error}. Narrow it, or use the command, which has no limit.", 503)
    )
    for unavailable in (DsearchError, sqlite3.Error):
        app.register_error_handler(
            unavailable, lambda error: _failure(f'{error}. Run "dsearch status".', 503)
        )
    return app


def _failure(message: str, status: int) -> ResponseReturnValue:
    if request.path.startswith("/api/"):
        return jsonify(error=message), status
    return render_template("failure.html", message=message, status=status), status


def make_server(
    home: Path, index: IndexAddress, host: str, port: int, names: Sequence[str]
) -> tuple[Any, str]:
    """The server, already listening, and its URL."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # waiting for a thread is no fault
    sys.setswitchinterval(0.001)  # a quick request waits this long for a slow one after each read
    server: Any = create_server(make_app(home, index, host, names), host=host, port=port, **_SETTINGS)
    bound = server.effective_listen[0][1] if hasattr(server, "effective_listen") else server.effective_port
    return server, f"http://{f'[{host}]' if ':' in host else host}:{bound}/"


def _is_own(header: str, known: set[str], *, any_address: bool) -> bool:
    try:
        name = urlsplit(f"//{header}").hostname or ""
        return "@" not in header and (name in known or (any_address and bool(ipaddress.ip_address(name))))
    except ValueError:
        return False
