"""Keeps slow requests from holding up quick ones.

Python runs one thread at a time, and shares the time evenly. So slow requests take turns among themselves,
and stand back while a quick one runs.
"""

import threading
import time
from collections.abc import Callable

from werkzeug.exceptions import ServiceUnavailable

MOST_SLOW_REQUESTS = 16
_QUICK_SECONDS = 3.5
_TURN_SECONDS = 0.05
_STANDING_BACK_SECONDS = 0.15
_LONGEST_WAIT_SECONDS = 1.0


class ClientLeft(Exception):
    pass


class SlowLane:
    def __init__(self) -> None:
        self.turn = threading.Lock()
        self.places = threading.Semaphore(MOST_SLOW_REQUESTS)
        self.quick: set[Turns] = set()


class Turns:
    """One request's part in the lane. One that is not known to be slow counts as quick for a while."""

    def __init__(self, lane: SlowLane, has_left: Callable[[], bool], *, is_slow: bool) -> None:
        self._lane = lane
        self._has_left = has_left
        self._quick_until = time.thread_time() + (0 if is_slow else _QUICK_SECONDS)
        self._turn_ends = 0.0
        self._has_place = self._has_turn = False
        lane.quick.add(self)

    def pause(self) -> None:
        """Waits for its turn, but not for long: the caller has a budget to check."""
        if time.monotonic() < self._turn_ends:
            return
        if self._has_left():
            raise ClientLeft
        if time.thread_time() < self._quick_until:
            return
        self._lane.quick.discard(self)
        self._has_place = self._has_place or self._lane.places.acquire(blocking=False)
        if not self._has_place:
            raise ServiceUnavailable("Too many slow requests are running. Try again soon.", retry_after=10)
        self._end_turn()
        self._has_turn = self._lane.turn.acquire(timeout=_LONGEST_WAIT_SECONDS)
        if self._has_turn:
            time.sleep(_STANDING_BACK_SECONDS if self._lane.quick else 0)
            self._turn_ends = time.monotonic() + _TURN_SECONDS

    def finish(self) -> None:
        self._lane.quick.discard(self)
        self._end_turn()
        if self._has_place:
            self._has_place = False
            self._lane.places.release()

    def _end_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            self._lane.turn.release()
            time.sleep(0.001)  # or this thread would take it straight back
