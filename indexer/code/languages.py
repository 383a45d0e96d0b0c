"""What dsearch knows of each language. To add one, add a row to `_LANGUAGES`.

A diff shows only some lines of a file, so declarations are found line by line, by rules tried in order.
The index and the scanner use the same rules; the scanner then rejects what the context speaks against.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from indexer.code import interfaces
from indexer.code.c_family import C_PROSE, ENUMERATORS, JAVA, STATEMENT, C
from indexer.code.interfaces import InterfaceRules
from indexer.code.paths import is_test as is_test
from indexer.code.paths import module_by_crate, module_by_file, module_by_folders, module_by_package
from indexer.code.patterns import ANGLES, BACKTICK_PROSE, END, HASH_PROSE, NAME, REST, SLASH_PROSE, WORD
from indexer.code.rules import Holds, Kind, LineRule, RuleTable, Trust

MINOR_LINE_STARTS = ("#", "//", "/*", "*", "import ", "from ")
"""Comments and imports, in any language. Another line says more about a name."""


class Language(NamedTuple):
    endings: str
    rules: RuleTable
    prose: str = "(?!)"
    """A pattern for comments and strings."""
    list_rules: RuleTable = RuleTable()
    """For the lines of a block that holds a list."""
    list_cue: str = ""
    """A pattern that is found in every line which opens such a block."""
    separator: str = "."
    module: Callable[[list[str]], list[str]] | None = None
    """From the parts of a path, without the file's ending, to the prefix of the names in that file."""
    file_is_module: bool = False
    """The file itself has a dotted name."""
    file_declares_stem: bool = False
    """`Gear.java` declares `Gear`."""
    has_overloads: bool = False
    """Several functions can share a name."""
    is_header: bool = False
    """Few functions have bodies in it, so `  int teeth;` is a field even with no context."""
    is_documentation: bool = False
    """It describes names that are defined elsewhere."""
    starts_in_parameters: Callable[[str, str], bool] | None = None
    """From a hunk's heading and first line: whether the hunk starts in the heading's parameter list."""
    interface: InterfaceRules | None = None
    """None if no user's code depends on such files."""

    @property
    def is_python(self) -> bool:
        return self.interface is interfaces.PYTHON


# Python

# gears.Gear
_ALIASED = rf"(?:(?P<target>(?!None|True|False){WORD}(?:\.\w++)*){END})"
# A line that ends in a comma is a parameter or an argument, unless it opens a bracket after ` = `.
_ASSIGNED = r"""(?:: [^=\n]++| )= .*[(\[{]|(?: *=(?!=)|: *[\w"'(])(?!.*,\r?$)"""

_PYTHON = RuleTable(
    # def turn(self, steps):
    LineRule(Kind.FUNCTION, rf"(?:async )?def {NAME}\((?:self|cls)\b"),
    # Without `self`, it may be nested in a function.
    LineRule(Kind.FUNCTION, rf"(?:async )?def {NAME} *[(\[]", trust=Trust.LIKELY),
    LineRule(Kind.CLASS, rf"(?:c?p?def )?class {NAME} *[(:\[]", Holds.MEMBERS, Trust.LIKELY),
    # Cython: cdef inline int turn(int steps):
    LineRule(Kind.FUNCTION, rf"cp?def (?:[\w.\[\]]++[ *]++)*{NAME}\("),
    LineRule(None, r"(?:if|elif|else|try|except|finally|with)\b", Holds.SIBLINGS, deepest=8),
    # from .gears import Gear, turn as spin
    LineRule(Kind.IMPORT, rf"(?:from (?P<target>[\w.]++) )?import \(?{REST}", Holds.LIST, Trust.DOUBTFUL, 8),
    # TEETH = 12
    LineRule(Kind.VARIABLE, rf"(?P<name>[A-Z][A-Z0-9_]++) = {_ALIASED}?", trust=Trust.LIKELY, deepest=8),
    # ratio: float = 2.5
    LineRule(Kind.VARIABLE, rf"{NAME}(?: = {_ALIASED}|{_ASSIGNED})", trust=Trust.DOUBTFUL, deepest=4),
    # low, high = 1, 5
    LineRule(Kind.VARIABLE, r"(?P<list>\w++(?:, \w++)+) = ", deepest=0),
    code_heading=r"(?:async )?def \w++\((?!self\b|cls\b)|[\w.]++(?:\(| = )",
)
# Gear, turn as spin,
_IMPORTED = RuleTable(LineRule(Kind.IMPORT, rf"(?=[\w, ]++[)\\]?{END}){REST}"))


def _starts_in_python_parameters(heading: str, first_line: str) -> bool:
    opens_parameters = heading.startswith(("def ", "async def ")) and heading.endswith("(")
    indent = len(first_line) - len(first_line.lstrip())
    return opens_parameters and indent == 4 and first_line.endswith(",") and "(" not in first_line


# Languages that declare with a keyword

# pub(crate) async, or private[widgets] final
_MODIFIERS = r'(?:(?:[a-z]++(?:\([\w: ]++\)|\[\w++\])?|@\w++|"C") ){0,5}?'
_RUST = RuleTable(
    LineRule(Kind.FUNCTION, rf"{_MODIFIERS}fn {NAME}"),
    LineRule(Kind.CLASS, rf"{_MODIFIERS}(?:struct|trait|union) {NAME}", Holds.MEMBERS),
    LineRule(Kind.ENUM, rf"{_MODIFIERS}enum {NAME}(?:[^{{\n]*+\{{{REST})?", Holds.LIST),
    LineRule(Kind.CLASS, rf"{_MODIFIERS}mod {NAME}", Holds.ITEMS),
    LineRule(Kind.TYPE, rf"{_MODIFIERS}type {NAME}"),
    LineRule(Kind.CONSTANT, rf"{_MODIFIERS}(?:const|static(?: mut| ref)?) {NAME}:"),
    LineRule(Kind.MACRO, rf"macro_rules! {NAME}"),
    # pub use gears::{Gear, turn};
    LineRule(Kind.IMPORT, rf"pub use (?P<target>(?:\w++::)*)\{{?{REST}", Holds.LIST),
    # impl<T> Turn for Gear<T> {
    LineRule(None, rf"(?:unsafe )?impl(?:{ANGLES})? (?:.* for )?&?(?:\w++::)*{NAME}", Holds.MEMBERS),
    LineRule(None, r'extern "C" \{', Holds.SIBLINGS),
    # pub teeth: u32,
    LineRule(Kind.VARIABLE, rf"pub {NAME}: "),
)
_GO = RuleTable(
    # func (g *Gear) Turn() {
    LineRule(Kind.FUNCTION, rf"func (?:\((?:\w++ )?\*?(?P<owner>\w++)[^)\n]*+\) )?{NAME}", deepest=0),
    LineRule(Kind.CLASS, rf"type {NAME}(?:\[.*\])? (?:struct|interface)", deepest=0),
    LineRule(Kind.TYPE, rf"type {NAME}", deepest=0),
    LineRule(Kind.CONSTANT, rf"const {NAME}", deepest=0),
    LineRule(Kind.VARIABLE, rf"var {NAME}", deepest=0),
    LineRule(Kind.CONSTANT, r"const \(", Holds.LIST, deepest=0),
    LineRule(Kind.VARIABLE, r"var \(", Holds.LIST, deepest=0),
)
_JAVASCRIPT = RuleTable(
    # export default class Gear {
    LineRule(Kind.CLASS, rf"{_MODIFIERS}(?:class|interface) {NAME}", Holds.MEMBERS),
    LineRule(Kind.FUNCTION, rf"{_MODIFIERS}function\*? {NAME}"),
    LineRule(Kind.ENUM, rf"{_MODIFIERS}enum {NAME}"),
    LineRule(Kind.TYPE, rf"{_MODIFIERS}type {NAME}(?:{ANGLES})? ="),
    # async turn(steps: number): void {
    LineRule(
        Kind.FUNCTION,
        rf"(?:[a-z]++ ){{0,4}}(?!{STATEMENT}|function\b){NAME}\([^()\n]*+\)(?:: [^=;\n]+)? \{{{END}",
        deepest=4,
    ),
    # export const ratio = 2.5;
    LineRule(Kind.VARIABLE, rf"(?:export )?(?:const|let|var) {NAME}", deepest=0),
)
_KEYWORDS = RuleTable(
    LineRule(
        Kind.CLASS,
        rf"{_MODIFIERS}(?:class|object|trait|struct|protocol|module|interface) {NAME}",
        Holds.MEMBERS,
    ),
    LineRule(Kind.FUNCTION, rf"{_MODIFIERS}(?:def|fun|func|function|sub) (?:{ANGLES} )?(?:\w++\.)?{NAME}"),
)
_SCALA = RuleTable(
    *_KEYWORDS.rules,
    LineRule(Kind.TYPE, rf"{_MODIFIERS}(?:type|typealias) {NAME}", trust=Trust.DOUBTFUL, deepest=4),
    LineRule(Kind.VARIABLE, rf"{_MODIFIERS}va[lr] {NAME}", trust=Trust.DOUBTFUL, deepest=4),
)
_SHELL = RuleTable(
    LineRule(Kind.FUNCTION, rf"function {NAME}"), LineRule(Kind.FUNCTION, rf"{NAME} ?\(\) *\{{?{END}")
)
_CMAKE = RuleTable(
    LineRule(Kind.FUNCTION, rf"(?:function|macro) ?\({NAME}"),
    LineRule(Kind.VARIABLE, rf"\w*option ?\({NAME}"),
    LineRule(None, r"(?:if|else|elseif) ?\(", Holds.SIBLINGS),
)
_INTERFACES = RuleTable(
    LineRule(Kind.CLASS, rf"(?:message|service|struct) {NAME}", Holds.MEMBERS),
    LineRule(Kind.ENUM, rf"enum {NAME}"),
    LineRule(Kind.FUNCTION, rf"rpc {NAME}"),
)
_RST_DIRECTIVE = r"(?:\w+:)?(?:auto)?(?:module|class|function|method|attribute|data|exception)"
# .. autoclass:: widgets.Gear
_RST = RuleTable(
    LineRule(Kind.OBJECT, rf"\.\. {_RST_DIRECTIVE}:: (?P<owner>(?:\w++\.)*){NAME}", Holds.SIBLINGS)
)

_LANGUAGES = (
    Language(
        "py pyi pyx pxd pxi bzl",
        _PYTHON,
        HASH_PROSE,
        _IMPORTED,
        r"import (?:\(|.{0,200}\\)",
        module=module_by_file,
        file_is_module=True,
        starts_in_parameters=_starts_in_python_parameters,
        interface=interfaces.PYTHON,
    ),
    Language("c cu m mm", C, C_PROSE, ENUMERATORS, "enum", "::"),
    Language("cc cpp cxx", C, C_PROSE, ENUMERATORS, "enum", "::", has_overloads=True),
    Language(
        "h hh hpp hxx cuh",
        C,
        C_PROSE,
        ENUMERATORS,
        "enum",
        "::",
        has_overloads=True,
        is_header=True,
        interface=interfaces.HEADER,
    ),
    Language(
        "java",
        JAVA,
        SLASH_PROSE,
        ENUMERATORS,
        "enum",
        module=module_by_package,
        file_declares_stem=True,
        interface=interfaces.JAVA,
        has_overloads=True,
    ),
    Language("cs", JAVA, SLASH_PROSE, ENUMERATORS, "enum", has_overloads=True, interface=interfaces.JAVA),
    Language(
        "rs",
        _RUST,
        SLASH_PROSE,
        ENUMERATORS,
        "enum|pub use",
        "::",
        module_by_crate,
        file_is_module=True,
        interface=interfaces.RUST,
    ),
    Language(
        "go",
        _GO,
        BACKTICK_PROSE,
        RuleTable(LineRule(Kind.CONSTANT, r"(?P<list>\w++(?:, \w++)*)", deepest=1)),
        r"(?:const|var) \(",
        module=module_by_folders,
        interface=interfaces.GO,
    ),
    Language("js jsx mjs cjs ts tsx", _JAVASCRIPT, BACKTICK_PROSE, interface=interfaces.JAVASCRIPT),
    Language("scala kt", _SCALA, SLASH_PROSE, module=module_by_package, interface=interfaces.OPEN),
    Language("swift php groovy", _KEYWORDS, SLASH_PROSE, interface=interfaces.OPEN),
    Language("rb lua pl pm jl ex", _KEYWORDS, "#.*", interface=interfaces.OPEN),
    Language("sh bash", _SHELL, "#.*"),
    Language("cmake txt", _CMAKE, "#.*"),
    Language("proto thrift", _INTERFACES, SLASH_PROSE, interface=interfaces.OPEN),
    Language("rst", _RST, is_documentation=True),
)
_BY_ENDING = {ending: language for language in _LANGUAGES for ending in language.endings.split()}
_UNKNOWN = Language("", RuleTable())
_REMEMBERED_PATHS = 4096


@lru_cache(_REMEMBERED_PATHS)
def language_of(path: str) -> Language:
    if ".rst." in path:
        path = path.removesuffix(".txt")  # Sphinx publishes a page's source under such a name
    return _BY_ENDING.get(path.rpartition(".")[2].lower(), _UNKNOWN)


@lru_cache(_REMEMBERED_PATHS)
def module_of(path: str) -> tuple[str, ...]:
    """What the path puts before the names in the file: `python/tvm/te/tag.py` gives tvm, te, tag."""
    module = language_of(path).module
    return tuple(module(path.rpartition(".")[0].split("/"))) if module else ()


def find_declared(path: str, line: str) -> str | None:
    """The name that a line declares, with no context. Its indent tells a constant from a local."""
    language = language_of(path)
    found = language.rules.match(line)
    if not found or not found.name or found.rule.kind in (None, Kind.NAMESPACE):
        return None
    if language.is_header and found.list.startswith((";", "{")):
        return found.written_name
    if found.rule.trust == Trust.DOUBTFUL and (line[0].isspace() or found.rule.kind == Kind.CONSTRUCTOR):
        return None
    return found.written_name
