"""Stores the mail in files, in folders, or on standard input."""

import sys
from collections.abc import Iterable, Iterator
from io import BufferedReader
from pathlib import Path
from typing import cast

from indexer.errors import DamagedFile, LimitExceeded, NotMail
from indexer.mail.files import find_files, read_mails
from indexer.writer import Writer


def import_paths(writer: Writer, paths: Iterable[str]) -> Iterator[str]:
    """Yields what could not be imported, and goes on with the rest. `-` is standard input."""
    for given in paths:
        if given == "-":
            yield from _import_stream(writer, "stdin", cast(BufferedReader, sys.stdin.buffer))
        else:
            for path in find_files(Path(given)):
                yield from _import_file(writer, path)


def _import_file(writer: Writer, path: Path) -> Iterator[str]:
    try:
        with path.open("rb") as stream:
            yield from _import_stream(writer, str(path), stream)
    except OSError as error:
        yield f"{path}: {error.strerror}"


def _import_stream(writer: Writer, name: str, stream: BufferedReader) -> Iterator[str]:
    try:
        for mail in read_mails(stream):
            try:
                if isinstance(mail, LimitExceeded):
                    raise mail
                writer.add(mail)
            except LimitExceeded as error:
                yield f"{name}: {error}"
    except NotMail as error:
        yield f"{name} is not mail: {error}"
    except (DamagedFile, LimitExceeded) as error:
        yield f"{name}: {error}"
