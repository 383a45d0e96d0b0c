"""`dsearch crawl` against a real public-inbox, a real HyperKitty and a stand-in for Pipermail."""

import gzip
import random
import time
import urllib.request
from contextlib import ExitStack
from functools import partial
from itertools import count

import pytest

from indexer.limits import MAIL_BYTES, MIB
from tests.crawler.test_crawl import age_progress, change, statuses, stored
from tests.crawler.test_crawl_faults import wait_for
from tests.support import faults
from tests.support.command import pick
from tests.support.faults import status
from tests.support.pipermail import Pipermail
from tests.support.real_archives import HyperKitty, hyperkitty_site, public_inbox

KINDS = ["public-inbox", "hyperkitty", "pipermail"]
MONTHS = ["2025-01", "2025-02", "2025-03", "2025-04"]
MAILS = {
    f"{month}-1{day}": change(f"{month}-1{day}", f"{month}-1{day}T10:00:00")
    for month in MONTHS
    for day in (0, 1)
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with hyperkitty_site(tmp_path_factory.mktemp("hyperkitty")) as site:
        yield site


@pytest.fixture(scope="module")
def start(request, tmp_path_factory):
    """Starts an empty archive of some kind."""
    numbers = count()

    def start(kind):
        address = f"gears{next(numbers)}@example.org"
        if kind == "public-inbox":
            return servers.enter_context(public_inbox(tmp_path_factory.mktemp(kind), address))
        if kind == "hyperkitty":
            return servers.enter_context(HyperKitty(request.getfixturevalue("site"), address))
        return servers.enter_context(Pipermail(address))

    with ExitStack() as servers:
        yield start


@pytest.fixture(scope="module", params=KINDS)
def _filled(request, start):
    archive = start(request.param)
    for mail in MAILS.values():
        archive.add(mail)
    return archive


@pytest.fixture
def archive(_filled):
    """Each kind in turn, with MAILS. Tests share it, and add no mail."""
    _filled.faults.clear()
    _filled.robots, _filled.packs = None, False
    return _filled


@pytest.fixture
def crawl(dsearch):
    def crawl(archive, *args, page="", **options):
        archive.requests.clear()
        return dsearch("crawl", archive.source + page, "--delay", 0, *args, **options).stderr

    return crawl


def changed(dsearch):
    """What each held mail was called in `change`."""
    return sorted(row["path"].removeprefix("src/file").removesuffix(".c") for row in dsearch.export())


def page_at(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
        return response.read()


@pytest.mark.parametrize(
    ("kind", "page"),
    [
        ("public-inbox", "a@example.org/T/#u"),
        ("hyperkitty", "2025/3/"),
        ("pipermail", "2025-March/000007.html"),
    ],
)
def test_later_crawls_bring_only_new_and_late_mail(dsearch, start, crawl, kind, page):
    archive = start(kind)
    edges = ["2024-12-31T23:59:59", "2025-01-01T00:00:00", "2025-03-04T10:00:00", "2025-04-02T10:00:00"]
    for moment in edges:
        archive.add(change(moment[:10], moment))
    assert crawl(archive, page=page) == "Mail: 4 new, 0 duplicate, 0 not understood.\n"
    assert {row["list"] for row in dsearch.export()} == {archive.address}

    assert "0 new, 0 duplicate" in crawl(archive)
    assert all("If-Modified-Since" in seen.headers for seen in archive.asked("mbox"))
    assert len(archive.requests) <= 4

    news = ["2025-04-30T10:00:00", "2025-05-01T10:00:00", "2025-01-02T10:00:00", "2023-06-01T10:00:00"]
    for moment in news:
        archive.add(change(moment[:10], moment))
    assert dsearch("crawl").stderr == "Mail: 4 new, 0 duplicate, 0 not understood.\n"
    assert changed(dsearch) == sorted(moment[:10] for moment in edges + news)
    (held,) = statuses(dsearch)
    assert held[:4] == (archive.source, "2023-06", "2025-05", 8)
    assert held[5:] == (None, (), (), 0)

    age_progress(dsearch, days=8)
    assert "0 new, 0 duplicate" in crawl(archive)
    assert all("If-Modified-Since" in seen.headers for seen in archive.asked("mbox"))
    dsearch("forget", archive.source + page)
    assert statuses(dsearch) == []
    assert "0 new, 8 duplicate" in crawl(archive)


def test_public_inbox_mail_comes_unchanged_with_a_permalink_that_works(dsearch, start, crawl):
    archive = start("public-inbox")
    odd = change(1, text="first_name", message_id="<a/b%c+d@example.org>") + b"From here\n>From there\n"
    archive.add(odd)
    archive.add(change(2, "1999-01-01T00:00:00"))
    for number in (3, 4):
        archive.add(change(number, message_id="<same@example.org>"))
    assert "4 new" in crawl(archive)
    assert len(archive.asked("mbox")) == 3, "the empty years cost one request"
    (record,) = dsearch.records("first_name")
    assert b"+first_name" in page_at(record["url"])
    assert dict(stored(dsearch))[record["url"]].endswith(odd.partition(b"\n\n")[2])

    archive.add(change(5, "2025-03-20T10:00:00"))
    assert "1 new" in crawl(archive)
    assert [seen.query["q"] for seen in archive.asked("mbox")] == ["rt:1741082406..1742464800"]


def test_hyperkitty_lists_in_pages_and_exports_only_the_days_with_news(dsearch, start, crawl):
    archive = start("hyperkitty")
    for number in range(53):
        archive.add(change(number))
    assert "53 new" in crawl(archive)
    long_id = f"<{'a' * 90}@example.org>"
    name = archive.add(change("new", "2025-03-20T10:00:00", text="größe_new", message_id=long_id))
    assert "1 new, 0 duplicate" in crawl(archive)
    assert len(archive.asked("listing")) == 1
    assert [seen.query for seen in archive.asked("mbox")] == [{"start": "2025-03-20", "end": "2025-03-21"}]
    assert pick(dsearch.records("größe_new"), "url") == [(f"{archive.source}message/{name}/",)]


def test_hyperkitty_code_that_only_looks_rewritten_is_not_counted(dsearch, start, crawl):
    archive = start("hyperkitty")
    archive.add(change(1, text="#define JOIN(a)a"))
    archive.add(change(2, text="last = len(a)-1").replace(b" <ada@example.org>", b" <ada>"))
    crawl(archive)
    assert "rewrites" not in dsearch("absent", exits=1).stdout
    assert changed(dsearch) == ["1", "2"]


def test_hyperkitty_mail_that_breaks_its_export_costs_no_other(dsearch, start, crawl):
    archive = start("hyperkitty")
    names = [archive.add(change(number)) for number in range(4)]
    archive.fail("mbox", faults.cut_file, start="2025-03-04")
    archive.fail("mbox", faults.cut_file, message=names[3])
    assert "2025-03 failed: the answer's gzip stream is cut short" in crawl(archive, exits=2)
    assert changed(dsearch) == ["0", "1", "2"]
    archive.faults.clear()
    assert "1 new, 0 duplicate" in crawl(archive)
    dsearch("forget", archive.source)
    assert "0 new, 4 duplicate" in crawl(archive), "a mail is the same singly and in bulk"
    archive.add(change(4))
    archive.fail("mbox", status(400))
    assert "switched this kind of request off" in crawl(archive, exits=2)


def test_pipermail_volumes_of_any_length(dsearch, crawl):
    volumes = {
        "2023": "2023-02",
        "2024q1": "2024-02",
        "Week-of-Mon-20240429": "2024-05",
        "20240604": "2024-06",
    }
    with Pipermail("gears@example.org", suffix=".txt") as archive:
        for volume, month in volumes.items():
            archive.add(change(month, f"{month}-04T10:00:00") + b"\nFrom here on\n", volume)
        crawl(archive, "--since", "2024-02", "--until", "2024-02")
        assert changed(dsearch) == ["2024-02"]
        archive.fail("mbox", faults.cut_without_length, volume="20240604")
        assert "2024-06 failed: the answer may be cut short" in crawl(archive, "--since", "2023-06", exits=2)
        archive.faults.clear()
        crawl(archive)
    assert changed(dsearch) == list(volumes.values())


def test_pipermail_s_audit_finds_a_late_mail_that_the_rounded_size_hides(dsearch, start, crawl):
    archive = start("pipermail")
    for month in MONTHS[:3]:
        archive.add(change(month, f"{month}-04T10:00:00"))
    crawl(archive)
    archive.add(b"From: bo@example.org\nDate: Sun, 5 Jan 2025 10:00:00 +0000\nSubject: Re: Hi\n\nYes.\n")
    assert " 0 new" in crawl(archive)
    age_progress(dsearch, days=8)
    assert " 1 new" in crawl(archive)


def test_pipermail_is_crawled_without_the_pages_that_robots_txt_forbids(dsearch, start, crawl):
    archive = start("pipermail")
    archive.add(change(1))
    archive.robots = "User-agent: *\nDisallow: /*/date.html\n"
    crawl(archive)
    assert pick(dsearch.export(), "list", "path") == [("gears", "src/file1.c")]
    assert not any(seen.path.endswith(".html") for seen in archive.requests)


def test_the_range_limits_what_is_fetched_and_can_be_widened(dsearch, archive, crawl):
    archive.packs = True  # a gzip file in a gzip encoding
    crawl(archive, "--since", "2025-02", "--until", "2025-03")
    assert changed(dsearch) == list(MAILS)[2:6]
    assert "4 new, 0 duplicate" in crawl(archive, "--since", "2020")


def test_an_unknown_list_is_not_remembered(dsearch, archive):
    unknown = archive.source.replace("gears", "cogs")
    assert "; check " in dsearch("crawl", unknown, "--delay", 0, exits=2).stderr
    assert statuses(dsearch) == []


def test_passing_faults_are_retried(dsearch, archive, crawl, monkeypatch):
    def in_turn(endpoint, *answers):
        for answer in answers:
            archive.fail(endpoint, answer, times=1)

    def healthy(handler, body):
        handler.reply(body)

    monkeypatch.setenv("DSEARCH_STALL_SECONDS", "1")
    in_turn("listing", faults.web_page, faults.cut_without_length, healthy, faults.reset, status(500))
    in_turn("mbox", faults.stall, faults.reset, healthy, status(429), status(500), healthy)
    in_turn("mbox", faults.web_page, faults.cut_gzip, healthy, faults.cut_without_length, faults.empty)
    assert crawl(archive, "--quiet") == ""
    assert not any(fault.times for fault in archive.faults)
    assert changed(dsearch) == list(MAILS)


def test_a_cut_gzip_file_fails_its_month_until_it_comes_whole(dsearch, archive, crawl):
    archive.fail("mbox", faults.cut_file)
    errors = crawl(archive, "--since", "2025-04", exits=2)
    assert "2025-04 failed: the answer's gzip stream is cut short" in errors
    assert statuses(dsearch)[0].failed_months == ("2025-04",)
    assert len(changed(dsearch)) == 1, "the mail before the cut is kept"
    archive.faults.clear()
    assert "1 new, 0 duplicate" in crawl(archive)
    assert statuses(dsearch)[0][5:] == (None, (), (), 0)


def test_a_refusal_is_one_line_and_ends_the_crawl(archive, crawl):
    refused = partial(crawl, archive, "--quiet", exits=2)
    for endpoint, fault, reason, advice in [
        ("listing", faults.web_page, "wall against bots", "dsearch import"),
        ("mbox", faults.web_page, "wall against bots", "dsearch import"),
        ("mbox", status(429), "HTTP 429", "--delay"),
    ]:
        archive.faults.clear()
        archive.fail(endpoint, fault)
        (error,) = refused().splitlines()
        assert reason in error and advice in error
        assert archive.asked(endpoint) == archive.requests[-3:]
    archive.robots = "User-agent: *\nDisallow: /\n"
    (error,) = refused().splitlines()
    assert "robots.txt forbids" in error and "dsearch import" in error
    assert len(archive.requests) == 1


def test_a_gzip_bomb_is_named_and_the_rest_goes_on(dsearch, archive, crawl):
    archive.fail("mbox", faults.gzip_file_bomb, times=1)
    assert "unpacking limit" in crawl(archive, exits=None)
    assert changed(dsearch)[:6] == list(MAILS)[:6]
    crawl(archive)
    assert changed(dsearch) == list(MAILS)


def test_a_mail_past_the_size_limit_is_named_once_and_the_rest_goes_on(dsearch, archive, crawl):
    def inflated(handler, body):
        line = b"+++ b/src/file2025-04-10.c\n"
        handler.reply(gzip.decompress(body).replace(line, line + b"+" * (MAIL_BYTES + 2 * MIB) + b"\n"))

    archive.fail("mbox", inflated)
    (error,) = crawl(archive, "--since", "2025-04", "--quiet", exits=2).splitlines()
    assert "left out" in error and "past the size limit" in error
    assert crawl(archive, "--quiet") == ""
    assert changed(dsearch) == ["2025-04-11"]
    assert statuses(dsearch)[0].unfetched_mails == 1


def test_killed_crawls_add_up_to_a_clean_one(dsearch, archive, crawl):
    chance = random.Random(5)
    for downloads in (1, 2, 2):
        archive.requests.clear()
        process = dsearch.start("crawl", archive.source, "--delay", 0, "--quiet")
        wait_for(lambda: len(archive.asked("mbox")) >= downloads or process.poll() is not None)  # noqa: B023
        time.sleep(chance.uniform(0, 0.02))
        process.kill()
        process.wait()
    assert " 0 duplicate" in crawl(archive)
    assert changed(dsearch) == list(MAILS)
    assert len(stored(dsearch)) == len(MAILS)
