"""Shortcuts through the Python API, for tests with too many cases to start a process for each."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

from indexer.writer import open_writer
from search import History, Query
from tests.support.mails import commit_mail, file_diff

SHARED = Path(__file__).parents[3] / "shared"


def add_mails(home, mails, index="whoosh"):
    with open_writer(Path(home), index) as writer:
        for mail in mails:
            writer.add(mail)
        writer.index()


@contextmanager
def history_of(*mails, index="whoosh"):
    with tempfile.TemporaryDirectory() as home:
        add_mails(home, mails, index)
        with History(home, index) as history:
            yield history


def records_of(mails, text=None, **fields):
    with history_of(*mails) as history:
        return list(history.search(Query(text, noise=True, **fields)).records())


def judge_edit(path, old, new, text=None, **fields):
    """The one record for an edit of one file, or None."""
    records = records_of([commit_mail(file_diff(path, old, new))], text, **fields)
    assert len(records) <= 1
    return records[0] if records else None
