"""Reads the pickles in Whoosh's files as plain data, so that an index from anyone cannot run code."""

from io import BytesIO
from pickle import Unpickler, UnpicklingError
from typing import Any, NoReturn

from indexer.index.whoosh.segment import import_whoosh

_StructFile = import_whoosh("whoosh.filedb.structfile").StructFile


class _PlainUnpickler(Unpickler):
    """A pickle can call only what this method finds for it. Numbers, text and containers need nothing."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise UnpicklingError("it holds code in place of data")


class PlainFile(_StructFile):  # type: ignore[valid-type, misc]
    """The only kind of file that Whoosh's readers are given."""

    def read_pickle(self) -> Any:
        return _PlainUnpickler(self.file).load()


def load_plain(data: bytes) -> Any:
    return _PlainUnpickler(BytesIO(data)).load()
