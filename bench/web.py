"""Runs `dsearch serve` on loopback, and puts it under load."""

import re
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import cycle
from pathlib import Path

from bench.timing import DSEARCH

Fetch = Callable[[str], int]
"""Gets a path whole, and returns the status."""


@contextmanager
def serving(home: Path) -> Iterator[Fetch]:
    command = [str(DSEARCH), "--home", str(home), "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        (port,) = re.findall(r":(\d+)/", server.stderr.readline() if server.stderr else "")

        def fetch(path: str) -> int:
            with closing(HTTPConnection("127.0.0.1", int(port), timeout=60)) as connection:
                connection.request("GET", path)
                response = connection.getresponse()
                response.read()
                return response.status

        try:
            yield fetch
        finally:
            server.terminate()


def load(fetch: Fetch, paths: Sequence[str], *, clients: int, seconds: float) -> tuple[int, int]:
    """How many requests were answered, and how many failed."""
    deadline = time.monotonic() + seconds

    def client(number: int) -> list[bool]:
        outcomes, turns = [], cycle([*paths[number:], *paths[:number]])
        while time.monotonic() < deadline:
            try:
                outcomes.append(fetch(next(turns)) == 200)
            except OSError, HTTPException:
                outcomes.append(False)
        return outcomes

    with ThreadPoolExecutor(clients) as pool:
        outcomes = [outcome for its in pool.map(client, range(clients)) for outcome in its]
    return outcomes.count(True), outcomes.count(False)
