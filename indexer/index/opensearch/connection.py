"""Requests to one index: certificates, credentials, back-off, and errors that a user can act on."""

import logging
import os
import random
import re
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from indexer.errors import ClusterError
from indexer.location import IndexAddress

try:
    import opensearchpy
    from urllib3 import Timeout
except ModuleNotFoundError:
    raise ClusterError(
        "OpenSearch needs the extra dsearch[opensearch]; in a clone, run: pip install '.[opensearch]'"
    ) from None

logging.getLogger("opensearch").propagate = False  # it would copy every request into Scrapy's log

Json = dict[str, Any]
CONFLICT, TOO_LARGE, _BUSY = 409, 413, 429
_WRONG_PATH = (400, 404, 405)
_TIMEOUT = Timeout(connect=5, read=120)  # OpenSearch itself waits a minute for a shard
_TLS_HUNG_UP = (ssl.SSLEOFError, ssl.SSLZeroReturnError, ssl.SSLSyscallError)
_FIRST_PAUSE = 0.1
_PATIENCE_WHEN_DOWN, _PATIENCE_WHEN_FAILING, _PATIENCE_WHEN_BUSY = 1, 5, 30
_REASON_CHARACTERS = 300
_KEEP_ALIVE = "15m"


class Refused(ClusterError):
    """The cluster's answer to a request or to one item of it, when that is a failure."""

    status = 500
    kind = ""

    @property
    def may_pass(self) -> bool:
        return self.status in (CONFLICT, _BUSY) or self.status >= 500


class BackOff:
    """Pauses that double, and vary so that several writers do not return at once."""

    def __init__(self) -> None:
        self._pause = _FIRST_PAUSE

    def wait(self, error: ClusterError) -> None:
        """Raises the error once the pauses add up to the seconds that its kind is worth."""
        patience = _PATIENCE_WHEN_DOWN
        if isinstance(error, Refused):
            patience = _PATIENCE_WHEN_BUSY if error.status == _BUSY else _PATIENCE_WHEN_FAILING
        if self._pause > patience:
            raise error from None
        time.sleep(self._pause * random.uniform(0.75, 1.25))
        self._pause *= 2


class Connection:
    def __init__(self, address: IndexAddress) -> None:
        self.address = address
        self._points_in_time: set[str] = set()
        url = urlsplit(address.cluster)
        secure = url.scheme == "https"
        self._login = [os.environ.get(f"DSEARCH_INDEX_{part}", "") for part in ("USER", "PASSWORD")]
        if any(self._login) and not all(self._login):
            raise ClusterError("set both DSEARCH_INDEX_USER and DSEARCH_INDEX_PASSWORD, or neither")
        if any(self._login) and not secure and not _is_loopback(url.hostname or ""):
            raise ClusterError(f"{address} would get the password unencrypted; use https")
        self._client = opensearchpy.OpenSearch(
            [{"host": url.hostname, "port": url.port or (443 if secure else 80), "url_prefix": url.path}],
            use_ssl=secure,
            ssl_context=_trusting(address) if secure else None,
            # The client encodes this as Latin-1, and OpenSearch reads UTF-8.
            http_auth=os.fsencode(":".join(self._login)).decode("latin-1") if any(self._login) else None,
            timeout=_TIMEOUT,
            max_retries=0,
        )

    def close(self) -> None:
        self._release(*self._points_in_time)
        self._client.close()

    @contextmanager
    def point_in_time(self) -> Iterator[Json]:
        """A cluster allows only a few hundred, so `close` ends those of answers that were left half read."""
        held = self.request(
            "POST", "_search/point_in_time", keep_alive=_KEEP_ALIVE, allow_partial_pit_creation="false"
        )["pit_id"]
        self._points_in_time.add(held)
        try:
            yield {"id": held, "keep_alive": _KEEP_ALIVE}
        finally:
            self._release(*self._points_in_time & {held})

    def _release(self, *held: str) -> None:
        self._points_in_time.difference_update(held)
        if held:
            with suppress(ClusterError):  # they then expire
                self.request("DELETE", "/_search/point_in_time", {"pit_id": held})

    def request(self, method: str, path: str, body: Json | bytes | None = None, **params: str) -> Json:
        """A path without a leading slash is within the index. Raises ClusterError."""
        path = path if path.startswith("/") else f"/{self.address.name}/{path}".rstrip("/")
        back_off = BackOff()
        while True:
            try:
                return self._send(method, path, body, params)
            except opensearchpy.ConnectionTimeout:
                raise ClusterError(f"{self.address} does not answer") from None
            except opensearchpy.ConnectionError as error:
                cause = _first_cause(error)
                if isinstance(cause, ssl.SSLError) and not isinstance(cause, _TLS_HUNG_UP):
                    raise ClusterError(self._distrust(cause)) from None
                reason = getattr(cause, "strerror", None) or cause
                back_off.wait(ClusterError(f"cannot reach {self.address}: {self._cleaned(reason)}"))
            except Refused as error:
                if not error.may_pass:
                    raise
                back_off.wait(error)

    def refusal(self, status: int, error: object) -> Refused:
        """`error` is as OpenSearch describes one, in a reply or in an item."""
        described: Json = error if isinstance(error, dict) else {}
        kind = described.get("type", "")
        cause = (described.get("root_cause") or [described])[0]
        reason = cause.get("reason") or described.get("reason") or kind or error or "it gave no reason"
        if kind == "search_phase_execution_exception" and not described.get("root_cause"):
            reason = "some of its shards are missing"
        elif status == 401:
            reason = "check DSEARCH_INDEX_USER and DSEARCH_INDEX_PASSWORD"
        elif status == TOO_LARGE:
            reason = "a request is larger than its http.max_content_length, or than a proxy allows"
        elif status in _WRONG_PATH and not described:
            reason = "check the path in the URL; it is the index's name, after any path that a proxy needs"
        refused = Refused(f"{self.address} failed with status {status}: {self._cleaned(reason)}")
        refused.status, refused.kind = status, kind
        return refused

    def _send(self, method: str, path: str, body: Json | bytes | None, params: dict[str, str]) -> Json:
        try:
            reply = self._client.transport.perform_request(method, path, params, body)
        except opensearchpy.ConnectionError:
            raise
        except opensearchpy.TransportError as error:
            described = error.info.get("error") if isinstance(error.info, dict) else None
            raise self.refusal(int(error.status_code), described) from None
        except opensearchpy.SerializationError, UnicodeDecodeError:
            reply = None
        if not isinstance(reply, dict):
            raise ClusterError(f"{self.address} does not answer as OpenSearch does")
        return reply

    def _distrust(self, cause: BaseException) -> str:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                f"the certificate of {self.address} is not trusted ({cause.verify_message}); "
                "name a private CA in DSEARCH_INDEX_CA"
            )
        return f"no secure connection to {self.address}: {self._cleaned(cause)}"

    def _cleaned(self, reason: object) -> str:
        """The security plugin names the user in its reasons, and a proxy may echo anything."""
        text = str(reason)
        if all(self._login):
            user, password = map(re.escape, self._login)
            text = re.sub(rf"{password}|(?<!\w){user}(?!\w)", "***", text)
        return text[:_REASON_CHARACTERS]


def _first_cause(error: BaseException) -> BaseException:
    """The system's own words, which the client and urllib3 each wrap."""
    return _first_cause(error.__context__) if error.__context__ and not isinstance(error, OSError) else error


def _trusting(address: IndexAddress) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=address.ca)
    except OSError as error:
        reason = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise ClusterError(f"cannot use {address.ca} as the CA: {reason}") from None


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
