"""Archives that rewrite mail: a real HyperKitty 1.3.7, and a stand-in for Pipermail in several languages."""

from itertools import count

import pytest

from bench.gitbox import history_as_mails
from tests.crawler.test_crawl import change, stored
from tests.support.command import Command, pick
from tests.support.mails import commit_mail, cut_before, file_diff
from tests.support.pipermail import Pipermail
from tests.support.real_archives import HyperKitty, hyperkitty_site
from tests.support.repository import Repository

CODE = "@cached\nx = left@right@third + len(a)-1\n" + "t@a, " * 12 + "\nsize = 'größe 歯車'\n"
# Form feeds in context and in changed lines, alone and amid text, in an earlier hunk and in the last.
PAGES = "one\n\f\n{}\ntwo\nthree\n\f\n" + "same\n" * 9 + "\f\n\f/* four */\n{}\n"
TRUE_MAIL = commit_mail(
    file_diff("gear.py", "", CODE),
    file_diff("icon@2x.svg", "", "<svg/>\n"),
    file_diff("pages.c", PAGES.format("old", "old"), PAGES.format("new\fpage", "\f\nlast_gear\nend\ftail")),
    title="Größe for pin@2",
    subject="(widgets) branch main updated: Size",
    author="Zoë Example",
)
LANGUAGES = {
    "English": ("us-ascii", " at "),
    "Basque": ("iso-8859-15", " a bildua "),
    "Chinese": ("utf-8", "在"),
    "Estonian": ("iso-8859-15", " at"),
    "Japanese": ("euc-jp", " \N{FULLWIDTH COMMERCIAL AT} "),
    "Portuguese": ("iso-8859-1", "  "),
}
_list_numbers = count()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with hyperkitty_site(tmp_path_factory.mktemp("hyperkitty"), "1.3.7") as site:
        yield site


@pytest.fixture
def archive(request):
    address = f"gears{next(_list_numbers)}@example.org"
    if request.param == "HyperKitty":
        server = HyperKitty(request.getfixturevalue("site"), address)
    else:
        charset, at = LANGUAGES[request.param]
        server = Pipermail(address, charset=charset, at=at)
    with server:
        yield server


def on(*archives):
    return pytest.mark.parametrize("archive", archives, indirect=True)


def crawl(dsearch, archive):
    return dsearch("crawl", archive.source, "--delay", 0).stderr


def counts_as_rewritten(dsearch):
    return 'rewrites "a@b"' in dsearch("absent", exits=1).stdout


def files(dsearch):
    return sorted(pick(dsearch.export(), "path", "subject", "author", "plus", "minus", "disputed"))


@on("HyperKitty")
def test_hyperkitty_without_pages_is_crawled_and_updated(dsearch, archive):
    for number in range(52):
        archive.add(change(number))
    assert "52 new" in crawl(dsearch, archive)
    archive.add(change("late", "2024-01-02T10:00:00"))
    archive.requests.clear()
    assert "1 new, 0 duplicate" in crawl(dsearch, archive)
    assert [seen.endpoint for seen in archive.requests] == ["robots", "listing", "mbox"]
    dsearch("forget", archive.source)
    assert "0 new, 53 duplicate" in crawl(dsearch, archive)
    assert len(stored(dsearch)) == 53


@on("HyperKitty", *LANGUAGES)
def test_rewriting_is_counted_until_a_true_copy_replaces_it(dsearch, archive, tmp_path):
    archive.add(TRUE_MAIL)
    crawl(dsearch, archive)
    assert counts_as_rewritten(dsearch)
    dsearch.load(TRUE_MAIL)
    assert not counts_as_rewritten(dsearch)
    only_true = Command(tmp_path / "true")
    only_true.load(TRUE_MAIL)
    assert files(dsearch) == files(only_true)


@on("HyperKitty", "English")
def test_a_cut_true_copy_is_no_dispute_but_a_forged_one_is(dsearch, archive):
    archive.add(TRUE_MAIL)
    crawl(dsearch, archive)
    dsearch.load(cut_before(TRUE_MAIL, "+size"))
    assert len(dsearch.export()) == 3
    dsearch.load(TRUE_MAIL.replace(b"left@right", b"left@wrong"))
    assert "disputed" in dsearch("left").stdout


@on("HyperKitty", "Japanese")
def test_a_clone_or_the_true_mail_replaces_clipped_and_rewritten_lines(dsearch, archive, tmp_path):
    repository = Repository(tmp_path / "clone")
    repository.write("icon@2x.py", CODE + "pin@two " + "gears " * 200 + "past_the_clip\n")
    repository.commit("Add pin@2")
    (mail,) = history_as_mails(repository.folder, "HEAD", "widgets", limits=True)
    archive.add(mail)
    other = Command(tmp_path / "other")
    for command in (dsearch, other):
        crawl(command, archive)
    other.load(mail)
    assert "Filled 1 commit" in dsearch("fill", repository.folder).stderr
    for command in (dsearch, other):
        assert not counts_as_rewritten(command)
        assert pick(command.export(), "path", "subject") == [("icon@2x.py", "Add pin@2")]


@pytest.mark.parametrize(
    ("archive", "word"), [("Japanese", "歯車"), ("Basque", "größe")], indirect=["archive"]
)
def test_pipermail_is_read_in_the_list_s_charset(dsearch, archive, word):
    archive.add(change(1, text=word))
    crawl(dsearch, archive)
    assert pick(dsearch.records(word), "path") == [("src/file1.c",)]


@on("English")
def test_lines_that_pipermail_split_at_a_form_feed_are_joined(dsearch, archive):
    archive.add(TRUE_MAIL)
    crawl(dsearch, archive)
    for word in ("page", "last_gear"):
        assert pick(dsearch.records(word), "path", "verdict") == [("pages.c", "added")]
    assert "cut short" not in dsearch("absent", exits=1).stdout
