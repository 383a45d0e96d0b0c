"""Reads documents. An answer from only some of the shards is an error, never a short answer."""

from collections.abc import Iterator, Sequence

from indexer.index.opensearch.connection import BackOff, Connection, Json
from indexer.index.opensearch.mapping import PACKED

_LARGEST_PAGE = 500
_PAGE_BYTES = 4 << 20


def search(connection: Connection, body: Json) -> Json:
    path = "/_search" if "pit" in body else "_search"
    body = {"track_total_hits": False, **body}
    back_off = BackOff()
    while True:
        reply = connection.request("POST", path, body, allow_partial_search_results="false")
        shards = reply["_shards"]
        if not (reply["timed_out"] or shards["failed"] or shards["successful"] < shards["total"]):
            return reply
        reason = "it ran out of time" if reply["timed_out"] else "a shard did not answer"
        back_off.wait(connection.refusal(503, {"reason": f"the answer is partial, because {reason}"}))


def all_hits(connection: Connection, query: Json, sort: list[Json], first_page: int) -> Iterator[Json]:
    """Most searches end within their first page. Only the others hold a point in time open."""
    body = {"query": query, "sort": sort, "stored_fields": [PACKED]}
    hits = search(connection, {**body, "size": first_page})["hits"]["hits"]
    yield from hits
    if len(hits) == first_page:
        given = {hit["_id"] for hit in hits}
        yield from (hit for hit in _snapshot_hits(connection, body, hits) if hit["_id"] not in given)


def _snapshot_hits(connection: Connection, body: Json, hits: list[Json]) -> Iterator[Json]:
    """All hits from the start, at one moment: a merged copy can move a commit past the place of a page."""
    with connection.point_in_time() as moment:
        body = {**body, "pit": moment}
        while True:
            size = _next_page_size(hits)
            hits = search(connection, {**body, "size": size})["hits"]["hits"]
            yield from hits
            if len(hits) < size:
                return
            body["search_after"] = hits[-1]["sort"]


def _next_page_size(hits: list[Json]) -> int:
    size = sum(len(hit["fields"][PACKED][0]) for hit in hits)
    return max(1, min(4 * len(hits), _LARGEST_PAGE, len(hits) * _PAGE_BYTES // size))


def get_documents(connection: Connection, ids: Sequence[str]) -> list[Json | None]:
    """As they are now, even if no search sees them yet. None for one that does not exist."""
    back_off = BackOff()
    while True:
        found = connection.request("POST", "_mget", {"ids": ids}, stored_fields=PACKED)["docs"]
        errors = [document["error"] for document in found if "error" in document]
        if not errors:
            return [document if document["found"] else None for document in found]
        back_off.wait(connection.refusal(503, errors[0]))
