"""A URL's parameters as a Query. They have the names of the command's options."""

from typing import Any

from werkzeug.datastructures import MultiDict

from indexer.errors import BadQuery
from search.cursor import Cursor
from search.query.query import Query

_LISTS = {
    "paths": "path",
    "exclude": "exclude",
    "repos": "repo",
    "branches": "branch",
    "lists": "list",
    "authors": "author",
    "greps": "grep",
    "verdicts": "verdict",
}
_SWITCHES = {"regex": "regex", "noise": "all", "oldest_first": "first", "body": "body"}
SWITCHES = tuple(_SWITCHES.values())
_OFF = ("", "0", "false", "off", "no")
_MOST_PARAMETERS = 60
LABELS = {
    "since": "Since",
    "until": "Until",
    "range": "Releases",
    "path": "Path",
    "exclude": "Not path",
    "repo": "Repository",
    "branch": "Branch",
    "list": "List",
    "author": "Author",
    "grep": "Message has",
    "verdict": "Verdict",
    "as": "Read as",
    "case": "Letter case",
    "regex": "Regular expression",
    "body": "Edits inside the definition",
    "first": "Oldest first",
}
"""The filters, as the forms name them."""


def read_query(given: MultiDict[str, str]) -> Query:
    """A form sends its empty fields too, which mean nothing."""
    if len(list(given.items(multi=True))) > _MOST_PARAMETERS:
        raise BadQuery(f"a request can have at most {_MOST_PARAMETERS} parameters")
    fields: dict[str, Any] = {
        field: tuple(filter(None, given.getlist(name))) for field, name in _LISTS.items()
    }
    fields |= {field: is_on(given, name) for field, name in _SWITCHES.items()}
    return Query(
        text=given.get("q") or None,
        read_as=_choose(given, "as", {kind: kind for kind in ("symbol", "page", "commit")}),
        case_sensitive=_choose(given, "case", {"sensitive": True, "ignore": False}),
        since=given.get("since") or None,
        until=given.get("until") or None,
        range=given.get("range") or None,
        limit=read_number(given, "n"),
        **fields,
    )


def asks_for_commits(query: Query) -> bool:
    """Filters alone list commits."""
    return query.text is None and query._replace(limit=None, oldest_first=False, noise=False) != Query()


def is_on(given: MultiDict[str, str], name: str) -> bool:
    return given.get(name, "").lower() not in _OFF


def read_number(given: MultiDict[str, str], name: str) -> int | None:
    text = given.get(name, "")
    if text and not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) > 0):
        raise BadQuery(f"{name} must be a whole number from 1 to 999,999,999")
    return int(text) if text else None


def read_cursor(given: MultiDict[str, str]) -> Cursor | None:
    return Cursor.parse(given["from"]) if given.get("from") else None


def read_view(given: MultiDict[str, str]) -> bool | None:
    """Whether hunks are shown as written. None leaves it to each file."""
    as_written: bool | None = _choose(given, "view", {"text": True, "reader": False})
    return as_written


def _choose(given: MultiDict[str, str], name: str, choices: dict[str, Any]) -> Any:
    text = given.get(name, "")
    if text and text not in choices:
        raise BadQuery(f"{name} must be one of: {', '.join(choices)}")
    return choices.get(text)
