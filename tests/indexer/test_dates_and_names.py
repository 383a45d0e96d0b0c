"""A commit's date, and the fuller name of its repository."""

import re

import pytest

from search.query.dates import iso_day, iso_month, iso_time, parse_period
from tests.support.dialect_mails import DIFF, git_wip, svn, svn_block, wip_file
from tests.support.library import records_of
from tests.support.mails import commit_mail, envelope, strip_whitespace, summary_mail
from tests.support.plain_scan import commits_of

MAIL = commit_mail(DIFF)


def sent_on(date):
    return re.sub(rb"\nDate: .*", f"\nDate: {date}".encode(), MAIL, count=1)


@pytest.mark.parametrize(
    "mail",
    [
        sent_on("Fri, 31 Dec 9999 22:00:00 -0500"),
        sent_on("Mon, 1 Jan 0500 10:00:00 +0000"),
        strip_whitespace(MAIL, posted="0500/01/01 10:00:00"),
        strip_whitespace(MAIL, posted="2025/13/41 10:00:00"),
    ],
)
def test_the_bodys_date_stands_in_for_an_unusable_one(mail):
    assert [record.date for record in records_of([mail])] == ["2025-03-04T10:00:00Z"]


def test_the_first_and_last_years_are_well_formed():
    early = parse_period("0500-02")[1]
    assert (iso_day(early), iso_month(early)) == ("0500-02-28", "0500-02")
    assert iso_time(parse_period("9999")[1]) == "9999-12-31T23:59:59Z"


def full_names(*mails):
    return [commit.full_repo for mail in mails for commit in commits_of([mail])]


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("https://git.example.org/alpha/core.git", "alpha/core"),
        ("ssh://git@example.org:22/pub/scm/alpha/core.git/", "alpha/core"),
        ("git@host:alpha/core.git", "alpha/core"),
        ("git.example.org/alpha/core", "alpha/core"),
        ("https://example.org/gitweb.cgi?p=alpha/core.git;a=summary", "alpha/core"),
        ("/srv/git/alpha/core/.git", "alpha/core"),
        ("alpha/git/core.", "git/core"),
        ("https://git.example.org/repos/asf/core.git", ""),
        ("core.", ""),
    ],
)
def test_a_git_address_gives_its_folders_without_the_hosting(address, name):
    usual = b"https://gitbox.example.org/repos/asf/widgets.git"
    mails = (MAIL, summary_mail(("new", "abcdef1", "Edit")))
    assert full_names(*(mail.replace(usual, address.encode()) for mail in mails)) == [name] * 2


def test_all_parts_of_git_wip_give_one_name():
    parts = (git_wip(DIFF), envelope(wip_file(DIFF), subject="[2/2] widgets git commit: Rename"))
    assert full_names(*parts) == ["", ""]
    assert full_names(*(part.replace(b"/asf/", b"/alpha/") for part in parts)) == ["alpha/widgets"] * 2


@pytest.mark.parametrize(
    ("revision_link", "file_link", "name"),
    [
        ("viewvc/alpha?view=rev&rev=101", "viewvc/alpha/trunk/a.py?rev=101", "alpha"),
        ("viewvc.cgi?rev=101&root=Alpha", "viewvc.cgi/trunk/a.py?root=Alpha&rev=101", "alpha"),
        ("websvn/revision.php?repname=alpha", "websvn/diff.php?repname=alpha&path=%2Ftrunk%2Fa.py", "alpha"),
        ("trac/alpha/changeset/101", "trac/alpha/changeset/101/trunk/a.py", "alpha"),
        ("viewvc?rev=101", "viewvc/trunk/a.py?rev=101", ""),
    ],
)
def test_all_parts_of_a_subversion_mail_give_the_name_in_their_links(revision_link, file_link, name):
    block = svn_block("trunk/a.py", label=f"\nURL: https://svn.example.org/{file_link}")
    first = svn("Modified:\n    trunk/a.py\n", block)
    first = first.replace(b"\nLog:", f"\nURL: https://svn.example.org/{revision_link}\nLog:".encode())
    assert full_names(first, envelope(block, subject="svn commit: r101 [2/2] - trunk")) == [name] * 2


@pytest.mark.parametrize(
    ("subject", "to", "name"),
    [
        ("[Commits] [alpha] r101 - trunk", "commits@widgets.example.org", "alpha"),
        ("[Widgets-commits] r101 - trunk", "commits@widgets.example.org", ""),
        ("[widgets] r101 - trunk", "commits@widgets.example.org", "widgets"),
        ("[alpha] r101 - trunk", "commits@widgets.apache.org", ""),
        ("[alpha] r101 - trunk\nX-Svn-Commit-Repository: beta", "commits@widgets.example.org", "beta"),
    ],
)
def test_subversions_header_comes_before_a_tag_in_the_subject(subject, to, name):
    assert full_names(svn("Modified:\n    a.py\n", subject=subject, to=to)) == [name]
