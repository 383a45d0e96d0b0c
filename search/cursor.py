"""A place among an answer's candidates, from which another answer to the same query can go on."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from indexer.errors import BadQuery
from indexer.model import Commit


class Cursor(NamedTuple):
    stage: int
    """A page's own history comes before the lines that mention it."""
    date: int
    skipped: int
    """Candidates of that second which come before it."""

    def __str__(self) -> str:
        return f"{self.stage}_{self.date}_{self.skipped}"

    @classmethod
    def parse(cls, text: str) -> Cursor:
        found = re.fullmatch(r"([01])_(-?[0-9]{1,12})_([0-9]{1,9})", text)
        if not found:
            raise BadQuery(f"{text!r} is no place in an answer")
        return cls(*map(int, found.groups()))


def with_cursors(commits: Iterable[Commit], stage: int) -> Iterator[tuple[Cursor, Commit]]:
    for date, same_second in groupby(commits, key=lambda commit: commit.date):
        yield from ((Cursor(stage, date, skipped), commit) for skipped, commit in enumerate(same_second))
