"""Tests the text of many candidates. Unpacking and RE2 let go of the GIL, so this uses several cores."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, compress, islice

from indexer.index.interface import Sieve
from indexer.index.whoosh_piece.reader import Piece, damage_as_error
from indexer.packing import unpack

Place = tuple[int, Piece, int]
"""A commit's date, and where it is."""

_TESTED_SINGLY = 100  # most searches end before threads would pay
_THREADS = 2
_BATCH, _SHARE = 800, 50


def sift(places: Iterator[Place], sieve: Sieve) -> Iterator[Place]:
    for place in islice(places, _TESTED_SINGLY):
        yield from compress([place], _test(sieve, _read([place])))
    size = _TESTED_SINGLY
    while batch := list(islice(places, size := min(2 * size, _BATCH))):
        from concurrent.futures import ThreadPoolExecutor

        shares = [_read(batch[at : at + _SHARE]) for at in range(0, len(batch), _SHARE)]
        with ThreadPoolExecutor(_THREADS) as pool:
            passed = list(chain.from_iterable(pool.map(partial(_test, sieve), shares)))
        yield from compress(batch, passed)


def _read(places: list[Place]) -> list[bytes]:
    with damage_as_error():
        return [piece.packed(number) for _, piece, number in places]


def _test(sieve: Sieve, packed: list[bytes]) -> list[bool]:
    with damage_as_error():
        return [bool(sieve(unpack(data))) for data in packed]
