"""`dsearch changes` as release notes, on real git histories."""

import re

import pytest

from bench.gitbox import history_as_mails
from search import History, Query
from search.notes import sharing
from tests.support.command import pick
from tests.support.mails import commit_mail, cut_before, file_diff
from tests.support.repository import Repository

BODY = "".join(f"    part_{number} = measure(size, {number})\n" for number in range(12))
LOOK_ALIKES = (
    "    def run(self):\n        wait(\n            self.limit, timeout=3\n        )\n"
    "    class Inner:\n        def __init__(self):\n            self.depth = 3\n"
)
JAVA = "src/main/java/org/example/Gear.java"


def header(*members, name="Gear"):
    lines = "".join(f"{member}\n" for member in members)
    return f"namespace widgets {{\nclass {name} {{\n public:\n{lines}}};\n}}  // namespace widgets\n"


def java(*members):
    return (
        "package org.example;\npublic class Gear {\n"
        + "".join(f"    {member}\n" for member in members)
        + "}\n"
    )


def python(parameters):
    return (
        "class Gear:\n    def turn(\n        self,\n"
        + "".join(f"        {one},\n" for one in parameters.split())
        + "    ):\n        pass\n"
    )


def methods(template):
    return header(*(f"  void turn{number}({template} steps);" for number in range(6)))


STORIES = {
    "a parameter far below the name is now required": (
        {"w/gear.py": python("a b c d e=1")},
        {"w/gear.py": python("a b c d e")},
        [
            "method w.gear.Gear.turn: parameter e now required",
            "- def turn(self, a, b, c, d, e=1)",
            "+ def turn(self, a, b, c, d, e)",
        ],
    ),
    "parameters go, change places and change names": (
        {"w/g.py": "def a(x, y): pass\ndef b(x, y): pass\ndef c(x): pass\ndef d(x, **more): pass\n"},
        {"w/g.py": "def a(x): pass\ndef b(y, x): pass\ndef c(z): pass\ndef d(x, y=1, **more): pass\n"},
        [
            "a: parameter y removed",
            "b: parameters reordered",
            "c: parameter x renamed to z",
            "Other changes",
            "d: optional parameter y added",
        ],
    ),
    "a class is renamed with its members": (
        {"w/g.py": f"class Cog:\n    def turn(self):\n        pass\n{BODY}"},
        {"w/g.py": f"class Gear:\n    def turn(self):\n        pass\n{BODY}"},
        ["Breaking changes (1)", "class w.g.Cog renamed to w.g.Gear"],
    ),
    "a function moves to another module": (
        {"w/a.py": f"def mesh(size):\n{BODY}def stay(): pass\n", "w/b.py": "x = 1\n"},
        {"w/a.py": "def stay(): pass\n", "w/b.py": f"x = 1\ndef mesh(size):\n{BODY}"},
        ["Breaking changes (1)", "function w.a.mesh moved to w.b.mesh"],
    ),
    "a move that leaves an import breaks nothing": (
        {"w/a.py": f"def mesh(size):\n{BODY}", "w/b.py": "x = 1\n"},
        {"w/a.py": "from w.b import mesh\n", "w/b.py": f"x = 1\ndef mesh(size):\n{BODY}"},
        ["Other changes (1)", "w.a.mesh moved to w.b.mesh, and the old name still works"],
    ),
    "a move that leaves an import can still change the signature": (
        {"w/a.py": "class Gear:\n    def mesh(self, a): pass\n", "w/b.py": "x = 1\n"},
        {"w/a.py": "from .b import Gear\n", "w/b.py": "x = 1\nclass Gear:\n    def mesh(self): pass\n"},
        ["Breaking changes (1)", "w.a.Gear.mesh: parameter a removed"],
    ),
    "a name is exported through two private modules": (
        {
            "w/__init__.py": "from ._p import f\n",
            "w/_p/__init__.py": "from .c import f\n",
            "w/_p/c.py": "def f(a): pass\n",
        },
        {"w/_p/c.py": "def f(): pass\n"},
        ["Breaking changes (1)", "function w.f: parameter a removed"],
    ),
    "only the export of an unchanged definition goes": (
        {
            "w/__init__.py": "from ._p import K\n",
            "w/_p/__init__.py": "class K: pass\n",
            "w/_p/c.py": "x = 1\n",
        },
        {"w/__init__.py": "\n", "w/_p/c.py": "x = 2\n"},
        ["Breaking changes (1)", "class w.K no longer public"],
    ),
    "signatures that are easy to misread": (
        {
            "w/g.py": "def a(x=1 << 20, y=1): pass\ndef b(x=N > 1, y='a, b'): pass\n"
            "def c(x): pass\nclass D:\n    z = 1\n",
            "src/lib.rs": "pub fn pick<'a>(x: &'a str, y: u8) -> &'a str {\n}\n",
        },
        {
            "w/g.py": "def a(x=1 << 20): pass\ndef b(x=N > 1): pass\ndef c(x, /): pass\n"
            "class D:\n    z = 1\n    def __init__(self, need): pass\n",
            "src/lib.rs": "pub fn pick<'a>(x: &'a str) -> &'a str {\n}\n",
        },
        [
            "Breaking changes (5)",
            "pick: parameter y removed",
            "need added and required",
            "a: parameter y removed",
            "b: parameter y removed",
            "positional-only",
        ],
    ),
    "overloads in Python, and a script beside the package": (
        {"w/__init__.py": "def f(a): pass\n", "duties.py": "def lint(): pass\n"},
        {"w/__init__.py": "@overload\ndef f(a, b: int): ...\ndef f(a, b=None): pass\n", "duties.py": "\n"},
        ["Other changes (1)", "optional parameter b added", "1 other file"],
    ),
    "Java narrows a method": (
        {JAVA: java("public void a() { }", "public void b() { }")},
        {JAVA: java("protected void a() { }", "public final void b() { }")},
        ["Breaking changes (2)", "a: now protected", "b: now final"],
    ),
    "a module and a header move": (
        {"w/a.py": f"def mesh(size):\n{BODY}", "include/cog.h": methods("int")},
        {
            "w/a.py": None,
            "w/b.py": f"def mesh(size):\n{BODY}",
            "include/cog.h": None,
            "include/gear.h": methods("int"),
        },
        ["Breaking changes (2)", "header include/cog.h moved to include/gear.h", "module w.a moved to w.b"],
    ),
    "a package goes": (
        {"w/old/__init__.py": "from .a import mesh\n", "w/old/a.py": "def mesh(): pass\n"},
        {"w/old/__init__.py": None, "w/old/a.py": None},
        ["Breaking changes (1)", "module w.old removed, with a"],
    ),
    "a private module's name counts as its package offers it": (
        {"w/__init__.py": "from ._g import mesh\n", "w/_g.py": "def mesh(a): pass\ndef hidden(a): pass\n"},
        {"w/_g.py": "def mesh(): pass\ndef hidden(): pass\n"},
        ["Breaking changes (1)", "function w.mesh: parameter a removed", "1 private name"],
    ),
    "an override goes, and the base still has it": (
        {
            "w/g.py": "class A:\n    def turn(self): pass\n"
            "class B(A):\n    def turn(self): pass\n    def own(self): pass\n"
        },
        {"w/g.py": "class A:\n    def turn(self): pass\nclass B(A):\n    pass\n"},
        ["Breaking changes (1)", "method w.g.B.own removed: def own(self)"],
    ),
    "one edit to many declarations": (
        {"include/gear.h": methods("Count")},
        {"include/gear.h": methods("units::Count")},
        ["Breaking changes (1)", "in 6 declarations, types gain the prefix units::"],
    ),
    "C++ types, overloads and private members": (
        {
            "include/g.h": header(
                "  void a(int n);", "  void b(int n);", "  void b(char c);", " private:", "  int c();"
            )
        },
        {"include/g.h": header("  void a(long count);", "  void b(int steps);", " private:")},
        [
            "Breaking changes (2)",
            "widgets::Gear::a: type of count changed",
            "b overload removed: void b(char c)",
            "1 private name",
        ],
    ),
    "Java's modifiers": (
        {
            JAVA: java(
                "private int size;",
                "public int size() { }",
                "public void a() { }",
                "void b() { }",
                "public void c() { }",
            )
        },
        {
            JAVA: java(
                "private long size;",
                "public int size() { }",
                "void a() { }",
                "@Deprecated",
                "public void c() { }",
            )
        },
        ["Breaking changes (1)", "org.example.Gear.a no longer public", "org.example.Gear.c: deprecated"],
    ),
    "a property that becomes an attribute breaks nothing": (
        {"w/g.py": "class Gear:\n    @property\n    def size(self):\n        return 1\n"},
        {"w/g.py": "class Gear:\n    def reset(self):\n        self.size, self.turns = 1, 0\n"},
        ["Other changes (1)", "property w.g.Gear.size: is now set on self"],
    ),
    "an argument, or a nested class's attribute, keeps no field alive": (
        {"w/g.py": f"class Gear:\n    limit = 1\n    depth = 2\n{LOOK_ALIKES}"},
        {"w/g.py": f"class Gear:\n{LOOK_ALIKES}"},
        ["Breaking changes (2)", "w.g.Gear.depth removed", "w.g.Gear.limit removed"],
    ),
    "Go and Rust": (
        {
            "gears/g.go": "func Turn(n int) {\n}\nfunc turn() {\n}\n",
            "src/lib.rs": "pub fn mesh(a: u8) {\n}\nfn own() {\n}\n",
        },
        {"gears/g.go": "func Turn(n string) {\n}\n", "src/lib.rs": "pub fn mesh(a: u8, b: u8) {\n}\n"},
        ["Breaking changes (2)", "gears.Turn: type of n changed", "mesh: parameter b added and required"],
    ),
}


def release(folder, *states):
    made = Repository(folder)
    for number, files in enumerate(states):
        for path, text in files.items():
            (made.folder / path).unlink() if text is None else made.write(path, text)
        made.commit(f"Step <{number}> by @ada (#{number})")
        made.git("tag", "--force", "v2.0" if number else "v1.0")
    return made


@pytest.mark.parametrize("story", STORIES)
def test_each_kind_of_change(dsearch, tmp_path, story):
    old, new, expected = STORIES[story]
    dsearch("fill", "--all", release(tmp_path / "clone", old, new).folder)
    text = dsearch("changes", "v1.0..v2.0").stdout
    assert re.search(".*".join(map(re.escape, expected)), text, re.DOTALL), text
    assert not expected[0].startswith("Other") or text.startswith("Other")


def test_only_the_net_change_counts_each_under_its_commit(dsearch, tmp_path):
    made = release(
        tmp_path / "clone",
        {"w/g.py": "def a(x): pass\ndef b(x): pass\n", "tests/test_g.py": "def test_a(): pass\n"},
        {"w/g.py": "def a(x, y=1): pass\ndef b(): pass\n", "w/brief.py": "def c(): pass\n"},
        {"w/g.py": "def b(x): pass\n", "w/brief.py": None, "tests/test_g.py": None},
        {"w/g.py": "def b(x): pass\ndef new(): pass\n", "examples/e.py": "def show(): pass\n"},
    )
    dsearch("fill", "--all", made.folder)
    markdown = dsearch("changes", "v2.0", "--format", "markdown").stdout
    assert re.sub(r" \(\w{10}\)", "", markdown) == (
        "# Changes in v2.0\n\n## Breaking changes\n\n### Step \\<2\\> by `@ada` (#2)\n\n"
        "- function `w.g.a` removed: `def a(x)`\n\n## Added\n\n### Step \\<3\\> by `@ada` (#3)\n\n"
        "- function `w.g.new` added: `def new()`\n\n"
        "Changed, but not public: 1 test file, 1 example file.\n"
    )
    assert "tests.test_g removed, with test_a" in dsearch("changes", "v2.0", "--all").stdout
    assert "new" not in dsearch("changes", "v2.0", "--verdict", "removed").stdout
    rows = dsearch.records("changes", "v2.0", "-n", 1)
    assert pick(rows, "qualified_name", "public", "release") == [
        ("examples.e.show", False, "v2.0"),
        ("w.g.new", True, "v2.0"),
    ]


def test_both_sides_of_a_merge_count_and_a_copied_commit_counts_once(dsearch, tmp_path):
    text = "".join(f"def {name}(size):\n{BODY}" for name in "abc")
    made = release(tmp_path / "clone", {"w/g.py": text})
    for branch, old in (("side", "a"), ("main", "c")):
        made.git("checkout", "-B", branch, "v1.0")
        for name in (old, "b"):
            text_now = (made.folder / "w/g.py").read_text()
            made.write("w/g.py", text_now.replace(f"def {name}(size)", f"def {name}(\n    size, more\n)"))
            made.commit(f"{name} on {branch}")
    made.git("merge", "side")
    made.git("tag", "v2.0")
    dsearch("fill", "--all", made.folder)
    lines = [line for line in dsearch("changes", "v2.0").stdout.split("\n") if "function" in line]
    assert sorted(lines) == [f"  function w.g.{name}: parameter more added and required" for name in "abc"]


def test_what_an_old_merge_left_out_is_not_taken_for_part_of_the_file(dsearch, tmp_path):
    text = f"def a(size):\n{BODY}def z(size):\n{BODY}"
    made = release(tmp_path / "clone", {"w/g.py": text})
    made.git("checkout", "-b", "side")
    made.write("w/g.py", f'def dropped():\n    """Never closed\n{text}')
    made.commit()
    made.git("checkout", "main")
    made.git("merge", "--strategy=ours", "side")
    made.write("w/g.py", text.replace("z(size)", "z(size, more)"))
    made.commit()
    made.git("tag", "--force", "v1.0")
    made.write("w/g.py", text)
    made.commit()
    dsearch("fill", "--all", made.folder)
    assert "w.g.z: parameter more removed" in dsearch("changes", "v1.0..").stdout


def test_mail_that_starts_late_still_names_the_class(dsearch, tmp_path):
    body = BODY.replace("    ", "        ")
    old = f"class Gear:\n    def first(self):\n{body}    def turn(self, a):\n        pass\n"
    made = release(tmp_path / "clone", {"w/g.py": old}, {"w/g.py": old.replace(", a)", ")")})
    dsearch.load(list(history_as_mails(made.folder, "HEAD", "widgets"))[-1])
    assert "method w.g.Gear.turn: parameter a removed" in dsearch("changes").stdout


def test_a_cut_mail_makes_no_sure_claim(dsearch):
    diffs = file_diff("a.py", "def mesh(): pass\n", ""), file_diff("b.py", "", "def mesh(): pass\n")
    dsearch.load(cut_before(commit_mail(*diffs), "diff --git a/b.py"))
    text = dsearch("changes").stdout
    assert "a.mesh removed, or moved, where the mail is cut" in text
    assert "1 file has a change that the mail does not show" in text


def test_a_late_start_takes_no_edit_of_a_body_for_one_of_its_signature(dsearch, tmp_path):
    old = f"def mesh(\n    size,\n    more,\n):\n{BODY}"
    long = (
        f"inline Gear mesh(const Gear& first, const Gear& second, int steps, std::string name) {{\n{BODY}}}\n"
    )
    files = {"w/g.py": old.replace("):", "    ):"), "w/g.h": f"namespace w {{\n{long}}}\n"}
    edited = {path: text.replace("size, 9", "size, 99") for path, text in files.items()}
    made = release(tmp_path / "clone", files, edited)
    dsearch.load(list(history_as_mails(made.folder, "HEAD", "widgets"))[-1])
    assert dsearch("changes", exits=1).stdout.startswith("No change")


def test_a_late_start_keeps_look_alike_hunks_in_their_own_classes(dsearch, tmp_path):
    body = BODY.replace("    ", "        ")
    classes = [f"class {name}:\n    def turn(self):\n{body}" for name in ("Gear", "Cog")]
    first = classes[0].replace("size, 11", "size, 110")
    made = release(
        tmp_path / "clone",
        {"w/g.py": "".join(classes)},
        {"w/g.py": first + classes[1]},
        {"w/g.py": f"{first}{classes[1]}    def stop(self): pass\n"},
    )
    dsearch.load(*list(history_as_mails(made.folder, "HEAD", "widgets"))[1:])
    entries = [line for line in dsearch("changes").stdout.split("\n") if line.startswith("  ")]
    assert entries == ["  method w.g.Cog.stop added: def stop(self)"]


def test_a_signature_that_its_commit_did_not_leave_so_is_marked(dsearch, tmp_path):
    states = ({"w/g.py": f"def a({parameters}): pass\n"} for parameters in ("x, y", "x", "x=1"))
    dsearch("fill", "--all", release(tmp_path / "clone", *states).folder)
    assert "Step <1> by @ada (#1)\n  function w.g.a: parameter y removed, and edited again later" in (
        dsearch("changes", "v2.0").stdout
    )


def test_a_release_on_a_branch_that_was_not_loaded_says_how_to_load_it(dsearch, tmp_path):
    made = release(tmp_path / "clone", {"w/g.py": "def a(): pass\n"})
    made.git("switch", "--create", "stable")
    made.write("w/g.py", "def b(x, y): pass\n")
    made.commit()
    made.git("tag", "v1.1")
    made.git("tag", "v1.2")
    dsearch("fill", "--all", made.folder)
    text = dsearch("changes", "v1.1", exits=1).stdout
    assert "1 commit of this range was never loaded" in text
    assert '"dsearch fill --all --branch stable CLONE"' in text
    dsearch("fill", "--all", "--branch", "stable", made.folder)
    text = dsearch("changes", "v1.2").stdout
    assert "w.g.a removed" in text
    assert "v1.2 names the same commit as v1.1" in text
    assert "never loaded" not in text
    assert '"dsearch changes v1.1"' in dsearch("show", "v1.1", exits=2).stderr


def test_workers_give_the_notes_that_one_process_does(dsearch, tmp_path, monkeypatch):
    old = {"w/g.py": "def a(x): pass\n", "w/g.h": header("  void a(int x);"), JAVA: java("public int a;")}
    new = {path: text.replace(" a", " b") for path, text in old.items()}
    dsearch("fill", "--all", release(tmp_path / "clone", old, new).folder)
    monkeypatch.setattr(sharing, "_FEWEST_COMMITS", 1)
    monkeypatch.setattr(sharing, "_FEWEST_FILES", 1)
    monkeypatch.setattr(sharing, "count_cores", lambda: 3)
    with History(dsearch.home) as history:
        alone = history.changes(Query(range="v2.0")).notes()
        assert sharing.shared_notes(history, history.changes(Query(range="v2.0")), folded=True) == alone
    assert {entry.path for entry in alone.entries} == old.keys()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "w/g.py",
            'class G:\n    a = """\n\ndef main():\n"""\n    def build(self@):\n        #\n',
        ),
        ("w/g.h", header("  int a;", "", "/*! Builds. */", "  void build(int self@) {", "    #", "  }")),
    ],
)
def test_text_at_the_margin_of_a_class_does_not_mislead_the_blame(dsearch, tmp_path, path, text):
    more = ", more" if path.endswith(".py") else ", int more"
    texts = (
        text.replace("@", added).replace("#", body)
        for added, body in (("", "x"), (more, "x"), (more, "more"))
    )
    dsearch("fill", "--all", release(tmp_path / "clone", *({path: one} for one in texts)).folder)
    assert re.search(r"\(#1\)\n  method .*build: parameter more added", dsearch("changes", "v2.0").stdout)


def test_a_late_start_takes_no_local_for_a_member(dsearch, tmp_path):
    old = f"def wrap(cls):\n{BODY}"
    made = release(tmp_path / "clone", {"w/g.py": old}, {"w/g.py": f"{old}    slots = []\n"})
    dsearch.load(list(history_as_mails(made.folder, "HEAD", "widgets"))[-1])
    assert dsearch("changes", exits=1).stdout.startswith("No change")
