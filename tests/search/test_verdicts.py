"""Symbols in files that people write, and what a cut or a lost indent does to a verdict."""

import pytest

from bench.gitbox import clip
from tests.support.library import judge_edit, records_of
from tests.support.mails import commit_mail, cut_before, file_diff, strip_whitespace

FILLER = " word" * 120


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("a\n", "a\nuse(gear)\n", ("added", 1, 0, False)),
        ("a\ndef gear():\n", "a\n", ("removed", 0, 1, True)),
        ("def gear(a=1):\n", "def gear(a=2):\n", ("changed", 1, 1, True)),
        ("gear + gear\n", "    gear + gear\n", ("moved", 2, 2, False)),
        ("gear()\na\nb\nc\n", "a\nb\nc\ngear()\n", ("moved", 1, 1, False)),
        ("gear()\ngear()\nx\n", "x\n  gear()\n", ("removed", 1, 2, False)),
    ],
)
def test_what_is_left_after_cancelling_is_the_verdict(old, new, expected):
    record = judge_edit("a.py", old, new, "gear")
    assert (record.verdict, record.plus, record.minus, record.declared) == expected


def test_context_and_longer_words_never_count():
    assert judge_edit("a.py", "gear\nold\n", "gear\ngears my_gear gear2\n", "gear") is None


def test_deleting_a_call_does_not_read_as_the_end_of_the_symbol(dsearch):
    dsearch.load(commit_mail(file_diff("a.py", "x\n  gear(1)\n  gear(gear)\n", "x\n")))
    assert dsearch("gear").stdout.startswith("2025-03-04  3 uses removed  gear ")


def test_a_definition_that_changes_files_is_one_move(dsearch):
    body = "def gear():\n    pass\n"
    dsearch.load(commit_mail(file_diff("a.py", body, "from b import gear\n"), file_diff("b.py", None, body)))
    assert dsearch.below_summary("gear").startswith("2025-03-04  moved  gear ")


def test_the_declaration_decides_over_uses(dsearch):
    dsearch.load(commit_mail(file_diff("z.py", "def gear():\n", ""), file_diff("NEWS", "", "gear is gone\n")))
    assert dsearch.below_summary("gear").startswith("2025-03-04  removed  gear ")
    assert "z.py and 1 more file" in dsearch("gear").stdout


@pytest.mark.parametrize(
    ("old", "new", "replacement"),
    [
        ("def gear(a):\n    pass\n", "def cog(a):\n    pass\n", "cog"),
        ("gear = 1\naxle = 2\n", "new_gear = 1\nnew_axle = 2\n", "new_gear"),
        ("gear(1)\nx\ngear(2)\ny\n", "parts.cog(1)\nx\nparts.cog(2)\nz\n", "parts.cog"),
        ("def gear():\n    return spin(1)\n", "def paint():\n    raise Error\n", None),
        ("gear(1)\n", "cog(2)\n", None),
        ("gear(1)\na\nb\nc\nx\ngear(1)\n", "a\nb\nc\ny\n  gear(1)\n", None),
        ("gear(1)\nx\ngear(2)\n", "cog(1)\nx\naxle(2)\n", None),
    ],
)
def test_a_replacement_is_named_only_where_the_diff_shows_it(old, new, replacement):
    record = judge_edit("a.py", old, new, "gear")
    assert (record.verdict, record.replaced_by) == ("removed", replacement)


def test_a_cut_inside_the_file_makes_a_removal_unknown_unless_the_file_was_deleted():
    edit = cut_before(commit_mail(file_diff("a.py", "gear(1)\n", "gear(2)\n")), "+gear")
    deletion = cut_before(commit_mail(file_diff("a.py", "gear(1)\nrest\n", None)), "-rest")
    assert [(r.verdict, r.complete) for r in records_of([edit], "gear")] == [("unknown", False)]
    assert [(r.verdict, r.complete) for r in records_of([deletion], "gear")] == [("removed", False)]


def clipped(old, new, path="a.js"):
    return commit_mail("\n".join(map(clip, file_diff(path, old, new).split("\n"))))


def test_lines_that_differ_only_past_the_clip_are_unknown_and_fold_in_text(dsearch):
    dsearch.load(clipped(f"gear{FILLER} old", f"gear{FILLER} new"))
    assert [(r["verdict"], r["complete"]) for r in dsearch.records("gear")] == [("unknown", True)]
    assert dsearch("gear").stdout.split("\n")[0].endswith("past the end of clipped lines (--diff shows them)")


def test_a_symbol_pushed_past_the_clip_is_not_removed():
    mail = clipped(f"start of it all gear{FILLER}", f"start of it all{' other' * 100} gear")
    assert [record.verdict for record in records_of([mail], "gear")] == ["unknown"]
    mail = clipped(f"start of it all gear{FILLER}", f"start of it all{FILLER}")
    assert [record.verdict for record in records_of([mail], "gear")] == ["removed"]


def test_the_stump_before_a_clip_is_no_symbol_but_an_authors_dots_are_no_clip():
    mail = clipped("", "x" * 487 + " gearbox and more words")
    assert b" gear [...]" in mail
    assert records_of([mail], "gear") == []
    assert judge_edit("a.md", "", "see gear [...]", "gear").verdict == "added"


def stripped_verdict(old, new, symbol):
    records = records_of([strip_whitespace(commit_mail(file_diff("a.md", old, new)))], symbol)
    return [record.verdict for record in records]


def test_a_bullet_in_stripped_context_is_not_a_removal():
    old, new = "- kept_one\n- speed is 10\n- kept_two\n", "- kept_one\n- speed is 20\n- kept_two\n"
    assert [stripped_verdict(old, new, word) for word in ("kept_one", "kept_two", "speed")] == [
        [],
        [],
        ["changed"],
    ]


def test_a_stripped_line_that_stays_open_is_unknown():
    assert stripped_verdict("- alpha\n  beta\n", "- alpha\n", "beta") == ["unknown"]
    assert stripped_verdict("- alpha\n+ beta\nold\n", "- alpha\n+ beta\nolder\n", "alpha") == ["unknown"]


def test_a_call_that_is_assigned_to_part_of_its_name_is_only_a_use():
    assert not judge_edit("a.py", "config = load_config()\n", "", "load_config").declared


def test_a_bullet_that_resembles_an_added_line_does_not_hide_the_real_removal():
    old, new = (
        "- alpha works on Linux\nold_flag ends it\n",
        "- alpha works on Linux\n- gamma works on Linux\n",
    )
    assert stripped_verdict(old, new, "old_flag") == stripped_verdict(old, new, "alpha") == ["unknown"]


def copy_diff(source, path, old, new):
    return file_diff(path, old, new).replace("\nindex", f"\ncopy from {source}\ncopy to {path}\nindex", 1)


def test_what_a_copy_leaves_out_is_not_removed(dsearch):
    dsearch.load(commit_mail(copy_diff("a.py", "b.py", "def run_left():\n", "def run_right():\n")))
    assert dsearch.below_summary("run_left").startswith("2025-03-04  left out of a copy  run_left")
    assert "b.py (copied from a.py)" in dsearch("run_right").stdout
    assert [(r["name"], r["verdict"]) for r in dsearch.records("changes")] == [("run_right", "added")]


def test_what_a_copy_keeps_of_an_emptied_file_has_moved(dsearch):
    old = "class Engine:\n\n\n\n\nNAME = 1\n"
    dsearch.load(
        commit_mail(
            file_diff("a.py", old, "\n\n\n\nNAME = 1\n"), copy_diff("a.py", "b.py", old, old[:-2] + "2\n")
        )
    )
    assert dsearch.below_summary("Engine").startswith("2025-03-04  moved  Engine")
    assert dsearch.records("changes")[0]["verdict"] == "moved"


def test_a_definition_that_enters_a_cut_file_has_moved_and_one_that_may_have_says_so(dsearch):
    diffs = (
        file_diff("a.py", "def gear():\ndef cog():\n", ""),
        file_diff("b.py", "x\n", "x\ndef gear():\ndef cog():\n"),
    )
    dsearch.load(cut_before(commit_mail(*diffs), "+def cog"))
    assert dsearch.below_summary("gear").startswith("2025-03-04  moved  gear")
    assert "it may have moved to one of 1 unseen file" in dsearch("cog").stdout


def test_folded_commits_do_not_crowd_out_a_real_change(dsearch):
    folded = [clipped(f"gear{FILLER} {number}", f"gear{FILLER} x", f"{number}.js") for number in range(21)]
    dsearch.load(
        *folded, commit_mail(file_diff("a.py", "def gear():\n", ""), date="2020-01-01T00:00:00+00:00")
    )
    assert dsearch.below_summary("gear").startswith("2020-01-01  removed  gear")
    assert "Long lines are clipped in 21 mails" in dsearch("absent", exits=1).stdout
