"""Public and reported mails give their stated facts, where the shared material is at hand."""

import csv
import re

import pytest

from indexer.index.interface import Selection
from indexer.mail.files import read_mails
from indexer.model import Extent
from search import Query
from tests.support.library import SHARED, history_of, records_of

PUBLIC, REPORTED = SHARED / "mail/public", SHARED / "mail/reported"
pytestmark = pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public mails are not in ../shared")
ROWS = (
    list(csv.DictReader((PUBLIC / "MANIFEST.tsv").read_text().splitlines(), delimiter="\t"))
    if PUBLIC.is_dir()
    else []
)


def mails_in(path):
    """Two generators' test transcripts are no mailboxes, so they are taken apart here."""
    data = path.read_bytes()
    if path.parent.name == "git-multimail":
        mails = re.findall(rb"<<EOF\n(.*?\n)EOF\n", data, re.S)
        return [
            mail.replace(b"Date: ...", b"Date: Tue, 04 Mar 2025 10:00:05 +0000\nX-Copy: %d" % at)
            for at, mail in enumerate(mails)
        ]
    if path.parent.name == "svn-mailer-py":
        return re.split(rb"(?m)^(?=Group: )", data)[1:]
    with path.open("rb") as stream:
        return list(read_mails(stream))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_a_public_mail_gives_the_facts_of_its_manifest(row):
    mails = mails_in(PUBLIC / row["file"])
    assert len(mails) == int(row["mails"])
    with history_of(*mails) as history:
        commits = [c for c in history.index.candidates(Selection()) if c.extent != Extent.ANNOUNCED]
        if row["dialect"] == "cvs-syncmail":
            assert (commits, history.coverage().unread_mails) == ([], 1)
        elif row["commits"] != "n/a":
            assert (len(commits), history.coverage().unread_mails) == (int(row["commits"]), 0)
            if row["hash_or_revision"] != "-":
                assert {commit.hash.removeprefix("r") for commit in commits} == set(
                    row["hash_or_revision"].split()
                )
            assert not commits or len({file.path for commit in commits for file in commit.files}) == int(
                row["files"]
            )
            for column, side in (("symbol_added", "plus"), ("symbol_removed", "minus")):
                if row[column] != "-":
                    records = list(
                        history.search(Query(row[column], "symbol", case_sensitive=True)).records()
                    )
                    assert any(
                        record.verdict in (column[7:], "moved") and getattr(record, side)
                        for record in records
                    ), records


GEARS = {"new_gear": "added", "old_gear": "removed"}


@pytest.mark.parametrize(
    ("name", "mails", "path", "verdicts"),
    [
        ("escaped-from.mbox", 1, "widgets/trunk/gear.py", GEARS),
        ("attached-patch.mbox", 2, "gear.py", GEARS),
        ("space-in-path.eml", 1, "user guide/a b/intro.md", {"new_title": "added", "old_title": "removed"}),
        ("quoted-path.eml", 1, "docs/menü.md", {"new_menu": "added", "old_menu": "removed"}),
        (
            "combined-diff.eml",
            1,
            "gear.py",
            {"merged_gear": "added", "side_only": None, "side_gear": "removed"},
        ),
        ("diff-in-message.eml", 1, "gear.py", {**GEARS, "decoy_new": None}),
        ("folded-subject.eml", 1, "gear.py", {}),
        ("unknown-charset.eml", 1, "gear.py", GEARS),
        ("crlf.eml", 1, "cog.py", {"first_cog": "added"}),
    ],
)
def test_a_reported_fault_gives_its_stated_result(name, mails, path, verdicts):
    found = mails_in(REPORTED / name)
    (record,) = records_of(found)
    assert (len(found), record.path) == (mails, path)
    assert {word: next((r.verdict for r in records_of(found, word)), None) for word in verdicts} == verdicts
    assert name != "escaped-from.mbox" or b"\nFrom today" in found[0]
    assert name != "folded-subject.eml" or record.subject == "Document the acme,gear-size property"
    assert name != "crlf.eml" or record.verdict == "added"
