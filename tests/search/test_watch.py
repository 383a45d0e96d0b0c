import os
import resource
import subprocess

import pytest

from indexer.model import Commit
from indexer.store.watches import WatchMatch
from indexer.writer import open_writer
from tests.indexer.test_damage import change_store
from tests.indexer.test_noise import LISTING, listed
from tests.support.command import Command
from tests.support.mails import commit_mail, cut_before, fake_hash, file_diff, strip_whitespace, summary_mail


def edit(number, path="a.py", **headers):
    return commit_mail(file_diff(path, "", f"gear({number})\n"), commit=fake_hash(number), **headers)


def reported(done):
    return [number for number in range(9) if fake_hash(number)[:7] in done.stdout]


def test_each_new_change_is_reported_once_by_arrival(dsearch):
    dsearch.load(edit(1))
    assert "It has 1 change so far" in dsearch("watch", "add", "gear", "--exclude", "*.md").stderr
    noise = commit_mail(file_diff(LISTING, listed(1, "gear"), listed(2, "gear")), commit=fake_hash(5))
    done = dsearch.load(edit(2), edit(3, date="2001-01-01T00:00:00+00:00"), edit(4, "a.md"), noise)
    assert reported(done) == [2, 3]
    assert done.stdout.startswith("Watch 1: gear --exclude '*.md'\n2001-01-01  1 use added  gear")
    dsearch("reindex")
    assert dsearch.load(edit(1, branch="v1"), strip_whitespace(edit(2)), edit(3)).stdout == ""


def test_a_fuller_copy_reports_only_the_files_that_are_new(dsearch):
    whole = commit_mail(file_diff("a.py", "", "gear\n"), file_diff("b.py", "", "gear\n"))
    dsearch("watch", "add", "gear")
    assert "  a.py\n" in dsearch.load(cut_before(whole, "diff --git a/b.py")).stdout
    assert dsearch.load(whole).stdout.endswith("  + gear\n  b.py\n\n")


def test_a_page_announced_under_a_short_hash_and_path_is_not_reported_again(dsearch):
    dsearch("watch", "add", "docs/page.html")
    rows = ("from", fake_hash(0), "Old"), ("add", fake_hash(1), "Edit")
    assert reported(dsearch.load(summary_mail(*rows, stat=" .../page.html | 1 +\n 1 file changed\n"))) == [1]
    assert dsearch.load(edit(1, "docs/page.html")).stdout == ""


def test_a_hit_that_could_not_be_printed_is_reported_by_the_next_run(dsearch, tmp_path):
    dsearch("watch", "add", "gear")
    (tmp_path / "mail").write_bytes(edit(1))
    reading, writing = os.pipe()
    os.close(reading)
    assert dsearch.start("import", "--quiet", tmp_path / "mail", stdout=writing).wait() == 2
    dsearch("gear")
    done = dsearch("import", "--quiet", tmp_path / "mail")
    assert (reported(done), done.stderr) == ([1], "")
    assert dsearch("import", "--quiet", tmp_path / "mail").stdout == ""


def test_watches_are_listed_as_typed_and_removed_by_number_or_query(dsearch):
    for arguments in (["gear", "-i"], ["-e", "co+g", "--repo", "a", "--repo", "b"], ["gear", "-i"]):
        dsearch("watch", "add", *arguments)
    assert "bad regular expression" in dsearch("watch", "add", "-e", "(", exits=2).stderr
    assert dsearch("watch", "list").stdout == "1  gear -i\n2  co+g -e --repo a --repo b\n"
    dsearch("watch", "remove", "2")
    dsearch("watch", "remove", "gear")
    assert "no watch 'gear'" in dsearch("watch", "remove", "gear", exits=2).stderr
    assert dsearch.load(edit(1)).stdout == dsearch("watch", "list").stdout == ""


def test_a_watch_that_cannot_run_is_named_and_the_others_go_on(dsearch):
    dsearch("watch", "add", "cog", "--since", "2025")
    dsearch("watch", "add", "gear")
    change_store(dsearch.home, "UPDATE watch SET search = replace(search, '2025', 'never')")
    done = dsearch.load(edit(1), exits=2)
    assert (reported(done), "watch 1 cannot run" in done.stderr) == ([1], True)
    assert (
        "No repository 'widget' is held, only: widgets"
        in dsearch("watch", "add", "x", "--repo", "widget").stderr
    )


def test_mail_that_a_rebuild_first_reads_is_reported(dsearch):
    dsearch("watch", "add", "gear")
    with open_writer(dsearch.home) as writer:
        writer.add(edit(1))
        writer.store.commit()
    change_store(dsearch.home, "UPDATE mail SET packed = x'00'")
    assert reported(dsearch.load(edit(2))) == [2]
    dsearch.load(edit(1))
    dsearch("reindex")
    assert reported(dsearch.load()) == [1]


def removal(number, **headers):
    """A mail that is cut before its verdict is known, and the whole one."""
    diff = file_diff(f"f{number}.py", "def gear(x):\n    return x\n", "")
    whole = commit_mail(diff, commit=fake_hash(number), **headers)
    return cut_before(whole, "-    return x"), whole


def verdicts(done):
    return [line.split()[1] for line in done.stdout.split("\n") if line.startswith("2025-")]


def test_a_settled_verdict_is_reported_once(tmp_path, new_index):
    dsearch = Command(tmp_path / "home", new_index())
    dsearch.load(edit(0))
    cut, whole = removal(1)
    dsearch("watch", "add", "gear")
    assert verdicts(dsearch.load(cut)) == ["unknown"]
    assert verdicts(dsearch.load(whole)) == ["removed"]
    dsearch("reindex")
    assert dsearch.load(*removal(1, branch="v1"), *removal(1, repo="fork")).stdout == ""


def test_a_repositorys_longer_name_repeats_nothing_but_a_revision_needs_its_repository(tmp_path):
    removed = [WatchMatch("a.py", "removed")]
    with open_writer(tmp_path) as writer:
        watches = writer.store.watches
        watch = watches.add("{}", 0)
        watches.mark_reported(watch, Commit("core", fake_hash(1), 0, full_repo="alpha/core"), removed)
        watches.mark_reported(watch, Commit("svn", "r5", 0, full_repo="alpha"), removed)
        assert not watches.unreported(watch, Commit("alpha/core", fake_hash(1), 0), removed)
        assert not watches.unreported(watch, Commit("alpha", "r5", 0, full_repo="alpha"), removed)
        assert watches.unreported(watch, Commit("beta", "r5", 0, full_repo="beta"), removed)
        assert watches.unreported(watch, Commit("alpha", "r50", 0, full_repo="alpha"), removed)


def turn_into_format_1(home):
    for statement in (
        "ALTER TABLE watch DROP COLUMN upgraded_at",
        "ALTER TABLE reported RENAME TO newer",
        "CREATE TABLE reported AS SELECT DISTINCT watch_id, 'widgets' AS repo, hash, path FROM newer",
        "DROP TABLE newer",
        "PRAGMA user_version = 1",
    ):
        change_store(home, statement)


@pytest.mark.parametrize("is_first_run", [True, False])
def test_an_upgrade_repeats_nothing_and_still_reports_what_is_settled(tmp_path, new_index, is_first_run):
    dsearch = Command(tmp_path / "home", new_index())
    dsearch.load(edit(0))
    dsearch("watch", "add", "gear")
    assert reported(dsearch.load(removal(1)[0], removal(2)[0], removal(3)[1])) == [1, 2, 3]
    turn_into_format_1(dsearch.home)
    dsearch("reindex")
    if not is_first_run:
        assert dsearch.load().stdout == ""
    done = dsearch.load(removal(1)[1], removal(2, branch="v1")[0], removal(3, branch="v1")[1])
    assert (reported(done), verdicts(done)) == ([1], ["removed"])
    done = dsearch.load(removal(2)[1])
    assert (reported(done), verdicts(done)) == ([2], ["removed"])


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("output", ["closed", "/dev/full", "full in the last line"])
def test_a_match_is_not_marked_when_its_output_is_closed_or_full(dsearch, tmp_path, output, unbuffered):
    (tmp_path / "mail").write_bytes(edit(1))
    other = Command(tmp_path / "other")
    for command in (dsearch, other):
        command("watch", "add", "gear")
    alert = other("import", tmp_path / "mail").stdout
    room = 1 << 20
    (tmp_path / "log").write_bytes(b"x" * (room - len(alert) + 2))

    def spoil_output():
        if output == "closed":
            os.close(1)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    with (tmp_path / (output if output == "/dev/full" else "log")).open("ab") as log:
        options = {"stdout": log, "stderr": subprocess.PIPE, "preexec_fn": spoil_output}
        environment = {**dsearch.environment, "PYTHONUNBUFFERED": unbuffered}
        run = dsearch.start("import", "--quiet", tmp_path / "mail", env=environment, **options)
        assert b"cannot print the watches' matches" in run.communicate()[1]
    assert run.returncode == 2
    assert dsearch.load().stdout == alert
