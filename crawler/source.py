"""Reads a source as people type or paste it."""

import re
from base64 import b64encode
from urllib.parse import SplitResult, unquote, unquote_to_bytes, urlsplit

from crawler.errors import BadSource
from indexer.sources import Source

_ASF_HOST = "lists.apache.org"
_DEFAULT_PORTS = {"http": 80, "https": 443}
_ADDRESS = re.compile(r"[a-z0-9_][a-z0-9_.+-]*@[a-z0-9][a-z0-9_.-]*")
_HOST = re.compile(r"[a-z0-9_][a-z0-9_.-]*|[0-9a-f:.]+")
_LIST_PAGE = re.compile(r"((?:/[\w.~-]+)*)/+list(?:\.html)?/?", re.IGNORECASE | re.ASCII)


def parse_source(text: str) -> Source:
    """Every spelling of a source gives the same name, and the name never holds credentials."""
    text = text.strip()
    if _ADDRESS.fullmatch(address := unquote(text).lower()):
        return _pony_mail(f"https://{_ASF_HOST}", address)
    try:
        return _parse_url(urlsplit(text))
    except ValueError:
        # Whatever stands before an @ may be a password.
        shown = "the source" if "@" in unquote(text) else repr(text)
        raise BadSource(
            f"cannot read {shown} as a list; give its address, such as commits@tvm.apache.org, "
            "or its Pony Mail page, such as https://HOST/list.html?commits@example.org"
        ) from None


def authorization(text: str) -> str | None:
    """The HTTP header for the credentials in a source's URL, if it has any."""
    credentials = urlsplit(text.strip()).netloc.rpartition("@")[0]
    return f"Basic {b64encode(unquote_to_bytes(credentials)).decode()}" if credentials else None


def _parse_url(url: SplitResult) -> Source:
    page = _LIST_PAGE.fullmatch(unquote(url.path))
    # The page adds its month and search after colons.
    address = re.split("[:&]", unquote(url.query))[0].lower()
    if not page or not _ADDRESS.fullmatch(address):
        raise ValueError("not a list's page")
    return _pony_mail(_origin(url) + page[1], address)


def _origin(url: SplitResult) -> str:
    host = url.hostname or ""
    if url.scheme not in _DEFAULT_PORTS or not _HOST.fullmatch(host):
        raise ValueError("not a web address")
    port = "" if url.port in (None, _DEFAULT_PORTS[url.scheme]) else f":{url.port}"
    scheme = "https" if host == _ASF_HOST and not port else url.scheme
    return f"{scheme}://[{host}]{port}" if ":" in host else f"{scheme}://{host}{port}"


def _pony_mail(base_url: str, address: str) -> Source:
    name = address if base_url == f"https://{_ASF_HOST}" else f"{base_url}/list.html?{address}"
    return Source(name, "ponymail", base_url, address)
