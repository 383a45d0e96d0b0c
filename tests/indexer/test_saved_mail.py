"""However mail was saved or packed, it gives the same records."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from tests.support.command import Command, pick
from tests.support.mails import commit_mail, envelope, file_diff, intro, mbox, on_day, summary_mail

MAILS = [
    commit_mail(file_diff("a.py", f"x = 1\ngear = {day}\n", f"x = 1\ngear = {day + 1}\n"), date=on_day(day))
    for day in range(3)
]
FLAGS = b'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE plist PUBLIC "-" "-">\n<plist></plist>\n'


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for name, data in files.items():
            (member := tarfile.TarInfo(name)).size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def mime_digest(mails):
    parts = b"".join(b"--in\nContent-Type: message/rfc822\n\n" + mail + b"\n" for mail in mails)
    return (
        b'Subject: Commits Digest, Vol 1\nContent-Type: multipart/mixed; boundary="out"\n\n--out\n\nTopics\n'
        b'--out\nContent-Type: multipart/digest;\n boundary="in"\n\n' + parts + b"--in--\n\n--out--\n"
    )


def text_digest(mails):
    parts = "".join(f"Message: 1\n{mail.decode()}\n\n{'-' * 30}\n\n" for mail in mails)
    return envelope(
        f"Topics\n\n{'-' * 70}\n\n{parts}End of Commits Digest\n", subject="Commits Digest, Vol 1"
    )


def flowed(mail):
    head, _, body = mail.partition(b"\n\n")
    body = body.replace(b"\n ", b"\n  ").replace(b"gear = ", b"gear = \n")
    return head.replace(b"utf-8", b"utf-8; format=flowed") + b"\n\n" + body


def bracketed(mail):
    head, _, body = mail.partition(b"\n\n")
    head = head.replace(b"text/plain; charset=utf-8", b'multipart/mixed; boundary="<<b>>"')
    return head + b"\n\n--<<b>>\nContent-Type: text/plain\n\n" + body + b"\n--<<b>>--\n"


def each(change):
    return {f"{at}.eml": change(mail) for at, mail in enumerate(MAILS)}


SAVED = {
    "bzip2": {"a": bz2.compress(mbox(*MAILS))},
    "xz": {"a": lzma.compress(mbox(*MAILS))},
    "zip": {
        "a": zipped({"Mail/a.mbox": mbox(*MAILS), "archive_browser.html": b"<p>", "__MACOSX/._a": b"\0"})
    },
    "tar": {"a": gzip.compress(tarred(each(gzip.compress)))},
    "bare separators": {"a": b"".join(b"From \n" + mail + b"\n" for mail in MAILS)},
    "emlx": each(lambda mail: b"%-10d\n" % len(mail) + mail + FLAGS),
    "apple export": {"a.mbox/mbox": mbox(*MAILS), "a.mbox/table_of_contents": b"\0\x0d\xbb"},
    "mime digest": {"a": mime_digest(MAILS * 30)},
    "text digest": {"a": text_digest(MAILS)},
    "flowed": each(flowed),
    "bracketed boundary": each(bracketed),
    "banner": each(lambda mail: mail.replace(b"\n\n", b"\n\nAchtung, fremder Absender.\n\n", 1)),
}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    clean = Command(tmp_path_factory.mktemp("clean") / "home")
    clean.load(*MAILS)
    return clean.export()


@pytest.mark.parametrize("way", SAVED)
def test_the_records_are_those_of_the_clean_mail(dsearch, tmp_path, expected, way):
    for name, data in SAVED[way].items():
        (path := tmp_path / "saved" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    assert "0 not understood" in dsearch("import", tmp_path / "saved").stderr
    assert len(expected) == 3
    assert dsearch.export() == expected


def nested(layers):
    return zipped({"inner": nested(layers - 1)}) if layers else MAILS[0]


@pytest.mark.parametrize(
    ("make", "complaint", "kept"),
    [
        (lambda: zipped({"a.png": b"\x89PNG", "b": MAILS[0]}), "a.png is not mail", 1),
        (lambda: zipped(each(bytes))[:-30], "cut or damaged", 0),
        (lambda: tarred(each(bytes))[:2600], "cut or damaged", 1),
        (lambda: bz2.compress(MAILS[0])[:20] + b"x" * 99, "cut or damaged", 0),
        (lambda: nested(5), "limit of 4 layers", 0),
        (
            lambda: zipped({str(n): mbox(MAILS[0] + b"x" * 70_000_000) for n in range(2)}),
            "unpacks past the limit",
            0,
        ),
    ],
)
def test_a_faulty_archive_is_named(dsearch, tmp_path, make, complaint, kept):
    (tmp_path / "a").write_bytes(make())
    said = dsearch("import", tmp_path / "a", exits=2).stderr
    assert complaint in said
    assert f"Mail: {kept} new" in said


def test_a_summary_can_hold_its_commits(dsearch):
    log = commit_mail(file_diff("a.py", "", "oil\n"), commit="a" * 40).decode().partition(intro())[2]
    summary = summary_mail(("from", "1111111", "Start"), ("new", "aaaaaaa", "Edit"))
    dsearch.load(summary + f"\nDetailed log of new commits:\n\n{log}".encode())
    assert pick(dsearch.records("oil"), "commit", "verdict") == [("a" * 40, "added")]


def test_subversion_s_paths_can_stand_above_the_log(dsearch):
    body = (
        "Author: ada\nDate: today\nNew Revision: 2\n\nAdded:\n   b.png\nModified:\n   a.py\nLog:\nAdd oil\n\n"
        f"Modified: a.py\n{'=' * 67}\n--- a.py\n+++ a.py\n@@ -1 +1,2 @@\n pass\n+oil\n"
    )
    dsearch.load(envelope(body, subject="r2 - trunk"))
    assert pick(dsearch.export(), "subject", "path", "after") == [
        ("Add oil", "a.py", "oil"),
        ("Add oil", "b.png", ""),
    ]
