"""Opens or updates whichever index an address names. An engine's modules load only when it is used."""

from collections.abc import Callable

from indexer.index.interface import Index, UpdateResult
from indexer.location import IndexAddress
from indexer.store.database import Store
lazy from indexer.index.opensearch.reader import OpenSearchIndex
lazy from indexer.index.opensearch.update import update_opensearch
lazy from indexer.index.whoosh.reader import WhooshIndex
lazy from indexer.index.whoosh.update import update_whoosh


def open_index(store: Store, address: IndexAddress, *, thoroughly: bool = False) -> Index:
    """Raises IndexUnusable or ClusterError. `thoroughly` also checks every byte on this machine's disk."""
    if address.cluster:
        return OpenSearchIndex(address, store)
    return WhooshIndex.open(store, thoroughly=thoroughly)


def update_index(
    store: Store,
    address: IndexAddress,
    *,
    rebuild: bool,
    parallel: bool,
    advance: Callable[[int], None],
    will_write: bool = False,
) -> UpdateResult:
    if address.cluster:
        return update_opensearch(
            address, store, resend=rebuild, parallel=parallel, advance=advance, will_write=will_write
        )
    return UpdateResult(update_whoosh(store, rebuild=rebuild, parallel=parallel, advance=advance))
