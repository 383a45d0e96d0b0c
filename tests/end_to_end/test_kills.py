"""SIGKILL at random moments loses nothing. DSEARCH_KILLS=200 runs the long form."""

import os
import random
import shutil
import subprocess
import threading
import time
from pathlib import Path

import pytest

from search import History
from tests.support.command import Command
from tests.support.library import add_mails
from tests.support.mails import commit_mail, cut_before, fake_hash, file_diff, mbox
from tests.support.ponymail import PonyMail

KILLS_EACH = int(os.environ.get("DSEARCH_KILLS", 8)) // 4


def make_mail(number, lines):
    text = "".join(
        f"part_{(number * line) % 997} = spin({line}, '{'padding ' * 9}')\n" for line in range(lines)
    )
    diffs = file_diff(f"src/f{number}.py", None, text), file_diff("gear.py", "", f"gear({number})\n")
    return commit_mail(*diffs, commit=fake_hash(number), date=f"2025-{1 + number % 4:02}-10T10:00:00+00:00")


# Enough for two worker processes, with copies of one commit in both their batches.
LARGE = [
    cut_before(make_mail(0, 500), "+part"),
    *(make_mail(number, 500) for number in range(1, 100)),
    make_mail(0, 500),
]
SMALL = [make_mail(number, 300) for number in range(100, 112)]


@pytest.fixture(params=["import", "crawl", "merge", "reindex"])
def job(request, tmp_path):
    """A data folder with a watch, and the command to run on copies of it."""
    start = Command(tmp_path / "start")
    start("watch", "add", "gear")
    with PonyMail() as archive:
        if request.param == "crawl":
            for number, mail in enumerate(SMALL):
                archive.add(mail, in_mbox=number % 5 > 0)
            yield start.home, ["crawl", archive.source, "--delay", 0]
        elif request.param == "reindex":
            start.load(*LARGE)
            yield start.home, ["reindex"]
        else:
            if request.param == "merge":
                for at in (0, 3, 6):  # the fourth segment then sets off a merge
                    add_mails(start.home, SMALL[at : at + 3])
            (tmp_path / "mail").write_bytes(mbox(*(LARGE if request.param == "import" else SMALL[9:])))
            yield start.home, ["import", tmp_path / "mail"]


def survivors(group):
    """Live processes of the group; one that nobody has reaped yet does not count."""
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, its_group = status.read_text().rpartition(")")[2].split()[:3]
        except OSError:
            continue
        found += [status] if int(its_group) == group and state != "Z" else []
    return found


def kill_after(dsearch, arguments, seconds):
    """What the run printed, or None if it ended before the kill."""
    with dsearch.start(
        *arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
    ) as run:
        time.sleep(seconds)
        run.kill()
        printed = run.communicate(timeout=30)[0]  # ends only when the workers have let go of the pipe
    deadline = time.monotonic() + 10
    while survivors(run.pid) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert survivors(run.pid) == []
    return printed.decode() if run.returncode < 0 else None


def alerts(text):
    return {line for line in text.split("\n") if line.startswith("  + gear(")}


def test_a_rerun_after_a_kill_gives_a_clean_runs_export_and_alerts(job, tmp_path):
    start, arguments = job
    dsearch, draw = Command(tmp_path / "home"), random.Random(arguments[0])
    shutil.copytree(start, dsearch.home)
    began = time.monotonic()
    clean_alerts = alerts(dsearch(*arguments).stdout)
    duration, clean = time.monotonic() - began, dsearch("export").stdout
    kills = 0
    while kills < KILLS_EACH:
        shutil.rmtree(dsearch.home)
        shutil.copytree(start, dsearch.home)
        printed = kill_after(dsearch, arguments, draw.uniform(0.25, 1) * duration)
        if printed is None:
            duration *= 0.95
            continue
        kills += 1
        assert alerts(printed + dsearch(*arguments).stdout) == clean_alerts
        assert dsearch("export").stdout == clean
        dsearch("verify")


def test_searches_see_a_whole_index_during_merges_and_rebuilds(dsearch):
    add_mails(dsearch.home, SMALL[:1])

    def write():
        for mail in SMALL[1:]:
            add_mails(dsearch.home, [mail])
        dsearch("reindex")

    (writer := threading.Thread(target=write)).start()
    counts = []
    while writer.is_alive():
        with History(dsearch.home) as history:
            counts.append(len(list(history.search("gear"))))
            assert counts[-1] == history.index.indexed_through
    assert counts == sorted(counts)
    assert len(set(counts)) > 3
