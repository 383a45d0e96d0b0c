"""`dsearch crawl` against an archive, a disk and a user that misbehave."""

import random
import resource
import signal
import subprocess
import time

import pytest

from tests.crawler.test_crawl import (
    archive,
    change,
    crawl,
    exported,
    fill,
    originals,
    rows_of,
    statuses,
    stored,
)
from tests.support import faults
from tests.support.command import Command
from tests.support.faults import self_signed, status
from tests.support.ponymail import PonyMail

__all__ = ["archive", "crawl"]  # fixtures


@pytest.fixture(autouse=True)
def _short_stalls(monkeypatch):
    monkeypatch.setenv("DSEARCH_STALL_SECONDS", "0.5")


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def test_a_month_whose_mbox_always_breaks_arrives_in_smaller_pieces(dsearch, archive, crawl):
    breaks = [
        faults.stall,
        faults.silence,
        faults.reset,
        faults.error_after_headers,
        faults.cut_without_length,
        faults.cut_gzip,
        status(500),
    ]
    for number, fault in enumerate(breaks, 1):
        fill(archive, [f"2025-0{number}"])
        archive.fail("mbox", fault, d=f"2025-0{number}")
    assert crawl("--quiet").stderr == ""
    assert stored(dsearch) == originals(archive.mails)
    asked = [seen.query["d"] for seen in archive.asked("mbox")]
    assert asked.count("2025-01") == 1
    assert "dfr=2025-02-10|dto=2025-02-10" in asked
    assert "dfr=2025-01-10|dto=2025-01-10" not in asked, "what came before the stall was kept"


def test_passing_faults_are_retried(dsearch, archive, crawl):
    fill(archive)
    archive.mails[0].in_mbox = False
    archive.fail("robots", status(503), times=1)
    archive.fail("stats", faults.web_page, times=1, d="1990-01")
    archive.fail("stats", faults.stall, times=1, d="2025-03")
    archive.fail("stats", faults.cut_without_length, times=1, d="2025-02")
    archive.fail("mbox", status(429), times=2)
    archive.fail("source", faults.reset, times=1)
    archive.fail("source", faults.cut_gzip, times=1)
    assert crawl("--quiet").stderr == ""
    assert stored(dsearch) == originals(archive.mails)


@pytest.mark.parametrize(
    ("endpoint", "fault", "reason"),
    [("stats", status(500), "HTTP 500"), ("stats", faults.reset, "connection failed")],
)
def test_a_failed_month_is_one_line_and_is_fetched_next_time(
    dsearch, archive, crawl, endpoint, fault, reason
):
    fill(archive)
    archive.fail(endpoint, fault, d="2025-02")
    (error,) = crawl("--quiet", exits=2).stderr.splitlines()
    assert "2025-02 failed" in error
    assert reason in error
    assert exported(dsearch) == rows_of(archive.mails[:6] + archive.mails[12:])
    assert statuses(dsearch)[0].failed_months == ("2025-02",)
    assert reason in statuses(dsearch)[0].last_error
    archive.faults.clear()
    crawl()
    assert stored(dsearch) == originals(archive.mails)
    assert statuses(dsearch)[0][5:] == (None, (), (), 0)


def test_one_mail_that_always_fails_does_not_fail_every_crawl(dsearch, archive, crawl):
    fill(archive, ["2025-03"])
    archive.fail("source", status(500), id=archive.add(change("broken"), in_mbox=False).id)
    assert [crawl(exits=None).returncode for _ in range(4)] == [2, 2, 0, 0]
    assert not archive.downloads()
    assert statuses(dsearch)[0].unfetched_mails == 1


def test_an_archive_that_is_down_is_soon_left_alone(dsearch, archive, crawl):
    months = [f"2024-{month:02}" for month in range(1, 13)]
    fill(archive, months, each=1)
    for month in months:
        archive.fail("stats", status(502), d=month)
    assert "6 failed requests in a row" in crawl(exits=2).stderr
    assert statuses(dsearch)[0].pending_months == tuple(months[:6])


def test_retry_after_is_waited_for(archive, crawl):
    fill(archive, ["2025-03"])
    archive.fail("mbox", status(429, {"Retry-After": "1"}), times=1)
    crawl()
    first, second = archive.asked("mbox")
    assert second.time - first.time >= 1


def test_a_long_retry_after_binds_later_crawls_too(archive, crawl):
    fill(archive)
    archive.fail("mbox", status(503, {"Retry-After": "7200"}), times=1)
    assert "left alone until" in crawl(exits=2).stderr
    assert len(archive.downloads()) == 1
    assert "left alone until" in crawl(exits=2).stderr
    assert not archive.requests


@pytest.mark.parametrize(
    ("endpoint", "fault", "message", "requests"),
    [
        ("mbox", status(429), "HTTP 429", 3),
        ("mbox", status(403), "refuses access", 1),
        ("robots", status(500), "cannot read the archive's robots.txt", 3),
        ("robots", status(429), "HTTP 429", 3),
        ("robots", status(302, {"Location": "http://127.0.0.1:x/"}), "cannot read the archive's robots", 3),
        ("stats", faults.web_page, "dsearch import", 3),
        ("mbox", faults.web_page, "wall against bots", 3),
        ("stats", status(302, {"Location": "/api/stats.lua?list=a&domain=b&d=1"}), "lead nowhere", 18),
    ],
)
def test_a_refusal_is_one_line_and_ends_the_source(archive, crawl, endpoint, fault, message, requests):
    fill(archive)
    archive.fail(endpoint, fault)
    (error,) = crawl("--quiet", exits=2).stderr.splitlines()
    assert message in error
    assert len(archive.asked(endpoint)) == requests
    assert archive.requests[-1].endpoint == endpoint


def test_redirects_are_followed_only_on_the_same_server(dsearch, archive, crawl):
    fill(archive)
    moved = "/new/api/mbox.lua?list=commits&domain=widgets.example.org&d=2025-03"
    archive.fail("mbox", status(301, {"Location": moved}), times=1)
    with PonyMail() as other:
        archive.fail("mbox", status(302, {"Location": other.url + moved}), d="2025-02")
        assert "refused a redirect to another host" in crawl(exits=2).stderr
        assert not other.requests
    assert stored(dsearch) == originals(archive.mails[12:])


def test_https_needs_a_trusted_certificate_and_stays_https(dsearch, archive, tmp_path, monkeypatch):
    with PonyMail(tls=self_signed(tmp_path / "server.pem")) as secure:
        fill(secure)
        secure.fail("mbox", status(302, {"Location": archive.url}), d="2025-01")
        assert "certificate" in dsearch("crawl", secure.source, "--delay", 0, exits=2).stderr
        assert not secure.requests
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "server.pem"))
        assert "from https to http" in dsearch("crawl", secure.source, "--delay", 0, exits=2).stderr
    assert not archive.requests
    assert stored(dsearch) == originals(secure.mails[6:])


def test_input_past_a_limit_is_named_once_and_the_rest_goes_on(dsearch, archive, crawl):
    fill(archive, ["2025-03"])
    good = originals(archive.mails)
    nested = change("nested").replace(b"text/plain", b"multipart/mixed")
    archive.add(nested + b"Content-Type: multipart/mixed; boundary=b\n" * 100)
    archive.fail("source", faults.gzip_bomb, id=archive.add(change("bomb"), in_mbox=False).id)
    archive.fail("mbox", faults.gzip_bomb, d="2025-03")
    errors = crawl(exits=2).stderr
    assert all(limit in errors for limit in ("unpacking limit", "download limit", "MIME depth limit"))
    assert stored(dsearch) == good
    assert statuses(dsearch)[0].unfetched_mails == 2
    crawl()
    assert not archive.downloads()


@pytest.mark.parametrize("size", [20_000, 400_000], ids=["in the store", "in a download"])
def test_a_full_disk_stops_the_crawl_and_loses_nothing(dsearch, archive, crawl, size):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    noise = random.Random(1)
    for number in range(24):
        archive.add(
            change(number, f"2024-{number // 2 + 1:02}-04T10:00:00", noise.randbytes(size // 2).hex())
        )
    (error,) = crawl("--quiet", exits=2, preexec_fn=small_disk).stderr.splitlines()
    assert "failed:" not in error, "the archive is not to blame"
    assert len(archive.asked("mbox")) < 12
    crawl()
    assert stored(dsearch) == originals(archive.mails)


def test_ctrl_c_ends_a_stalled_download_at_once(dsearch, archive, monkeypatch):
    monkeypatch.setenv("DSEARCH_STALL_SECONDS", "60")
    fill(archive)
    archive.fail("mbox", faults.stall, d="2025-02")
    process = dsearch.start("crawl", archive.source, "--delay", 0, stderr=subprocess.PIPE, text=True)
    wait_for(lambda: len(archive.asked("mbox")) == 2)
    assert exported(dsearch) == rows_of(archive.mails[12:]), "a finished month is searchable during the crawl"
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=5)[1] == "dsearch: interrupted\n"
    assert process.returncode == 2
    assert statuses(dsearch)[0].pending_months == ("2025-01", "2025-02")


def test_crawls_killed_at_random_moments_add_up_to_a_clean_one(dsearch, archive, crawl, tmp_path):
    chance = random.Random(7)
    fill(archive, [f"2024-{month:02}" for month in range(1, 13)])
    for mail in chance.sample(archive.mails, 15):
        mail.in_mbox = False
    for _ in range(4):
        moment = len(archive.requests) + chance.randint(6, 10)
        process = dsearch.start("crawl", archive.source, "--delay", 0, "--quiet")
        wait_for(lambda: len(archive.requests) >= moment or process.poll() is not None)  # noqa: B023
        time.sleep(chance.uniform(0, 0.01))
        process.kill()
        process.wait()
    assert " 0 duplicate" in crawl().stderr
    assert all(seen.query["d"] != "2024-12" for seen in archive.asked("stats", "mbox"))
    assert stored(dsearch) == originals(archive.mails)
    clean = Command(tmp_path / "clean")
    clean("crawl", archive.source, "--delay", 0)
    assert dsearch("export").stdout == clean("export").stdout
