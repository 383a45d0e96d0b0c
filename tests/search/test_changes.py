"""`dsearch changes` and `dsearch show` on source."""

from itertools import pairwise

from tests.support.command import pick
from tests.support.mails import commit_mail, fake_hash, file_diff, mbox

OLD = "def spin(a):\n    pass\n\n\n\ndef wobble():\n    return 1\n\n\n\ndef mesh(x=1):\n    local = 1\n"
NEW = "def turn(a):\n    pass\n\n\n\n\n\n\ndef mesh(x=2):\n    local = 2\n"
MAILS = [
    commit_mail(file_diff("gear.py", OLD, NEW), file_diff("guide.md", None, "Hello\n"), commit=fake_hash(1)),
    commit_mail(
        file_diff("cog.py", "", "def brief():\n"), commit=fake_hash(2), date="2025-04-01T00:00:00+00:00"
    ),
    commit_mail(
        file_diff("cog.py", "def brief():\n", ""), commit=fake_hash(3), date="2025-05-01T00:00:00+00:00"
    ),
]


def test_changes_lists_declared_things_and_not_every_word(dsearch):
    dsearch.load(*MAILS)
    assert pick(
        dsearch.records("changes", "--until", fake_hash(1)), "name", "kind", "verdict", "replaced_by"
    ) == [
        ("mesh", "symbol", "changed", None),
        ("spin", "symbol", "removed", "turn"),
        ("turn", "symbol", "added", None),
        ("wobble", "symbol", "removed", None),
        ("guide.md", "page", "added", None),
    ]
    assert (
        dsearch("changes", "--format", "csv")
        .stdout.split("\n")[0]
        .endswith(",url,name,kind,disputed,discarded,from_clone,old_path,qualified_name,public,release")
    )
    assert "No change" in dsearch("changes", "--since", "2026", exits=1).stdout


def test_text_gives_what_became_of_each_name(dsearch):
    dsearch.load(*MAILS)
    text = dsearch("changes").stdout
    assert "function gear.spin renamed to gear.turn\n" in text
    assert "gear.mesh: default of x changed\n      - def mesh(x=1)\n      + def mesh(x=2)\n" in text
    assert "brief" not in text


def test_show_gives_each_file_with_its_lines(dsearch):
    dsearch.load(*MAILS)
    text = dsearch("show", fake_hash(1)[:7]).stdout
    assert "added   guide.md  +1 -0\n    + Hello\n" in text
    assert "Real changes: 2 files." in text
    assert "No commit abcdef12 is held" in dsearch("show", "abcdef12", exits=1).stdout


def test_parameters_on_their_own_lines_and_overloads_are_changes(dsearch):
    python = "def load(\n    path: {},\n):\n    call(\n        {},\n    )\n"
    overloads = file_diff("a.h", "void Run(int a);\nvoid Run(long a);\n", "void Run(int a);\n")
    dsearch.load(
        commit_mail(overloads, file_diff("a.py", python.format("str", 1), python.format("bytes", 2)))
    )
    assert pick(dsearch.records("changes"), "name", "verdict", "before", "after") == [
        ("Run", "changed", "void Run(long a);", None),
        ("load", "changed", "path: str,", "path: bytes,"),
    ]


def test_a_rename_is_kept_when_the_old_path_is_used_again(dsearch):
    rename = "diff --git a/a.md b/b.md\nrename from a.md\nrename to b.md\n"
    again = commit_mail(file_diff("a.md", None, "new\n"), date="2025-04-01T00:00:00+00:00")
    dsearch.load(commit_mail(rename, stat=" a.md => b.md | 0\n 1 file changed\n"), again)
    assert "a.md -> b.md\n\nPages added (1)\n  2025-04-01  a.md\n" in dsearch("changes").stdout


def edits(path, *versions):
    return [
        commit_mail(
            file_diff(path, old, new), commit=fake_hash(f"{path}{day}"), date=f"2025-04-0{day}T00:00:00+00:00"
        )
        for day, (old, new) in enumerate(pairwise(versions), 1)
    ]


def test_a_change_that_was_wholly_undone_is_told_apart(dsearch):
    signature = "def {}(\n    a: {},\n    b: {},\n):\n".format
    target = ".. function:: shifted\n"
    dsearch.load(
        *edits("a.py", "def undone(x):\n", "def undone(y):\n", "def undone(x):\n"),
        *edits("b.py", "def back(x):\n", "\n", "def back(x):\n"),
        *edits("c.py", *(signature("half", a, b) for a, b in (("long", "x"), ("short", "y"), ("long", "y")))),
        *(
            commit_mail(file_diff(old, target, None), file_diff(new, None, target), commit=fake_hash(old))
            for old, new in pairwise(("x.rst.txt", "y.rst.txt", "z.rst.txt"))
        ),
        *edits("d.py", *(f"def order(\n{names}):\n" for names in (" a,\n b,\n", " b,\n", " b,\n a,\n"))),
        *edits("back.md", "Old\n", None, "Old\n"),
        *edits("undone.md", "Old\n", "New\n", "Old\n"),
        *edits("edited.md", "Old\n", "New\n", "Newer\n"),
    )
    breaking, other, *documentation, _ = dsearch("changes").stdout.split("\n\n")
    assert breaking.startswith("Breaking changes (1)") and "d.order: parameters reordered" in breaking
    assert other.startswith("Other changes (1)") and "c.half: type of b changed" in other
    sections = [part.split("\n") for part in documentation]
    assert {title: [line.split()[1] for line in lines if "2025" in line] for title, *lines in sections} == {
        "Symbols moved (1)": ["shifted"],
        "Pages removed and added again (1)": ["back.md"],
        "Pages changed (1)": ["edited.md"],
        "Pages changed and changed back (1)": ["undone.md"],
    }


def test_a_long_wait_is_announced(dsearch):
    dsearch.load(mbox(*(commit_mail(file_diff("a.md", "", "x\n"), commit=fake_hash(n)) for n in range(2001))))
    assert "Reading 2,001 commits" in dsearch("changes").stderr
    assert not dsearch("changes", "-n", 5).stderr
