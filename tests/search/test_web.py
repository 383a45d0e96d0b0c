"""`dsearch serve`, over HTTP and in a real browser."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import closing
from html import unescape
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.command import Command
from tests.support.mails import commit_mail, fake_hash, file_diff
from tests.support.site import serving

EXAMPLE = Path(__file__).parents[2] / "examples/widgets.mbox"
SCRIPT = "<script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"
HOSTILE = commit_mail(
    file_diff(f"a{SCRIPT}.js", f"trap(1) {SCRIPT}\n", f"def trap(2) {SCRIPT}\u202e\n"),
    title=f"{SCRIPT} example/lib@1234567",
    author="Eve\"'>",
    branch="<b>x",
    commit=fake_hash("hostile"),
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    dsearch = Command(tmp_path_factory.mktemp("web") / "home")
    many = [commit_mail(file_diff("many.py", "", f"often({number})\n")) for number in range(45)]
    dsearch.load(EXAMPLE.read_bytes(), HOSTILE, *many)
    with serving(dsearch, "--allow-host", "search.example.org") as running:
        yield running


@pytest.fixture
def page(browser, site):
    """Fails a test whose page breaks the policy or asks another host for anything."""
    with closing(browser.new_page()) as page:
        faults = []
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(site.url) or faults.append(request.url))
        page.goto(site.url)
        yield page
    assert faults == []


def test_search_switch_noise_on_and_download_the_csv(page, site):
    page.get_by_role("searchbox").fill("gear_ratio")
    page.keyboard.press("Enter")
    expect(page.locator("article")).to_have_count(5)
    assert page.locator(".timeline a").count() >= 3
    assert page.locator(".timeline .missing").count() == 1
    assert page.locator("#event-3 > .diff mark").all_inner_texts() == ["int", "double"]
    page.get_by_role("link", name="Show noise").click()
    expect(page.locator("article h2 .badge.noise")).to_have_text("· noise")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert (
        download.value.path().read_text("utf-8-sig") == site.dsearch("export", "gear_ratio", "--all").stdout
    )


def test_a_commit_opens_by_keyboard_with_noise_folded_and_in_both_views(page, site):
    page.goto(f"{site.url}/?q=gear_ratio&all=1&since=2025-04&until=2025-04")
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.locator("article a[href^='/commit/']:focus", has_text="widgets-site").count():
            break
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Real changes: none")).to_be_visible()
    listing = page.get_by_role("link", name="gearbox_8h_source.html")
    expect(listing).to_be_hidden()
    page.get_by_text("Noise: 2 files").press("Enter")
    listing.click()
    page.get_by_role("link", name="As read").click()
    expect(page.get_by_text("It reads the same as before.")).to_be_visible()
    page.get_by_role("link", name="As text").click()
    expect(page.locator(".diff")).to_contain_text('<div class="line">')


@pytest.mark.parametrize(
    "path", ["/?q=trap", f"/commit/{fake_hash('hostile')}", "/changes?since=2025", f"/?q={SCRIPT}"]
)
def test_a_script_in_a_mail_is_text_and_no_page_overflows_a_phone(page, site, path):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(site.url + path)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.locator("script, img, b").count() == 0
    assert page.title().endswith("dsearch")
    assert "changes" in path or "<script>" in page.inner_text("main")
    assert "\u202e" not in page.content()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_each_example_on_the_front_page_has_an_answer(site):
    examples = re.findall(r'<dd><a href="([^"]+)"', site.get("/"))
    assert len(examples) == 4
    assert all("<article" in site.get(example) for example in examples)


def test_the_timeline_marks_only_the_gaps_of_what_was_searched_and_survives_a_wild_date(dsearch):
    wild = commit_mail(file_diff("a.py", "", "gear_ratio\n"), repo="later", date="2099-01-01T00:00:00+00:00")
    dsearch.load(EXAMPLE.read_bytes(), wild)
    with serving(dsearch) as site:
        pages = [site.get(f"/?q=gear_ratio&repo={repo}") for repo in ("", "widgets", "later")]
    assert [page.count('class="missing"') for page in pages] == [1, 0, 0]


def test_every_link_leads_to_a_page(dsearch):
    dsearch.load(EXAMPLE.read_bytes())
    with serving(dsearch) as site:
        seen, waiting = set(), {"/", "/?q=gear_ratio&all=1", "/changes?since=2025"}
        while waiting:
            seen.add(path := waiting.pop())
            links = map(unescape, re.findall(r'href="(/[^"#]*)', site.get(path)))
            waiting |= {link for link in links if link.count("&") < 3} - seen
    assert any("view=text" in path and "file=" in path for path in seen)


def test_results_are_paged_and_keep_their_filters(site):
    pages = [site.get(f"/?q=often&path=*.py&since=&page={number}") for number in (1, 2, 3)]
    assert [page.count("<article") for page in pages] == [20, 20, 5]
    assert ['rel="next" href="/?q=often&amp;path=%2A.py&amp;page=' in page for page in pages] == [
        True,
        True,
        False,
    ]


def test_changes_lists_the_last_month_by_default(site):
    assert 'name="since" value="" placeholder="2025-06"' in site.get("/changes")


def test_the_api_gives_the_commands_records(site):
    answer = json.loads(site.get("/api/search?q=GEAR_*&case=ignore&repo=widgets&first=1&n=2"))
    assert answer["records"] == site.dsearch.records("GEAR_*", "-i", "--repo", "widgets", "--first", "-n", 2)
    assert answer["coverage"]["text"].startswith("2 shown, more exist")
    assert json.loads(site.get("/api/search?q=absent"))["records"] == []


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/?q=(&regex=1", 400, "Bad regular expression"),
        ("/?q=a&since=soon", 400, "as a date"),
        ("/?q=a&page=0", 400, "whole number"),
        ("/export.csv?verdict=odd", 400, "not a verdict"),
        ("/api/search?q=a&as=b", 400, '{"error":"as must be one of'),
        ("/?q=a" + "&path=b" * 99, 400, "at most 60 parameters"),
        (f"/commit/{fake_hash('hostile')}?view=x&since=2040", 400, "must be one of: text, reader"),
        ("/api/search", 400, "give a symbol"),
        ("/commit/abcdef12", 404, "No commit abcdef12 is held"),
        ("/static/../views.py", 404, "Not found"),
    ],
)
def test_a_bad_request_gets_the_reason(site, path, status, message):
    assert message in site.get(path, status)
    assert site.headers["Content-Security-Policy"].startswith("default-src 'none'")


def test_only_its_own_host_names_are_answered(site):
    for host in ("localhost:1", "[::1]", "Search.example.org"):
        assert "gear_ratio" in site.get("/?q=gear_ratio", Host=host)
    for host in ("evil.example.org", "localhost.example.org", "evil.example.org@localhost", "192.0.2.1", "["):
        assert "gear_ratio" not in site.get("/?q=gear_ratio", 400, Host=host)


def test_new_mail_shows_up_and_a_lost_index_is_an_error_not_an_empty_answer(dsearch):
    with serving(dsearch) as site:
        for _ in range(20):  # each thread of the server opens the folder for itself
            assert "No mail yet" in site.get("/")
        dsearch("import", EXAMPLE)
        assert all(site.get("/?q=gear_ratio").count("<article") == 5 for _ in range(20))
        shutil.rmtree(dsearch.home / "index")
        assert "index is missing" in site.get("/?q=gear_ratio", 503)


def test_a_port_in_use_and_a_missing_extra_are_one_line(site):
    assert "cannot listen on 127.0.0.1" in site.dsearch("serve", "--port", site.port, exits=2).stderr
    script = "import sys; sys.modules['flask'] = None; from search.cli import main; main(['serve'])"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, "dsearch[web]" in done.stderr) == (2, True)
