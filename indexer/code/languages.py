"""All that dsearch knows of each language. To add one, add a row to `_LANGUAGES`.

A diff shows only some lines of a file, so declarations are found line by line, by rules that are tried in order.
The index and the scanner use the same rules; the scanner then rejects what the context speaks against.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from indexer.code.paths import is_test as is_test
from indexer.code.paths import module_by_crate, module_by_file, module_by_folders, module_by_package
from indexer.code.rules import Holds, Kind, Rule, RuleTable

MINOR_LINE_STARTS = ("#", "//", "/*", "*", "import ", "from ")
"""Comments and imports, in any language. Another line says more about a name."""


class Language(NamedTuple):
    endings: str
    rules: RuleTable
    prose: str = "(?!)"
    """A pattern for comments and strings."""
    list_rules: RuleTable = RuleTable()
    """For the lines of a block that holds a list."""
    list_cues: tuple[str, ...] = ()
    """Text without any of these opens no such block."""
    separator: str = "."
    module: Callable[[list[str]], list[str]] | None = None
    """From the parts of a path, without the file's ending, to the prefix of the names in that file."""
    file_is_module: bool = False
    """The file itself has a dotted name."""
    file_declares_stem: bool = False
    """`Gear.java` declares `Gear`."""
    has_overloads: bool = False
    """Several functions can share a name."""
    is_documentation: bool = False
    """It describes names that are defined elsewhere."""
    starts_in_parameters: Callable[[str, str], bool] | None = None
    """From a hunk's heading and first line: whether the hunk starts in the heading's parameter list."""


_WORD = r"[^\W\d]\w*+"
_NAME = rf"(?P<name>{_WORD})"
_END = r"[ \t\r\0]*+(?:$|//|/\*|#)"
_REST = r"(?P<list>.*)"

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_SINGLE_QUOTED = r"'(?:[^'\\\n]|\\.)*+'?"
_CHARACTER = r"'(?:[^'\\\n]|\\.\w{0,4})'"
_LONG_STRING = r'"""(?s:[^"\\]++|\\.?|"(?!""))*+(?:""")?'
_SLASH_COMMENT = r"//.*|/\*(?s:.*?)(?:\*/|\Z)"
_SLASH_PROSE = rf"{_SLASH_COMMENT}|{_LONG_STRING}|{_STRING}|{_CHARACTER}"
_BACKTICK_PROSE = rf"{_SLASH_COMMENT}|`[^`]*+`|{_STRING}|{_SINGLE_QUOTED}"
_HASH_PROSE = "|".join(("#.*", _LONG_STRING, _LONG_STRING.replace('"', "'"), _STRING, _SINGLE_QUOTED))

# C, C++, Java and C#

_STATEMENT = (
    r"(?:return|else|new|throws?|case|delete|goto|await|yield|if|for|while|do|switch|catch|using|import|package"
    r"|assert|friend|co_\w+|and|or|not|extends|implements|typedef|namespace|operator|sizeof)\b"
)
# <int, Array<T>>, up to four deep
_ANGLES = r"<(?:[^<>;\n]++|<(?:[^<>;\n]++|<(?:[^<>;\n]++|<[^<>;\n]*+>)*+>)*+>)*+>"
_ARGUMENTS = r"\((?:[^()\n]++|\([^()\n]*+\))*+\)"
# template <typename T>, @Nullable or [[nodiscard]]
_PREFIX = rf"(?:template ?{_ANGLES} ?|@(?!interface)[\w.]++(?:{_ARGUMENTS})? |\[\[[^\]\n]*+\]\] )*+"
# std::vector<int>::iterator, or Map.Entry<K, V>[]
_TYPE_WORD = rf"(?:::)?{_WORD}(?:(?:::|\.)\w++| ?{_ANGLES}|\[\]|\.\.\.)*+"
# `static const Map<int, T>& `: each word that another follows. Java's `<T>` can stand among them.
_TYPE = rf'(?:extern "C" )?(?:(?!{_STATEMENT})(?:{_TYPE_WORD}|{_ANGLES})(?:[ \t*&]++|(?<=>))(?=[\w<]|::))++'
# What tells `void turn(int steps)` from `Gear gear(3)`.
_TYPED_PARAMETER = rf" ?(?:void\b|\.\.\.|@|(?!new ){_TYPE_WORD}(?:[*&]++ ?| [*&]*+)[\w,)])"
_OWNER = rf"(?P<owner>(?:\w++(?:{_ANGLES})?::)*+)"
_TYPE_MODIFIERS = (
    r"(?:(?:public|protected|private|internal|static|final|abstract|(?:non-)?sealed|partial|typedef) )*+"
)
_EXPORT_MACRO = (
    rf"(?:(?:[A-Z][A-Z0-9_]++|alignas|__attribute__)(?:{_ARGUMENTS})? (?!final|extends|implements)(?=\w))?"
)
_AFTER_TYPE_NAME = rf"(?:{_ANGLES})? *+(?:\{{|:(?!:)|final|extends|implements|permits|{_END})"
_AFTER_VARIABLE = r"(?:\[[^\]\n]*+\])*+ *+(?:: ?\d+ *)?(?:=(?!=)|;|\{|,(?=.*;))"
_MEMBER_WORD = r"(?=(?:static|constexpr|extern|public|protected|private) )"
_NOT_FORWARD = r"(?!(?:class|struct|union|enum|enum class) (?:[A-Z_]++ (?=[A-Z]))?[\w:]++;)"

_C_TYPES = (
    # class API Gear : public Part {
    Rule(
        Kind.CLASS,
        rf"{_PREFIX}{_TYPE_MODIFIERS}(?:class|struct|union|@?interface|record(?= \w+[(<])) {_EXPORT_MACRO}"
        rf"{_OWNER}{_NAME}(?:{_AFTER_TYPE_NAME}|\(|<[^>\n]*$)",
        Holds.MEMBERS,
    ),
    # enum class Side : int { kLeft, kRight };
    Rule(
        Kind.ENUM,
        rf"{_PREFIX}{_TYPE_MODIFIERS}enum\b(?: class| struct)? ?{_NAME}?(?: ?: ?[\w: ]++| implements [^{{\n]++)?"
        rf" *+(?:\{{{_REST}|{_END})",
        Holds.LIST,
    ),
)
_C_FUNCTIONS = (
    # Gear::Gear(int teeth)
    Rule(Kind.CONSTRUCTOR, rf"(?:inline )?(?P<owner>(?:\w++(?:{_ANGLES})?::)++)(?P<name>~\w++)\("),
    # void Gear::turn(int steps) {
    Rule(
        Kind.FUNCTION,
        rf"{_PREFIX}{_TYPE}{_OWNER}{_NAME}(?:{_ANGLES})? ?\((?:{_TYPED_PARAMETER}|\))",
    ),
    # The same with its parameters on the next line, or without their names.
    Rule(
        Kind.FUNCTION,
        rf"{_PREFIX}{_TYPE}{_OWNER}{_NAME}(?:{_ANGLES})? ?\((?:{_END}|(?=[A-Z][a-z]|int|bool|size_t|double|float))",
        deepest=8,
        needs_scope=True,
    ),
    # turn(int steps), with its type on the line above
    Rule(
        Kind.FUNCTION, rf"(?![A-Z0-9_]++\(|{_STATEMENT}){_OWNER}{_NAME}\({_TYPED_PARAMETER}", needs_scope=True
    ),
    # Gear() = default;
    Rule(Kind.CONSTRUCTOR, rf"(?:virtual )?{_OWNER}(?P<name>~?[A-Za-z]\w*+) ?\(", needs_scope=True),
)
# static const int kGears = 5;
_C_MEMBER = Rule(Kind.VARIABLE, rf"{_PREFIX}{_MEMBER_WORD}{_TYPE}{_OWNER}{_NAME}(?={_AFTER_VARIABLE}){_REST}")
# int teeth{12};
_C_VARIABLE = Rule(
    Kind.VARIABLE,
    rf"{_PREFIX}{_NOT_FORWARD}(?!auto\b){_TYPE}{_OWNER}{_NAME}(?={_AFTER_VARIABLE}){_REST}",
    deepest=6,
    needs_scope=True,
)
_C = RuleTable(
    # #define GEARS 5
    Rule(Kind.MACRO, rf"#[ \t]*define[ \t]+{_NAME}"),
    # namespace widgets::detail {
    Rule(Kind.NAMESPACE, rf"(?:inline )?namespace\b ?{_OWNER}{_NAME}? *(?:\{{|{_END})", Holds.SIBLINGS),
    Rule(None, r'extern "C" *\{', Holds.SIBLINGS),
    *_C_TYPES,
    # typedef struct {
    Rule(Kind.CLASS, rf"(?:typedef )?(?:struct|union) *(?:\{{|{_END})", Holds.MEMBERS),
    # using Gears = std::vector<Gear>;
    Rule(Kind.TYPE, rf"{_PREFIX}using {_NAME} *=", needs_scope=True),
    # typedef void (*Turn)(int);
    Rule(Kind.TYPE, rf"typedef [^(<\n]*+\((?:\w+ )?\* ?{_NAME}\)"),
    # typedef int Ratio;
    Rule(Kind.TYPE, rf"typedef .*[ *&>]{_NAME}(?:\[\w*\]|{_ARGUMENTS})?;"),
    # } Gear;
    Rule(Kind.TYPE, rf"\}} *{_NAME};", needs_scope=True),
    *_C_FUNCTIONS,
    _C_MEMBER,
    # void (*turn)(int);
    Rule(Kind.VARIABLE, rf"(?!{_STATEMENT})[\w *]++\(\*{_NAME}\) ?\(", deepest=6, needs_scope=True),
    _C_VARIABLE,
    # An enumerator whose enum is out of sight: kReverse = 1,
    Rule(Kind.CONSTANT, rf"(?P<name>k[A-Z]\w*+|[A-Z][A-Z0-9_]++) = [-\w<|() ]++,{_END}"),
)
_JAVA = RuleTable(Rule(None, r"namespace ", Holds.SIBLINGS), *_C_TYPES, *_C_FUNCTIONS, _C_MEMBER, _C_VARIABLE)
# kLeft = 1, kRight,
_ENUMERATORS = RuleTable(
    Rule(Kind.CONSTANT, rf"{_PREFIX}(?={_WORD} *+(?:[,;=({{}}]|{_END})){_REST}", deepest=12)
)
_C_PROSE = rf'R"(?P<mark>\w*)\((?s:.*?)(?:\)(?P=mark)"|\Z)|{_SLASH_COMMENT}|{_STRING}|{_CHARACTER}'

# Python

_PYTHON = RuleTable(
    # def turn(steps):
    Rule(Kind.FUNCTION, rf"(?:async )?def {_NAME} *[(\[]"),
    Rule(Kind.CLASS, rf"(?:c?p?def )?class {_NAME} *[(:\[]", Holds.MEMBERS),
    # Cython: cdef inline int turn(int steps):
    Rule(Kind.FUNCTION, rf"cp?def (?:[\w.\[\]]++[ *]++)*+{_NAME}\("),
    Rule(None, r"(?:if|elif|else|try|except|finally|with)\b", Holds.SIBLINGS),
    # from .gears import Gear, turn as spin
    Rule(Kind.IMPORT, rf"(?:from (?P<target>[\w.]++) )?import \(?{_REST}", Holds.LIST, 8, needs_scope=True),
    # Cog = gears.Gear
    Rule(
        Kind.VARIABLE,
        rf"{_NAME} = (?P<target>(?!None|True|False){_WORD}(?:\.\w++)*+){_END}",
        Holds.CODE,
        8,
        True,
    ),
    # ratio: float = 2.5, but not a parameter or an argument, which ends in a comma
    Rule(Kind.VARIABLE, rf"{_NAME}(?: *=(?!=)|: *[\w\"'(])(?!.*,\r?$(?<![(\[{{].))", Holds.CODE, 4, True),
    Rule(Kind.VARIABLE, rf"{_NAME}(?: +=(?!=)|: [^=\n]++= )(?=.*[(\[{{])", Holds.CODE, 4, True),
    # low, high = 1, 5
    Rule(Kind.VARIABLE, r"(?P<list>\w++(?:, \w++)++) = ", deepest=0),
)
# Gear, turn as spin,
_IMPORTED = RuleTable(Rule(Kind.IMPORT, rf"(?=[\w, ]++[)\\]?{_END}){_REST}"))


def _starts_in_python_parameters(heading: str, first_line: str) -> bool:
    opens_parameters = heading.startswith(("def ", "async def ")) and heading.endswith("(")
    indent = len(first_line) - len(first_line.lstrip())
    return opens_parameters and indent == 4 and first_line.endswith(",") and "(" not in first_line


# Languages that declare with a keyword

# pub(crate) async, or private[widgets] final
_MODIFIERS = r'(?:(?:[a-z]++(?:\([\w: ]++\)|\[\w++\])?|@\w++|"C") ){0,5}?'
_RUST = RuleTable(
    Rule(Kind.FUNCTION, rf"{_MODIFIERS}fn {_NAME}"),
    Rule(Kind.CLASS, rf"{_MODIFIERS}(?:struct|trait|union) {_NAME}", Holds.MEMBERS),
    Rule(Kind.ENUM, rf"{_MODIFIERS}enum {_NAME}(?:[^{{\n]*+\{{{_REST})?", Holds.LIST),
    Rule(Kind.CLASS, rf"{_MODIFIERS}mod {_NAME}", Holds.ITEMS),
    Rule(Kind.TYPE, rf"{_MODIFIERS}type {_NAME}"),
    Rule(Kind.CONSTANT, rf"{_MODIFIERS}(?:const|static(?: mut| ref)?) {_NAME}:"),
    Rule(Kind.MACRO, rf"macro_rules! {_NAME}"),
    # pub use gears::{Gear, turn};
    Rule(Kind.IMPORT, rf"pub use (?P<target>(?:\w++::)*+)\{{?{_REST}", Holds.LIST),
    # impl<T> Turn for Gear<T> {
    Rule(None, rf"(?:unsafe )?impl(?:{_ANGLES})? (?:.* for )?&?(?:\w++::)*+{_NAME}", Holds.MEMBERS),
    Rule(None, r'extern "C" \{', Holds.SIBLINGS),
    # pub teeth: u32,
    Rule(Kind.VARIABLE, rf"pub {_NAME}: "),
)
_GO = RuleTable(
    # func (g *Gear) Turn() {
    Rule(Kind.FUNCTION, rf"func (?:\((?:\w++ )?\*?(?P<owner>\w++)[^)\n]*+\) )?{_NAME}", deepest=0),
    Rule(Kind.CLASS, rf"type {_NAME}(?:\[.*\])? (?:struct|interface)", deepest=0),
    Rule(Kind.TYPE, rf"type {_NAME}", deepest=0),
    Rule(Kind.CONSTANT, rf"const (?:{_NAME}|\()", Holds.LIST, deepest=0),
    Rule(Kind.VARIABLE, rf"var (?:{_NAME}|\()", Holds.LIST, deepest=0),
)
_JAVASCRIPT = RuleTable(
    # export default class Gear {
    Rule(Kind.CLASS, rf"{_MODIFIERS}(?:class|interface) {_NAME}", Holds.MEMBERS),
    Rule(Kind.FUNCTION, rf"{_MODIFIERS}function\*? {_NAME}"),
    Rule(Kind.ENUM, rf"{_MODIFIERS}enum {_NAME}"),
    Rule(Kind.TYPE, rf"{_MODIFIERS}type {_NAME}(?:{_ANGLES})? ="),
    # async turn(steps: number): void {
    Rule(
        Kind.FUNCTION,
        rf"(?:[a-z]++ ){{0,4}}(?!{_STATEMENT}|function\b){_NAME}\([^()\n]*+\)(?:: [^=;\n]+)? \{{{_END}",
        deepest=4,
    ),
    # export const ratio = 2.5;
    Rule(Kind.VARIABLE, rf"(?:export )?(?:const|let|var) {_NAME}", deepest=0),
)
_KEYWORDS = RuleTable(
    Rule(
        Kind.CLASS,
        rf"{_MODIFIERS}(?:class|object|trait|struct|protocol|module|interface) {_NAME}",
        Holds.MEMBERS,
    ),
    Rule(Kind.FUNCTION, rf"{_MODIFIERS}(?:def|fun|func|function|sub) (?:{_ANGLES} )?(?:\w++\.)?{_NAME}"),
)
_SCALA = RuleTable(
    *_KEYWORDS.rules,
    Rule(Kind.TYPE, rf"{_MODIFIERS}(?:type|typealias) {_NAME}", deepest=4, needs_scope=True),
    Rule(Kind.VARIABLE, rf"{_MODIFIERS}va[lr] {_NAME}", deepest=4, needs_scope=True),
)
_SHELL = RuleTable(
    Rule(Kind.FUNCTION, rf"function {_NAME}"), Rule(Kind.FUNCTION, rf"{_NAME} ?\(\) *\{{?{_END}")
)
_CMAKE = RuleTable(
    Rule(Kind.FUNCTION, rf"(?:function|macro) ?\({_NAME}"),
    Rule(Kind.VARIABLE, rf"\w*option ?\({_NAME}"),
    Rule(None, r"(?:if|else|elseif) ?\(", Holds.SIBLINGS),
)
_INTERFACES = RuleTable(
    Rule(Kind.CLASS, rf"(?:message|service|struct) {_NAME}", Holds.MEMBERS),
    Rule(Kind.ENUM, rf"enum {_NAME}"),
    Rule(Kind.FUNCTION, rf"rpc {_NAME}"),
)
_RST_DIRECTIVE = r"(?:\w+:)?(?:auto)?(?:module|class|function|method|attribute|data|exception)"
# .. autoclass:: widgets.Gear
_RST = RuleTable(
    Rule(Kind.OBJECT, rf"\.\. {_RST_DIRECTIVE}:: (?P<owner>(?:\w++\.)*+){_NAME}", Holds.SIBLINGS)
)

_LANGUAGES = (
    Language(
        "py pyi pyx pxd pxi bzl",
        _PYTHON,
        _HASH_PROSE,
        _IMPORTED,
        ("import (", "\\\n", "\\\r"),
        module=module_by_file,
        file_is_module=True,
        starts_in_parameters=_starts_in_python_parameters,
    ),
    Language("c cu m mm", _C, _C_PROSE, _ENUMERATORS, ("enum",), "::"),
    Language("cc cpp cxx h hh hpp hxx cuh", _C, _C_PROSE, _ENUMERATORS, ("enum",), "::", has_overloads=True),
    Language(
        "java",
        _JAVA,
        _SLASH_PROSE,
        _ENUMERATORS,
        ("enum",),
        module=module_by_package,
        file_declares_stem=True,
        has_overloads=True,
    ),
    Language("cs", _JAVA, _SLASH_PROSE, _ENUMERATORS, ("enum",), has_overloads=True),
    Language("rs", _RUST, _SLASH_PROSE, _ENUMERATORS, ("enum", "pub use"), "::", module_by_crate, True),
    Language(
        "go",
        _GO,
        _BACKTICK_PROSE,
        RuleTable(Rule(Kind.CONSTANT, _NAME, deepest=1)),
        ("const (", "var ("),
        module=module_by_folders,
    ),
    Language("js jsx mjs cjs ts tsx", _JAVASCRIPT, _BACKTICK_PROSE),
    Language("scala kt", _SCALA, _SLASH_PROSE, module=module_by_package),
    Language("swift php groovy", _KEYWORDS, _SLASH_PROSE),
    Language("rb lua pl pm jl ex", _KEYWORDS, "#.*"),
    Language("sh bash", _SHELL, "#.*"),
    Language("cmake txt", _CMAKE, "#.*"),
    Language("proto thrift", _INTERFACES, _SLASH_PROSE),
    Language("rst", _RST, is_documentation=True),
)
_BY_ENDING = {ending: language for language in _LANGUAGES for ending in language.endings.split()}
_UNKNOWN = Language("", RuleTable())


@lru_cache(maxsize=1)  # lines come file by file
def language_of(path: str) -> Language:
    if ".rst." in path:
        path = path.removesuffix(".txt")  # Sphinx publishes a page's source under such a name
    return _BY_ENDING.get(path.rpartition(".")[2].lower(), _UNKNOWN)


def module_of(path: str) -> tuple[str, ...]:
    """What the path puts before the names in the file: `python/tvm/te/tag.py` gives tvm, te, tag."""
    module = language_of(path).module
    return tuple(module(path.rpartition(".")[0].split("/"))) if module else ()


def find_declared(path: str, line: str) -> str | None:
    """The name that a line declares, with no context. Its indent tells a constant from a local."""
    found = language_of(path).rules.match(line)
    if not found or not found.name or found.rule.kind in (None, Kind.NAMESPACE, Kind.CONSTRUCTOR):
        return None
    if found.rule.needs_scope and line[0].isspace():
        return None
    return found.owner + found.name if found.owner.endswith((".", "::")) else found.name
