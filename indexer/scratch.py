"""A temporary data folder with the mail of a store, for when that store's own index will not do."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from indexer.location import WHOOSH
from indexer.store.database import Store
from indexer.writer import open_writer


@contextmanager
def scratch_copy(home: Path, through: int | None = None) -> Iterator[Path]:
    """The copy is indexed. With `through`, it lacks the arrivals after that one."""
    with TemporaryDirectory(prefix="dsearch-") as name:
        folder = Path(name)
        with closing(Store.open(home)) as store, closing(Store.open(folder, create=True)) as copy:
            store.db.backup(copy.db)
            if through is not None:
                copy.db.execute("DELETE FROM arrival WHERE id > ?", (through,))
                copy.commit()
        with open_writer(folder, WHOOSH, repair=False) as writer:
            writer.index()
        yield folder
