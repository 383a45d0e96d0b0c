"""Deploys of sites whose generator dsearch does not know."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.gitbox import history_as_mails
from indexer.sites.reading import read_paragraphs
from tests.support.command import pick
from tests.support.mails import commit_mail, fake_hash, file_diff, on_day
from tests.support.repository import Repository

NAMES = ["index", "about", "gears/index", "oil", "teeth", "wheels"]
SOURCE = fake_hash("source")
TEXT = "<p>Gears turn slowly when they are cold.</p>"


def page(body=TEXT, *, menu="", build="0a1b2c3d", stamp="2025-03-01"):
    return (
        f'<html><head><title>Gears</title>\n<script src="/main.{build}.js"></script></head>\n'
        f'<body><nav><a href="/">Home</a>\n{menu}</nav>\n<main id="m{build}">\n{body}\n</main>\n'
        f"<footer>Last Published: {stamp}</footer></body></html>\n"
    )


def deploy(*diffs, day=4, title=f"deploy: {SOURCE}"):
    return commit_mail(*diffs, title=title, branch="asf-site", commit=fake_hash(day), date=on_day(day))


def rebuilt(day, old=None, new=None, **edited):
    """Every page goes from the `old` parts to the `new`. Those named get another body too."""
    old, new = old or {}, {"build": "9f8e7d6c", "stamp": "2025-03-04", **(new or {})}
    bodies = {name: {"body": edited[name]} if name in edited else {} for name in NAMES}
    return deploy(
        *(file_diff(f"content/{name}.html", page(**old), page(**new, **bodies[name])) for name in NAMES),
        day=day,
    )


def listing(around, line):
    return f"<pre>{around}{line}\n{around}</pre>"


def clipped_script(value):
    return f"<script>\n{(value * 492)} [...]\n</script>"


def verdicts(dsearch):
    return dict(pick(dsearch.export(), "path", "verdict"))


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("<p>Oil it.</p>", '<p class="x">Oil\n  <b>it</b>.</p>', "noise"),
        ("<p>a &amp; b</p>", "<p>a &#38; b</p>", "noise"),
        ("<script>\nvar a = 1;\n</script>", "<script>\nvar a = 2;\n</script>", "noise"),
        ('<img src="a.0a1b2c3d.png">', '<img src="a.9f8e7d6c.png">', "noise"),
        ("<p>Last updated on Mar 5, 2025</p>", "<p>Last updated on Apr 6, 2025</p>", "noise"),
        ("<p>Released on 2025-03-03</p>", "<p>Released on 2025-03-04</p>", "changed"),
        ('<a href="a.html">Oil</a>', '<a href="b.html">Oil</a>', "changed"),
        ('<img src="a.png">', '<img src="b.png">', "changed"),
        ('<a href="a.html>Oil</a>', '<a href="a.html">Oil</a>', "changed"),
        ("<p>Built on MongoDB</p>", "<p>Built on MariaDB</p>", "changed"),
        ("<p>Last updated 2025-03-01: 12 failed</p>", "<p>Last updated 2025-03-01: 40 failed</p>", "changed"),
        (
            "<p>Last updated Tue Mar 4 10:00:05 UTC 2025</p>",
            "<p>Last updated Wed Mar 5 11:00:00 UTC 2025</p>",
            "noise",
        ),
        (
            "\n" * 9 + "<p>Wait 30 s.</p>\nFile --> Save",
            "\n" * 9 + "<p>Wait 60 s.</p>\nFile --> Save",
            "changed",
        ),
        (listing('A="1"\n' * 9, 'PORT="80"'), listing('A="1"\n' * 9, 'PORT="443"'), "changed"),
        (listing("a()\n" * 9, "    c()"), listing("a()\n" * 9, "c()"), "changed"),
        ("<pre>cd build make</pre>", "<pre>cd build\nmake</pre>", "changed"),
        ('<img src="a-20250301.png">', '<img src="a-20250401.png">', "changed"),
        ('<img src="badge?message=1.0">', '<img src="badge?message=2.0">', "changed"),
        ('<a href="#step-1">Go</a>', '<a href="#step-3">Go</a>', "changed"),
        ('<a href="#cb1-1">Go</a>', '<a href="#cb2-1">Go</a>', "noise"),
        ("<p>Supported</p>", "<p><del>Supported</del></p>", "changed"),
        ("<input disabled> Oil", "<input checked disabled> Oil", "changed"),
        (clipped_script("a"), clipped_script("b"), "unknown"),
        ("<p>One</p>\n<p>Two</p>", "<p>Two</p>\n<p>One</p>", "changed"),
        ("<pre>if a:\n    b()</pre>", "<pre>if a:\nb()</pre>", "changed"),
    ],
)
def test_a_page_is_compared_as_it_reads(dsearch, old, new, verdict):
    dsearch.load(deploy(file_diff("a.html", page(old), page(new, build="9f8e7d6c"))))
    assert verdicts(dsearch) == {"a.html": verdict}


def test_what_people_write_is_compared_as_written(dsearch):
    old, new = '<p class="a">{{ title }}</p>\n', '<p class="b">{{ title }}</p>\n'
    dsearch.load(
        commit_mail(file_diff("app/form.html", old, new), file_diff("sitemap.xml", old, new)),
        deploy(file_diff("_layouts/page.html", old, new)),
    )
    assert set(verdicts(dsearch).values()) == {"changed"}


def test_neither_a_title_nor_a_name_alone_hides_what_people_wrote(dsearch):
    script = file_diff("a.html", "<script>api = 1</script>\n", "<script>api = 2</script>\n")
    paths = ["data/rates-20250301.json", "assets/chart-D3Helper.js", "js/search.js", "api/index.json"]
    dsearch.load(
        commit_mail(script, title="Update website"),
        deploy(*(file_diff(path, "1\n", "2\n") for path in paths)),
    )
    assert set(verdicts(dsearch).values()) == {"changed"}


def test_a_page_s_own_edit_is_not_the_site_s(dsearch):
    notes = [
        file_diff(f"{n}.html", page("<aside>Safe.</aside>"), page(f"<aside>Not on day {n}.</aside>"))
        for n in range(5)
    ]
    years = [
        file_diff(
            f"y{n}.html",
            *(
                page(f"<p>Ends in {2025 if n else year}.</p>", stamp=f"by us {year}.")
                for year in (2025, 2026)
            ),
        )
        for n in range(6)
    ]
    dsearch.load(deploy(*notes), deploy(*years, day=5))
    real = [path for path, verdict in verdicts(dsearch).items() if verdict == "changed"]
    assert sorted(real) == [*(f"{n}.html" for n in range(5)), "y0.html"]


def test_only_the_home_page_is_at_a_site_s_root(dsearch):
    dsearch.load(
        deploy(*(file_diff(path, page(), page("New")) for path in ("blog/index.html", "index.html")))
    )
    for url in ("https://gears.example.org/", "https://example.github.io/gears/"):
        assert pick(dsearch.records(url), "path") == [("index.html",)]


def test_build_products_are_noise_in_symbol_searches_too(dsearch):
    paths = ["assets/js/main.9f8e7d6c.js", "pagefind/pagefind-entry.json", "sitemap.xml", "blog/atom.xml"]
    dsearch.load(deploy(*(file_diff(path, "", "gear_ratio\n") for path in paths)))
    assert verdicts(dsearch) == dict.fromkeys(paths, "noise")
    assert "hidden as noise: 4 files" in dsearch("gear_ratio", exits=1).stdout
    assert "Real changes: none.\n" in dsearch("show", fake_hash(4)).stdout


def test_a_shared_edit_is_shown_once_folded_and_found(dsearch):
    shop = {"menu": '<a href="/shop.html">Sprocket shop</a>'}
    dsearch.load(rebuilt(3, oil="<p>Gears turn quickly when they are cold.</p>"))
    dsearch("watch", "add", "oil.html")
    assert "Watch 1" not in dsearch.load(rebuilt(4, new=shop, teeth="<p>Mind the teeth.</p>")).stdout

    shown = dsearch("show", fake_hash(4)).stdout
    assert shown.split("\n\n")[1].startswith("changed content/teeth.html\n")
    assert "Real changes: 1 file.\nOnly sitewide edits: 5 files" in shown
    assert "sitewide on 6 pages\n" in shown
    assert shown.count("Sprocket shop") == 1

    history = dsearch.below_summary("oil.html")
    assert history.startswith("2025-04-04  changed  oil.html")
    assert "2025-04-05  sitewide  " in history
    assert {record["verdict"] for record in dsearch.records("Sprocket")} == {"sitewide"}
    assert "Pages sitewide (4)\n" in dsearch("changes").stdout


def test_the_same_news_on_a_few_pages_is_real(dsearch):
    deprecated = [file_diff(f"api/{n}.html", page(), page("<p>Deprecated.</p>")) for n in range(5)]
    others = [file_diff(f"{n}.html", page(), page(stamp="2025-03-04")) for n in range(6)]
    dsearch.load(deploy(*deprecated, *others))
    assert sorted(verdicts(dsearch).values()) == ["changed"] * 5 + ["noise"] * 6


def test_a_page_may_add_to_its_text_what_all_add_to_the_menu(dsearch):
    item = '<ul><li><a href="/shop.html">Shop</a></li></ul>'
    dsearch.load(rebuilt(4, new={"menu": item}, oil=f"<p>Gears turn slowly when they are cold.</p>\n{item}"))
    assert [path for path, verdict in verdicts(dsearch).items() if verdict != "sitewide"] == [
        "content/oil.html"
    ]


def test_a_minified_page_is_unknown_until_it_is_filled(dsearch, tmp_path):
    site = Repository(tmp_path / "site")
    for word in ("slowly", "quickly"):
        body = '<div class="wide">' * 60 + f"<p>Gears turn <em>{word}</em> when cold.</p><p>Oil them.</p>"
        site.write("index.html", page(body).replace("\n", ""))
        last = site.commit(f"deploy: {fake_hash(word)}")
    dsearch.load(list(history_as_mails(site.folder, "HEAD", "site"))[1])
    assert verdicts(dsearch) == {"index.html": "unknown"}
    assert "1 change to a page is unknown" in dsearch("status").stdout
    dsearch("fill", site.folder)
    edit = "changed index.html\n    - Gears turn slowly when cold.\n    + Gears turn quickly when cold.\n"
    assert edit in dsearch("show", last).stdout
    assert "unknown" not in dsearch("status").stdout


def test_a_page_that_came_or_went_is_described(dsearch):
    redirect = '<html><head><meta http-equiv="refresh" content="0; url=new.html"></head></html>\n'
    dsearch.load(deploy(file_diff("old.html", page(), None), file_diff("away.html", None, redirect)))
    assert pick(dsearch.export(), "path", "before", "after") == [
        ("away.html", "", "redirects to new.html"),
        ("old.html", "Gears: Gears turn slowly when they are cold.", ""),
    ]


def test_a_deploy_of_styles_alone_says_that_no_page_changed(dsearch):
    dsearch.load(deploy(file_diff("site.css", "a {}\n", "b {}\n")))
    assert dsearch("show", fake_hash(4)).stdout.split("\n\n")[1] == "No page's own content changed."


@pytest.mark.parametrize(
    ("title", "built_from"),
    [
        (f"deploy: {SOURCE}", SOURCE),
        (f"Deployed {SOURCE[:7]} with MkDocs version: 1.6.1", SOURCE[:7]),
        (f"build based on {SOURCE[:7]}", SOURCE[:7]),
        (f"Fix the deploy script as in {SOURCE}", ""),
        ("Publish 20250304", ""),
    ],
)
def test_the_source_of_a_deploy(dsearch, title, built_from):
    source = commit_mail(file_diff("a.md", "", "x\n"), title="Explain oiling", commit=SOURCE, repo="source")
    dsearch.load(source, deploy(file_diff("a.html", page(), page("<p>Oil.</p>")), title=title))
    assert dsearch.records("a.html")[0]["built_from"] == (built_from or None)
    for shown in (dsearch("show", fake_hash(4)), dsearch("a.html")):
        assert ("  built from: Explain oiling\n" in shown.stdout) == bool(built_from)


@pytest.mark.parametrize(
    ("url", "path"),
    [("/", "index"), ("/gears/", "gears/index"), ("/gears", "gears/index"), ("/oil.html#why", "oil")],
)
def test_a_url_finds_its_page(dsearch, url, path):
    dsearch.load(rebuilt(4, **{path: "<p>New.</p>"}))
    assert pick(dsearch.records(f"https://gears.example.org{url}"), "path") == [(f"content/{path}.html",)]


@given(st.lists(st.tuples(st.sampled_from(["b", "span", "code"]), st.text("abc é", max_size=8)), max_size=8))
def test_inline_markup_never_changes_the_words(parts):
    marked = "".join(f'<{tag} class="x">{text}</{tag}>' for tag, text in parts)
    bare = "".join(text for _, text in parts)
    assert read_paragraphs(f"<p>{marked}</p>", is_start=True) == read_paragraphs(bare, is_start=True)
