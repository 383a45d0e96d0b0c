"""From stored mail to the commits that an index takes in."""

from collections.abc import Iterable, Iterator

from indexer import limits
from indexer.dialects import parse_commits
from indexer.errors import UnreadMail
from indexer.index.interface import Unread
from indexer.merge import merge_all
from indexer.message import parse_mail
from indexer.model import Commit
from indexer.packing import ZstdError, unpack
from indexer.pages.rendering import render_pages
from indexer.store import Arrival

# A push's summary and its commit mails arrive together, so most copies meet within this much mail.
_WINDOW_BYTES = 4 * limits.MIB


def read_windows(arrivals: Iterable[Arrival], unread: Unread) -> Iterator[list[Commit]]:
    """The commits of a few megabytes of mail at a time, with their copies merged. Adds to `unread`."""
    window: list[Commit] = []
    size = 0
    for arrival in arrivals:
        try:
            window += read_arrival(arrival)
        except UnreadMail as error:
            if arrival.is_first:
                unread.append((arrival.id, str(error)))
        size += arrival.size
        if size > _WINDOW_BYTES:
            yield merge_all(window)
            window, size = [], 0
    yield merge_all(window)


def read_arrival(arrival: Arrival) -> list[Commit]:
    """Raises UnreadMail."""
    try:
        raw = unpack(arrival.packed)
    except ZstdError:
        raise UnreadMail('it is damaged in the store; run "dsearch verify"') from None
    try:
        mail = parse_mail(raw)
        commits = parse_commits(mail._replace(list_name=arrival.list_name or mail.list_name))
    except (UnreadMail, MemoryError):
        raise
    except Exception as error:  # one strange mail must never stop all later ones
        raise UnreadMail(f"it broke the parser ({type(error).__name__})") from error
    return [commit._replace(url=arrival.url, arrival=arrival.id) for commit in commits]


def with_rendered_pages(commit: Commit) -> Commit:
    try:
        return render_pages(commit)
    except MemoryError:
        raise
    except Exception:  # its pages are then compared as written, which hides nothing
        return commit
