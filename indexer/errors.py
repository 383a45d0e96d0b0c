"""Failures that a user can act on. Each message is one line that says what to do."""

from collections.abc import Iterator
from contextlib import contextmanager


class DsearchError(Exception):
    """Base of every error that dsearch raises on purpose."""


class WriterBusy(DsearchError):
    """Another process is writing to the same data folder."""


class StoreUnusable(DsearchError):
    """The store is damaged, or comes from a newer dsearch."""


class IndexUnusable(DsearchError):
    """The index is missing, damaged or outdated. A rebuild from the store repairs it."""


class ClusterError(DsearchError):
    """An OpenSearch index is badly named, cannot be reached, or does not do all that it is asked."""


class NotMail(DsearchError):
    """A file holds no mail in any form that dsearch reads."""


class DamagedFile(DsearchError):
    """A compressed file breaks off."""


class MailNotUnderstood(DsearchError):
    """A mail may describe a commit, but could not be read. It is kept and counted."""


class LimitExceeded(DsearchError):
    """Input is past one of the limits in `indexer.limits`."""


class BadQuery(DsearchError):
    """A query or filter cannot be understood."""


@contextmanager
def damage_as_error() -> Iterator[None]:
    """Bytes that rotted in place, where no checksum was due, make decoders raise anything."""
    try:
        yield
    except MemoryError, IndexUnusable:
        raise
    except Exception as error:
        raise IndexUnusable(f"a file of the index cannot be read ({error})") from error
