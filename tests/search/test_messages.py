"""Commit messages: shown, searched, and read for pull requests, tickets, reverts and cherry-picks."""

import pytest

from indexer.references import find_references
from tests.support.command import Command, pick
from tests.support.dialect_mails import DIALECTS, svn, svn_block
from tests.support.mails import commit_mail, fake_hash, file_diff, on_day

H = [fake_hash(number) for number in range(9)]


def told(number, message, **details):
    title, _, rest = message.partition("\n")
    diff = file_diff(f"f{number}.py", "", f"line_{number} = 1\n")
    mail = commit_mail(diff, title=title, commit=H[number], date=on_day(number), **details)
    return mail.replace(
        b"\n---\n", "".join(f"\n    {line}" for line in rest.split("\n")).encode() + b"\n---\n", 1
    )


FIX = told(1, "GEAR-7: Oil the gears (#12)\n\nThey squeaked\nat night.\n\n  - twice\nFixes #3")


def commits(dsearch, *arguments):
    return [row["commit"] for row in dsearch.records(*arguments)]


def test_show_prints_the_whole_message(dsearch):
    dsearch.load(FIX)
    assert (
        "\n\n    They squeaked\n    at night.\n\n      - twice\n    Fixes #3\n\nchanged"
        in dsearch("show", "#12").stdout
    )


def test_each_dialect_keeps_only_the_message(dsearch, tmp_path):
    dsearch.load(svn("Modified:\n    gear.py\n", svn_block("gear.py"), log="Rename\n\nIt was too old."))
    assert "\n    It was too old.\n\nchanged" in dsearch("show", "r101").stdout
    for name in ("git-wip", "multimail", "post-receive", "adacore"):
        other = Command(tmp_path / name)
        other.load(DIALECTS[name])
        assert "yet\n\nchanged" in other("show", other.export()[0]["commit"]).stdout, name


def test_grep_and_author_work_with_and_without_a_query(tmp_path, new_index):
    dsearch = Command(tmp_path / "home", new_index())
    dsearch.load(FIX, told(2, "Paint the gears", author="Bo Example"))
    assert commits(dsearch, "--grep", "SQUEAKED at") == commits(dsearch, "--grep", "#3") == [H[1]]
    assert (
        commits(dsearch, "--grep", "ear")
        == commits(dsearch, "--grep", "oil", "--grep", "paint")
        == [H[2], H[1]]
    )
    assert commits(dsearch, "line_*", "--grep", "paint") == commits(dsearch, "--author", "bo") == [H[2]]
    assert "> They squeaked" in dsearch("--grep", "squeak").stdout
    assert pick(dsearch.records("changes", "--grep", "oil"), "name") == [("line_1",)]
    assert "line_2" not in dsearch("changes", "--grep", "oil").stdout
    assert "give a QUERY, or a filter" in dsearch("search", exits=2).stderr
    missed = dsearch("the gears", exits=1).stdout
    assert "No changed line has it, but 2 commits' titles do.\nTry: dsearch --grep 'the gears'" in missed


def test_a_pull_request_or_ticket_finds_its_commit(dsearch):
    dsearch.load(FIX, told(2, "Paint (#123)\n\nAfter #12 and GEAR-7."), told(3, "Other (#12)", repo="cogs"))
    for query in (
        "https://github.com/example/widgets/pull/12/files",
        "example/widgets#12",
        "GEAR-7",
        "gear-7",
    ):
        assert commits(dsearch, query) == [H[1]], query
    assert commits(dsearch, "#12") == [H[3], H[1]]
    assert "These mention it." in dsearch("#3").stdout
    dsearch("#1", exits=1)


@pytest.mark.parametrize(
    ("message", "branch", "shown"),
    [
        (f"Undo\n\nThis reverts commit {H[1]}.", "main", "reverted by"),
        ('Revert "Oil" (#13)\n\nReverts example/widgets#12', "main", "reverted by"),
        ('Revert "GEAR-7: Oil the gears (#12)" (#13)', "main", "reverted by"),
        (f"Oil\n\n(cherry picked from commit {H[1]})", "1.x", "cherry-picked as"),
        ("Oil (#14)\n\nBackport of #12.", "1.x", "cherry-picked as"),
        ("[1.x] GEAR-7: Oil the gears (#12) (#14)", "1.x", "cherry-picked as"),
        (f"Undo\n\nThis reverts commits {H[5]} and {H[1]}.", "main", "reverted by"),
        ("Wipe (#14)\n\nWe chose not to\nrevert #12. TODO: revert #12 later.", "main", None),
        ("Wipe (#14)\n\nReverts example/cogs#12", "main", None),
        ('Revert "Revert "GEAR-7: Oil the gears (#12)" (#13)" (#15)', "main", None),
    ],
)
def test_the_original_names_what_reverted_or_picked_it(dsearch, message, branch, shown):
    dsearch.load(told(2, message, branch=branch), FIX)
    for text in (dsearch("show", H[1]).stdout, dsearch("line_1").stdout):
        assert f"{shown} {H[2][:10]}" in text if shown else H[2][:10] not in text


@pytest.mark.parametrize(
    "message",
    ["Merge pull request #12 from a/b", "Oil\n\nCloses #12 from ada/oil.", "Oil\n\nSee merge request a/b!12"],
)
def test_other_ways_to_name_a_commits_own_pull_request(message):
    assert ("merges", "#12") in find_references(message)


def test_a_copy_with_another_message_is_disputed(dsearch):
    dsearch.load(FIX, FIX.replace(b"They squeaked", b"Nothing to see, and a good deal more of it"))
    assert pick(dsearch.records("--grep", "squeaked"), "disputed") == [(True,)]
