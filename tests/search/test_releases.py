"""Releases and branches, from mail alone."""

import pytest

from indexer.lineage.versions import final_version
from tests.support.command import Command, pick
from tests.support.dialect_mails import DIFF, HASH, LOG_ENTRY, post_receive
from tests.support.mails import (
    commit_mail,
    envelope,
    fake_hash,
    file_diff,
    on_day,
    ref_mail,
    summary_mail,
    tag_mail,
)
from tests.support.repository import Repository

GEAR = "def gear_ratio(x):\n"
H = [fake_hash(number) for number in range(9)]


def step(number, old, new, path="gear.py", **details):
    return commit_mail(file_diff(path, old, new), commit=H[number], date=on_day(number), **details)


ADDED, EDITED, REMOVED = step(1, "", GEAR), step(2, "", "x = 1\n", "other.py"), step(3, GEAR, "")


def releases(dsearch):
    return [row["release"] for row in dsearch.records("--author", "Ada", "--first")]


@pytest.mark.parametrize(
    ("tag", "version"),
    [
        ("v1.2", (1, 2, 0, 0)),
        ("rel/log4j-2.17.1", (2, 17, 1, 0)),
        ("LANG_3_0_1", (3, 0, 1, 0)),
        ("5.6.0.Final", (5, 6, 0, 0)),
        ("0.9.0-incubating", (0, 9, 0, 0)),
        ("v0.25.0.post1", (0, 25, 0, 0, 1)),
        ("v12", (12, 0, 0, 0)),
        *(
            (tag, None)
            for tag in (
                "v0.10.dev0",
                "1.0rc1",
                "1.0-RC1.2",
                "2.0.0-M1",
                "1.0b2",
                "nightly-2025.01.02",
                "latest",
            )
        ),
    ],
)
def test_only_a_final_version_is_a_release(tag, version):
    assert final_version(tag) == version


def test_a_late_tag_names_what_lies_before_its_commit(tmp_path, new_index):
    dsearch = Command(tmp_path / "home", new_index())
    dsearch.load(tag_mail("v1.10.0", H[3], day=20), REMOVED, tag_mail("v1.9.0-rc1", H[2], day=4))
    dsearch.load(ADDED, EDITED, tag_mail("v1.9.0", H[1], day=9), step(4, "", "y = 1\n", "other.py"))
    assert releases(dsearch) == ["v1.9.0", "v1.10.0", "v1.10.0", None]
    text = dsearch("gear_ratio").stdout
    assert text.startswith("gear.gear_ratio was removed in v1.10.0.\n")
    assert f"widgets {H[1][:10]}, in v1.9.0" in text
    assert pick(dsearch.records("gear_ratio", "--summary"), "release", "added_release") == [
        ("v1.10.0", "v1.9.0")
    ]
    assert "no release known yet" in dsearch("y").stdout
    assert "  released in v1.9.0\n" in dsearch("show", H[1]).stdout
    assert "no release is known" in dsearch("show", H[4]).stdout
    assert dsearch("export").stdout.partition("\n")[0].endswith(",old_path,release")
    assert "4 commits" in dsearch("status").stdout


def test_tags_bound_a_search_and_a_range_is_gits(dsearch):
    dsearch.load(ADDED, EDITED, REMOVED, tag_mail("v1.0", H[1], day=8), tag_mail("v2.0", H[2], day=9))

    def commits(*arguments):
        return [row["commit"] for row in dsearch.records(*arguments)]

    assert commits("--since", "v1.0") == [H[3], H[2]]
    assert commits("--until", "2.0") == [H[2], H[1]]
    assert commits("changes", "v1.0..v2.0") == commits("changes", "v2.0") == [H[2]]
    assert commits("changes", f"{H[1][:7]}..") == [H[3], H[2]]
    assert "the last tags are v2.0, v1.0" in dsearch("changes", "v1.0..v3.0", exits=2).stderr
    assert "nor a tag that is held" in dsearch("x", "--since", "v3.0", exits=2).stderr
    assert "two dots" in dsearch("changes", "v1.0...v2.0", exits=2).stderr


def test_an_annotated_tag_can_move_and_go(dsearch):
    def annotated(first_rows, commit, day):
        log = f"- Log {'-' * 65}\n     new {H[3][:7]} Only the tag's text\n{'-' * 71}\n"
        return ref_mail("annotated tag", "v1.0", f"{first_rows} tagging {commit} (commit)\n\n{log}", day=day)

    dsearch.load(ADDED, EDITED, REMOVED, annotated(f"      at {H[7][:7]} (tag)\n", H[1], 5))
    assert releases(dsearch) == ["v1.0", None, None]
    dsearch.load(annotated(f"    from {H[7][:7]} (tag)\n      to {H[8][:7]} (tag)\n", H[2], 6))
    assert releases(dsearch) == ["v1.0", "v1.0", None]
    dsearch.load(ref_mail("annotated tag", "v1.0", "*** WARNING: tag v1.0 was deleted! ***\n", day=7))
    assert releases(dsearch) == [None] * 3


def test_nothing_is_guessed_about_a_branch_whose_start_no_mail_gives(dsearch):
    created = ref_mail("branch", "1.x", f"      at {H[5][:7]} Bump\n     new {H[5][:7]} Bump\n", day=2.5)
    dsearch.load(
        ADDED, EDITED, created, REMOVED, tag_mail("v1.0", H[5], day=8), tag_mail("v2.0", H[3], day=9)
    )
    assert releases(dsearch) == [None, None, "v2.0"]
    assert "does not tell whether 2 commits are in this range" in dsearch("changes", "v1.0..v2.0").stdout


def test_other_mailers_tell_of_tags_too(dsearch):
    pushed = post_receive(f"{LOG_ENTRY}\n{DIFF}")
    intro = pushed.partition(b"\n\n")[2].partition(b"The branch")[0].decode()
    tagged = f"{intro}The tag, v2.0 has been created\n        at  {HASH} (commit)\n"
    dsearch.load(pushed, envelope(tagged, subject="[SCM] widgets tag v2.0 created", date=on_day(1)))
    assert releases(dsearch) == ["v2.0"]
    notice = f"The signed tag 'v1.0' was created pointing to:\n\n {HASH[:7]}... Rename the gear\n"
    dsearch.load(envelope(notice, subject="[widgets] Created tag 'v1.0'", date=on_day(2)))
    assert releases(dsearch) == ["v1.0"]


@pytest.mark.parametrize("verb", ["discard", "omit"])
def test_a_commit_that_a_force_push_discarded_decides_nothing(dsearch, verb):
    dsearch.load(ADDED)
    dsearch("watch", "add", "gear_ratio")
    assert dsearch.load(REMOVED, summary_mail((verb, H[3], "Edit"), date=on_day(4))).stdout == ""
    text = dsearch("gear_ratio").stdout
    assert "is present" in text.partition("\n")[0]
    assert f"{H[3][:10]} (discarded)" in text
    assert pick(dsearch.records("gear_ratio"), "verdict", "discarded") == [
        ("removed", True),
        ("added", False),
    ]
    assert pick(dsearch.records("changes"), "verdict") == [("added",)]
    again = summary_mail(("from", H[1], "Edit"), ("new", H[3], "Edit"), date=on_day(5))
    assert "removed  gear_ratio" in dsearch.load(again).stdout
    assert "was removed" in dsearch("gear_ratio").stdout


def test_changes_follows_the_default_branch_unless_told_otherwise(dsearch):
    dsearch.load(ADDED, step(2, GEAR, "", branch="idea"))
    text = dsearch("changes").stdout
    assert "gear_ratio added" in text
    assert "1 commit of another branch is left out." in text
    assert "gear_ratio removed" in dsearch("changes", "--branch", "idea").stdout


def test_a_clone_shows_what_no_mail_told_and_no_later_mail_takes_it_away(dsearch, tmp_path):
    made = Repository(tmp_path / "clone")
    made.write("gear.py", GEAR)
    first = made.commit()
    made.write("other.py", "x = 1\n")
    last = made.commit()
    made.git("tag", "v1.0")
    dsearch.load(
        commit_mail(file_diff("gear.py", None, GEAR), commit=first, branch="idea", date=on_day(1)),
        step(2, GEAR, ""),
        commit_mail(file_diff("other.py", None, "x = 1\n"), commit=last, date=on_day(3)),
    )
    assert "Recorded 1 tag." in dsearch("fill", made.folder).stderr
    dsearch.load(tag_mail("v0.1", last, day=9), tag_mail("v1.0", H[7], day=9))
    assert dsearch("gear_ratio").stdout.startswith("gear.gear_ratio is present, since v1.0.")
    assert pick(dsearch.records("gear_ratio", "--branch", "main"), "discarded", "release") == [
        (True, None),
        (False, "v1.0"),
    ]
    made.git("tag", "--delete", "v1.0")
    made.git("tag", "v0.9", first)
    dsearch("fill", made.folder)
    assert releases(dsearch)[0] == "v0.9"


def test_a_commit_is_not_discarded_while_another_branch_has_it(dsearch):
    dsearch.load(ADDED, REMOVED, summary_mail(("discard", H[3], "Edit"), branch="junk", date=on_day(4)))
    assert "was removed" in dsearch("gear_ratio").stdout
    kept = ref_mail("branch", "2.x", f"      at {H[3][:7]} Edit\n", day=5)
    dsearch.load(kept, summary_mail(("omit", H[3], "Edit"), date=on_day(6)))
    text = dsearch("gear_ratio").stdout
    assert "is present" in text and "discarded" not in text


def test_a_floating_tag_is_no_release(dsearch):
    dsearch.load(
        ADDED,
        REMOVED,
        *(tag_mail(name, H[3], day=5) for name in ("v1", "v1.5.0")),
        tag_mail("v1.1.0", H[1], day=4),
    )
    assert releases(dsearch) == ["v1.1.0", "v1.5.0"]


def test_a_fill_settles_a_false_discard_and_a_narrower_clone_loses_no_tag(dsearch, tmp_path):
    made = Repository(tmp_path / "widgets")
    made.write("gear.py", GEAR)
    first = made.commit()
    made.git("tag", "v1.0")
    made.write("gear.py", "")
    last = made.commit()
    made.git("checkout", "-b", "2.x")
    made.commit()
    made.git("tag", "v2.0")
    dsearch("fill", "--all", made.folder)
    dsearch.load(summary_mail(("discard", last, "Edit"), date=on_day(9)))
    made.git("clone", "--single-branch", "--no-local", "--branch=main", ".", tmp_path / "narrow")
    dsearch("fill", tmp_path / "narrow")
    assert pick(dsearch.records("gear_ratio"), "commit", "discarded", "release") == [
        (last, False, "v2.0"),
        (first, False, "v1.0"),
    ]


def test_a_clone_never_joins_a_repository_that_only_has_its_name(dsearch, tmp_path):
    made = Repository(tmp_path / "widgets")
    made.commit()
    dsearch.load(ADDED)
    assert "give this one's name with --repo" in dsearch("fill", "--all", made.folder, exits=2).stderr
    dsearch("fill", "--all", made.folder, "--repo", "cogs")
    assert (
        "held as 'cogs', not as 'cog'"
        in dsearch("fill", "--all", made.folder, "--repo", "cog", exits=2).stderr
    )
