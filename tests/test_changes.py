"""`dsearch changes` and `dsearch show` on source."""

from tests.command import pick
from tests.mails import commit_mail, fake_hash, file_diff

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
    assert dsearch("changes", "--format", "csv").stdout.split("\n")[0].endswith(",url,name,kind")
    assert "No change" in dsearch("changes", "--since", "2026", exits=1).stdout


def test_text_gives_what_became_of_each_name(dsearch):
    dsearch.load(*MAILS)
    text = dsearch("changes").stdout
    assert "Symbols renamed (1)\n  2025-03-04  spin -> turn  gear.py\n" in text
    assert "mesh  gear.py\n      - def mesh(x=1):\n      + def mesh(x=2):\n" in text
    assert "Symbols added and removed again (1)\n  2025-05-01  brief" in text
    assert "Symbols added (" not in text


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
