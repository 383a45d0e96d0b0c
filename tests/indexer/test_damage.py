"""A damaged index is rebuilt, a damaged store is named, and neither gives a wrong answer."""

import os
import resource
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from indexer.errors import DsearchError
from indexer.store.database import FORMAT
from indexer.writer import open_writer
from tests.support.command import pick
from tests.support.mails import commit_mail, fake_hash, file_diff, mbox

MAILS = [commit_mail(file_diff(f"f{number}.py", "", f"gear({number})\n")) for number in range(3)]


def segment(home):
    return next(home.glob("index/segment-*/*.trm"))


def flip_a_byte_and_keep_the_time(home):
    status, data = segment(home).stat(), bytearray(segment(home).read_bytes())
    data[data.index(b"gear")] ^= 1
    segment(home).write_bytes(data)
    os.utime(segment(home), ns=(status.st_atime_ns, status.st_mtime_ns))


def outdate(home):
    text = b"[0," + (home / "index/manifest").read_bytes().partition(b",")[2]
    (home / "index/manifest").write_bytes(b"%d\n%s" % (zlib.crc32(text), text))


DAMAGE = {
    "folder deleted": lambda home: shutil.rmtree(home / "index"),
    "segment deleted": lambda home: segment(home).unlink(),
    "segment truncated": lambda home: os.truncate(segment(home), 100),
    "table of contents emptied": lambda home: os.truncate(next(home.glob("index/segment-*/*.toc")), 0),
    "manifest truncated": lambda home: os.truncate(home / "index/manifest", 40),
    "byte flipped": flip_a_byte_and_keep_the_time,
    "outdated": outdate,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_verify_names_a_damaged_index_and_a_search_rebuilds_it(dsearch, damage):
    dsearch.load(*MAILS)
    clean = dsearch("export", "gear").stdout
    DAMAGE[damage](dsearch.home)
    assert 'Run "dsearch reindex"' in dsearch("verify", exits=2).stdout
    done = dsearch("export", "gear")
    assert (done.stdout, done.stderr[:20]) == (clean, "Rebuilding the index")
    assert "agree: 3 mails" in dsearch("verify").stdout


def test_a_copied_folder_works_without_a_rebuild_but_a_foreign_index_does_not(dsearch, tmp_path):
    dsearch.load(*MAILS)
    shutil.copytree(dsearch.home, tmp_path / "copy")
    assert dsearch("gear", "--home", tmp_path / "copy").stderr == ""
    shutil.rmtree(dsearch.home)
    dsearch.load(*MAILS[:1])
    shutil.copytree(tmp_path / "copy/index", dsearch.home / "index", dirs_exist_ok=True)
    assert len(dsearch.records("gear")) == 1


def change_store(home, statement):
    with closing(sqlite3.connect(home / "store.sqlite3")) as db, db:
        db.execute(statement)


def test_a_damaged_mail_is_found_and_mended_by_importing_it_again(dsearch):
    dsearch.load(*MAILS)
    change_store(dsearch.home, "UPDATE mail SET packed = substr(packed, 1, 50) WHERE id = 2")
    assert "Stored mail is damaged (number 2). Import it again" in dsearch("verify", exits=2).stdout
    assert "1 mail was not understood" in dsearch("reindex").stderr
    dsearch.load(*MAILS)
    assert "lacks commits" in dsearch("verify", exits=2).stdout
    dsearch("reindex")
    dsearch("verify")
    assert len(dsearch.records("gear")) == 3


def test_a_newer_or_ruined_store_is_refused_and_left_alone(dsearch):
    dsearch.load(*MAILS)
    change_store(dsearch.home, "PRAGMA user_version = 99")
    for command in (["gear"], ["reindex"]):
        assert "store format 99, from a newer dsearch" in dsearch(*command, exits=2).stderr
    (dsearch.home / "store.sqlite3").write_bytes(b"ruined" * 1000)
    assert 'run "dsearch import" on it' in dsearch("gear", exits=2).stderr
    assert (dsearch.home / "store.sqlite3").read_bytes() == b"ruined" * 1000


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_store_of_each_format_opens_whole(dsearch, number):
    dsearch.home.mkdir()
    fixture = Path(__file__).parents[1] / f"data/store-format-{number}.sqlite3"
    assert int.from_bytes(fixture.read_bytes()[60:64]) == number
    shutil.copy(fixture, dsearch.home / "store.sqlite3")
    records = dsearch.records("gear_ratio", "--repo", "widgets", "--path", "*.h")
    assert pick(records, "verdict", "replaced_by") == [
        ("removed", "reduction"),
        ("changed", None),
        ("added", None),
    ]
    assert all("/thread/" in record["url"] for record in records)
    assert dsearch("watch", "list").stdout == "1  gear_ratio --repo widgets\n"
    assert "6 mails, 2025-01 to 2025-06" in dsearch("status").stdout
    assert "agree: 7 mails" in dsearch("verify").stdout
    assert dsearch.load().stdout == ""
    assert "Watch 1" in dsearch.load(commit_mail(file_diff("a.py", "", "gear_ratio\n"))).stdout


def test_a_second_writer_exits_75_while_searches_go_on(dsearch):
    with open_writer(dsearch.home) as writer:
        writer.add(MAILS[0])
        writer.store.commit()
        assert "1 mail is not indexed yet" in dsearch("gear", exits=1).stdout
        writer.index()
        writer.add(MAILS[1])
        for command in (["import", "-"], ["crawl"], ["reindex"]):
            assert "another dsearch is writing" in dsearch(*command, exits=75).stderr
        assert len(dsearch.records("gear")) == 1


@pytest.mark.parametrize("room", [20_000, 150_000, 700_000])
def test_a_full_disk_is_one_error_and_a_rerun_loses_nothing(dsearch, tmp_path, room):
    texts = ["".join(f"w{fake_hash((mail, line))}\n" for line in range(400)) for mail in range(20)]
    (tmp_path / "mail").write_bytes(mbox(*(commit_mail(file_diff("a.py", "", text)) for text in texts)))
    dsearch("import", tmp_path / "mail", "--home", tmp_path / "clean")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    assert dsearch("import", tmp_path / "mail", preexec_fn=limit, exits=2).stderr.count("\n") == 1
    assert not list(dsearch.home.glob("index/segment-*"))
    dsearch("import", tmp_path / "mail")
    assert dsearch("export").stdout == dsearch("export", "--home", tmp_path / "clean").stdout


def test_a_failed_export_leaves_the_old_file(dsearch, tmp_path):
    dsearch.load(*MAILS)
    (tmp_path / "out").mkdir()
    (export := tmp_path / "out/all.csv").write_text("old")
    with open_writer(dsearch.home):  # keeps SQLite's side files in place, which the limit would forbid
        done = dsearch(
            "export",
            "-o",
            export,
            exits=2,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)),
        )
    assert "cannot write" in done.stderr
    assert [(file.name, file.read_text()) for file in export.parent.iterdir()] == [("all.csv", "old")]


def test_a_restored_store_does_not_inherit_the_later_index(dsearch, tmp_path):
    dsearch.load(MAILS[0])
    shutil.copy(dsearch.home / "store.sqlite3", tmp_path / "backup")
    dsearch.load(MAILS[1])
    shutil.copy(tmp_path / "backup", dsearch.home / "store.sqlite3")
    dsearch.load(MAILS[2])
    assert sorted(pick(dsearch.records("gear"), "path")) == [("f0.py",), ("f2.py",)]


def test_a_deleted_store_is_named_and_its_log_does_not_reach_the_next(dsearch, tmp_path):
    with open_writer(dsearch.home) as writer:
        writer.add(MAILS[0])
        writer.index()
        shutil.copy(dsearch.home / "store.sqlite3-wal", tmp_path / "log")
    (dsearch.home / "store.sqlite3").unlink()
    shutil.copy(tmp_path / "log", dsearch.home / "store.sqlite3-wal")
    (dsearch.home / "writer.lock").write_text("garbage" * 99)
    assert "has an index but no store" in dsearch("gear", exits=2).stderr
    dsearch.load(MAILS[1])
    assert "agree: 1 mail" in dsearch("verify").stdout


def test_an_export_replaces_neither_the_store_nor_a_log_behind_stdout(dsearch, tmp_path):
    dsearch.load(*MAILS)
    dsearch("export", "-o", dsearch.home / "store.sqlite3", exits=2)
    (tmp_path / "log").write_text("earlier\n")
    with (tmp_path / "log").open("a") as log:
        dsearch.start("export", "-o", "/dev/stdout", stdout=log).wait()
    assert (tmp_path / "log").read_text().count("\n") == 5


def test_mail_never_counts_as_indexed_when_its_store_was_moved_away(tmp_path):
    with open_writer(tmp_path) as writer:
        writer.add(commit_mail(file_diff("a.py", "", "gear\n")))
        writer.store.commit()
        (tmp_path / "store.sqlite3").rename(tmp_path / "moved")
        with pytest.raises(DsearchError, match="moved or deleted"):
            writer.index()
