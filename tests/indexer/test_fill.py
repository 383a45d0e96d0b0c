import shutil
from itertools import permutations

import pytest

from bench.gitbox import history_as_mails
from tests.support.command import Command, pick
from tests.support.mails import commit_mail, cut_before, fake_hash, file_diff, strip_whitespace, summary_mail
from tests.support.ponymail import PonyMail
from tests.support.repository import Repository

LONG_PATH = "z/" + "long_folder/" * 6 + "gear.py"


@pytest.fixture
def repository(tmp_path):
    """Its last commit removes a symbol past line 10,000 of the mail."""
    made = Repository(tmp_path / "clone")
    made.write(LONG_PATH, "- kept\n\ndef late_gear():\n    pass\n")
    made.commit("Start")
    made.write("big.txt", "".join(f"line {number}\n" for number in range(10_050)))
    made.write("a.js", "x " * 400 + "past_the_clip\n")
    made.write(LONG_PATH, "- kept\n\n")
    made.commit("Grow")
    return made


def last_mail(repository, limits=True):
    return list(history_as_mails(repository.folder, "HEAD", "widgets", limits=limits))[-1]


def test_a_symbol_past_the_cut_is_found_after_fill_and_without_the_clone(dsearch, repository):
    dsearch.load(last_mail(repository), cut_before(commit_mail(file_diff("a.py", "", "x\n")), "diff"))
    dsearch("watch", "add", "late_gear")
    missed = dsearch("late_gear", exits=1).stdout
    assert "1 mail was cut short: 1 file has no diff. 1 commit was announced" in missed
    assert '"dsearch fill CLONE"' in missed
    repository.git("config", "diff.external", "false")
    repository.git("config", "diff.noprefix", "true")
    done = dsearch("fill", repository.folder)
    assert done.stderr == "Filled 1 commit; 1 more is not in this clone, of widgets.\n"
    assert "removed  late_gear" in done.stdout
    assert "Filled 0 commits" in dsearch("fill", repository.folder).stderr
    shutil.rmtree(repository.folder)
    dsearch("reindex")
    assert pick(dsearch.records("late_gear"), "path", "verdict") == [(LONG_PATH, "removed")]
    assert len(dsearch.records("past_the_clip")) == 1
    dsearch("verify")


def test_mail_page_and_clone_give_the_same_records_in_any_order(repository, tmp_path):
    whole = Command(tmp_path / "whole")
    whole.load(last_mail(repository, limits=False))
    (expected_date,) = {row["date"] for row in whole.export()}
    page = strip_whitespace(last_mail(repository), expected_date.replace("-", "/").replace("T", " ")[:-1])
    with PonyMail() as archive:
        url = archive.add(last_mail(repository)).url
        steps = {
            "mail": lambda dsearch: dsearch("crawl", archive.source, "--delay", 0),
            "page": lambda dsearch: dsearch.load(page),
            "clone": lambda dsearch: dsearch("fill", repository.folder),
        }
        for order in (order for order in permutations(steps) if order[0] != "clone"):  # fill needs a mail
            dsearch = Command(tmp_path / "-".join(order))
            for step in order:
                steps[step](dsearch)
            assert dsearch.export() == [{**row, "url": url} for row in whole.export()], order


def test_an_announced_commit_gets_its_hash_and_diff_unless_the_title_differs(dsearch, repository):
    first, second = repository.git("rev-list", "--reverse", "HEAD").split()
    dsearch.load(
        summary_mail(
            ("from", fake_hash(0), "Old"), ("add", first, "Start"), ("add", second, "Another project's")
        )
    )
    assert "Filled 1 commit; 1 more" in dsearch("fill", repository.folder).stderr
    found = pick(dsearch.records("late_gear"), "commit", "date", "author", "list")
    assert found == [(first, "2025-03-04T10:00:05Z", "Ada Example", "commits@widgets.example.org")]


def test_a_filled_commit_keeps_its_summarys_link_until_its_own_mail_comes(dsearch, repository):
    with PonyMail() as archive:
        rows = ("from", fake_hash(0), "Old"), ("add", repository.git("rev-parse", "HEAD"), "Grow")
        for mail in (summary_mail(*rows), last_mail(repository)):
            url = archive.add(mail).url
            dsearch("crawl", archive.source, "--delay", 0)
            dsearch("fill", repository.folder)
            assert pick(dsearch.records("late_gear"), "url") == [(url,)]


@pytest.mark.parametrize("first", [0, 1])
def test_a_rename_replaces_the_halves_that_a_cut_mail_showed(dsearch, tmp_path, first):
    made, text = Repository(tmp_path / "renaming"), "kept_gear = 1\n"
    made.write("old.py", text)
    made.commit("Start")
    made.git("mv", "old.py", "new.py")
    made.commit("Move")
    halves = [f"diff{part}" for part in made.git("show", "--no-renames").split("diff")[1:]]
    halves = [f"{half.rstrip()}\n" for half in halves]
    mail = commit_mail(halves[first], halves[1 - first], commit=made.git("rev-parse", "HEAD"))
    dsearch.load(cut_before(mail, halves[1 - first].partition("\n")[0]))
    dsearch("fill", made.folder)
    assert pick(dsearch.export(), "path", "verdict") == [("new.py", "moved")]
    assert "cut short" not in dsearch("status").stdout


def test_a_folder_that_is_no_clone_or_lacks_a_blob_is_one_error(dsearch, repository, tmp_path):
    dsearch.load(last_mail(repository))
    (tmp_path / "plain").mkdir()
    assert "not a git repository" in dsearch("fill", tmp_path / "plain", exits=2).stderr
    blob = repository.git("rev-parse", "HEAD:big.txt")
    (repository.folder / ".git/objects" / blob[:2] / blob[2:]).unlink()
    (repository.folder / "big.txt").unlink()
    assert "git failed: unable to read" in dsearch("fill", repository.folder, exits=2).stderr
    assert "1 mail was cut short" in dsearch("status").stdout


def as_filled_in_format_1(clone, digits):
    """What the first release stored: git's view inside the clone, which nothing marks as coming from one."""
    entry = clone.git("diff-tree", "--root", "-r", "-p", "--stat", "--pretty=medium", digits)
    head = f"Taken from a git clone by dsearch; posted 1741000000, position 1, in widgets\n{entry}\n"
    return f"Subject: {digits}\nContent-Type: text/plain; charset=utf-8\n\n{head}".encode()


def clone_of(repository, folder, *options):
    clone = Repository(folder)
    shutil.rmtree(folder / ".git")
    clone.git("clone", *options, f"file://{repository.folder}", ".")
    return clone


@pytest.mark.parametrize("announced", [False, True])
def test_a_shallow_clone_adds_nothing_false_and_a_full_one_repairs_an_older_fill(
    dsearch, repository, tmp_path, announced
):
    digits, shallow = (
        repository.git("rev-parse", "HEAD"),
        clone_of(repository, tmp_path / "shallow", "--depth=1"),
    )
    dsearch.load(summary_mail(("add", digits, "Grow")) if announced else last_mail(repository))
    assert "the clone is shallow" in dsearch("fill", shallow.folder, exits=2).stderr
    assert dsearch.records("kept", exits=1) == []
    dsearch.load(as_filled_in_format_1(shallow, digits))
    assert "perhaps falsely from a shallow clone" in dsearch("kept").stdout
    assert dsearch("fill", repository.folder).stderr == "Filled 1 commit.\n"
    assert dsearch.records("kept", exits=1) == []
    assert pick(dsearch.records("late_gear"), "verdict", "disputed") == [("removed", False)]
    assert "lacks any of its diff" in dsearch("fill", repository.folder).stderr


def test_attributes_never_turn_lines_into_a_binary_file(dsearch, repository):
    dsearch.load(last_mail(repository))
    repository.write(".gitattributes", "*.py -diff\n")
    repository.write(".git/info/attributes", "*.txt binary\n")
    dsearch.load(as_filled_in_format_1(repository, repository.git("rev-parse", "HEAD")))
    assert dsearch.records("line 17")
    dsearch("fill", repository.folder)
    assert pick(dsearch.records("late_gear") + dsearch.records("line 10040"), "disputed") == [
        (False,),
        (False,),
    ]


def test_nothing_is_downloaded_into_a_partial_clone(dsearch, repository, tmp_path, monkeypatch):
    repository.git("config", "uploadpack.allowFilter", "true")
    partial = clone_of(repository, tmp_path / "partial", "--filter=blob:none", "--no-checkout")
    # Stands in for a git that does not know this variable.
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").write_text(
        f'#!/bin/sh\nunset GIT_NO_LAZY_FETCH\nexec {shutil.which("git")} "$@"\n'
    )
    (tmp_path / "bin/git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    before = sorted((partial.folder / ".git/objects").rglob("*"))
    dsearch.load(last_mail(repository))
    assert "git failed: unable to read" in dsearch("fill", partial.folder, exits=2).stderr
    assert sorted((partial.folder / ".git/objects").rglob("*")) == before


def test_mail_without_a_diff_or_clipped_at_another_width_is_filled(repository, tmp_path):
    whole = last_mail(repository, limits=False)
    narrow = b"\n".join(line if len(line) <= 200 else line[:193] + b" [...]" for line in whole.split(b"\n"))
    for name, mail in (("bare", whole.partition(b"\n---\n")[0] + b"\n"), ("narrow", narrow)):
        dsearch = Command(tmp_path / name)
        dsearch.load(mail)
        assert dsearch("fill", repository.folder).stderr == "Filled 1 commit.\n"
        assert len(dsearch.records("past_the_clip")) == 1
