"""Opens or updates whichever index an address names. An engine's modules load only when it is used."""

from collections.abc import Callable

from indexer.index.address import IndexAddress
from indexer.index.interface import Index, Update
from indexer.store import Store


def open_index(store: Store, address: IndexAddress, *, thoroughly: bool = False) -> Index:
    """Raises IndexUnusable or ClusterError. `thoroughly` also checks every byte on this machine's disk."""
    if address.cluster:
        from indexer.index.cluster.reader import ClusterIndex

        return ClusterIndex(address, store)
    from indexer.index.local import LocalIndex

    return LocalIndex.open(store, thoroughly=thoroughly)


def update_index(
    store: Store,
    address: IndexAddress,
    *,
    rebuild: bool,
    parallel: bool,
    advance: Callable[[int], None],
) -> Update:
    if address.cluster:
        from indexer.index.cluster.update import update_cluster

        return update_cluster(address, store, resend=rebuild, parallel=parallel, advance=advance)
    from indexer.index.update import update_local

    return Update(update_local(store, rebuild=rebuild, parallel=parallel, advance=advance))
