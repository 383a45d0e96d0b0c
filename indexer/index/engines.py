"""Opens or updates whichever index an address names. An engine's modules load only when it is used."""

from collections.abc import Callable

from indexer.index.interface import Index, UpdateResult
from indexer.location import IndexAddress
from indexer.store.database import Store


def open_index(store: Store, address: IndexAddress, *, thoroughly: bool = False) -> Index:
    """Raises IndexUnusable or ClusterError. `thoroughly` also checks every byte on this machine's disk."""
    if address.cluster:
        from indexer.index.opensearch.reader import OpenSearchIndex

        return OpenSearchIndex(address, store)
    from indexer.index.whoosh.reader import WhooshIndex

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
        from indexer.index.opensearch.update import update_opensearch

        return update_opensearch(
            address, store, resend=rebuild, parallel=parallel, advance=advance, will_write=will_write
        )
    from indexer.index.whoosh.update import update_whoosh

    return UpdateResult(update_whoosh(store, rebuild=rebuild, parallel=parallel, advance=advance))
