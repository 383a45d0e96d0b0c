"""Root in another user's data folder, and a user in a folder that they may only read."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from indexer.writer import open_writer
from tests.support.command import Command
from tests.support.mails import commit_mail, file_diff

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as a second user")

USER = 54321
MAILS = [commit_mail(file_diff(f"f{number}.py", "", f"gear({number})\n")) for number in range(6)]
# Root stays the saved user only to load modules, since Python may be installed where others cannot read.
AS_USER = f"""
import os, sys
from indexer.owner import Account, acting_as
from search.cli import main
with acting_as(Account({USER}, {USER})):
    os.setresuid({USER}, {USER}, 0)
    main(sys.argv[1:])
"""


@pytest.fixture
def folder():
    """Unlike `tmp_path`, other users can reach it."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture
def root(folder):
    """Its data folder is still to be made, in a folder of the user's."""
    (folder / "user").mkdir()
    os.chown(folder / "user", USER, USER)
    return Command(folder / "user/share/data")


def as_user(home, *arguments, mail=b"", exits=0):
    command = [sys.executable, "-c", AS_USER, "--home", home, *arguments]
    done = subprocess.run(command, input=mail.decode(), capture_output=True, text=True)
    assert done.returncode == exits, done.stderr
    return done.stdout + done.stderr


def owners(folder):
    return {(path.lstat().st_uid, path.lstat().st_gid) for path in folder.rglob("*")}


def test_all_that_root_writes_is_the_owners(root, folder, tmp_path):
    for mail in MAILS[:4]:  # enough for a merge, from a file that only root can read
        (tmp_path / "mail").write_bytes(mail.replace(b"charset=utf-8", b"charset=koi8-r"))
        root("import", tmp_path / "mail")
    root("reindex")
    root("export", "-o", root.home / "all.csv")
    shutil.rmtree(root.home / "index")
    assert len(root.records("gear")) == 4
    assert owners(folder / "user") == {(USER, USER)}
    assert "1 new" in as_user(root.home, "import", "-", mail=MAILS[4])
    assert "agree: 5 mails" in as_user(root.home, "verify")


def test_the_owner_searches_while_root_writes(root, folder):
    as_user(root.home, "import", "-", mail=MAILS[0])
    with open_writer(root.home) as writer:
        writer.add(MAILS[1])
        writer.index()
        assert (root.home / "store.sqlite3-shm").exists()
        assert owners(folder / "user") == {(USER, USER)}
        assert "2 changes" in as_user(root.home, "gear")
    assert (os.geteuid(), os.getegid()) == (0, 0)


@pytest.mark.parametrize(
    "name", ["writer.lock", "store.sqlite3", "store.sqlite3-shm", "index", "all.csv", ""]
)
def test_a_link_leads_root_to_nothing_of_its_own(root, folder, name):
    as_user(root.home, "import", "-", mail=MAILS[0])
    own = Command(folder / "own")
    own.load(MAILS[1])
    own.home.chmod(0o755)
    link = root.home / name
    shutil.rmtree(link) if link.is_dir() else link.unlink(missing_ok=True)
    link.symlink_to(own.home if name in ("index", "") else own.home / "store.sqlite3")
    os.lchown(link, USER, USER)

    def state():
        paths = [own.home, *own.home.rglob("*")]
        return {p: (p.stat().st_uid, p.stat().st_mode, p.is_file() and p.read_bytes()) for p in paths}

    before = state()
    if name == "all.csv":
        link.unlink()
        (own.home / "notes").write_text("root's")
        link.symlink_to(own.home / "notes")
        before = state()
        root("export", "-o", link, exits=2)
    else:
        root("import", "-", input=MAILS[2].decode(), exits=2)
    assert state() == before


def test_root_is_told_when_the_owner_cannot_reach_the_folder(root, folder):
    folder.chmod(0o700)
    assert f"as its owner, user {USER}" in root("reindex", exits=2).stderr
    assert list((folder / "user").iterdir()) == []


def test_a_read_only_folder_of_format_1_is_searched_without_a_usable_index(folder):
    store = folder / "store.sqlite3"
    shutil.copy(Path(__file__).parents[1] / "data/store-format-1.sqlite3", store)
    store.chmod(0o444)
    before = store.read_bytes()
    printed = as_user(folder, "gear_ratio")
    assert "removed" in printed
    assert "Building a temporary index" in printed
    assert "gear_ratio --repo widgets" in as_user(folder, "watch", "list")
    assert (list(folder.iterdir()), store.read_bytes()) == ([store], before)


def test_another_users_index_is_searched_as_it_is(folder):
    Command(folder / "data").load(*MAILS)
    for path in folder.rglob("*"):
        path.chmod(0o755 if path.is_dir() else 0o644)
    printed = as_user(folder / "data", "gear")
    assert "6 changes" in printed
    assert "index" not in printed
