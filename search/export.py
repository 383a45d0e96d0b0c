"""Writes an answer's records to a file, which is replaced only once it is complete."""

from collections.abc import Iterable
from pathlib import Path

from indexer.errors import DsearchError
from indexer.owner import acting_as, find_other_owner
from indexer.store.database import FILE_NAME
from indexer.store.durable import replacing
from search.present.formats import BYTE_ORDER_MARK


def write_lines(lines: Iterable[str], path: Path, form: str) -> None:
    # Such as /dev/stdout, which must not be replaced even when it leads to a file.
    is_device = str(path).startswith(("/dev/std", "/dev/fd/")) or (path.exists() and not path.is_file())
    if path.resolve().name.startswith(FILE_NAME):
        raise DsearchError(f"{path} has the store's name; choose another")
    owner = None if is_device else find_other_owner(path.parent)
    try:
        with acting_as(owner), path.open("ab") if is_device else replacing(path.resolve()) as file:
            file.write(BYTE_ORDER_MARK.encode() if form == "csv" else b"")
            file.writelines(map(str.encode, lines))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DsearchError(f"cannot write {path}: {error.strerror}") from None
