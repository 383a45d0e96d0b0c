"""`dsearch import` reads another store, and saves what it can of a damaged one."""

import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from indexer.errors import DamagedFile
from indexer.store.other_store import read_other_store
from indexer.store.packing import unpack
from indexer.writer import open_writer
from tests.indexer.test_damage import change_store
from tests.support.mails import commit_mail, file_diff

PAGE = 4096


def make_mail(number):
    """Some share a page, and some fill several."""
    filler = random.Random(number).randbytes(9000 if number % 20 == 0 else 20).hex("\n", 30)
    return commit_mail(file_diff(f"f{number}.py", "", f"gear({number})\n{filler}\n"))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    home = tmp_path_factory.mktemp("original")
    with open_writer(home) as writer:
        writer.add(make_mail(0))
        for number in range(130):
            writer.add(make_mail(number), "commits@example.org", f"https://example.org/thread/{number}")
        writer.add(make_mail(1), "", "a marker, not a link")
        writer.add(make_mail(2), "long@example.org", "https://example.org/" + "long" * 400)
        writer.index()
    return home


@pytest.fixture
def source(original, tmp_path):
    return shutil.copytree(original, tmp_path / "source")


def arrivals(home):
    query = "SELECT packed, list_name, url FROM arrival JOIN mail ON mail.id = mail_id ORDER BY arrival.id"
    with closing(sqlite3.connect(home / "store.sqlite3")) as db:
        return [(unpack(packed), list_name, url) for packed, list_name, url in db.execute(query)]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def zero_page(path, number):
    with path.open("r+b") as file:
        file.seek((number - 1) * PAGE)
        file.write(bytes(PAGE))


@pytest.mark.parametrize("as_folder", [False, True])
def test_a_store_is_imported_with_its_lists_and_links_and_left_alone(dsearch, source, original, as_folder):
    given = source if as_folder else (source / "store.sqlite3").rename(source / "what? 100%.bak")
    before = contents(source)
    assert "130 new" in dsearch("import", given).stderr
    assert "0 new" in dsearch("import", given).stderr
    assert contents(source) == before
    assert arrivals(dsearch.home) == arrivals(original)


def test_a_store_of_format_1_is_imported(dsearch):
    assert "7 new" in dsearch("import", Path(__file__).parents[1] / "data/store-format-1.sqlite3").stderr


def test_its_own_store_a_newer_one_and_another_database_are_refused(dsearch, source, tmp_path):
    dsearch.load(make_mail(0))
    (tmp_path / "link").hardlink_to(dsearch.home / "store.sqlite3")
    for own in (dsearch.home, tmp_path / "link"):
        assert "the store that is being imported into" in dsearch("import", own, exits=2).stderr
    change_store(tmp_path, "CREATE TABLE notes (text)")
    assert "not a dsearch store" in dsearch("import", tmp_path / "store.sqlite3", exits=2).stderr
    with (source / "store.sqlite3").open("rb") as stream:
        assert "give its path" in dsearch("import", "-", stdin=stream, exits=2).stderr
    change_store(source, "PRAGMA user_version = 99")
    assert "store format 99, from a newer dsearch" in dsearch("import", source, exits=2).stderr
    assert len(arrivals(dsearch.home)) == 1


def test_whichever_page_is_zeroed_only_the_mail_on_it_is_lost(original, tmp_path):
    whole, expected = (original / "store.sqlite3").read_bytes(), arrivals(original)
    with closing(sqlite3.connect(original / "store.sqlite3")) as db:
        rows = db.execute("SELECT digest, packed FROM mail").fetchall()
    pages = [whole[at : at + PAGE] for at in range(0, len(whole), PAGE)]
    assert len(pages) > 50
    for number, page in enumerate(pages, 1):
        # Packed mail does not repeat itself, so a piece of it tells which pages hold it.
        on_page = {
            unpack(packed)
            for _, packed in rows
            if any(packed[max(end - 32, 0) : end] in page for end in range(len(packed), 32, -200))
        }
        (tmp_path / "store").write_bytes(whole)
        zero_page(tmp_path / "store", number)
        saved = []
        with pytest.raises(DamagedFile) as raised:
            saved.extend(read_other_store(tmp_path / "store"))
        lost = {raw for raw, _, _ in expected} - {mail.raw for mail in saved}
        assert lost <= on_page, number
        assert sorted(saved) == sorted(arrival for arrival in expected if arrival[0] not in lost), number
        assert str(raised.value).endswith(f"read: {130 - len(lost)}, lost: {len(lost)}"), number


def test_random_damage_gives_only_true_mail(original, tmp_path):
    whole, draw = (original / "store.sqlite3").read_bytes(), random.Random(1)
    mails = {raw for raw, _, _ in arrivals(original)}
    for _ in range(30):
        data = bytearray(whole[: draw.randrange(len(whole) // 2, len(whole))])
        for _ in range(40):
            data[draw.randrange(1, len(data) // PAGE) * PAGE + draw.randrange(20)] = draw.randrange(256)
        (tmp_path / "store").write_bytes(data)
        saved = []
        with pytest.raises(DamagedFile):
            saved.extend(read_other_store(tmp_path / "store"))
        assert saved
        assert {mail.raw for mail in saved} <= mails


@pytest.mark.parametrize("page", [1, 3, 30])
def test_the_errors_name_the_way_out_and_it_works(dsearch, source, page):
    zero_page(source / "store.sqlite3", page)
    told = dsearch("verify", "--home", source, exits=2)
    assert 'run "dsearch import" on it' in told.stdout + told.stderr
    before = contents(source)
    done = dsearch("import", source, exits=2)
    held = len(dsearch.records("gear"))
    assert held > 120
    assert f"this store is damaged; mails read: {held}, lost: {130 - held}\n" in done.stderr
    assert contents(source) == before
    dsearch("verify")


@pytest.mark.parametrize("is_damaged", [False, True])
def test_mail_that_is_only_in_the_log_is_imported(dsearch, source, tmp_path, is_damaged):
    with open_writer(source) as writer:
        writer.add(make_mail(500))
        writer.store.db.commit()
        copy = shutil.copytree(source, tmp_path / "copy")
    if is_damaged:
        zero_page(copy / "store.sqlite3", 2)
    before = (copy / "store.sqlite3").read_bytes(), (copy / "store.sqlite3-wal").read_bytes()
    assert "131 new" in dsearch("import", copy, exits=2 if is_damaged else 0).stderr
    assert ((copy / "store.sqlite3").read_bytes(), (copy / "store.sqlite3-wal").read_bytes()) == before
