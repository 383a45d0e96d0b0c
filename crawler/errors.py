"""What can go wrong in a crawl. Each message is one line, without the source's name."""

from indexer.errors import DsearchError

USE_IMPORT = 'get the mail another way and run "dsearch import"'


class BadSource(DsearchError):
    """The user's text names no list that dsearch can crawl."""


class SourceStopped(DsearchError):
    """Nothing more is to be asked of this source in this run."""


class NoSuchList(SourceStopped):
    def __init__(self) -> None:
        super().__init__("the archive has no such list, or it is private or empty; check the address")


class Disallowed(SourceStopped):
    """robots.txt forbids the request. A spider that can do without the answer may go on."""


class FetchFailed(DsearchError):
    """One request failed. Others may work."""


class NotFound(FetchFailed):
    """The archive says that it has no such thing, so asking again at once is useless."""


class WrongAnswer(FetchFailed):
    """The status was 200, but the content is not what was asked for."""


class WebPage(WrongAnswer):
    def __init__(self) -> None:
        super().__init__(
            "the archive answered with a web page, perhaps a maintenance notice or a wall against bots; "
            f"if the URL is right and that lasts, {USE_IMPORT}"
        )


class BrokenTransfer(FetchFailed):
    """The answer stalled or was cut off."""


class TooLarge(FetchFailed):
    """The answer is past a limit."""


class Interrupted(Exception):
    """Ctrl-C, in a form that passes safely through Twisted."""
