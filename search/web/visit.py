"""What a request borrows until its answer is sent: an open History, and a share of the server's time."""

from contextlib import suppress
from pathlib import Path

from flask import Response, current_app, g, request

from indexer.location import IndexAddress
from search import History
from search.budget import Budget
from search.web.turns import SlowLane, Turns

PAGE_SECONDS = 5
CHANGES_SECONDS = 60
DOWNLOAD_SECONDS = 120


class Shared:
    """By all requests."""

    def __init__(self, home: Path, index: IndexAddress) -> None:
        self.home, self.index = home, index
        self.lane = SlowLane()
        self.idle: list[History] = []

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
    g.turns = Turns(shared().lane, request.environ.get("waitress.client_disconnected", lambda: False))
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
