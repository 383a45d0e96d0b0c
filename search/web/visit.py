"""What a request borrows until its answer is sent: an open History, and a share of the server's time."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from flask import Response, current_app, g, request

from indexer.location import IndexAddress
from search import History
from search.budget import Budget
from search.releases import Release
from search.web.parameters import is_on, read_number
from search.web.turns import SlowLane, Turns

PAGE_SECONDS = 5
CHANGES_SECONDS = 60
DOWNLOAD_SECONDS = 120
_NEAR_PAGES = 5


class Shared:
    """By all requests."""

    def __init__(self, home: Path, index: IndexAddress) -> None:
        self.home, self.index = home, index
        self.lane = SlowLane()
        self.idle: list[History] = []
        self.periods: dict[object, Any] = {}
        """The last few answers of `/changes`, for their other pages and their download."""
        self._releases: tuple[object, list[Release]] = (None, [])

    def releases(self, history: History) -> list[Release]:
        if self._releases[0] != history.version:
            self._releases = history.version, history.releases()
        return self._releases[1]

    def borrow(self) -> History:
        with suppress(IndexError):
            while not (history := self.idle.pop()).is_current():
                history.close()
            return history
        return History(self.home, self.index)


def shared() -> Shared:
    found: Shared = current_app.extensions["dsearch"]
    return found


def history() -> History:
    if "history" not in g:
        g.history = shared().borrow()
    borrowed: History = g.history
    return borrowed


def history_within(seconds: float) -> History:
    is_far = (read_number(request.args, "page") or 1) > _NEAR_PAGES and "from" not in request.args
    is_slow = is_far or is_on(request.args, "regex") or request.path.startswith(("/changes", "/export"))
    has_left = request.environ.get("waitress.client_disconnected", lambda: False)
    g.turns = Turns(shared().lane, has_left, is_slow=is_slow)
    return history().within(Budget(seconds, g.turns.pause))


def give_back_after(response: Response) -> Response:
    """A download is still being made when its view returns."""
    idle, borrowed, turns = shared().idle, g.pop("history", None), g.pop("turns", None)

    def give_back() -> None:
        if turns:
            turns.finish()
        if borrowed:
            idle.append(borrowed)

    response.call_on_close(give_back)
    return response
