"""Merges commits into the index without a lock, whatever other writers do meanwhile.

The commits that share a `name_term` fill numbered slots, so a copy finds them by id even when it has a short
hash. A write holds only if its slot is still as it was read; otherwise it is redone.
"""

import json
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import chain, count, product
from typing import NamedTuple

from indexer import limits
from indexer.copies import merge_all, supersedes
from indexer.copies.originals import without_indexing
from indexer.index.interface import name_term
from indexer.index.opensearch.connection import TOO_LARGE, BackOff, Connection, Json, Refused
from indexer.index.opensearch.fetching import get_documents
from indexer.index.opensearch.mapping import EMPTY_SLOT, NO_COMMIT, as_document, packed_in
from indexer.index.packed_commit import unpack_commit
from indexer.index.stored_commits import with_rendered_pages
from indexer.model import Commit

_REQUEST_BYTES = 5 * limits.MIB  # hosted clusters may take as little as 10
_COMMITS_PER_TURN = 500
_FORBIDDEN = 403


class _Write(NamedTuple):
    name: str
    commits: list[Commit]
    """All that this name's slots should hold."""
    is_last: bool
    lines: bytes


def send_commits(connection: Connection, commits: Sequence[Commit]) -> Iterator[str]:
    """Yields why a commit was refused for good, and goes on with the others. Raises ClusterError."""
    for start in range(0, len(commits), _COMMITS_PER_TURN):
        waiting = defaultdict(list)
        for commit in commits[start : start + _COMMITS_PER_TURN]:
            waiting[name_term(commit.repo, commit.hash)].append(commit)
        yield from _send_until_held(connection, waiting)


def _send_until_held(connection: Connection, waiting: dict[str, list[Commit]]) -> Iterator[str]:
    back_off = BackOff()
    while waiting:
        later: dict[str, list[Commit]] = {}
        passing = None
        for write, error in _bulk(connection, _plan(connection, waiting)):
            if error and error.status == _FORBIDDEN:
                raise error
            if error and not error.may_pass:
                commit = write.commits[0]
                yield f"{commit.repo[:100]} {commit.hash[:10]} was not indexed, because {error}"
            elif error or not write.is_last:
                later[write.name] = write.commits
                passing = error or passing
        if len(later) < len(waiting):
            back_off = BackOff()
        if passing:
            back_off.wait(passing)
        waiting = later


def _plan(connection: Connection, waiting: dict[str, list[Commit]]) -> Iterator[_Write]:
    """One write for each name, since a second is only right once the first is known to hold."""
    for name, slots in _read_slots(connection, list(waiting)).items():
        held = [_commit_in(slot) for slot in slots]
        merged = merge_all([*filter(None, held), *waiting[name]])
        if changes := _slots_to_change(held, list(map(without_indexing, merged))):
            number, commit = changes[0]
            action = _action(_slot_id(name, number), slots[number] if number < len(slots) else None)
            document = EMPTY_SLOT
            if commit:
                document = as_document(with_rendered_pages(commit._replace(arrival=int(time.time()))))
            yield _Write(name, merged, len(changes) == 1, _line(action) + _line(document))


def _action(document_id: str, as_read: Json | None) -> Json:
    """It fails if another writer has been there since."""
    if not as_read:
        return {"create": {"_id": document_id}}
    version = {"if_seq_no": as_read["_seq_no"], "if_primary_term": as_read["_primary_term"]}
    return {"index": {"_id": document_id, **version}}


def write_if_unchanged(
    connection: Connection, document_id: str, as_read: Json | None, document: Json
) -> Refused | None:
    """For one document that is no commit."""
    write = _Write(document_id, [], True, _line(_action(document_id, as_read)) + _line(document))
    ((_, error),) = _post(connection, [write])
    return error


def _commit_in(slot: Json) -> Commit | None:
    packed = packed_in(slot)
    return None if packed == NO_COMMIT else without_indexing(unpack_commit(packed))


def _slots_to_change(held: list[Commit | None], wanted: list[Commit]) -> list[tuple[int, Commit | None]]:
    """Each with its new commit, or with None to empty it.

    A writer can stop after any of these, so a slot gives up its copies only to a commit that holds them all,
    or is emptied last.
    """
    outdated = {
        n: commit for n, commit in enumerate(held) if commit and (commit not in wanted or commit in held[:n])
    }
    free = chain([number for number, commit in enumerate(held) if not commit], count(len(held)))
    changes: list[tuple[int, Commit | None]] = []
    for commit in wanted:
        if commit not in held:
            earlier = [number for number, old in outdated.items() if supersedes(commit, old)]
            number = earlier[0] if earlier else next(free)
            outdated.pop(number, None)
            changes.append((number, commit))
    return changes + [(number, None) for number in outdated]


def _read_slots(connection: Connection, names: list[str]) -> dict[str, list[Json]]:
    """Twice as many of each name at every turn, until one is missing."""
    slots: dict[str, list[Json]] = {name: [] for name in names}
    numbers = range(1)
    while names:
        places = list(product(names, numbers))
        found = get_documents(connection, [_slot_id(*place) for place in places])
        for (name, number), document in zip(places, found, strict=True):
            if document and number == len(slots[name]):
                slots[name].append(document)
        names = [name for name in names if len(slots[name]) == numbers.stop]
        numbers = range(numbers.stop, 2 * numbers.stop)
    return slots


def _slot_id(name: str, slot: int) -> str:
    return f"{sha256(name.encode()).hexdigest()[:32]}-{slot}"


def _line(value: Json) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode() + b"\n"


def _bulk(connection: Connection, writes: Iterable[_Write]) -> Iterator[tuple[_Write, Refused | None]]:
    """Yields each write, with the error if it failed."""
    batch: list[_Write] = []
    size = 0
    for write in writes:
        if batch and size + len(write.lines) > _REQUEST_BYTES:
            yield from _post(connection, batch)
            batch, size = [], 0
        batch.append(write)
        size += len(write.lines)
    if batch:
        yield from _post(connection, batch)


def _post(connection: Connection, batch: list[_Write]) -> Iterator[tuple[_Write, Refused | None]]:
    try:
        reply = connection.request("POST", "_bulk", b"".join(write.lines for write in batch))
    except Refused as error:
        if error.status != TOO_LARGE:
            raise
        if len(batch) == 1:
            yield batch[0], error
        else:
            yield from _post(connection, batch[: len(batch) // 2])
            yield from _post(connection, batch[len(batch) // 2 :])
        return
    for write, item in zip(batch, reply["items"], strict=True):
        (result,) = item.values()
        has_failed = result["status"] >= 300
        yield write, connection.refusal(result["status"], result.get("error")) if has_failed else None
