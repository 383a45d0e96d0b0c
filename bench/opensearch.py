"""The same mail and questions on an OpenSearch server, beside Whoosh."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager

from bench.suite import Imported, Suite, all_records
from bench.timing import (
    DSEARCH,
    Command,
    Timing,
    disk_megabytes,
    heading,
    ratio,
    row,
    run_once,
    time_call,
    time_command,
)
from indexer.index.opensearch.connection import Connection
from indexer.location import find_index
from search import History


def compare_with_whoosh(suite: Suite, server: str) -> None:
    """On ten times the mail too, when the suite has imported that."""
    for corpus in suite.corpora:
        heading(f"On OpenSearch: {corpus.mail.name}", "Work", "Whoosh", "OpenSearch", "Times as much")
        with _scratch_index(server) as connection:
            _compare_on(corpus, suite, connection)


def _compare_on(corpus: Imported, suite: Suite, connection: Connection) -> None:
    address, writer, reader = connection.address, suite.work / "writer", suite.work / "reader"
    ours: Command = [DSEARCH, "--home", corpus.home]
    theirs: Command = [DSEARCH, "--home", reader, "--index", str(address)]
    shutil.rmtree(writer, ignore_errors=True)
    importing: Command = [DSEARCH, "--home", writer, "--index", str(address), "import", corpus.mail]
    _compare("Import", corpus.timing, run_once(importing, worst_exit=0))

    files = suite.work / "whoosh.csv", suite.work / "opensearch.csv"
    exports = zip((ours, theirs), files, strict=True)
    _compare("`export`", *(run_once([*run, "export", "-o", file], worst_exit=0) for run, file in exports))
    if not filecmp.cmp(*files, shallow=False):
        raise SystemExit(f"{files[0]} and {files[1]} differ")

    connection.request("POST", "_flush")
    size = connection.request("GET", "_stats/store")["_all"]["primaries"]["store"]["size_in_bytes"] / 1e6
    local = disk_megabytes(corpus.home / "index")
    row("Index on disk, without replicas", f"{local:.0f} MB", f"{size:.0f} MB", ratio(size, local))

    with History(corpus.home, "whoosh") as whoosh, History(reader, address) as cluster:
        _compare("Rare symbol, index already open", *(_time_open(suite, h) for h in (whoosh, cluster)))
    asked = suite.asked
    for kind, words in {
        "Rare symbol": asked.rare[:1],
        "Common symbol": [asked.common],
        **asked.others,
    }.items():
        _compare(kind, *(time_command([*run, "search", *words], 5) for run in (ours, theirs)))


@contextmanager
def _scratch_index(server: str) -> Iterator[Connection]:
    address = find_index(f"{server.rstrip('/')}/dsearch-bench-{os.urandom(4).hex()}")
    with closing(Connection(address)) as connection:
        try:
            yield connection
        finally:
            connection.request("DELETE", "", ignore_unavailable="true")


def _time_open(suite: Suite, history: History) -> Timing:
    """Each word once, so that the server's cache cannot answer."""
    words = iter(suite.asked.more_rare)
    return time_call(lambda: all_records(history, next(words)), len(suite.asked.more_rare))


def _compare(work: str, whoosh: Timing, cluster: Timing) -> None:
    row(work, whoosh, cluster, ratio(cluster.seconds, whoosh.seconds))
