"""Stores the mail in files, in folders, in other stores, or on standard input."""

import os
import sys
from collections.abc import Iterable, Iterator
from io import BufferedReader
from pathlib import Path
from typing import cast

from indexer.errors import DamagedFile, DsearchError, LimitExceeded, NotMail, StoreUnusable
from indexer.index.whoosh.manifest import index_folder
from indexer.mail.files import find_files, read_mails
from indexer.store.database import FILE_NAME
from indexer.store.other_store import holds_stored_mail, read_other_store
from indexer.store.pages import MAGIC
from indexer.writer import LOCK_NAME, Writer

_BESIDE_A_STORE = (LOCK_NAME, *(FILE_NAME + end for end in ("-wal", "-shm", "-wal.old", "-shm.old")))


def import_paths(writer: Writer, paths: Iterable[str]) -> Iterator[str]:
    """Yields what could not be imported, and goes on with the rest. `-` is standard input."""
    own_store = (writer.home / FILE_NAME).stat()
    for given in paths:
        if given == "-":
            yield from _reporting("stdin", _import_stream(writer, cast(BufferedReader, sys.stdin.buffer)))
            continue
        for path in find_files(Path(given)):
            if not _is_bookkeeping(path):
                yield from _reporting(str(path), _import_file(writer, path, own_store))


def _is_bookkeeping(path: Path) -> bool:
    """Whether it is one of the files that a data folder has besides its store."""
    if path.name in _BESIDE_A_STORE:
        return (path.parent / FILE_NAME).exists()
    if "index" not in path.parts:
        return False
    return any(
        path.is_relative_to(index_folder(home)) and (home / FILE_NAME).exists() for home in path.parents
    )


def _reporting(name: str, passed_over: Iterator[DsearchError]) -> Iterator[str]:
    """Words each mail that was passed over, and the fault that ended the file."""
    try:
        for error in passed_over:
            yield f"{name}: {error}"
    except NotMail as error:
        yield f"{name} is not mail: {error}"
    except (DamagedFile, LimitExceeded) as error:
        yield f"{name}: {error}"
    except StoreUnusable as error:
        yield str(error)
    except OSError as error:
        yield f"{name}: {error.strerror}"


def _import_file(writer: Writer, path: Path, own_store: os.stat_result) -> Iterator[DsearchError]:
    # Before opening it: closing any descriptor of a file ends SQLite's locks on it.
    if os.path.samestat(path.stat(), own_store):
        raise StoreUnusable(f"{path} is the store that is being imported into; name another with --home")
    with path.open("rb") as stream:
        if not (path.is_file() and stream.peek(len(MAGIC)).startswith(MAGIC)):
            try:
                yield from _import_stream(writer, stream)
                return
            except NotMail:
                if not (path.is_file() and holds_stored_mail(path)):
                    raise
    for mail in read_other_store(path):
        yield from _add(writer, *mail)


def _import_stream(writer: Writer, stream: BufferedReader) -> Iterator[DsearchError]:
    if stream.peek(len(MAGIC)).startswith(MAGIC):
        raise NotMail("it is an SQLite file; to import a store, give its path")
    for mail in read_mails(stream):
        if isinstance(mail, DsearchError):
            yield mail
        else:
            yield from _add(writer, mail)


def _add(writer: Writer, raw: bytes, list_name: str = "", url: str = "") -> Iterator[DsearchError]:
    try:
        writer.add(raw, list_name, url)
    except LimitExceeded as error:
        yield error
