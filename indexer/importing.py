"""Stores the mail in files, in folders, in other stores, or on standard input."""

import os
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import cast

from indexer import limits
from indexer.errors import DamagedFile, DsearchError, LimitExceeded, NotMail, StoreUnusable
from indexer.index.whoosh.manifest import index_folder
from indexer.mail.files import find_files, read_mails
from indexer.store.database import FILE_NAME, PackedMail, pack_mail
from indexer.store.other_store import StoredMail, holds_stored_mail, read_other_store
from indexer.store.pages import MAGIC
from indexer.writer import LOCK_NAME, Writer

_BESIDE_A_STORE = (LOCK_NAME, *(FILE_NAME + end for end in ("-wal", "-shm", "-wal.old", "-shm.old")))


_Found = StoredMail | str
"""A mail, or what could not be imported."""
_BATCH_BYTES = limits.MIB
_THREADS = 2  # they keep up with the one that reads and stores


def import_paths(writer: Writer, paths: Iterable[str]) -> Iterator[str]:
    """Yields what could not be imported, and goes on with the rest. `-` is standard input."""
    batches = _in_batches(_read_paths(writer.home, paths))
    with ThreadPoolExecutor(_THREADS) as pool:
        for packed in chain.from_iterable(pool.map(_pack_all, batches, buffersize=2 * _THREADS)):
            if isinstance(packed, str):
                yield packed
            else:
                writer.add_packed(*packed)


def _in_batches(everything: Iterable[_Found]) -> Iterator[list[_Found]]:
    """Most mails are too small to be worth handing to a thread."""
    batch: list[_Found] = []
    size = 0
    for found in everything:
        batch.append(found)
        size += len(found if isinstance(found, str) else found.raw)
        if size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _pack_all(batch: list[_Found]) -> list[tuple[PackedMail, str, str] | str]:
    return [one if isinstance(one, str) else (pack_mail(one.raw), one.list_name, one.url) for one in batch]


def _read_paths(home: Path, paths: Iterable[str]) -> Iterator[_Found]:
    own_store = (home / FILE_NAME).stat()
    for given in paths:
        if given == "-":
            yield from _reporting("stdin", _read_stream(cast(BufferedReader, sys.stdin.buffer)))
            continue
        for path in find_files(Path(given)):
            if not _is_bookkeeping(path):
                yield from _reporting(str(path), _read_file(path, own_store))


def _is_bookkeeping(path: Path) -> bool:
    """Whether it is one of the files that a data folder has besides its store."""
    if path.name in _BESIDE_A_STORE:
        return (path.parent / FILE_NAME).exists()
    if "index" not in path.parts:
        return False
    return any(
        path.is_relative_to(index_folder(home)) and (home / FILE_NAME).exists() for home in path.parents
    )


def _reporting(name: str, mails: Iterator[StoredMail | DsearchError]) -> Iterator[_Found]:
    """Words each mail that was passed over, and the fault that ended the file."""
    try:
        for mail in mails:
            yield f"{name}: {mail}" if isinstance(mail, DsearchError) else mail
    except NotMail as error:
        yield f"{name} is not mail: {error}"
    except (DamagedFile, LimitExceeded) as error:
        yield f"{name}: {error}"
    except StoreUnusable as error:
        yield str(error)
    except OSError as error:
        yield f"{name}: {error.strerror}"


def _read_file(path: Path, own_store: os.stat_result) -> Iterator[StoredMail | DsearchError]:
    # Before opening it: closing any descriptor of a file ends SQLite's locks on it.
    if os.path.samestat(path.stat(), own_store):
        raise StoreUnusable(f"{path} is the store that is being imported into; name another with --home")
    with path.open("rb") as stream:
        if not (stream.peek(len(MAGIC)).startswith(MAGIC) and path.is_file()):
            try:
                yield from _read_stream(stream)
                return
            except NotMail:
                if not (path.is_file() and holds_stored_mail(path)):
                    raise
    yield from map(_within_limits, read_other_store(path))


def _read_stream(stream: BufferedReader) -> Iterator[StoredMail | DsearchError]:
    if stream.peek(len(MAGIC)).startswith(MAGIC):
        raise NotMail("it is an SQLite file; to import a store, give its path")
    for mail in read_mails(stream):
        yield mail if isinstance(mail, DsearchError) else _within_limits(StoredMail(mail, "", ""))


def _within_limits(mail: StoredMail) -> StoredMail | LimitExceeded:
    try:
        limits.check_mail(mail.raw)
    except LimitExceeded as error:
        return error
    return mail
