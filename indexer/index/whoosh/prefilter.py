"""Tests the text of many candidates. Unpacking and RE2 let go of the GIL, so this uses several cores."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, compress, islice
lazy from concurrent.futures import ThreadPoolExecutor

from indexer.errors import damage_as_error
from indexer.index.interface import Prefilter
from indexer.index.packed_commit import passes
from indexer.index.whoosh.segment.reader import Segment

Place = tuple[int, Segment, int]
"""A commit's date, and where it is."""

_TESTED_SINGLY = 100  # most searches end before threads would pay
_THREADS = 2
_BATCH, _SHARE = 800, 50


def apply_prefilter(places: Iterator[Place], prefilter: Prefilter) -> Iterator[Place]:
    for place in islice(places, _TESTED_SINGLY):
        yield from compress([place], _test(prefilter, _read([place])))
    size = _TESTED_SINGLY
    while batch := list(islice(places, size := min(2 * size, _BATCH))):
        shares = [_read(batch[at : at + _SHARE]) for at in range(0, len(batch), _SHARE)]
        with ThreadPoolExecutor(_THREADS) as pool:
            passed = list(chain.from_iterable(pool.map(partial(_test, prefilter), shares)))
        yield from compress(batch, passed)


def _read(places: list[Place]) -> list[bytes]:
    with damage_as_error():
        return [segment.packed(number) for _, segment, number in places]


def _test(prefilter: Prefilter, packed: list[bytes]) -> list[bool]:
    with damage_as_error():
        return [passes(data, prefilter) for data in packed]
