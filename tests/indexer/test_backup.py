"""When no writer runs, `store.sqlite3` alone is the whole record."""

import re
import shutil
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest

from indexer.store.database import Store
from search import History
from search.api import read_store
from tests.support.mails import commit_mail, file_diff

MAILS = [commit_mail(file_diff(f"f{number}.py", "", f"gear({number})\n")) for number in range(40)]


@contextmanager
def serving(dsearch):
    """Gives a function that asks each of the server's threads. The server is killed at the end."""

    def ask(path):
        with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read().count(b'"verdict"')

    with dsearch.start("serve", "--port", 0, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r":(\d+)/", server.stderr.readline())[1])
            yield lambda path="/api/search?q=gear": {ask(path) for _ in range(16)}
        finally:
            server.kill()


def back_up(home, folder):
    folder.mkdir()
    return shutil.copy2(home / "store.sqlite3", folder)


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_one_file_is_backed_up_and_restored_around_a_server(dsearch, tmp_path, is_killed):
    dsearch.load(*MAILS[:3])
    backup = back_up(dsearch.home, tmp_path / "early")
    with serving(dsearch) as answers:
        assert answers() == {(200, 3)}
        assert {status for status, _ in answers("/")} == {200}  # it reads the sources
        dsearch.load(*MAILS)
        assert answers() == {(200, 40)}
        assert not list(dsearch.home.glob("store.sqlite3-*"))
        back_up(dsearch.home, tmp_path / "late")
        assert read_store(tmp_path / "late").mails == 40
        if not is_killed:
            shutil.copy2(backup, dsearch.home)
            assert answers() == {(503, 0)}
            dsearch.load(MAILS[9])
            assert answers() == {(200, 4)}
    shutil.copy2(backup, dsearch.home)
    assert len(dsearch.records("gear")) == 3
    assert "agree: 3 mails" in dsearch("verify").stdout


def test_other_readers_keep_no_mail_out_of_the_file(dsearch, tmp_path):
    dsearch.load(MAILS[0])
    with History(dsearch.home), closing(Store.open(dsearch.home)):
        dsearch.load(*MAILS)
        subprocess.run(["cp", dsearch.home / "store.sqlite3", tmp_path], check=True)
    assert read_store(tmp_path).mails == 40


def test_a_killed_writer_leaves_what_it_committed_in_the_file(dsearch, tmp_path):
    dsearch.load(MAILS[0])
    backup = back_up(dsearch.home, tmp_path / "early")
    script = f"""
import os, pathlib
from indexer.writer import open_writer
with open_writer(pathlib.Path({str(dsearch.home)!r})) as writer:
    writer.add({MAILS[1]!r})
    writer.store.commit()
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    back_up(dsearch.home, tmp_path / "late")
    assert read_store(tmp_path / "late").mails == 2
    shutil.copy2(backup, dsearch.home)
    assert "agree: 1 mail" in dsearch("verify").stdout
