"""The same mail and questions on an OpenSearch server, beside Whoosh."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bench.suite import Suite, all_records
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
from indexer.index.address import IndexAddress, find_index
from indexer.index.cluster.connection import Connection
from search import History


def compare_with_whoosh(suite: Suite, server: str) -> None:
    heading("On OpenSearch", "Work", "Whoosh", "OpenSearch", "Times as much")
    writer, reader = suite.work / "writer", suite.work / "reader"
    shutil.rmtree(writer, ignore_errors=True)
    with _scratch_index(server) as connection:
        address = connection.address

        def on_both(work: str, *arguments: str, runs: int = 5) -> None:
            places = (["--home", str(suite.home)], ["--home", str(reader), "--index", str(address)])
            _compare(work, *(time_command([DSEARCH, *place, *arguments], runs) for place in places))

        importing: Command = [DSEARCH, "--home", writer, "--index", str(address), "import"]
        _compare("Import", suite.imported, run_once([*importing, suite.maildir], worst_exit=0))
        _check_exports(suite, address, reader)
        connection.request("POST", "_flush")
        size = connection.request("GET", "_stats/store")["_all"]["primaries"]["store"]["size_in_bytes"] / 1e6
        local = disk_megabytes(suite.home / "index")
        row("Index on disk, without replicas", f"{local:.0f} MB", f"{size:.0f} MB", ratio(size, local))

        with History(suite.home, "whoosh") as whoosh, History(reader, address) as cluster:
            _compare("Rare symbol, index already open", *(_time_open(suite, h) for h in (whoosh, cluster)))
        on_both("Rare symbol", suite.asked.rare[0])
        for kind, arguments in {"Common symbol": [suite.asked.common], **suite.asked.others}.items():
            on_both(kind, "search", *arguments)
        on_both("`export` of everything", "export", runs=1)


@contextmanager
def _scratch_index(server: str) -> Iterator[Connection]:
    address = find_index(f"{server.rstrip('/')}/dsearch-bench-{os.urandom(4).hex()}")
    with closing(Connection(address)) as connection:
        try:
            yield connection
        finally:
            connection.request("DELETE", "", ignore_unavailable="true")


def _check_exports(suite: Suite, address: IndexAddress, reader: Path) -> None:
    ours, theirs = suite.work / "whoosh.csv", suite.work / "opensearch.csv"
    run_once([DSEARCH, "--home", suite.home, "export", "-o", ours], worst_exit=0)
    run_once([DSEARCH, "--home", reader, "--index", str(address), "export", "-o", theirs], worst_exit=0)
    if not filecmp.cmp(ours, theirs, shallow=False):
        raise SystemExit(f"{ours} and {theirs} differ")


def _time_open(suite: Suite, history: History) -> Timing:
    """Each word once, so that the server's cache cannot answer."""
    words = iter(suite.asked.more_rare)
    return time_call(lambda: all_records(history, next(words)), len(suite.asked.more_rare))


def _compare(work: str, whoosh: Timing, cluster: Timing) -> None:
    row(work, whoosh, cluster, ratio(cluster.seconds, whoosh.seconds))
