"""What source declares: on one line, in a whole file, and in hunks."""

import ast
import difflib
import random
import time
from pathlib import Path

import pytest

from bench.declarations import names_by_ast
from indexer.code.declarations import Kind, candidate_names, declarations_in_file, end_of, find_declarations
from indexer.code.languages import find_declared, is_test, module_of
from indexer.model import FileChange
from search.verdicts.lines import Lines

# A line's expected declarations follow its `=>`, as kind and full name.
SAMPLES = {
    "a.py": """\
'''Gears.

def example():
'''
from .parts import (Tooth,  => import Tooth
    turn as spin,  => import spin
)
try:
    import os.path  => import os
except ImportError:
    LIMIT = 3  => constant LIMIT
low, high = 1, 5  => variable low, variable high
class Gear(  => class Gear
    Part,
    metaclass=Meta,
):
    teeth: int = 12  => field Gear.teeth
    def turn(  => method Gear.turn
        self,
    ) -> int:
        import json
        def step(self):
            pass
        ratio = 2
    class Side:  => class Gear.Side
        LEFT = 1  => constant Gear.Side.LEFT
def make():  => function make
    gear = Gear()
""",
    "a.h": """\
#ifndef GEAR_H_
#define GEAR_H_
#define TWICE(x) \\  => macro TWICE
  int twice(int x);
namespace widgets::detail {  => namespace widgets.detail
class Part;
/*
int old(int steps);
*/
template <typename T>
class API Gear : public Part,  => class widgets.detail.Gear
                 public Other {
 public:
  explicit Gear(int teeth);  => constructor widgets.detail.Gear.Gear
  Gear& operator=(const Gear& other);
  int Turn(int steps) {  => method widgets.detail.Gear.Turn
    int done = 0;
    return done;
  }
  int teeth_{12};  => field widgets.detail.Gear.teeth_
};
}  // namespace widgets::detail
enum Side { kLeft, kRight = 2 };  => enum Side, constant Side.kLeft, constant Side.kRight
class Cog  => class Cog
    : public Part
{
    private:
        int size;  => field Cog.size
};
typedef enum { ON } State;  => enum State, constant State.ON
typedef struct {
  int x, y;  => field Point.x, field Point.y
} Point;  => type Point
void Gear::Stop(int after)  => method Gear.Stop
{
  Gear other(3);
}
#endif
""",
    "Gear.java": """\
public class Gear {  => class Gear
\tenum Side {  => enum Gear.Side
\t\tLEFT(1),  => constant Gear.Side.LEFT
\t\tRIGHT(2);  => constant Gear.Side.RIGHT
\t\tSide(int code) {}  => constructor Gear.Side.Side
\t}
\tpublic static <T> List<T> turn(int by) {  => method Gear.turn
\t\tint done = 0;
\t}
}
""",
    "a.rs": """\
pub use parts::{Tooth, turn as spin};  => import Tooth, import spin
impl<T> Turn for Gear<T> {
    fn turn(&self) {  => method Gear.turn
        fn step() {}
    }
}
mod inner {  => class inner
    pub fn make() {}  => function inner.make
}
""",
    "a.go": """\
const (
\tLeft = iota  => constant Left
)
type Gear struct {  => class Gear
}
func (g *Gear) Turn() {  => method Gear.Turn
\tvar done int
}
""",
    "a.scala": """\
object Gears {  => class Gears
  private[widgets] val limit = 3  => field Gears.limit
  def make(): Gear = {  => method Gears.make
    val gear = new Gear
  }
}
""",
    "a.rst": """\
.. autoclass:: widgets.Gear  => object widgets.Gear
""",
}


def plain_lines(path):
    return [line.partition("  => ")[0] for line in SAMPLES[path].split("\n")]


def described(declarations):
    return [f"{d.kind} {'.'.join((*d.namespace, *d.scope, d.name))}" for d in declarations]


def in_hunks(path, hunks, side="+", **options):
    return described(find_declarations(path, hunks.split("\n"), side, **options))


@pytest.mark.parametrize(
    ("path", "line", "name"),
    [
        ("a.py", "    async def turn(self):", "turn"),
        ("a.py", "RATIO: int = 3", "RATIO"),
        ("a.py", "    ratio = 3", None),
        ("a.h", "class API_EXPORT Gear : public Part {", "Gear"),
        ("a.h", "class Gear;", None),
        ("a.h", "  virtual Array<int> Turn(const Gear& gear) = 0;", "Turn"),
        ("a.h", "  int64_t teeth;", "teeth"),
        ("a.h", "#define GEAR_MAX 3", "GEAR_MAX"),
        ("a.cc", "void Gear::Turn(int by) {", "Gear::Turn"),
        ("a.cc", 'constexpr const char* kName = "gear";', "kName"),
        ("a.cc", "  return Turn(by);", None),
        ("a.cc", "  Gear gear(teeth, 3);", None),
        ("a.cc", "  auto gear = Make(3);", None),
        ("a.cc", "  std::cout << Turn();", None),
        ("A.java", "    public static <T> List<T> turn(int by) {", "turn"),
        ("a.rs", "    pub(crate) async fn turn(&self) {", "turn"),
        ("a.go", "func (g *Gear) Turn() {", "Turn"),
        ("a.ts", "export default class Gear {", "Gear"),
        ("a.ts", "  if (ready) {", None),
        ("a.rst", ".. autoclass:: widgets.Gear", "widgets.Gear"),
    ],
)
def test_definitions_in_source(path, line, name):
    assert find_declared(path, line) == name


@pytest.mark.parametrize("ending", ["", "\r"])
@pytest.mark.parametrize("path", SAMPLES)
def test_a_whole_file_gives_kinds_and_scopes(path, ending):
    found = declarations_in_file(path, [line + ending for line in plain_lines(path)])
    for at, line in enumerate(SAMPLES[path].split("\n")):
        assert ", ".join(described(d for d in found if d.line == at)) == line.partition("  => ")[2], line


def test_this_projects_own_source_agrees_with_ast():
    expected, found = set(), set()
    for file in Path(__file__).parents[2].glob("indexer/**/*.py"):
        text = file.read_text()
        expected |= {(file, name) for name in names_by_ast(ast.parse(text))}
        found |= {(file, (*d.scope, d.name)) for d in declarations_in_file(file.name, text.split("\n"))}
    assert len(expected & found) > 0.98 * len(expected | found)


def test_imports_and_aliases_have_targets():
    lines = [
        "from .a import b as c",
        "from . import d",
        "import e.f as g",
        "Cog = gears.Gear",
        "ready = True",
    ]
    assert [d.target for d in declarations_in_file("a.py", lines)] == [".a.b", ".d", "e.f", "gears.Gear", ""]


@pytest.mark.parametrize(
    ("path", "heading", "body", "expected"),
    [
        ("a.py", "class Gear:", "+    def turn(self):", ["method Gear.turn"]),
        ("a.py", "class Gear:", "+        def turn(self):", ["method Gear.?.turn"]),
        ("a.py", "class Gear:", "+        def step():", []),
        ("a.py", "def make():", "+    gear = 1", []),
        ("a.py", "def stop(self):", "+    def turn(self):", ["method ?.turn"]),
        ("a.py", "from .parts import (", "+    Tooth,", ["import Tooth"]),
        ("a.py", "class Gear:", '+    size : int\n     """\n+    teeth = 1', ["field Gear.teeth"]),
        ("a.py", "", ' """\n Gear driver\n """\n+import os', ["import os"]),
        ("a.h", "class Gear {", "+  int old(int a);\n  */\n+  int teeth;", ["field Gear.teeth"]),
        ("a.h", "namespace widgets {", "+int Make(int teeth);", ["function widgets.Make"]),
        ("a.h", "namespace widgets {", "+    int Turn(int by);", ["method widgets.?.Turn"]),
        ("a.h", "enum Side {", "+  Left,", ["constant Side.Left"]),
        ("a.cc", "void Gear::Turn() {", "+  int done = 0;", []),
        ("Gear.java", "public void stop() {", "+    public void turn() {", ["method Gear.turn"]),
    ],
)
def test_a_hunk_gets_its_scope_from_the_heading(path, heading, body, expected):
    assert in_hunks(path, f"@@ -9,3 +9,4 @@ {heading}\n{body}") == expected


def test_each_side_keeps_its_class_across_hunks():
    hunks = "@@ -5 +5 @@\n-class Cog:\n+class Gear:\n@@ -20 +20 @@ class Cog:\n     def turn(self):"
    assert in_hunks("a.py", hunks, "-") == ["class Cog", "method Cog.turn"]
    assert in_hunks("a.py", hunks, "+") == ["class Gear", "method Gear.turn"]


def test_namespaces_carry_across_hunks_but_may_not_be_whole():
    hunks = "@@ -1 +1,2 @@\n namespace w {\n+int a;\n@@ -20 +21,2 @@ void F() {\n }\n+int b;"
    found = find_declarations("a.cc", hunks.split("\n"), "+")[1:]
    assert [(d.namespace, d.has_whole_namespace) for d in found] == [(("w",), True), (("w",), False)]


def test_stripped_lines_are_read_alone():
    hunks = "@@ -9 +9,3 @@\n ratio = 2\n+ def turn(self):\n+ done = 0\n+LIMIT = 3"
    assert in_hunks("a.py", hunks, is_stripped=True) == ["method ?.turn", "constant LIMIT"]


@pytest.mark.parametrize(
    ("path", "name", "last_line"),
    [
        ("a.py", "turn", "        ratio = 2"),
        ("a.py", "Gear", "        LEFT = 1"),
        ("a.h", "TWICE", "  int twice(int x);"),
        ("a.h", "Gear", "};"),
        ("a.h", "Turn", "  }"),
        ("a.h", "teeth_", "  int teeth_{12};"),
        ("a.h", "Stop", "}"),
        ("Gear.java", "turn", "\t}"),
    ],
)
def test_a_definition_ends_with_its_body(path, name, last_line):
    lines = plain_lines(path)
    declaration = next(d for d in declarations_in_file(path, lines) if d.name == name)
    assert lines[end_of(path, lines, declaration) - 1] == last_line


def hunks_between(old, new):
    """With headings as git picks them."""
    lines = list(difflib.unified_diff(old, new, n=2, lineterm=""))[2:]
    for at, line in enumerate(lines):
        if line.startswith("@@"):
            above = old[: max(0, int(line[4:].split()[0].split(",")[0]) - 1)]
            lines[at] += " " + next((text for text in reversed(above) if text[:1].isalpha()), "")
    return lines


@pytest.mark.parametrize("path", SAMPLES)
def test_candidates_hold_every_name_on_a_changed_line(path):
    draw, checked = random.Random(0), 0
    for _ in range(200):
        old, new = ([line for line in plain_lines(path) if draw.random() < 0.9] for _ in "-+")
        lines = hunks_between(old, new)
        candidates = {name for name, _ in candidate_names(path, "\n".join(lines))}
        for side in "-+":
            for found in find_declarations(path, lines, side):
                if lines[found.line][0] == side and found.kind != Kind.CONSTRUCTOR:
                    assert found.name in candidates, "\n".join(lines)
                    checked += 1
    assert checked


def test_locals_and_arguments_are_not_candidates():
    hunks = "@@ -9 +9,5 @@ def stop():\n+    done = 0\n+def make(\n+    teeth,\n+    ratio=2,"
    assert candidate_names("a.py", hunks) == {("make", Kind.FUNCTION)}


@pytest.mark.parametrize("path", [*SAMPLES, "a.ts", "a.unknown"])
def test_hostile_lines_take_little_time(path):
    units = ["a ", "a<", "a::", "(", " ", "@a ", "static ", '"', "/*", "enum ", "a, ", "import (", 'R"(', "{"]
    lines = [f"+{unit * (size // len(unit))}" for unit in units for size in (390, 50_000)]
    started = time.process_time()
    for line in lines:
        hunks = ["@@ -9 +9 @@ " + line[1:], *[line] * 5]
        candidate_names(path, "\n".join(hunks))
        find_declarations(path, hunks, "+")
    assert time.process_time() - started < 3


def test_imports_namespaces_constructors_and_locals_are_not_declared_in_records():
    lines = Lines(FileChange("a.h", hunks="@@ -0,0 +1 @@\n+" + "\n+".join(plain_lines("a.h"))))
    names = [name for at in lines.changed if (name := lines.declares(at))]
    assert names == [
        "TWICE",
        "Gear",
        "Turn",
        "teeth_",
        "Side",
        "Cog",
        "size",
        "State",
        "x",
        "Point",
        "Gear::Stop",
    ]


@pytest.mark.parametrize(
    ("path", "module"),
    [
        ("python/tvm/te/schedule.py", "tvm.te.schedule"),
        ("src/flask/__init__.py", "flask"),
        ("core/src/main/java/org/apache/orc/Foo.java", "org.apache.orc"),
        ("java/core/src/java/org/apache/orc/Foo.java", "org.apache.orc"),
        ("core/src/main/scala/kafka/log/Log.scala", "kafka.log"),
        ("pkg/gears/gear.go", "pkg.gears"),
        ("rust/tvm-rt/src/map/mod.rs", "tvm_rt.map"),
        ("src/ir/module.cc", ""),
    ],
)
def test_a_path_gives_the_module(path, module):
    assert ".".join(module_of(path)) == module


def test_tests_are_told_from_libraries_for_testing():
    tests = ["tests/a.py", "a/test_b.py", "a/b_test.go", "src/test/java/A.java", "GearTest.java", "a.spec.ts"]
    others = ["python/tvm/testing/utils.py", "tvm/relay/testing/a.py", "latest/a.py", "Contest.java"]
    assert [path for path in tests + others if is_test(path)] == tests
