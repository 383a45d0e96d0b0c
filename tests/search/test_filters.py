"""A filter chooses among the records. It never changes what they, or their event, say."""

import pytest

from search import BadQuery, Query
from tests.support.command import pick
from tests.support.library import history_of, judge_edit, records_of
from tests.support.mails import commit_mail, fake_hash, file_diff

CLASS = "class Target {\n  Target* parent;\n};\n"
MOVE = commit_mail(
    file_diff("include/build.h", CLASS + "void Build(Target a);\n", ""),
    file_diff("target/target.h", None, CLASS),
    file_diff("src/use.cc", "Run(Target());\n", ""),
)


def test_lines_that_change_files_are_moved_in_the_records_under_any_filter(dsearch):
    dsearch.load(MOVE)
    assert pick(dsearch.records("Target"), "path", "verdict") == [
        ("include/build.h", "moved"),
        ("src/use.cc", "removed"),
        ("target/target.h", "moved"),
    ]
    assert dsearch.records("Target", "--path", "include", "--verdict", "removed", exits=1) == []
    assert len(dsearch.records("Target", "--path", "include", "--verdict", "moved")) == 1
    for filters in ([], ["--path", "include"], ["--verdict", "removed"], ["--exclude", "*.h"]):
        assert "2025-03-04  moved  Target " in dsearch("Target", *filters).stdout
    assert "from include/build.h to target/target.h and 1 more file" in dsearch("Target").stdout
    assert "src/use.cc (removed here)" in dsearch("Target", "--path", "src").stdout
    assert ("Target", "moved") in pick(dsearch.records("changes", "--path", "include"), "name", "verdict")


def test_a_line_that_left_three_files_and_entered_one_has_left_two():
    diffs = [file_diff(path, "def run():\n", "") for path in ("a/x.py", "a/y.py", "a/z.py")]
    records = records_of([commit_mail(*diffs, file_diff("b/y.py", "", "def run():\n"))], "run")
    assert [record.verdict for record in records] == ["removed", "moved", "removed", "moved"]


def test_before_and_after_come_from_one_edit(dsearch):
    dsearch.load(commit_mail(file_diff("a.py", "gear(1)\n", ""), file_diff("b.py", "", "spin = gear\n")))
    text = dsearch("gear").stdout
    assert ("- gear(1)" in text, "+ spin = gear" in text) == (True, False)
    old, new = "drop(gear)\na\nb\nspeed = gear + 1\n", "a\nb\nspeed = gear * 2\nc\n"
    for text in ("gear", None):
        record = judge_edit("a.txt", old, new, text)
        assert (record.before, record.after) == ("speed = gear + 1", "speed = gear * 2")
    apart = judge_edit("a.txt", "drop(gear)\na\nb\n", "a\nb\nimport gear\n", "gear")
    assert (apart.verdict, apart.before, apart.after) == ("changed", "drop(gear)", None)


def test_lines_with_bytes_that_are_not_utf8_are_never_taken_as_equal(dsearch):
    mail = commit_mail(file_diff("a.py", "city = 'M1ller'\n", "city = 'M2ller'\n"))
    dsearch.load(mail.replace(b"M1", b"M\xfc").replace(b"M2", b"M\xf6"))
    assert pick(dsearch.records("city") + dsearch.records("changes"), "verdict") == [("changed",)] * 2


def test_a_commit_as_a_bound_splits_its_second(dsearch):
    dsearch.load(*(commit_mail(file_diff("a.py", "", f"gear({n})\n"), commit=fake_hash(n)) for n in range(3)))
    first, middle, last = (record["commit"] for record in dsearch.records("gear", "--first"))
    assert pick(dsearch.records("gear", "--until", middle), "commit") == [(middle,), (first,)]
    assert pick(dsearch.records("gear", "--since", middle), "commit") == [(last,), (middle,)]


def test_changes_finds_a_file_that_was_renamed_away_and_noise(dsearch):
    rename = "diff --git a/old/a.md b/new/a.md\nrename from old/a.md\nrename to new/a.md\n"
    listing = (f'<span class="lineno">{number}</span>turn();\n' for number in (1, 2))
    dsearch.load(
        commit_mail(rename, stat=" {old => new}/a.md | 0\n 1 file changed\n"),
        commit_mail(file_diff("api/a_8h_source.html", *listing)),
    )
    assert "old/a.md -> new/a.md" in dsearch("changes", "--path", "old").stdout
    assert pick(dsearch.records("changes", "--verdict", "noise"), "name") == [("api/a_8h_source.html",)]
    assert pick(dsearch.records("changes"), "name") == [("new/a.md",)]


@pytest.mark.parametrize(
    "command", [["gear"], ["export"], ["changes"], ["show", fake_hash(1)], ["watch", "add", "x"]]
)
def test_a_filter_that_can_match_nothing_says_so_and_blanks_do_not_count(dsearch, command):
    dsearch.load(commit_mail(file_diff("a.py", "", "def gear():\n"), commit=fake_hash(1)))
    right = {"repo": "widgets", "branch": "main", "list": "commits@widgets.example.org"}
    right |= {"author": "ada", "path": "a.py", "since": "2025"}
    done = dsearch(
        *command,
        "--verdict= Added",
        "--verdict=changed ",
        *(word for name, value in right.items() for word in (f"--{name}", f" {value} ")),
    )
    assert " is held" not in done.stdout + done.stderr
    wrong = [f"--{name}=nope" for name in ("repo", "branch", "list", "author", "path")]
    done = dsearch(*command, "--repo=widgets", *wrong, exits=None)
    assert (done.stdout + done.stderr).count("'nope'") == 5
    assert "No repository 'nope' is held, only: widgets." in done.stdout + done.stderr


@pytest.mark.parametrize(
    "query",
    [
        Query("gear", paths="docs"),
        Query("gear", repos=(1,)),
        Query("gear", verdicts=("gone",)),
        Query("gear", read_as="file"),
        Query("gear", since=2025),
        Query("gear", limit=-1),
        Query("gear", noise="no"),
        Query(7),
        None,
    ],
)
def test_the_api_refuses_a_bad_query(query):
    with history_of(MOVE) as history:
        for call in (history.search, history.export, history.changes):
            with pytest.raises(BadQuery):
                call(query)


@pytest.mark.parametrize(
    ("first", "second", "verdicts"),
    [
        (
            ("a.py", "gear = True\n", "gear = False\n"),
            ("b.py", "gear = False\n", "gear = True\n"),
            ["changed"] * 2,
        ),
        (("a.py", "def gear():\n", ""), ("news.md", "", "def gear():\n"), ["removed", "added"]),
        (
            ("a.py", "class A:\n    def gear(self):\n", "class A:\n"),
            ("b.py", "class B:\n", "class B:\n    def gear(self):\n"),
            ["removed", "added"],
        ),
    ],
)
def test_equal_lines_in_two_files_are_not_always_a_move(first, second, verdicts):
    records = records_of([commit_mail(file_diff(*first), file_diff(*second))], "gear")
    assert [record.verdict for record in records] == verdicts
