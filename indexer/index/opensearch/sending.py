"""Merges commits into the index without a lock, whatever other writers do meanwhile.

The commits that share a `name_term` fill numbered slots, so a copy finds its commit by id even when one
of them has a short hash. A write holds only if its slot is still as it was read; otherwise it is redone.
"""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from indexer import limits
from indexer.copies import group_copies, holds_copy, merge_copies
from indexer.index.document import decode_commit
from indexer.index.interface import name_term
from indexer.index.opensearch.connection import TOO_LARGE, BackOff, Connection, Json, Refused
from indexer.index.opensearch.fetching import get_documents
from indexer.index.opensearch.mapping import as_document, unpacked
from indexer.index.stored_commits import with_rendered_pages
from indexer.model import Commit

_REQUEST_BYTES = 5 * limits.MIB  # hosted clusters may take as little as 10
_COMMITS_PER_TURN = 500
_FORBIDDEN = 403


class _Write(NamedTuple):
    copy: Commit
    lines: bytes


def send_commits(connection: Connection, commits: Sequence[Commit]) -> Iterator[str]:
    """Yields why a commit was refused for good, and goes on with the others. Raises ClusterError."""
    for start in range(0, len(commits), _COMMITS_PER_TURN):
        waiting, back_off = list(commits[start : start + _COMMITS_PER_TURN]), BackOff()
        while waiting:
            later: list[Commit] = []
            passing = None
            for copy, error in _bulk(connection, _plan(connection, waiting, later)):
                if error.status == _FORBIDDEN:
                    raise error
                if error.may_pass:
                    later.append(copy)
                    passing = error
                else:
                    yield f"{copy.repo[:100]} {copy.hash[:10]} was not indexed, because {error}"
            if len(later) < len(waiting):
                back_off = BackOff()
            if passing:
                back_off.wait(passing)
            waiting = later


def _plan(connection: Connection, copies: list[Commit], later: list[Commit]) -> Iterator[_Write]:
    """One write for each name, since a second slot is only right once the first is known to hold."""
    by_name: dict[str, Commit] = {}
    for copy in copies:
        if by_name.setdefault(name_term(copy.repo, copy.hash), copy) is not copy:
            later.append(copy)
    for name, slots in _read_slots(connection, list(by_name)).items():
        copy = merged = by_name[name]
        action: Json = {"create": {"_id": _slot_id(name, len(slots))}}
        held = [decode_commit(unpacked(slot)) for slot in slots]
        fullest = group_copies((commit.repo, commit.hash) for commit in (*held, copy))
        for slot, commit in zip(slots, held, strict=True):
            if fullest[commit.repo, commit.hash] == fullest[copy.repo, copy.hash]:
                read = {"if_seq_no": slot["_seq_no"], "if_primary_term": slot["_primary_term"]}
                action = {} if holds_copy(commit, copy) else {"index": {"_id": slot["_id"], **read}}
                merged = merge_copies([commit, copy])
        if action:
            document = as_document(with_rendered_pages(merged._replace(arrival=int(time.time()))))
            yield _Write(copy, _line(action) + _line(document))


def _read_slots(connection: Connection, names: list[str]) -> dict[str, list[Json]]:
    slots: dict[str, list[Json]] = {name: [] for name in names}
    while names:
        found = get_documents(connection, [_slot_id(name, len(slots[name])) for name in names])
        for name, document in zip(names, found, strict=True):
            slots[name] += [document] if document else []
        names = [name for name, document in zip(names, found, strict=True) if document]
    return slots


def _slot_id(name: str, slot: int) -> str:
    return f"{sha256(name.encode()).hexdigest()[:32]}-{slot}"


def _line(value: Json) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode() + b"\n"


def _bulk(connection: Connection, writes: Iterable[_Write]) -> Iterator[tuple[Commit, Refused]]:
    """Yields the copies that were not written."""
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


def _post(connection: Connection, batch: list[_Write]) -> Iterator[tuple[Commit, Refused]]:
    try:
        reply = connection.request("POST", "_bulk", b"".join(write.lines for write in batch))
    except Refused as error:
        if error.status != TOO_LARGE:
            raise
        if len(batch) == 1:
            yield batch[0].copy, error
        else:
            yield from _post(connection, batch[: len(batch) // 2])
            yield from _post(connection, batch[len(batch) // 2 :])
        return
    for write, item in zip(batch, reply["items"], strict=True):
        (outcome,) = item.values()
        if outcome["status"] >= 300:
            yield write.copy, connection.refusal(outcome["status"], outcome.get("error"))
