"""Keeps slow requests from holding up quick ones.

Python runs one thread at a time, and shares the time evenly. So requests that have run for a while take
turns among themselves, and together cost a new request no more than one of them would.
"""

import threading
import time
from collections.abc import Callable

from werkzeug.exceptions import ServiceUnavailable

MOST_SLOW_REQUESTS = 16
_QUICK_SECONDS = 0.15
_TURN_SECONDS = 0.1
_LONGEST_WAIT_SECONDS = 1.0


class ClientLeft(Exception):
    pass


class SlowLane:
    def __init__(self) -> None:
        self.turn = threading.Lock()
        self.places = threading.Semaphore(MOST_SLOW_REQUESTS)


class Turns:
    """One request's part in the lane."""

    def __init__(self, lane: SlowLane, has_left: Callable[[], bool]) -> None:
        self._lane = lane
        self._has_left = has_left
        self._quick_until = time.thread_time() + _QUICK_SECONDS
        self._turn_ends = 0.0
        self._has_place = self._has_turn = False

    def pause(self) -> None:
        """Waits for its turn, but not for long: the caller has a budget to check."""
        if time.monotonic() < self._turn_ends:
            return
        if self._has_left():
            raise ClientLeft
        if time.thread_time() < self._quick_until:
            return
        self._has_place = self._has_place or self._lane.places.acquire(blocking=False)
        if not self._has_place:
            raise ServiceUnavailable("Too many slow requests are running. Try again soon.", retry_after=10)
        self._end_turn()
        self._has_turn = self._lane.turn.acquire(timeout=_LONGEST_WAIT_SECONDS)
        self._turn_ends = time.monotonic() + _TURN_SECONDS * self._has_turn

    def finish(self) -> None:
        self._end_turn()
        if self._has_place:
            self._has_place = False
            self._lane.places.release()

    def _end_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            self._lane.turn.release()
            time.sleep(0.001)  # or this thread would take it straight back
