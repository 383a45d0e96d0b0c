"""What a user asks: one frozen value, the same for the command, the API and a saved watch."""

from typing import Literal, NamedTuple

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
    """A date (`2025`, `2025-08`, `2025-08-13`, `30d`) or a commit, inclusive like `until`."""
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
