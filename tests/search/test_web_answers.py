"""In a browser, the site gives the command's answers."""

import json
import re
from contextlib import closing
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from bench.gitbox import history_as_mails
from tests.indexer.test_sites import page as built_page
from tests.indexer.test_sites import rebuilt
from tests.support.command import Command
from tests.support.faults import status
from tests.support.mails import (
    commit_mail,
    diffstat,
    fake_hash,
    file_diff,
    on_day,
    summary_mail,
    tag_mail,
)
from tests.support.ponymail import PonyMail
from tests.support.repository import Repository
from tests.support.site import serving

SPIN = "def spin(by):\n    turn({})\n"
BORN, EDITED, GONE, SOURCE, CUT, LOST = map(fake_hash, ("born", "edited", "gone", "source", "cut", "lost"))


def edit(day, *diffs, **details):
    return commit_mail(*diffs, date=on_day(day), **details)


def history():
    yield edit(-900, file_diff("gears/core.py", None, SPIN.format(1)), commit=BORN, title="Add spin")
    yield tag_mail("v1.0", BORN, day=-899)
    yield edit(
        -500, file_diff("gears/core.py", SPIN.format(1), SPIN.format(2)), commit=EDITED, title="Faster"
    )
    yield edit(-400, file_diff("gears/core.py", SPIN.format(2), "pass\n"), commit=GONE, title="Drop spin")
    yield tag_mail("v2.0", GONE, day=-399)
    yield edit(-300, file_diff("a.txt", "", "a\n"), title=f"Undo\n    \n    This reverts commit {EDITED}.")
    for number in range(320):
        yield edit(0, file_diff(f"gears/m{number}.py", None, f"def f{number}():\n    often()\n"))
    yield edit(1, file_diff("b.txt", "", "b\n"), commit=SOURCE, title="Explain oil\n    \n    It squeaked.")
    yield rebuilt(4, new={"menu": '<a href="/shop.html">Shop</a>'}, oil=" <p>Oil\tit.</p>")
    diffs = [file_diff(f"part{number}.txt", "", "a\n") for number in range(25)]
    stat = diffstat(diffs).replace(" 25 files", " .../deep/far.txt | 1 +\n 26 files")
    yield edit(5, *diffs[:5], stat=stat, commit=CUT)
    yield edit(6, file_diff("c.txt", "", "stray\n"), commit=LOST, branch="next")
    yield summary_mail(
        ("discard", LOST[:7], "Edit"), ("new", "abcdef0", "Other"), branch="next", date=on_day(7)
    )


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    dsearch = Command(tmp_path_factory.mktemp("answers") / "home")
    dsearch.load(*history())
    with serving(dsearch) as running:
        yield running


@pytest.fixture
def page(browser):
    with closing(browser.new_page()) as page:
        yield page


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return started.value.path().read_text("utf-8-sig")


def test_a_search_opens_with_the_summary_and_the_whole_life(page, site):
    page.goto(f"{site.url}/?q=gears.core.spin&n=1")
    expect(page.locator(".summary h2")).to_have_text(
        site.dsearch("gears.core.spin").stdout.partition("\n")[0]
    )
    assert page.locator(".timeline a.added, .timeline a.removed").count() == 2
    assert page.locator(".releases title").all_text_contents() == ["v2.0", "v1.0"]


@pytest.mark.parametrize(
    ("parameters", "text"),
    [
        ("q=spin&body=1", "Reverted by"),
        ("grep=squeaked", "It squeaked."),
        ("q=spin&range=v1.0..v2.0", "1 change in 2 commits"),
        ("q=stray", "discarded"),
        ("q=about.html", "only edits that many pages share"),
    ],
)
def test_what_the_command_can_ask(page, site, parameters, text):
    page.goto(f"{site.url}/?{parameters}")
    expect(page.locator("main")).to_contain_text(text)


def test_on_a_phone_filters_stay_small_and_can_be_cleared(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{site.url}/?q=often&path=*.py&repo=widgets")
    expect(page.locator(".coverage")).to_contain_text("20 shown, more exist")
    page.get_by_role("link", name="Next").click()
    expect(page.locator("article").first).to_be_in_viewport()
    page.get_by_role("link", name="Remove Path").click()
    expect(page).to_have_url(f"{site.url}/?q=often&repo=widgets")
    page.get_by_role("link", name="Clear filters").click()
    expect(page).to_have_url(f"{site.url}/?q=often")


def test_changes_are_the_command_s_however_many(page, site):
    options = ("changes", "--since", "2020", "--repo", "makers/widgets", "--diff")
    page.goto(f"{site.url}/changes?since=2020&repo=makers/widgets")
    headings = re.findall(r"^\w[\w ]+ \(\d+\)$", site.dsearch(*options[:-1]).stdout, re.MULTILINE)
    assert page.locator(".counts a").all_inner_texts() == headings
    assert download(page, "Download CSV") == site.dsearch(*options, "--format", "csv").stdout
    assert download(page, "Download Markdown") in site.dsearch(*options[:-1], "--format", "markdown").stdout
    page.get_by_role("link", name="See all of this section").click()
    assert page.locator(".note").count() > 300
    page.locator(".notes h3 a").first.click()
    expect(page).to_have_url(re.compile("/commit/"))


def test_the_form_of_changes_keeps_all_that_was_typed(page, site):
    page.goto(f"{site.url}/changes?since=soon&exclude=*.md&verdict=removed")
    expect(page.get_by_role("alert")).to_contain_text("as a date")
    page.get_by_label("Since").fill("v1.0")
    page.get_by_role("button", name="List changes").click()
    expect(page).to_have_url(re.compile(r"exclude=\*.md.*verdict=removed"))
    expect(page.locator(".counts a")).to_have_text(["Breaking changes (1)"])


def test_a_commit_is_the_one_asked_for(page, site):
    page.goto(f"{site.url}/commit/{SOURCE[:10]}")
    expect(page.locator("h1")).to_have_text(f"widgets {SOURCE[:10]}")
    for text in ("It squeaked.", SOURCE, "no release is known"):
        expect(page.locator("main")).to_contain_text(text)
    expect(page.get_by_role("link", name="As read")).to_have_count(0)
    page.locator("p", has_text="Deployed by").get_by_role("link").click()
    expect(page.get_by_text("Sitewide: 2 edits")).to_be_visible()
    page.get_by_role("link", name="As text").click()
    assert " <p>Oil\tit.</p>" in page.locator(".plus code").all_text_contents()
    page.get_by_text("Only sitewide edits").click()
    page.get_by_role("link", name="about.html").click()
    expect(page.locator(".diff")).to_contain_text(built_page().split("\n")[1])


def test_a_cut_commit_says_so_first_and_its_files_are_found(page, site):
    page.goto(f"{site.url}/commit/{CUT}")
    expect(page.get_by_text("21 of 26 files have no diff")).to_be_in_viewport()
    page.get_by_label("Part of a path").fill("PART2")
    page.keyboard.press("Enter")
    expect(page.locator("main .path")).to_have_count(6)
    page.goto(f"{site.url}/commit/{CUT}?file=very/deep/far.txt")
    expect(page.locator("main")).to_contain_text("The commit changed it")


def test_a_source_commit_s_diff_equals_git_s(page, dsearch, tmp_path):
    clone = Repository(tmp_path / "gears")
    for word in ("old", "new"):
        for number in range(12):
            lines = [f"\t{word} {'x' * 400} {n}" if n % 9 == 0 else f"  same {n}" for n in range(300)]
            clone.write(f"f{number:02}.c", "\n".join(lines))
        last = clone.commit()
    dsearch.load(*history_as_mails(clone.folder, "HEAD", "gears"))
    with serving(dsearch) as site:
        page.goto(f"{site.url}/commit/{last}")
    shown = page.locator(".diff > div").evaluate_all(
        "rows => rows.map(row => [...row.querySelectorAll('.sign, code')].map(x => x.textContent).join(''))"
    )
    diff = clone.git("show", "--format=", last).split("\n")
    assert shown == [line for line in diff if not line.startswith(("diff ", "index ", "--- ", "+++ "))]
    assert page.locator(".plus").nth(1).locator(".number").all_text_contents() == ["", "10"]


def test_the_api_has_the_summary_remarks_and_pages(site):
    answer = json.loads(site.get("/api/search?q=spin&repo=widgets&repo=absent"))
    assert answer["summary"] == site.dsearch.records("spin", "--summary")
    assert "No repository 'absent'" in answer["remarks"][0]
    records, following = [], "/api/search?q=often&n=150&page=1"
    while following:
        answer = json.loads(site.get(following))
        records, following = records + answer["records"], answer["next"]
    assert records == site.dsearch.records("often")


def test_a_search_has_a_feed(site):
    (address,) = re.findall(r'atom\+xml" href="([^"]+)', site.get("/?q=spin"))
    titles = ElementTree.fromstring(site.get(address)).findall("{*}entry/{*}title")
    assert [title.text for title in titles] == ["removed spin: Drop spin", "added spin: Add spin"]


def test_the_empty_page_names_its_data_folder(page, dsearch):
    with serving(dsearch) as site:
        page.goto(site.url)
    expect(page.locator(".empty")).to_contain_text(f"dsearch --home {dsearch.home} crawl")


def test_the_site_after_a_crawl(page, tmp_path, new_index):
    dsearch = Command(tmp_path / "home", new_index())
    with PonyMail() as archive:
        for day in (-90, 0):
            archive.add(edit(day, file_diff("gears/core.py", "", f"def spin{-day}(): pass\n")))
        archive.fail("stats", status(404), d=on_day(-90)[:7])
        dsearch("crawl", archive.source, "--delay", "0", exits=None)
    with serving(dsearch) as site:
        page.goto(site.url)
        expect(page.locator("section.card")).to_contain_text(f"failed: {on_day(-90)[:7]}")
        expect(page.locator(".bars .missing")).to_have_count(1)
        page.goto(f"{site.url}/?q=spin0")
        expect(page.locator(".summary")).to_contain_text("is present")
        expect(page.get_by_role("link", name="the mail")).to_have_attribute("href", archive.mails[-1].url)
        assert "gears.core.spin0" in site.get("/changes")
