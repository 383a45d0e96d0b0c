"""The crawler's pure parts."""

import asyncio
import gzip
import json
import time
from contextlib import closing, suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.errors import BadSource, BrokenTransfer, SourceStopped, WrongAnswer
from crawler.fetch.body import Body
from crawler.fetch.politeness import check_redirect, retry_after
from crawler.job import Options, plan_jobs
from crawler.progress.misses import one_more
from crawler.source_url import parse_source
from crawler.spiders.ponymail.api import ListedMail, parse_counts, parse_decoded, parse_listing
from crawler.spiders.ponymail.listing import list_month
from crawler.spiders.ponymail.permalinks import match_mbox
from crawler.spiders.ponymail.repair import damaged_charset, restore_text
from tests.support.mails import envelope, mbox
from tests.support.ponymail import is_within


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (" Commits@Example.org ", "commits@example.org"),
        ("https://lists.apache.org/list.html?commits@example.org", "commits@example.org"),
        ("HTTP://Lists.Apache.org/LIST?commits%40example.org%3A2025-8", "commits@example.org"),
        (
            "https://example.org:443/list?a@example.org:lte=1M:x#top",
            "https://example.org/list.html?a@example.org",
        ),
        (
            "http://ada:pw@[::1]:81/mail/list.html?a@example.org",
            "http://[::1]:81/mail/list.html?a@example.org",
        ),
    ],
)
def test_every_spelling_of_a_source_has_one_name(text, name):
    assert parse_source(text).name == name
    assert parse_source(name) == parse_source(text)


@pytest.mark.parametrize(
    ("kind", "name", "pasted"),
    [
        ("ponymail", "list.html?*@example.org", ["list?%2A@Example.org:lte=1M"]),
        ("ponymail", "thread/a1", ["thread.html/a1", "thread/a1?find_parent=true", "api/plain?thread=a1"]),
        (
            "ponymail",
            "mail/list.html?c++@example.org",
            [
                "mail/api/plain.lua?date=2025-03&list=c++@example.org",
                "mail/thread/<a%2Fb@example.org>?<c%2B%2B.example.org>",
                "mail/thread/a1?c++@example.org",
            ],
        ),
        ("ponymail", "thread/a1@%3Cdev.example.org%3E", ["thread.html/a1@<dev.example.org>"]),
        (
            "public-inbox",
            "mail/gear-cvs/",
            [
                f"mail/gear-cvs{tail}"
                for tail in ("", "/?t=20250304100005", "/new.html", "/a%2Fb@c/", "/a%40c/T/#u", "/a1/raw")
            ],
        ),
        (
            "hyperkitty",
            "archives/list/git@example.org/",
            [
                f"archives/list/{tail}"
                for tail in (
                    "Git%40example.org",
                    "git@example.org/2025/3/?page=2",
                    "git@example.org/thread/AB2/",
                )
            ],
        ),
        (
            "pipermail",
            "pipermail/c++-cvs/",
            [
                f"pipermail/c++-cvs{tail}"
                for tail in ("", "/2025-March/thread.html#12", "/2025q1/000012.html")
            ],
        ),
        ("pipermail", "archives/git/", ["archives/git/2025-March.txt.gz", "archives/git/index.html"]),
    ],
)
def test_any_page_of_a_list_names_its_archive(kind, name, pasted):
    (source,) = {parse_source(f"https://example.org/{path}") for path in [name, *pasted]}
    assert (source.kind, source.name) == (kind, f"https://example.org/{name}")


def test_a_pipermail_in_any_folder_is_known_by_its_volume_and_then_by_its_name():
    source = parse_source("https://example.org/ml/git/Week-of-Mon-20250303/date.html")
    (job,) = plan_jobs(["https://example.org/ml/git/"], Options(), {source.name: source})
    assert job.source.kind == "pipermail"


def test_a_project_on_the_asf_archive():
    assert parse_source("*@Example.org")[:4] == (
        "*@example.org",
        "ponymail",
        "https://lists.apache.org",
        "*@example.org",
    )


def test_a_bare_address_is_on_the_asf_archive_at_a_polite_pace():
    (job,) = plan_jobs(["commits@example.org", "COMMITS@example.org"], Options(), {})
    assert (job.source.base_url, job.delay) == ("https://lists.apache.org", 5)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "commits",
        "commits@*",
        "https://example.org/list.html?commits",
        "https://example.org/about.html",
        "https://example.org/api/plain",
        "file:///list.html?a@example.org",
        "https://example.org:99999/list.html?a@example.org",
        "https://ada:s3cret@example.org/",
        "https://ada:1/s3cret@example.org/list.html?a@example.org",
        "ada:s3cret@example.org/list.html?a@example.org",
    ],
)
def test_other_text_is_refused_without_repeating_a_password(text):
    with pytest.raises(BadSource) as refusal:
        parse_source(text)
    assert "s3cret" not in str(refusal.value)


def test_a_missing_mail_is_asked_for_ever_more_rarely_and_then_never():
    misses = [one_more(None)]
    while misses[-1].retry_at is not None:
        misses.append(one_more(misses[-1]))
    hours = [round((miss.retry_at - time.time()) / 3600) for miss in misses[:-1]]
    assert hours == [0, 0, 6, 12, 24, 48, 96, 192, 384]


def test_only_an_upgrade_may_change_the_port():
    check_redirect("http://example.org/a", "https://EXAMPLE.org/a")
    check_redirect("https://example.org/a", "https://example.org:443/b")
    for target in ("http://example.org:81/", "http://www.example.org/", "http://example.org:x/"):
        with pytest.raises(SourceStopped):
            check_redirect("http://example.org/", target)


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("7", 7), ("Thu, 01 Jan 1970 00:02:00 GMT", 20), ("soon", 0), ("-5", 0), ("9" * 400, 86400)],
)
def test_retry_after(header, seconds):
    assert retry_after(header, now=100) == seconds


@given(
    st.lists(st.tuples(st.binary(max_size=9), st.sampled_from([1, 1 << 20])), min_size=1, max_size=2),
    st.data(),
)
@pytest.mark.parametrize("is_file", [False, True])
def test_gzip_unpacks_however_it_is_divided_and_a_cut_is_noticed(tmp_path, is_file, members, data):
    contents = [part * times for part, times in members]
    packed = b"".join(gzip.compress(content, 1) for content in contents)
    split = data.draw(st.integers(1, len(packed) - 2))
    with closing(Body(tmp_path, 1 << 30, may_be_gzip_file=is_file)) as body:
        body.begin(b"" if is_file else b"gzip")
        body.write(packed[:split])
        body.write(packed[split:-1])
        with pytest.raises(BrokenTransfer):
            body.end()
        body.write(packed[-1:])
        body.end()
        assert body.read() == b"".join(contents)


MARCH = int(datetime(2025, 3, 1, tzinfo=UTC).timestamp())
MOMENTS = st.builds(
    lambda day, second: MARCH + day * 86400 + second, st.integers(-1, 31), st.sampled_from([0, 9, 86399])
)


@given(st.lists(MOMENTS, max_size=60), st.integers(1, 12), st.integers(0, 2))
def test_a_listing_is_whole_or_says_that_it_may_not_be(epochs, cap, hidden):
    async def ask(dates):
        chosen = [(number, epoch) for number, epoch in enumerate(epochs) if is_within(epoch, dates)][:cap]
        return [
            ListedMail(str(number), "", datetime.fromtimestamp(epoch, UTC).date()) for number, epoch in chosen
        ]

    march = {str(number) for number, epoch in enumerate(epochs) if time.gmtime(epoch).tm_mon == 3}
    listing = asyncio.run(list_month("2025-03", len(march) + hidden, ask))
    found = {mail.id for mail in listing.mails}
    assert found == march or (listing.is_capped and found < march)


def test_a_message_id_that_two_mails_of_an_mbox_claim_names_neither():
    mails = [envelope(body, subject="Edit", message_id="<a@example.org>") for body in ("one\n", "two\n")]
    known = {"<a@example.org>": ListedMail("id", "<a@example.org>", datetime.now(UTC).date())}
    assert list(match_mbox(lambda: [mbox(*mails)], known, is_whole=True)) == [(mail, None) for mail in mails]


@given(st.text("aé èñ\n", max_size=40), st.sampled_from(["iso-8859-1", "windows-1252", "cp850"]))
def test_damaged_text_is_restored(text, charset):
    raw = f'Content-Type: text/plain;\n charset="{charset}"\n\né {text}'.encode(charset)
    damaged = raw.decode(errors="replace").encode()
    assert restore_text(damaged, damaged_charset(damaged), f"é {text}") == raw


KEYS = st.sampled_from(["active_months", "emails", "id", "mid", "epoch", "body", "message-id", "2025-03"])
JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(JSON)
def test_any_json_is_read_or_refused(value):
    for parse in (parse_counts, parse_listing, parse_decoded):
        for answer in (value, {"emails": [value], "active_months": value}):
            with suppress(WrongAnswer):
                parse(json.dumps(answer).encode())
