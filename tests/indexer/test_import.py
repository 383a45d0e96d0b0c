"""Files as people have them."""

import base64
import gzip
import html
import quopri

import pytest

from indexer.mail.message import parse_mail
from indexer.store.packing import pack
from tests.support.command import pick
from tests.support.library import records_of
from tests.support.mails import LIST, commit_mail, envelope, file_diff, mbox, strip_whitespace

MAIL = commit_mail(file_diff("gear.py", "old_gear = 'é'\n", "new_gear = 'é'\n"), author="Zoë Example")
OTHER = commit_mail(file_diff("cog.py", None, "first_cog = 1\n"))
PAGE = strip_whitespace(MAIL)
EXPECTED = [
    (
        "gear.py",
        "removed",
        "old_gear = 'é'",
        "Zoë Example",
        "2025-03-04T10:00:05Z",
        "commits@widgets.example.org",
    )
]


def encoded(name, encode):
    head, _, body = MAIL.partition(b"\n\n")
    return head.replace(b"8bit", name) + b"\n\n" + encode(body)


def multipart():
    head, _, body = MAIL.partition(b"\n\n")
    head = head.replace(b"text/plain; charset=utf-8", b'multipart/alternative; boundary="cut"')
    parts = b"--cut\nContent-Type: text/html\n\n<p>x</p>\n--cut\nContent-Type: text/plain; charset=utf-8\n\n"
    return head + b"\n\n" + parts + body + b"\n--cut--\n"


def html_page(*mails):
    """Pony Mail's plain view of a thread."""
    first, *replies = (html.escape(mail.decode().partition("\n\n")[2]) for mail in mails)
    posted = f'Posted to <a href="/list.html">{LIST}</a> by ad...@example.org on 2025/03/04 10:00:05 UTC'
    rest = "".join(
        f"<h2>a<int></h2>\n<b>Posted by ad...@example.org.</b><hr/><pre>{body}</pre>" for body in replies
    )
    return (
        "\n <html><title>a&lt;int&gt;</title><i>Plain</i><hr/>\n"
        f"{posted}<br/><h1>a<int></h1><pre>{first}</pre>{rest}"
    )


FORMS = {
    "html page": html_page(MAIL).encode(),
    "utf-16 html page of a thread": html_page(OTHER, MAIL).encode("utf-16"),
    "page of a thread": strip_whitespace(OTHER)
    + b"\nNext\nPosted by ad...@example.org.\n"
    + PAGE.split(b"\n", 3)[3],
    "eml": MAIL,
    "crlf": MAIL.replace(b"\n", b"\r\n"),
    "cr": MAIL.replace(b"\n", b"\r"),
    "bom and blank lines": b"\xef\xbb\xbf\n\n" + MAIL,
    "latin-1": MAIL.decode().replace("utf-8", "iso-8859-1").encode("latin-1"),
    "unknown charset": MAIL.replace(b"utf-8", b"unknown-8bit"),
    "ill-formed charset": multipart().replace(b"charset=utf-8", b'charset="utf 8 (default)"'),
    "base64": encoded(b"base64", base64.encodebytes),
    "quoted-printable": encoded(b"quoted-printable", quopri.encodestring),
    "multipart": multipart(),
    "zone -0000": MAIL.replace(b"10:00:05 +0000", b"10:00:05 -0000"),
    "other zone": MAIL.replace(b"10:00:05 +0000", b"15:45:05 +0545"),
    "mbox": mbox(OTHER, MAIL),
    "crlf mbox": mbox(MAIL, OTHER).replace(b"\n", b"\r\n"),
    "gzip": gzip.compress(mbox(MAIL)),
    "zstd": pack(mbox(MAIL)),
    "page": PAGE,
    "crlf page": PAGE.replace(b"\n", b"\r\n"),
    "utf-16 page": PAGE.decode().encode("utf-16"),
    "no-break spaces in the first line": MAIL.replace(b"This is an", "This\xa0is\xa0an".encode()),
    "no-break spaces as indent": MAIL.replace(b"\n ", "\n\xa0".encode()),
    "no-break spaces in a page": b"Saved\n" + PAGE.replace(b" by ", "\xa0by\xa0".encode()),
    "page under a title": b"Saved page\n\n" + PAGE,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_mail_gives_the_same_record(dsearch, form):
    dsearch.load(FORMS[form])
    assert (
        pick(dsearch.records("old_gear"), "path", "verdict", "before", "author", "date", "list") == EXPECTED
    )


def test_no_break_spaces_are_indents_only_in_pasted_text():
    mail = commit_mail(file_diff("a.py", "keep\nold_gear\nkeep\n", "keep\nnew_gear\nkeep\n"), title="A\xa0b")
    pasted = mail.replace(b"\n ", "\n\xa0".encode())
    assert "A\xa0b" in parse_mail(mail).body
    assert parse_mail(pasted).body == parse_mail(mail).body.replace("\xa0", " ")


def test_stdin_and_maildir(dsearch, tmp_path):
    for folder, mail in {"cur": MAIL, "new": b"", "tmp": b"half a mai"}.items():
        (tmp_path / "box" / folder).mkdir(parents=True)
        (tmp_path / "box" / folder / "1:2,S").write_bytes(mail)
    (tmp_path / "box" / "dovecot-uidlist").write_text("3 V1 N2")
    assert "1 new" in dsearch("import", tmp_path / "box").stderr
    assert "1 new, 1 duplicate" in dsearch("import", "-", input=mbox(MAIL, OTHER).decode()).stderr


def test_mbox_quoting_is_undone_and_a_bare_from_line_does_not_split(dsearch):
    mail = commit_mail(file_diff("a.txt", "x\n", "y\n"), title="Edit").replace(
        b"---\n", b"From here on\n>From there\n---\n", 1
    )
    dsearch.load(mbox(mail.replace(b"\n>From", b"\n>>From")))
    assert "0 new, 1 duplicate" in dsearch.load(mail).stderr


def test_strange_mail_is_kept_and_counted_but_replies_are_understood(dsearch):
    strange = envelope("Modified Files:\n gear.c\n", subject="CVS update")
    reply = envelope("> " + MAIL.decode().replace("\n", "\n> "), subject="Re: (widgets) branch main updated")
    assert "3 new, 0 duplicate, 1 not understood" in dsearch.load(strange, reply, MAIL).stderr
    assert "1 mail was not understood" in dsearch("new_gear").stdout
    assert "1 mail: the format is not one that dsearch reads" in dsearch("status").stdout


def test_bad_files_are_named_and_the_rest_is_imported(dsearch, tmp_path):
    done = dsearch.load(b"\x89PNG\r\n", gzip.compress(mbox(MAIL, OTHER))[:-9], exits=2)
    assert "0000 is not mail" in done.stderr
    assert "0001: its compressed data is cut" in done.stderr
    assert "No such file" in dsearch("import", tmp_path / "absent", exits=2).stderr
    assert len(dsearch.records("new_gear")) == 1


def test_a_cr_inside_an_lf_mail_belongs_to_the_file():
    (record,) = records_of([commit_mail(file_diff("a.bat", "one\r\ntwo\rthree\r\n", "one\r\n"))])
    assert (record.plus, record.minus, record.complete) == (0, 1, True)
