"""Each store's document, from which a reader with no store of its own learns what is missing."""

import json
import time
from base64 import b64encode

from indexer.index.interface import StoreReport
from indexer.index.opensearch.connection import Connection, Json
from indexer.index.opensearch.fetching import all_hits, get_documents
from indexer.index.opensearch.mapping import PACKED, STORE, packed_in
from indexer.store.crawl_state import SourceStatus
from indexer.store.database import Store
from indexer.store.packing import pack, unpack

_STORES_PER_PAGE = 500


def load_reports(connection: Connection) -> list[StoreReport]:
    hits = all_hits(connection, {"exists": {"field": STORE}}, [{STORE: "asc"}], _STORES_PER_PAGE)
    return list(map(_decode, hits))


def load_own_report(connection: Connection, store: Store) -> StoreReport | None:
    (document,) = get_documents(connection, [store.identity()])
    report = _decode(document) if document else None
    return report if report and describes(report, store) else None


def describes(report: StoreReport, store: Store) -> bool:
    """Not so after restoring a backup, which reuses the arrivals' numbers for other mail."""
    return report.fingerprint == store.fingerprint(report.indexed_through)


def save_report(
    connection: Connection,
    store: Store,
    indexed_through: int,
    not_understood: dict[str, int],
    examples: list[int],
) -> None:
    report = StoreReport(
        store=store.identity(),
        written_at=int(time.time()),
        fingerprint=store.fingerprint(indexed_through),
        indexed_through=indexed_through,
        last_arrival=store.last_arrival(),
        mails=store.count_mails(),
        not_understood=not_understood,
        examples=examples,
        sources=store.sources.statuses(),
    )
    document = {STORE: report.store, PACKED: b64encode(pack(json.dumps(report).encode())).decode()}
    connection.request("PUT", f"_doc/{report.store}", document, refresh="true")


def _decode(document: Json) -> StoreReport:
    *fields, sources = json.loads(unpack(packed_in(document)))
    statuses = [SourceStatus._make(tuple(v) if isinstance(v, list) else v for v in row) for row in sources]
    return StoreReport._make([*fields, statuses])
