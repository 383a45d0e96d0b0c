"""All that dsearch knows of each language. To add one, add a row to `_LANGUAGES`.

A diff shows only some lines of a file, so declarations are found line by line, by patterns. Each pattern has
one group, the name. They are tried in order, from the start of the line, indent included.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

_LONGEST_LINE = 300

MINOR_LINE_STARTS = ("#", "//", "/*", "*", "import ", "from ")
"""Comments and imports, in any language. Another line says more about a name."""


class Language(NamedTuple):
    endings: str
    declarations: tuple[str, ...]
    has_overloads: bool = False
    """Several functions can share a name."""
    is_documentation: bool = False
    """It describes names that are defined elsewhere."""
    starts_in_parameters: Callable[[str, str], bool] | None = None
    """From a hunk's heading and first line: whether the hunk starts in the heading's parameter list."""


# C, C++, Java and C#

_STATEMENT_WORD = (
    r"return|else|new|throw|case|delete|goto|await|yield|if|for|while|do|using|import|package|assert"
    r"|friend|class|struct(?= \w+;)|co_\w+|and|or|not"
)
_OPERATOR = r"<<| [<>*&?:] | && "
_TYPE_WORDS = r"[\w:<][\w:<>,*&\[\].? ]*?[\w>*&\]]"
# `static const Map<int, T>& `, unless the line is a statement or an expression.
_TYPE = rf"(?!(?:{_STATEMENT_WORD})\b)(?!.*?(?:{_OPERATOR})){_TYPE_WORDS}[ *&]+"
_TYPED_PARAMETER = r"[\w:.]+(?:<.*>)?(?:\[\]|\.\.\.)?(?:[*&]+ ?| [*&]*)[\w,)]"
# What tells `void turn(int steps)` from `Gear gear(3)`.
_PARAMETERS = rf"\s*(?:$|\)|void\b|\.\.\.|@|{_TYPED_PARAMETER})"
_TYPE_KEYWORD = r"enum class|class|struct|union|enum|@?interface|record"
_EXPORT_MACRO = r"[A-Z_]{3,} "
_AFTER_TYPE_NAME = r"$|[{<(]|:(?!:)|final|extends|implements|permits"
_MEMBER_INDENT = r"\s+(?=static |constexpr |extern |public |protected |private )"

_C_FAMILY = (
    # #define GEARS 5
    r"\s*# *define\s+(\w+)",
    # template <typename T> class API Gear : public Part {
    rf"\s*(?:template ?<.*> )?(?:[a-z]+ )*?(?:{_TYPE_KEYWORD}) (?:{_EXPORT_MACRO})?"
    rf"(?:\w+::)*(\w+)\s*(?:{_AFTER_TYPE_NAME})",
    # using Gears = std::vector<Gear>;
    r"\s*using (\w+) =",
    # typedef void (*Turn)(int);
    r"\s*typedef .*?\(\*(\w+)\)",
    # typedef int Ratio;
    r"\s*typedef .*[ *](\w+);",
    # } Gear;
    r"\} (\w+);",
    # void Gear::turn(int steps) {
    rf'(?:extern "C" )?(?:{_TYPE})?(\w+(?:<[^()]*>)?(?:::~?\w+)+)\((?!.*;$)',
    # void turn(int steps) {
    rf'(?:extern "C" )?{_TYPE}(\w+)\(',
    # The same indented, as a member.
    rf"\s+{_TYPE}(\w+)\({_PARAMETERS}",
    # const int kGears = 5;
    rf"(?:{_MEMBER_INDENT})?{_TYPE}(\w+)(?:\[\w*\])? ?(?:=|;|\{{)",
    # An enumerator: kReverse = 1,
    r"\s+(k[A-Z]\w*|[A-Z][A-Z0-9_]+) = [-\w<|() ]+,(?: *//.*)?$",
)
# int teeth{12};
_HEADER_FIELD = rf" {{1,4}}{_TYPE}(\w+)(?:\{{[^;]*\}})?;"

# Python

_PYTHON = (
    # def turn(steps):
    r"\s*(?:async )?(?:def|c?p?def class|class) (\w+)\s*[(:\[]",
    # ratio: float = 2.5
    r"([^\W\d]\w*)\s*(?::[^=]+)?=(?!=)",
    # A class's constant: TEETH = 12
    r" {1,4}([A-Z][A-Z0-9_]+) = ",
)


def _starts_in_python_parameters(heading: str, first_line: str) -> bool:
    opens_parameters = heading.startswith(("def ", "async def ")) and heading.endswith("(")
    indent = len(first_line) - len(first_line.lstrip())
    return opens_parameters and indent == 4 and first_line.endswith(",") and "(" not in first_line


# Languages that declare with a keyword

_MODIFIERS = r"\s*(?:(?:pub(?:\([\w ]+\))?|[a-z]+) )*?"
_RUST_KEYWORD = r"fn|struct|enum|trait|type|const(?! fn)|static(?: mut)?|mod|macro_rules!"
_OTHER_KEYWORD = r"def|fun|func|function|sub|class|object|trait|struct|protocol|module"
_RST_DIRECTIVE = r"(?:\w+:)?(?:auto)?(?:module|class|function|method|attribute|data|exception)"
_JAVASCRIPT = (
    # export default class Gear {
    rf"{_MODIFIERS}(?:function\*?|class|interface|enum|type(?= \w+(?:<.*>)? =)) (\w+)",
    # export const ratio = 2.5;
    r"(?:export )?(?:const|let|var) (\w+)",
    # A method: async turn(steps: number): void {
    r" {1,4}(?:[a-z]+ )*?(?!(?:if|for|while|switch|catch|function)\b)(\w+)\([^()]*\)(?:: [^=;]+)? \{$",
)

_LANGUAGES = (
    Language("py pyi pyx pxd pxi bzl", _PYTHON, starts_in_parameters=_starts_in_python_parameters),
    Language("c cu m mm", _C_FAMILY),
    Language("cc cpp cxx java cs", _C_FAMILY, has_overloads=True),
    Language("h hh hpp", (*_C_FAMILY, _HEADER_FIELD), has_overloads=True),
    Language("hxx cuh", (*_C_FAMILY, _HEADER_FIELD)),
    Language("rs", (rf"{_MODIFIERS}(?:{_RUST_KEYWORD}) (\w+)",)),
    Language("go", (r"func (?:\([^)]*\) )?(\w+)", r"(?:type|var|const) (\w+)")),
    Language("js jsx mjs cjs ts tsx", _JAVASCRIPT),
    Language(
        "scala kt swift rb php lua groovy pl pm jl ex",
        (rf"{_MODIFIERS}(?:{_OTHER_KEYWORD}) (?:\w+\.)?(\w+)",),
    ),
    Language("sh bash", (r"\s*function (\w+)", r"\s*(\w+) ?\(\) *\{?$")),
    Language("cmake txt", (r"\s*(?:function|macro|\w*option) ?\((\w+)",)),
    Language("proto thrift", (r"\s*(?:message|enum|service|rpc|struct) (\w+)",)),
    Language("rst", (rf"\s*\.\. {_RST_DIRECTIVE}:: ([\w.]+)",), is_documentation=True),
)
_BY_ENDING = {ending: language for language in _LANGUAGES for ending in language.endings.split()}
_UNKNOWN = Language("", ("(?!)",))


@lru_cache(maxsize=1)  # lines come file by file
def language_of(path: str) -> Language:
    if ".rst." in path:
        path = path.removesuffix(".txt")  # Sphinx publishes a page's source under such a name
    return _BY_ENDING.get(path.rpartition(".")[2].lower(), _UNKNOWN)


def find_declared(path: str, line: str) -> str | None:
    """`line` keeps its indent: it tells a module's constant from a function's variable."""
    found = _compiled(language_of(path).declarations).match(line[:_LONGEST_LINE].rstrip())
    return found[found.lastindex or 0] if found else None


@cache
def _compiled(declarations: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(declarations))
