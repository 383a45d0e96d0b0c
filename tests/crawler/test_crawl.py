"""`dsearch crawl` and `dsearch forget` against a healthy archive and its everyday quirks."""

import os
import pty
import re
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from itertools import pairwise
from pathlib import Path

import pytest

from indexer.store.database import FILE_NAME, Store
from indexer.store.packing import unpack
from indexer.writer import open_writer
from tests.support import faults
from tests.support.mails import LIST, commit_mail, file_diff
from tests.support.ponymail import PonyMail


def change(number, date="2025-03-04T10:00:05", text="new", **headers):
    diff = file_diff(f"src/file{number}.c", "old\n", f"{text}\n")
    return commit_mail(diff, title=f"Change {number}", date=f"{date}+00:00", **headers)


def fill(archive, months=("2025-01", "2025-02", "2025-03"), each=6):
    """Three mails a day."""
    for month in months:
        for number in range(each):
            archive.add(change(f"{month}-{number}", f"{month}-{10 + number // 3}T10:00:0{number % 3}"))


def stored(dsearch):
    with closing(Store.open(dsearch.home)) as store:
        return {
            (arrival.url, unpack(arrival.packed))
            for arrival in store.arrivals(range(store.last_arrival() + 1))
        }


def originals(mails):
    return {(mail.url, mail.raw) for mail in mails}


def exported(dsearch):
    return sorted((row["url"], row["list"], row["path"]) for row in dsearch.export())


def rows_of(mails):
    return sorted((mail.url, LIST, re.search(rb"\+ b/(.*)", mail.raw)[1].decode()) for mail in mails)


def statuses(dsearch):
    with closing(Store.open(dsearch.home)) as store:
        return store.sources.statuses()


def age_progress(dsearch, days):
    with closing(sqlite3.connect(dsearch.home / FILE_NAME)) as db, db:
        for table, column in [("month", "crawled_at"), ("month", "revisit_at"), ("mail", "retry_at")]:
            db.execute(f"UPDATE source_{table} SET {column} = {column} - ?", (days * 86400,))


@pytest.fixture
def archive():
    with PonyMail() as archive:
        yield archive


@pytest.fixture
def crawl(dsearch, archive):
    def crawl(*args, **options):
        archive.requests.clear()
        return dsearch("crawl", archive.source, "--delay", 0, *args, **options)

    return crawl


def test_gets_every_mail_although_the_mbox_omits_some_and_then_only_what_is_new(dsearch, archive, crawl):
    fill(archive)
    archive.mails[2].in_mbox = archive.mails[9].in_mbox = False
    assert crawl().stderr == "Mail: 18 new, 0 duplicate, 0 not understood.\n"
    assert exported(dsearch) == rows_of(archive.mails)
    assert [seen.query["d"] for seen in archive.asked("mbox")] == ["2025-03", "2025-02", "2025-01"]
    assert len(archive.asked("source")) == 2

    assert "0 new, 0 duplicate" in crawl().stderr
    assert [seen.endpoint for seen in archive.requests] == ["robots", "stats"]

    late = archive.add(change("late", "2025-01-02T00:00:00", text="prefetch_scope"))
    archive.requests.clear()
    assert dsearch("crawl", "--quiet").stderr == ""
    assert [seen.query for seen in archive.downloads()] == [{"id": late.id}]
    assert exported(dsearch) == rows_of(archive.mails)
    assert [record["url"] for record in dsearch.records("prefetch_scope")] == [late.url]
    (status,) = statuses(dsearch)
    assert status[:4] == (archive.source, "2025-01", "2025-03", 19)
    assert status.last_success
    assert status[5:] == (None, (), (), 0)


def test_a_new_busy_day_is_one_download(dsearch, archive, crawl):
    fill(archive, ["2025-03"])
    crawl()
    for number in range(4):
        archive.add(change(number, f"2025-03-20T10:00:0{number}"))
    crawl()
    assert [seen.query["d"] for seen in archive.downloads()] == ["dfr=2025-03-20|dto=2025-03-20"]
    assert stored(dsearch) == originals(archive.mails)


def test_odd_mail_arrives_byte_for_byte_with_its_own_permalink(dsearch, archive, crawl):
    archive.packs = True
    fill(archive, ["2025-03"], each=9)
    archive.add(change(1, message_id="<same@example.org>"), in_mbox=False)
    archive.add(change(2, message_id="<same@example.org>"))
    for number in (3, 4):
        archive.add(re.sub(rb"Message-ID: .*\n", b"", change(number)))
    archive.add(change(5) + b"From here\n>From there\nFrom\ta tab\n")
    latin = change(6, text="café cafè", author="Zoë Example").replace(b"utf-8", b"iso-8859-1")
    archive.add(latin.decode().encode("latin-1"))
    archive.add(change(7, text="a real \ufffd"))
    assert "16 new, 0 duplicate" in crawl().stderr
    assert stored(dsearch) == originals(archive.mails)
    assert len(archive.asked("email")) == 1


def test_a_month_past_the_hit_cap_is_listed_in_pieces(dsearch, archive, crawl):
    archive.hit_cap = 7
    fill(archive, ["2025-03"], each=18)
    edges = ("02-28T23:59:59", "03-01T00:00:00", "03-16T00:00:00", "03-16T23:59:59", "03-31T23:59:59")
    for edge in edges:
        archive.add(change(edge, f"2025-{edge}"))
    crawl()
    assert stored(dsearch) == originals(archive.mails)


def test_a_day_past_the_hit_cap_loses_only_permalinks(dsearch, archive, crawl):
    archive.hit_cap = 3
    mails = [archive.add(change(number)) for number in range(5)]
    crawl()
    assert stored(dsearch) == originals(mails[:3]) | {("", mail.raw) for mail in mails[3:]}
    assert statuses(dsearch)[0].unfetched_mails == 0


def test_a_hidden_mail_does_not_cost_a_download_for_each_new_one(archive, crawl):
    fill(archive, ["2025-03"], each=3)
    archive.mails[0].is_listed = False
    crawl()
    new = archive.add(change("new", "2025-03-10T11:00:00"))
    crawl()
    assert [seen.query for seen in archive.downloads()] == [{"id": new.id}]


def test_an_edited_mail_is_rebuilt_from_its_text(dsearch, archive, crawl):
    edited = archive.add(change(1, text="naïve new_name"), has_source=False)
    assert "1 new, 0 duplicate, 0 not understood" in crawl().stderr
    (record,) = dsearch.records("new_name")
    assert (record["url"], record["date"]) == (edited.url, "2025-03-04T10:00:05Z")
    assert record["after"] == "naïve new_name"


def test_withheld_mail_is_counted_and_asked_for_only_a_few_times(dsearch, archive, crawl):
    fill(archive, ["2025-03"])
    archive.add(change("hidden"), is_listed=False)
    withheld = archive.add(change("withheld"), has_source=False, has_text=False)
    assert "2025-03: the archive does not hand out 2 of its mails" in crawl().stderr
    for _ in range(2):
        assert crawl("--quiet").stderr == ""
        assert [seen.endpoint for seen in archive.downloads()] == ["source", "email"]
    crawl()
    assert len(archive.requests) == 2
    assert statuses(dsearch)[0].unfetched_mails == 2

    withheld.has_source = True
    age_progress(dsearch, days=1)
    crawl()
    assert (withheld.url, withheld.raw) in stored(dsearch)
    assert statuses(dsearch)[0].unfetched_mails == 1


def test_a_change_that_keeps_the_count_is_found_by_the_audit(dsearch, archive, crawl):
    fill(archive, ["2025-02", "2025-03"])
    crawl()
    del archive.mails[0]
    replacement = archive.add(change("replacement", "2025-02-02T10:00:00"))
    age_progress(dsearch, days=8)
    for _ in range(2):
        crawl()
        assert len(archive.asked("stats")) == 2
    assert (replacement.url, replacement.raw) in stored(dsearch)


def test_the_range_is_remembered_until_the_source_is_named_again(dsearch, archive, crawl):
    fill(archive)
    assert "mail after 2025-02 is left out" in crawl("--since", "2025-02-20", "--until", "2025-02").stderr
    dsearch("crawl")
    assert stored(dsearch) == originals(archive.mails[6:12])
    assert statuses(dsearch)[0].pending_months == ()
    dsearch("crawl", archive.source)
    assert stored(dsearch) == originals(archive.mails[6:])
    dsearch("crawl", "--since", "2020")
    assert stored(dsearch) == originals(archive.mails)


def test_an_unknown_list_is_not_remembered_and_stops_no_other(dsearch, archive):
    fill(archive, ["2025-03"])
    unknown = f"{archive.url}/list.html?nope@example.org"
    error, closing_line = dsearch("crawl", unknown, archive.source, "--delay", 0, exits=2).stderr.splitlines()
    assert error.startswith(f"dsearch: {unknown}: the archive has no such list")
    assert "6 new" in closing_line
    assert [status.name for status in statuses(dsearch)] == [archive.source]
    assert len(archive.asked("robots")) == 1


@pytest.mark.parametrize(
    "page",
    [
        "api/plain?thread={id}",
        f"api/plain?list={LIST}&date=2025-03",
        "thread/%3Cfirst%40example.org%3E?%3Ccommits.widgets.example.org%3E",
    ],
)
def test_plain_pages_and_links_by_message_id_stand_for_their_list(dsearch, archive, page):
    mail = archive.add(change(1, message_id="<first@example.org>"))
    dsearch("crawl", f"{archive.url}/{page.format(id=mail.id)}", "--delay", 0)
    assert stored(dsearch) == originals([mail])
    assert [status.name for status in statuses(dsearch)] == [archive.source]


def test_a_mail_s_url_stands_for_its_list(dsearch, archive):
    fill(archive, ["2025-02", "2025-03"])
    archive.add(change("other"), "dev@widgets.example.org")
    done = dsearch("crawl", archive.mails[0].url, "--delay", 0, "--since", "2025-03")
    assert f"following its list, {LIST}" in done.stderr
    dsearch("crawl")
    assert stored(dsearch) == originals(archive.mails[6:12])
    assert [status.name for status in statuses(dsearch)] == [archive.source]
    assert "no such mail" in dsearch("crawl", f"{archive.url}/thread/gone", "--delay", 0, exits=2).stderr


def test_a_project_stands_for_its_commit_lists(dsearch, archive):
    def crawl_project(domain, **options):
        return dsearch("crawl", f"{archive.url}/list.html?*@{domain}.example.org", "--delay", 0, **options)

    names = [
        "commits@widgets",
        "site-cvs@widgets",
        "dev@widgets",
        "commits@sub.widgets",
        "dev@cogs",
        "user@nuts",
    ]
    mails = [archive.add(change(name), f"{name}.example.org") for name in names]
    said = f"following {LIST}, site-cvs@widgets.example.org; left out dev@widgets.example.org\n"
    assert said in crawl_project("widgets").stderr
    assert "following dev@cogs.example.org\n" in crawl_project("cogs").stderr
    assert "name one of user@nuts.example.org" in crawl_project("nuts", exits=2).stderr
    assert "no public list" in crawl_project("bolts", exits=2).stderr
    assert stored(dsearch) == originals([*mails[:2], mails[4]])
    dsearch("forget", f"{archive.url}/list.html?*@widgets.example.org")
    assert [status.name for status in statuses(dsearch)] == [f"{archive.url}/list.html?dev@cogs.example.org"]


def test_forget_keeps_the_mail(dsearch, archive, crawl):
    fill(archive, ["2025-03"])
    crawl()
    assert archive.source in dsearch("forget", "other@example.org", exits=2).stderr
    dsearch("forget", f"{archive.url}/list?{LIST.upper()}:2025-3")
    assert "dsearch crawl commits@" in dsearch("crawl", exits=2).stderr
    assert stored(dsearch) == originals(archive.mails)
    assert "0 new, 6 duplicate" in crawl().stderr


@pytest.mark.parametrize(
    "options",
    [("--delay", "-1"), ("--delay", "nan"), ("--since", "soon"), ("--since", "2025", "--until", "2024")],
)
def test_bad_options_are_refused_before_any_request(archive, crawl, options):
    crawl(*options, exits=2)
    assert not archive.requests


def test_a_second_writer_exits_at_once(dsearch, archive, crawl):
    with open_writer(dsearch.home):
        crawl(exits=75)
    assert not archive.requests


@pytest.mark.parametrize(("robots", "delay"), [("User-agent: *\nCrawl-delay: 0.3\n", 0), (None, 0.3)])
def test_requests_keep_their_distance_and_say_who_asks(archive, crawl, robots, delay):
    archive.robots = robots
    fill(archive, ["2025-03"])
    crawl("--delay", delay)
    assert min(second.time - first.time for first, second in pairwise(archive.requests)) >= 0.3
    assert all(seen.headers["User-Agent"].startswith("dsearch/") for seen in archive.requests)


def test_robots_txt_is_obeyed(archive, crawl):
    archive.robots = "User-agent: dsearch\nDisallow: /api/mbox.lua\n"
    fill(archive)
    assert "robots.txt forbids /api/mbox.lua" in crawl(exits=2).stderr
    assert not archive.downloads()


@pytest.mark.parametrize("code", [204, 400, 403, 406, 418])
def test_a_robots_txt_that_is_empty_or_withheld_allows_everything(dsearch, archive, crawl, code):
    archive.add(change(1))
    archive.fail("robots", faults.status(code))
    crawl()
    assert len(archive.asked("robots")) == 1
    assert stored(dsearch) == originals(archive.mails)


def test_robots_txt_is_followed_to_another_host_without_credentials(dsearch, archive):
    archive.add(change(1))
    command = ("crawl", archive.source.replace("//", "//ada:s3cret@"), "--delay", 0)
    with PonyMail(robots="User-agent: *\nDisallow: /api/\n") as other:
        archive.fail("robots", faults.status(301, {"Location": f"{other.url}/robots.txt"}))
        assert "robots.txt forbids /api/" in dsearch(*command, exits=2).stderr
        other.robots = "User-agent: *\nDisallow: /private/\n"
        dsearch(*command)
    assert [(seen.path, "Authorization" in seen.headers) for seen in other.requests] == [
        ("/robots.txt", False)
    ] * 2
    assert stored(dsearch) == originals(archive.mails)


def test_credentials_are_sent_but_never_shown_or_kept(dsearch, archive):
    fill(archive, ["2025-03"])
    with_password = archive.source.replace("//", "//ada:s3cret@")
    done = dsearch("crawl", with_password, with_password + ".unknown", "--delay", 0, exits=2)
    assert {seen.headers["Authorization"] for seen in archive.requests} == {"Basic YWRhOnMzY3JldA=="}
    assert "s3cret" not in done.stdout + done.stderr
    assert not any(b"s3cret" in file.read_bytes() for file in dsearch.home.glob("store*"))
    assert stored(dsearch) == originals(archive.mails)


def test_a_terminal_gets_a_progress_bar(dsearch, archive):
    fill(archive)
    ours, theirs = pty.openpty()
    process = dsearch.start("crawl", archive.source, "--delay", 0, stderr=theirs)
    os.close(theirs)
    shown = b""
    with os.fdopen(ours, "rb", buffering=0) as terminal, suppress(OSError):
        while piece := terminal.read(4096):
            shown += piece
    assert process.wait() == 0
    assert b"[######--------------] 1/3 months" in shown
    assert b"\x1b[KMail: 18 new" in shown


def test_scrapy_crawl_fills_the_same_store(dsearch, archive):
    def scrapy_crawl(source):
        command = [
            sys.executable,
            "-m",
            "scrapy",
            "crawl",
            "ponymail",
            "-a",
            f"source={source}",
            "-a",
            "delay=0",
        ]
        checkout = Path(__file__).parents[2]
        return subprocess.run(command, cwd=checkout, env=dsearch.environment, capture_output=True, text=True)

    fill(archive)
    done = scrapy_crawl(archive.source.replace("//", "//ada:s3cret@"))
    assert done.returncode == 0, done.stderr
    assert not re.search("WARNING|ERROR|listening|s3cret", done.stderr), done.stderr
    assert stored(dsearch) == originals(archive.mails)
    assert "0 new" in dsearch("crawl").stderr
    assert scrapy_crawl(f"{archive.url}/list.html?nope@example.org").returncode != 0
