"""Each kind of gitbox mail, and what git can put in a diff."""

import pytest

from indexer.diff.diffstat import parse_row
from tests.support.command import pick
from tests.support.library import records_of
from tests.support.mails import (
    commit_mail,
    cut_before,
    envelope,
    fake_hash,
    file_diff,
    intro,
    strip_whitespace,
    summary_mail,
)

FIRST, SECOND, THIRD = map(fake_hash, "abc")
EDIT = file_diff("gear.py", "old_gear = 1\n", "new_gear = 1\n")


def files_of(mail):
    return [(r.path, r.verdict, r.plus, r.minus, r.complete) for r in records_of([mail])]


def test_a_push_of_several_commits_keeps_its_order_and_leaves_no_gap(dsearch):
    mails = [
        commit_mail(
            EDIT, commit=commit, subject=f"(widgets) 0{at}/02: Edit", date="2025-03-04T10:00:06+00:00"
        )
        for at, commit in enumerate((SECOND, FIRST), 1)
    ]
    summary = summary_mail(("from", THIRD, "Old tip"), ("new", SECOND, "Edit"), ("new", FIRST, "Edit"))
    dsearch.load(summary)
    assert "2 commits were announced without a diff" in dsearch("new_gear", exits=1).stdout
    dsearch.load(*mails)
    posted = "2025-03-04T10:00:05Z"
    assert pick(dsearch.records("new_gear"), "commit", "date") == [(FIRST, posted), (SECOND, posted)]
    assert dsearch("new_gear").stdout.endswith("2 changes in 2 commits, 2025-03-04.\n")


def test_a_known_commit_pushed_alone_gets_the_summarys_files(dsearch):
    dsearch.load(
        summary_mail(
            ("from", FIRST, "Old"), ("add", SECOND, "Fix"), stat=" gear.py | 2 +-\n 1 file changed\n"
        )
    )
    assert pick(dsearch.records("gear.py"), "commit", "verdict", "complete") == [
        (SECOND[:7], "changed", False)
    ]
    assert "the commit was announced without a diff" in dsearch(SECOND).stdout


def test_a_commit_on_two_branches_and_lists_is_one_event():
    mails = [
        commit_mail(EDIT, commit=FIRST),
        commit_mail(EDIT, commit=FIRST, branch="v1", to="dev@widgets.example.org"),
    ]
    (record,) = records_of([*mails, summary_mail(("add", FIRST, "Edit"), branch="v2")], "new_gear")
    assert (record.branch, record.list) == (
        "main v1 v2",
        "commits@widgets.example.org dev@widgets.example.org",
    )


def test_discarded_commits_and_tags_announce_nothing(dsearch):
    tag = envelope(
        intro("a change").replace("branch main", "annotated tag v1") + "\n      at 1234567 (tag)\n",
        subject="tag",
    )
    assert (
        "0 not understood"
        in dsearch.load(tag, summary_mail(("discard", FIRST, "Oops"), ("omit", SECOND, "No"))).stderr
    )
    assert "no commits" in dsearch("status").stdout


def test_a_merge_counts_only_lines_that_differ_from_all_parents(dsearch):
    body = (
        f"{intro()}commit {FIRST}\nMerge: 1111111 2222222\nAuthor: Ada <ada@example.org>\n\n    Merge\n\n"
        " axle.py | 9 +++\n gear.py | 3 ++-\n 2 files changed\n\ndiff --cc gear.py\n"
        "index 1111111,2222222..3333333\n"
        "--- a/gear.py\n+++ b/gear.py\n@@@ -1,3 -1,3 +1,3 @@@\n  kept\n+ theirs\n -ours\n--dropped\n++fused\n"
    )
    dsearch.load(envelope(body, subject="(widgets) 01/01: Merge"))
    assert pick(dsearch.records("fused") + dsearch.records("dropped"), "verdict") == [
        ("added",),
        ("removed",),
    ]
    for query in ("theirs", "ours", "axle.py"):
        assert dsearch(query, exits=1).stdout.endswith("No change in 1 commit, 2025-03-04.\n")
    assert pick(dsearch.export(), "path", "plus") == [("axle.py", ""), ("gear.py", "1")]


def test_files_that_change_without_a_hunk():
    diffs = (
        "diff --git a/old name.c b/new name.c\nsimilarity index 100%\n"
        "rename from old name.c\nrename to new name.c\n"
        "diff --git a/logo.png b/logo.png\nindex 1111111..2222222 100644\n"
        "Binary files a/logo.png and b/logo.png differ\n"
        "diff --git a/run b/c b/run b/c\nold mode 100644\nnew mode 100755\n"
        'diff --git "a/caf\\303\\251" "b/caf\\303\\251"\ndeleted file mode 100644\nindex e69de29..0000000\n'
    )
    stat = (
        " old name.c => new name.c | 0\n logo.png | Bin 1 -> 2 bytes\n run b/c | 0\n"
        ' "caf\\303\\251" | 0\n 4 files changed\n'
    )
    assert files_of(commit_mail(diffs, stat=stat)) == [
        ("café", "removed", 0, 0, True),
        ("logo.png", "changed", 0, 0, True),
        ("new name.c", "moved", 0, 0, True),
        ("run b/c", "changed", 0, 0, True),
    ]


@pytest.mark.parametrize("save", [bytes, strip_whitespace])
def test_quoted_patches_footers_and_dashes_are_not_taken_for_the_diff(save):
    quoted = "".join(
        f"\n    {line}" for line in ("", "---", " x.c | 2 +-", " 1 file changed", *EDIT.split("\n"))
    )
    mail = commit_mail(file_diff("a.sql", "-- note\nx\n", "++ i\nx\n"), title=f"Fix{quoted}", subject="Fix")
    footer = b"\n-- \nTo stop receiving notification emails like this one, please contact\nada@example.org.\n"
    assert files_of(save(mail + footer)) == [("a.sql", "changed", 1, 1, True)]


@pytest.mark.parametrize("save", [bytes, strip_whitespace])
@pytest.mark.parametrize(
    ("cut_at", "second"),
    [
        ("diff --git a/b.py", ("b.py", "changed", None, None, False)),
        ("@@ -1,2", ("b.py", "changed", None, None, False)),
        ("+three", ("b.py", "changed", 0, 1, False)),
    ],
)
def test_a_cut_mail_keeps_what_came_before_and_names_the_rest(save, cut_at, second):
    diffs = [
        file_diff("a.py", "x\n", "y\n"),
        file_diff("b.py", "one\ntwo\n", "one\nthree\n"),
        file_diff("c.py", None, "z"),
    ]
    rest = ("c.py", "changed", None, None, False)
    assert files_of(save(cut_before(commit_mail(*diffs), cut_at))) == [
        ("a.py", "changed", 1, 1, True),
        second,
        rest,
    ]


def test_a_mail_cut_inside_its_diffstat_counts_as_cut(dsearch):
    dsearch.load(cut_before(commit_mail(EDIT, file_diff("cog.py", "a", "b")), " cog.py"))
    assert "1 mail was cut short: 1 file has no diff" in dsearch("new_gear", exits=1).stdout


@pytest.mark.parametrize(
    ("row", "old", "new"),
    [
        (" src/{a => b}/x.c | 2 +-", "src/a/x.c", "src/b/x.c"),
        (" src/{ => b}/x.c | 0", "src/x.c", "src/b/x.c"),
        (" .../{a.c => b.c}   |  2 +-", ".../a.c", ".../b.c"),
        (" ...ong_name.c => short.c} | 2 +-", "", "...short.c"),
        (" ...ructtvm_1_1X.html | 82 -", "", "...ructtvm_1_1X.html"),
        (" a | b.txt | 1 +", "", "a | b.txt"),
    ],
)
def test_diffstat_names(row, old, new):
    assert (parse_row(row).old_path, parse_row(row).path) == (old, new)


def test_a_diffstats_arrow_is_a_copy_when_the_old_file_stays():
    stat = " a.md | 1 +\n a.md => b.md | 1 +\n c.md => d.md | 0\n 3 files changed\n"
    mail = cut_before(commit_mail(EDIT, stat=stat), "diff --git")
    assert [[r.replaced_by for r in records_of([mail], page)] for page in ("a.md", "c.md")] == [
        [None],
        ["d.md"],
    ]


@pytest.mark.parametrize("ending", [b" \n", b"\r\n"])
def test_stray_white_space_on_some_lines_changes_nothing(ending):
    mail = commit_mail(EDIT, "diff --git a/é b/é\nold mode 100644\nnew mode 100755\n")
    head, _, body = mail.partition(b"\n\n")
    assert records_of([head + b"\n\n" + body.replace(b"\n", ending) + b"\n\n"]) == records_of([mail])
