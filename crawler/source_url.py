"""Reads a source as people type or paste it."""

import re
from base64 import b64encode
from urllib.parse import SplitResult, parse_qsl, quote, unquote, unquote_to_bytes, urlsplit

from crawler.errors import BadSource
from indexer.store.crawl_state import Source

ADDRESS = re.compile(r"[a-z0-9_][a-z0-9_.+-]*@[a-z0-9][a-z0-9_.-]*")
# Pipermail's names for a year, a month, a quarter, a week and a day.
VOLUME = r"[12][0-9]{3}(?:-[A-Za-z]{3,9}|q[1-4]|[0-9]{4})?|Week-of-Mon-[0-9]{8}"

_ASF_HOST = "lists.apache.org"
_DEFAULT_PORTS = {"http": 80, "https": 443}
_LISTS = re.compile(rf"{ADDRESS.pattern}|\*@[a-z0-9][a-z0-9_.-]*")
_HOST = re.compile(r"[a-z0-9_][a-z0-9_.-]*|[0-9a-f:.]+")
_FOLDER = r"(?:/[\w~-][\w.~+-]*)"


def _path(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII)


_PONY_MAIL_LIST = _path(rf"({_FOLDER}*)/+list(?:\.html)?/?")
_PONY_MAIL_THREAD = _path(rf"({_FOLDER}*)/thread(?:\.html)?/([^/]+)/?")
_PONY_MAIL_PLAIN = _path(rf"({_FOLDER}*)/api/plain(?:\.lua|\.json)?/?")
_HYPERKITTY = _path(rf"({_FOLDER}*?)(?:/api)?/list/({ADDRESS.pattern})(?:/.*)?")
_PIPERMAIL = _path(rf"({_FOLDER}*?/(?:pipermail|archives){_FOLDER})(?:/[^@]*)?")
_PIPERMAIL_VOLUME = _path(rf"({_FOLDER}+?)/(?:{VOLUME})(?:\.txt(?:\.gz)?|/\w+\.html|/)?")
_INBOX_VIEW = r"(?:t|raw|t\.mbox\.gz|t\.atom)"
_PUBLIC_INBOX = _path(
    rf"({_FOLDER}+?)(?<!\.html)"
    rf"(?:/[^/@]*@[^/]*|/[^/]+/{_INBOX_VIEW}|/(?:index|new)\.html|/new\.atom|/all\.mbox\.gz)?/?"
)


def parse_source(text: str) -> Source:
    """Every spelling of a source gives the same name, and the name never holds credentials."""
    text = text.strip()
    if _LISTS.fullmatch(address := unquote(text).lower()):
        return pony_mail_list(f"https://{_ASF_HOST}", address)
    try:
        return _parse_url(urlsplit(text))
    except ValueError:
        # Whatever stands before an @ may be a password.
        shown = "the source" if "@" in unquote(text) else repr(text)
        raise BadSource(
            f"cannot read {shown} as a list; give its address, such as commits@tvm.apache.org, "
            "or the URL of its page in a Pony Mail, public-inbox, HyperKitty or Pipermail archive"
        ) from None


def authorization(text: str) -> str | None:
    """The HTTP header for the credentials in a source's URL, if it has any."""
    credentials = urlsplit(text.strip()).netloc.rpartition("@")[0]
    return f"Basic {b64encode(unquote_to_bytes(credentials)).decode()}" if credentials else None


def pony_mail_list(base_url: str, address: str) -> Source:
    name = address if base_url == f"https://{_ASF_HOST}" else f"{base_url}/list.html?{address}"
    return Source(name, "ponymail", base_url, address)


def address_of(list_id: str) -> str:
    """Pony Mail knows commits@example.org as `<commits.example.org>`."""
    return list_id.strip("<>").replace(".", "@", 1)


def _parse_url(url: SplitResult) -> Source:
    """public-inbox comes last, since its URLs have no mark of their own."""
    # An escaped slash is part of a Message-ID.
    origin, path = _origin(url), "/".join(unquote(part).replace("/", "%2F") for part in url.path.split("/"))
    if page := _PONY_MAIL_LIST.fullmatch(path):
        return _pony_mail_page(origin + page[1], url.query)
    if page := _PONY_MAIL_PLAIN.fullmatch(path):
        # Its links leave a list's `+` unescaped.
        query = dict(parse_qsl(url.query.replace("+", "%2B")))
        thread = query.get("thread", "")
        return _pony_mail_page(origin + page[1], "" if thread else query.get("list", ""), thread)
    if page := _HYPERKITTY.fullmatch(path):
        base_url, address = origin + page[1], page[2].lower()
        return Source(f"{base_url}/list/{address}/", "hyperkitty", base_url, address)
    if page := _PONY_MAIL_THREAD.fullmatch(path):
        return _pony_mail_page(origin + page[1], url.query, unquote(page[2]))
    if page := _PIPERMAIL.fullmatch(path) or _PIPERMAIL_VOLUME.fullmatch(path):
        return Source(f"{origin}{page[1]}/", "pipermail", origin + page[1], "")
    if page := _PUBLIC_INBOX.fullmatch(path):
        return Source(f"{origin}{page[1]}/", "public-inbox", origin + page[1], "")
    raise ValueError("not a list's page")


def _pony_mail_page(base_url: str, query: str, mail_id: str = "") -> Source:
    """The list that the query names, or else the mail, whose list the archive must be asked for."""
    # A list's page adds its month and search after colons.
    named = re.split("[:&]", unquote(query))[0].lower()
    address = address_of(named) if named.startswith("<") else named
    if _LISTS.fullmatch(address):
        return pony_mail_list(base_url, address)
    if not mail_id:
        raise ValueError("no list is named")
    return Source(f"{base_url}/thread/{quote(mail_id, safe='@')}", "ponymail", base_url, "")


def _origin(url: SplitResult) -> str:
    host = url.hostname or ""
    if url.scheme not in _DEFAULT_PORTS or not _HOST.fullmatch(host):
        raise ValueError("not a web address")
    port = "" if url.port in (None, _DEFAULT_PORTS[url.scheme]) else f":{url.port}"
    scheme = "https" if host == _ASF_HOST and not port else url.scheme
    return f"{scheme}://[{host}]{port}" if ":" in host else f"{scheme}://{host}{port}"
