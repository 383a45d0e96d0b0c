"""What a user asks: one frozen value, the same for the command, the API and a saved watch."""

from typing import Any, Literal, NamedTuple, get_args

from indexer.errors import BadQuery
from search.verdicts.rule import Verdict

ReadAs = Literal["symbol", "page", "commit"]


class Query(NamedTuple):
    """Without `text`, it asks for every changed file. A filter with several values means any of them."""

    text: str | None = None
    read_as: ReadAs | None = None
    """By default the text is read in each way that the index knows."""
    regex: bool = False
    case_sensitive: bool | None = None
    """By default, only when the text has a capital letter."""
    since: str | None = None
    """A date (`2025-08-13`, `30d`) or a commit, inclusive like `until`; or a tag, after which it starts."""
    until: str | None = None
    paths: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    repos: tuple[str, ...] = ()
    branches: tuple[str, ...] = ()
    lists: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    verdicts: tuple[str, ...] = ()
    noise: bool = False
    oldest_first: bool = False
    limit: int | None = None
    """The most commits to answer with."""
    body: bool = False
    """Also the commits that edited lines inside the name's definition."""
    greps: tuple[str, ...] = ()
    """Texts that the commit's message must hold."""
    range: str | None = None
    """`A..B`, as git means it, or one release."""


_LISTS = [name for name, default in Query._field_defaults.items() if default == ()]
_TYPES: dict[str, tuple[Any, str]] = {
    "text": (str | None, "a string"),
    "since": (str | None, "a string"),
    "until": (str | None, "a string"),
    "range": (str | None, "a string"),
    "regex": (bool, "True or False"),
    "body": (bool, "True or False"),
    "noise": (bool, "True or False"),
    "oldest_first": (bool, "True or False"),
    "case_sensitive": (bool | None, "True, False or None"),
    "limit": (int | None, "a whole number"),
    **dict.fromkeys(_LISTS, (tuple | list | set | frozenset, "a tuple of strings")),
}


def checked(query: Query | str) -> Query:
    """The query without blanks around its filters' values, and without blank ones. Raises BadQuery."""
    if isinstance(query, str):
        return Query(query)
    if not isinstance(query, Query):
        raise BadQuery(f"give a Query or a string, not {type(query).__name__}")
    _check_types(query)
    fields: dict[str, Any] = {
        name: (getattr(query, name) or "").strip() or None for name in ("since", "until", "range")
    }
    for name in _LISTS:
        fields[name] = tuple(value.strip() for value in getattr(query, name) if value.strip())
    fields["verdicts"] = tuple(verdict.lower() for verdict in fields["verdicts"])
    if unknown := set(fields["verdicts"]) - set(Verdict):
        raise BadQuery(f"{min(unknown)!r} is not a verdict; choose from {', '.join(Verdict)}")
    if query.read_as not in (None, *get_args(ReadAs)):
        raise BadQuery(f"read_as must be one of: {', '.join(get_args(ReadAs))}")
    if query.limit is not None and query.limit < 1:
        raise BadQuery("limit must be 1 or more")
    return query._replace(**fields)


def _check_types(query: Query) -> None:
    for name, (kind, wanted) in _TYPES.items():
        value = getattr(query, name)
        if not isinstance(value, kind) or (name in _LISTS and not all(isinstance(one, str) for one in value)):
            raise BadQuery(f"{name} must be {wanted}, not {value!r}")
