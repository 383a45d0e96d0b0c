"""What became of a name, a module or a folder: the first lines of an answer."""

import csv
import io

import pytest

from bench.gitbox import history_as_mails
from search import Summary
from tests.support.command import pick
from tests.support.mails import cut_before
from tests.support.repository import Repository

GEARS = '''\
"""Gears. Example:

def ratio(box):
    pass
"""


class Gearbox:
    def shift(self, gear):
        check(gear)
        self.gear = gear
        self.log(gear)

    def run(self):
        return 1


class Motor:
    def run(self):
        return 2


def gear_ratio(box):
    teeth = box.teeth
    return teeth / 12
'''


class Project(Repository):
    def __init__(self, dsearch):
        super().__init__(dsearch.home.parent / "widgets")
        self.dsearch = dsearch

    def replace(self, path, old, new, title="Edit"):
        text = (self.folder / path).read_text()
        assert old in text
        self.write(path, text.replace(old, new))
        return self.commit(title)

    def mail(self, skipped=0):
        self.dsearch.load(*list(history_as_mails(self.folder, "main", "widgets"))[skipped:])

    def summary(self, *query, columns=("state", "commit")):
        return pick(self.dsearch.records(*query, "--summary"), *columns)


@pytest.fixture
def project(dsearch):
    project = Project(dsearch)
    project.write("src/widgets/gears.py", GEARS)
    project.write("src/widgets/__init__.py", "from .gears import Gearbox, gear_ratio\n")
    project.first = project.commit("Add gears (#1)")
    return project


def test_a_removal_leads_though_the_news_mention_it_later(dsearch, project):
    removal = project.replace("src/widgets/gears.py", GEARS[GEARS.index("def gear_") :], "", "Drop it (#7)")
    project.write("NEWS.md", "widgets.gears.gear_ratio is gone\n")
    project.commit("Tell the news")
    project.mail()
    assert dsearch("widgets.gears.gear_ratio").stdout.split("\n")[:4] == [
        "widgets.gears.gear_ratio was removed on 2025-03-03.",
        f"  removed  2025-03-03  {removal[:10]}  Drop it (#7)",
        f"  added    2025-03-03  {project.first[:10]}  Add gears (#1)",
        "  a function in src/widgets/gears.py",
    ]


def test_a_method_is_not_every_method_of_its_name(dsearch, project):
    removal = project.replace("src/widgets/gears.py", "    def run(self):\n        return 2\n", "    pass\n")
    project.mail()
    assert project.summary("widgets.gears.Motor.run") == [("removed", removal)]
    assert project.summary("Gearbox.run") == [("present", None)]
    assert pick(dsearch.records("Gearbox.run"), "commit", "declared") == [(project.first, True)]
    assert project.summary("run", columns=["name"]) == [
        ("widgets.gears.Gearbox.run",),
        ("widgets.gears.Motor.run",),
    ]


def test_a_pasted_traceback_is_read_as_the_re_export_that_it_misses(dsearch, project):
    removal = project.replace("src/widgets/__init__.py", ", gear_ratio", "")
    project.mail()
    traceback = (
        'Traceback (most recent call last):\n  File "app.py", line 3, in <module>\n'
        "AttributeError: module 'widgets' has no attribute 'gear_ratio'\n"
    )
    assert project.summary(traceback, columns=["name", "kind", "commit"]) == [
        ("widgets.gear_ratio", "function", removal)
    ]
    text = dsearch(traceback).stdout
    assert text.startswith("widgets.gear_ratio was removed")
    assert "Read as widgets.gear_ratio, the name in that error." in text
    assert project.summary("widgets.gears.gear_ratio") == [("present", None)]


def test_the_new_name_is_followed_through_later_renames(project):
    rename = project.replace("src/widgets/gears.py", "def gear_ratio", "def reduction")
    project.git("mv", "src/widgets/gears.py", "src/widgets/drive.py")
    move = project.commit()
    project.mail()
    columns = ["state", "commit", "replaced_by"]
    assert project.summary("widgets.gears.gear_ratio", columns=columns) == [
        ("moved", rename, "widgets.drive.reduction")
    ]
    assert project.summary("widgets.gears", columns=columns) == [("moved", move, "widgets.drive")]
    assert project.summary("gears.Gearbox.shift", columns=columns) == [
        ("moved", move, "widgets.drive.Gearbox.shift")
    ]


def test_a_folder_ends_with_its_last_file(project):
    project.write("src/widgets/old/one.py", "ONE = 1\n")
    project.write("src/widgets/old/two.py", "TWO = 2\n")
    start = project.commit()
    project.git("rm", "src/widgets/old/one.py")
    project.commit()
    project.mail()
    assert project.summary("src/widgets/old") == [("present", None)]
    project.git("rm", "src/widgets/old/two.py")
    end = project.commit()
    project.mail()
    columns = ["kind", "state", "added_commit", "commit"]
    assert project.summary("src/widgets/old", columns=columns) == [("folder", "removed", start, end)]
    assert project.summary("widgets.old", columns=columns) == [("package", "removed", start, end)]


def test_a_missing_diff_leaves_the_state_unknown_until_a_fill(dsearch, project):
    project.write("data.txt", "".join(f"{number}\n" for number in range(10_050)))
    removal = project.replace("src/widgets/gears.py", GEARS[GEARS.index("def gear_") :], "")
    project.mail()
    assert project.summary("widgets.gears.gear_ratio") == [("unknown", removal)]
    assert "dsearch fill" in dsearch("widgets.gears.gear_ratio", "--summary").stdout
    dsearch("fill", project.folder)
    assert project.summary("widgets.gears.gear_ratio") == [("removed", removal)]


@pytest.mark.parametrize("query", [["teeth"], ["ratio"], ["teeth / 12"], ["gear_*"], ["-e", "gear_ratio"]])
def test_locals_examples_text_and_patterns_have_no_summary(dsearch, project, query):
    project.mail()
    assert dsearch.records(*query)
    assert dsearch.records(*query, "--summary", exits=1) == []


def test_csv_has_the_documented_columns(dsearch, project):
    project.mail()
    rows = list(csv.DictReader(io.StringIO(dsearch("Motor", "--summary", "--format", "csv").stdout)))
    assert [tuple(row) for row in rows] == [Summary._fields]
    assert pick(rows, "name", "state", "added_commit") == [("widgets.gears.Motor", "present", project.first)]


LANGUAGES = {
    "org.example.Box.shift": (
        "src/main/java/org/example/Box.java",
        "package org.example;\n\npublic class Box {\n@\n    int size() { return 1; }\n}\n"
        "class Other {\n    void shift(int gear) {}\n}\n",
        "    public void shift(int gear) {}",
    ),
    "org.example.Crate.shift": (
        "src/main/scala/org/example/Crate.scala",
        "package org.example\n\nclass Crate {\n@\n  def size: Int = 1\n}\n"
        "class Other {\n  def shift(gear: Int): Unit = ()\n}\n",
        "  def shift(gear: Int): Unit = ()",
    ),
    "widgets::Box::shift": (
        "include/box.h",
        "namespace widgets {\nclass Box {\n public:\n@\n  int size();\n};\n"
        "class Other {\n  void shift(int gear);\n};\n}\n",
        "  void shift(int gear);",
    ),
    "gears::Box::shift": (
        "widgets/src/gears.rs",
        "pub struct Box;\n\nimpl Box {\n@\n    pub fn size(&self) {}\n}\n"
        "impl Other {\n    pub fn shift(&self) {}\n}\n",
        "    pub fn shift(&self) {}",
    ),
    "example.org/widgets/gears.Box.Shift": (
        "gears/box.go",
        "package gears\n\ntype Box struct{}\n@\nfunc (o *Other) Shift() {}\n",
        "func (b *Box) Shift() {}",
    ),
}


@pytest.mark.parametrize("name", LANGUAGES)
def test_qualified_names_in_other_languages(dsearch, project, name):
    path, text, member = LANGUAGES[name]
    project.write(path, text.replace("@", member))
    start = project.commit()
    project.write(path, text.replace("@", ""))
    end = project.commit()
    project.mail()
    columns = ["path", "state", "added_commit", "commit"]
    assert project.summary(name, columns=columns) == [(path, "removed", start, end)]
    assert pick(dsearch.records(name), "commit", "verdict") == [(end, "removed"), (start, "added")]


def test_body_adds_edits_inside_the_definition_only(dsearch, project):
    edit = project.replace("src/widgets/gears.py", "self.gear = gear", "self.gear = int(gear)")
    project.replace("src/widgets/gears.py", "return 1", "return 11")
    project.mail()
    assert pick(dsearch.records("Gearbox.shift", "--body"), "commit", "verdict", "after") == [
        (edit, "edited", "self.gear = int(gear)"),
        (project.first, "added", "def shift(self, gear):"),
    ]
    assert pick(dsearch.records("Gearbox.shift"), "commit") == [(project.first,)]


def test_body_is_found_again_when_the_mail_starts_later(dsearch, project):
    edit = project.replace("src/widgets/gears.py", "teeth / 12", "teeth / 13")
    project.mail(skipped=1)
    assert pick(dsearch.records("widgets.gears.gear_ratio", "--body"), "commit") == [(edit,)]
    assert "found again" in dsearch("widgets.gears.gear_ratio", "--body").stdout


LOAD = "def load_gears(path):\n    return open(path).read()\n"
OTHER = "".join(f"def other_{number}():\n    return {number}\n\n\n" for number in range(9))
OVERLOAD = "    public void turn(\n        {} steps) {{}}\n"
CART = "class Base:\n{}    a = 1\n    b = 2\n    c = 3\n\n\nclass Cart(Base):\n    d = 4\n{}"
SIZE = "    def size(self): pass\n"
PROPERTY = "class Cart:\n    @property\n    def size(self):\n        return 1\n"
ATTRIBUTE = "class Cart:\n    def __init__(self):\n        self.size, self.load = 1, 0\n"
PADDING = "        pass\n" * 9
# Each story is a list of commits, which write files or, with None, delete them.
STORIES = {
    "an import becomes a star": (
        [
            {"pkg/a.py": LOAD, "pkg/__init__.py": "from .a import load_gears\n"},
            {"pkg/__init__.py": "from .a import *\n"},
        ],
        "pkg.load_gears",
        ("present", None, None),
    ),
    "a list of exports drops the name": (
        [
            {
                "pkg/a.py": f"__all__ = ['load_gears',\n  'x']\n{LOAD}",
                "pkg/__init__.py": "from .a import *\n",
            },
            {"pkg/a.py": f"__all__ = [\n  'x']\n{LOAD}"},
        ],
        "pkg.load_gears",
        ("removed", 1, "pkg.a.load_gears"),
    ),
    "a computed list of exports may hold the name": (
        [{"pkg/a.py": f"__all__ = ['x']\n{LOAD}__all__ += more\n", "pkg/__init__.py": "from .a import *\n"}],
        "pkg.load_gears",
        ("present", None, None),
    ),
    "an empty list of exports is filled elsewhere": (
        [
            {"pkg/a.py": f"__all__ = []\n@export\n{LOAD}", "pkg/__init__.py": "from .a import *\n"},
            {"pkg/a.py": None},
        ],
        "pkg.load_gears",
        ("removed", 1, None),
    ),
    "a property with a setter gives way to the attribute that it wrapped": (
        [
            {"pkg/a.py": ATTRIBUTE + PADDING + "    @size.setter\n    def size(self, new): pass\n"},
            {"pkg/a.py": ATTRIBUTE + PADDING},
        ],
        "pkg.a.Cart.size",
        ("present", None, None),
    ),
    "a property becomes an attribute": (
        [{"pkg/a.py": PROPERTY}, {"pkg/a.py": ATTRIBUTE}],
        "pkg.a.Cart.size",
        ("present", None, None),
    ),
    "and then the attribute goes": (
        [{"pkg/a.py": PROPERTY}, {"pkg/a.py": ATTRIBUTE}, {"pkg/a.py": ATTRIBUTE.replace("size", "width")}],
        "pkg.a.Cart.size",
        ("removed", 2, None),
    ),
    "another class sets an attribute of that name": (
        [{"pkg/a.py": PROPERTY}, {"pkg/a.py": f"class Cart:\n    pass\n{ATTRIBUTE.replace('Cart', 'Box')}"}],
        "pkg.a.Cart.size",
        ("removed", 1, None),
    ),
    "a star is dropped": (
        [
            {"pkg/a.py": LOAD, "pkg/b.py": LOAD + OTHER, "pkg/__init__.py": "from .a import *\n"},
            {"pkg/__init__.py": "\n"},
        ],
        "pkg.load_gears",
        ("removed", 1, "pkg.a.load_gears"),
    ),
    "a function replaces a module": (
        [
            {"pkg/build.py": OTHER, "pkg/__init__.py": "\n"},
            {"pkg/build.py": None, "pkg/__init__.py": "def build():\n    pass\n"},
        ],
        "pkg.build",
        ("present", None, None),
    ),
    "a package loses only its own file": (
        [{"pkg/gears/a.py": LOAD, "pkg/gears/__init__.py": "\n"}, {"pkg/gears/__init__.py": None}],
        "pkg.gears",
        ("present", None, None),
    ),
    "two modules import from each other": (
        [
            {"pkg/util.py": LOAD + OTHER, "pkg/__init__.py": "\n"},
            {"pkg/util.py": OTHER, "pkg/__init__.py": LOAD},
            {"pkg/util.py": "from . import load_gears\n" + OTHER},
        ],
        "load_gears",
        ("present", None, None),
    ),
    "one of two overloads that start alike goes": (
        [
            {"org/x/Gear.java": f"class Gear {{\n{OVERLOAD.format('int')}{OVERLOAD.format('long')}}}\n"},
            {"org/x/Gear.java": f"class Gear {{\n{OVERLOAD.format('long')}}}\n"},
        ],
        "org.x.Gear.turn",
        ("present", None, None),
    ),
    "all files but the last lose it": (
        [
            {f"pkg/m{number}.py": LOAD for number in range(8)},
            {f"pkg/m{number}.py": "\n" for number in range(7)},
        ],
        "load_gears",
        ("present", None, None),
    ),
    "it lives on in a copy of its file": (
        [
            {"pkg/util.py": LOAD + OTHER},
            {"pkg/core.py": LOAD + OTHER, "pkg/util.py": LOAD + OTHER + "#\n"},
            {"pkg/util.py": OTHER},
        ],
        "load_gears",
        ("present", None, None),
    ),
    "a method goes to the base class": (
        [
            {"pkg/a.py": CART.format("", SIZE)},
            {"pkg/a.py": CART.format(SIZE, "")},
        ],
        "pkg.a.Cart.size",
        ("moved", 1, "pkg.a.Base.size"),
    ),
    "a plain word comes elsewhere by chance": (
        [
            {"pkg/a.py": "def initialize(x):\n    pass\n" + OTHER},
            {"pkg/a.py": OTHER, "pkg/db.py": "def initialize(url, user):\n    pass\n"},
        ],
        "pkg.a.initialize",
        ("removed", 1, None),
    ),
    "an error tells its language and its case": (
        [
            {
                "pkg/a.py": "class Box:\n    def size(self): pass\n    def Size(self): pass\n",
                "org/Box.java": "class Box {\n    int size() {}\n}\n",
            },
            {"pkg/a.py": "class Box:\n    def Size(self): pass\n"},
        ],
        "AttributeError: 'Box' object has no attribute 'size'",
        ("removed", 1, None),
    ),
    "a crate is not named as its folder": (
        [
            {"rs/src/engine.rs": "pub fn stop() {}\npub fn go() {}\n"},
            {"rs/src/engine.rs": "pub fn go() {}\n"},
        ],
        "error[E0432]: unresolved import `shop_core::engine::stop`",
        ("removed", 1, None),
    ),
    "a conversion operator is no definition": (
        [
            {"a.h": "class Box {};\ninline Crate::operator Box() const {}\n"},
            {"a.h": "inline Crate::operator Box() const {}\n"},
        ],
        "Box",
        ("removed", 1, None),
    ),
    "a module starts with a digit": (
        [{"app/migrations/0001_init.py": LOAD}, {"app/migrations/0001_init.py": None}],
        "app.migrations.0001_init.load_gears",
        ("removed", 1, None),
    ),
    "a tool is named like a test": (
        [
            {"src/main/java/org/x/TestSave.java": "class TestSave {}\n"},
            {"src/main/java/org/x/TestSave.java": None},
        ],
        "org.x.TestSave",
        ("removed", 1, None),
    ),
    "a header goes": (
        [{"include/shop/box.h": "int size();\n"}, {"include/shop/box.h": None}],
        "a.c:1:10: fatal error: shop/box.h: No such file or directory",
        ("removed", 1, None),
    ),
}


def tell(project, story):
    commits = []
    for files in story:
        for path, text in files.items():
            if text is None:
                project.git("rm", path)
            else:
                project.write(path, text)
        commits.append(project.commit())
    return commits


@pytest.mark.parametrize("title", STORIES)
def test_the_first_row_after(dsearch, title):
    story, query, (state, ended, replaced_by) = STORIES[title]
    project = Project(dsearch)
    commits = tell(project, story)
    project.mail()
    rows = project.summary(query, "-n", 1, columns=["state", "commit", "replaced_by"])
    assert rows == [(state, ended and commits[ended], replaced_by)]


def test_a_stray_copy_of_the_tree_is_no_part_of_the_history(dsearch, project):
    tell(project, [{"dist-1.0/src/widgets/gears.py": GEARS}, {"dist-1.0/src/widgets/gears.py": None}])
    project.mail()
    for name in ("widgets.gears", "widgets.gears.Motor.run"):
        assert project.summary(name, columns=["state", "added_commit"]) == [("present", project.first)]
    assert pick(dsearch.records("widgets.gears.Motor.run"), "commit") == [(project.first,)]


def test_a_small_folder_dates_from_its_first_file(project):
    commits = tell(project, [{"tools/a.py": LOAD}, {"tools/b.py": OTHER}])
    project.mail()
    assert project.summary("tools/", columns=["added_commit"]) == [(commits[0],)]


def test_a_site_branch_does_not_hide_the_default_branch(dsearch, project):
    project.git("branch", "--move", "develop")
    project.git("switch", "--orphan", "asf-site")
    tell(project, [{"index.html": "<p>Widgets</p>\n"}])
    for branch in ("develop", "asf-site"):
        dsearch.load(*history_as_mails(project.folder, branch, "widgets"))
    assert project.summary("widgets.gears.Motor") == project.summary("index.html") == [("present", None)]


def test_an_edit_on_a_branch_does_not_bring_a_deleted_file_back(project):
    project.git("branch", "side")
    [removal] = tell(project, [{"src/widgets/gears.py": None}])
    project.git("switch", "side")
    project.replace("src/widgets/gears.py", "return 1", "return 11")
    project.git("switch", "main")
    project.git("merge", "--strategy=ours", "side")
    project.mail()
    assert project.summary("widgets.gears") == [("unknown", removal)]


def test_a_shortened_row_does_not_bring_back_the_path_that_a_file_had(project):
    old, new = (
        f"{root}/src/main/java/org/example/machines/drive/gears/Box.java" for root in ("core", "server")
    )
    text = "class Box {\n" + "".join(f"    int teeth{number};\n" for number in range(20)) + "}\n"
    filler = "".join(f"{number}\n" for number in range(10_050))
    story = [
        {old: text},
        {old: None, new: text},
        {"data.txt": filler, new: text.replace("h1;", "h;")},
        {new: None},
    ]
    commits = tell(project, story)
    project.mail()
    assert project.summary("org.example.machines.drive.gears.Box") == [("removed", commits[-1])]


@pytest.mark.parametrize("binding", ["from .b import load_gears\n", "from .b import *\n"])
def test_a_name_that_an_import_keeps_alive_is_as_old_as_its_definition(dsearch, binding):
    project = Project(dsearch)
    commits = tell(project, [{"pkg/a.py": LOAD + OTHER}, {"pkg/a.py": binding + OTHER, "pkg/b.py": LOAD}])
    project.mail()
    rows = project.summary("pkg.a.load_gears", columns=["state", "added_commit"])
    assert rows == [("present", commits[0])]


def test_an_error_that_names_nothing_is_no_all_clear(dsearch, project):
    project.mail()
    assert "No name could be read in that error" in dsearch("ValueError: too many teeth", exits=1).stdout


def test_a_watch_on_a_misspelled_name_is_told_the_near_one(dsearch, project):
    project.mail()
    assert "Similar names: gear_ratio" in dsearch("watch", "add", "widgets.gear_rato").stderr


def test_options_of_a_search_complete_without_its_name(dsearch):
    typed = {"_DSEARCH_COMPLETE": "bash_complete", "COMP_WORDS": "dsearch --su", "COMP_CWORD": "1"}
    assert dsearch(env=dsearch.environment | typed).stdout == "plain,--summary\n"


def test_a_crate_is_no_part_of_a_python_package_of_its_name(dsearch):
    project = Project(dsearch)
    story = [{"python/pkg/__init__.py": LOAD}, {"rust/pkg/src/lib.rs": "pub fn f() {}\n"}]
    commits = tell(project, [*story, {"rust/pkg/src/lib.rs": None}])
    project.mail()
    assert project.summary("pkg", columns=["path", "added_commit"]) == [
        ("python/pkg/__init__.py", commits[0])
    ]


def test_a_move_whose_row_is_cut_short_leaves_no_name_surely_present(dsearch):
    project = Project(dsearch)
    old, new = (
        "python/pkg/backend/cuda/codegen/gears.py",
        "standalone/and/far/away/from/it/all/python/pkg_extra/backend/cuda/codegen/gears.py",
    )
    tell(project, [{old: GEARS, "python/pkg/other/gears.py": LOAD}, {old: None, new: GEARS}])
    first, second = history_as_mails(project.folder, "main", "widgets")
    assert b" ..." in second
    dsearch.load(first, cut_before(second, "diff --git"))
    move = project.git("rev-parse", "HEAD")
    for name in ("pkg.backend.cuda.codegen.gears", "pkg.backend.cuda.codegen.gears.gear_ratio"):
        assert project.summary(name) == [("unknown", move)]
    assert "cuts the path short" in dsearch(name, "--summary").stdout
    assert project.summary("pkg.other.gears") == [("present", None)]
