"""All that mail and clones have told of one repository's pushes and parents."""

import json
from collections.abc import Iterable
from typing import Any

from indexer.model import Parents, Push

HASH_DIGITS = 12
"""Kept of each hash. Two of a million commits share them in one repository of 500."""


def shortened(told: Push | Parents) -> Push | Parents:
    if isinstance(told, Parents):
        return told._replace(hash=told.hash[:HASH_DIGITS], parents=_short(told.parents))
    return told._replace(
        old=told.old[:HASH_DIGITS],
        new=told.new[:HASH_DIGITS],
        added=_short(told.added),
        dropped=_short(told.dropped),
    )


def _short(hashes: Iterable[str]) -> tuple[str, ...]:
    return tuple([digits[:HASH_DIGITS] for digits in hashes])


def as_lines(evidence: Iterable[Push | Parents]) -> set[bytes]:
    """A line of JSON for each, so that adding to what is held needs no decoding."""
    encode = json.JSONEncoder(separators=(",", ":")).encode
    return {encode(shortened(told)).encode() for told in evidence}


def from_lines(lines: Iterable[bytes]) -> list[Push | Parents]:
    return list(map(_from_fields, json.loads(b"[%s]" % b",".join(lines))))


def _from_fields(fields: list[Any]) -> Push | Parents:
    kind = Parents if len(fields) == len(Parents._fields) else Push
    return kind._make([tuple(value) if isinstance(value, list) else value for value in fields])
