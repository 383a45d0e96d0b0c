"""The name that a line of source defines, if any. A pattern for each family of languages; no parsing."""

import re
from functools import lru_cache

_LONGEST_LINE = 300
_NOT_A_TYPE = (
    r"return|else|new|throw|case|delete|goto|await|yield|if|for|while|do|using|import|package|assert"
    r"|friend|class|struct(?= \w+;)|co_\w+|and|or|not"
)
_TYPE = rf"(?!(?:{_NOT_A_TYPE})\b)(?!.*?(?:<<| [<>*&?:] | && ))[\w:<][\w:<>,*&\[\].? ]*?[\w>*&\]][ *&]+"
_PARAMETERS = r"\s*(?:$|\)|void\b|\.\.\.|@|[\w:.]+(?:<.*>)?(?:\[\]|\.\.\.)?(?:[*&]+ ?| [*&]*)[\w,)])"
_C_FAMILY = (
    r"\s*# *define\s+(\w+)",
    r"\s*(?:template ?<.*> )?(?:[a-z]+ )*?(?:enum class|class|struct|union|enum|@?interface|record)"
    r" (?:[A-Z_]{3,} )?(?:\w+::)*(\w+)\s*(?:$|[{<(]|:(?!:)|final|extends|implements|permits)",
    r"\s*using (\w+) =",
    r"\s*typedef .*?\(\*(\w+)\)",
    r"\s*typedef .*[ *](\w+);",
    r"\} (\w+);",
    rf'(?:extern "C" )?(?:{_TYPE})?(\w+(?:<[^()]*>)?(?:::~?\w+)+)\((?!.*;$)',
    rf'(?:extern "C" )?{_TYPE}(\w+)\(',
    rf"\s+{_TYPE}(\w+)\({_PARAMETERS}",
    rf"(?:\s+(?=static |constexpr |extern |public |protected |private ))?"
    rf"{_TYPE}(\w+)(?:\[\w*\])? ?(?:=|;|\{{)",
    r"\s+(k[A-Z]\w*|[A-Z][A-Z0-9_]+) = [-\w<|() ]+,(?: *//.*)?$",
)
_HEADER_FIELD = rf" {{1,4}}{_TYPE}(\w+)(?:\{{[^;]*\}})?;"
_MODIFIERS = r"\s*(?:(?:pub(?:\([\w ]+\))?|[a-z]+) )*?"
_PATTERNS = {
    "py pyi pyx pxd pxi bzl": (
        r"\s*(?:async )?(?:def|c?p?def class|class) (\w+)\s*[(:\[]",
        r"([^\W\d]\w*)\s*(?::[^=]+)?=(?!=)",
        r" {1,4}([A-Z][A-Z0-9_]+) = ",
    ),
    "c cc cpp cxx cu m mm java cs": _C_FAMILY,
    "h hh hpp hxx cuh": (*_C_FAMILY, _HEADER_FIELD),
    "rs": (
        rf"{_MODIFIERS}(?:fn|struct|enum|trait|type|const(?! fn)|static(?: mut)?|mod|macro_rules!) (\w+)",
    ),
    "go": (r"func (?:\([^)]*\) )?(\w+)", r"(?:type|var|const) (\w+)"),
    "js jsx mjs cjs ts tsx": (
        rf"{_MODIFIERS}(?:function\*?|class|interface|enum|type(?= \w+(?:<.*>)? =)) (\w+)",
        r"(?:export )?(?:const|let|var) (\w+)",
        r" {1,4}(?:[a-z]+ )*?(?!(?:if|for|while|switch|catch|function)\b)"
        r"(\w+)\([^()]*\)(?:: [^=;]+)? \{$",
    ),
    "scala kt swift rb php lua groovy pl pm jl ex": (
        rf"{_MODIFIERS}(?:def|fun|func|function|sub|class|object|trait|struct|protocol|module)"
        r" (?:\w+\.)?(\w+)",
    ),
    "sh bash": (r"\s*function (\w+)", r"\s*(\w+) ?\(\) *\{?$"),
    "cmake txt": (r"\s*(?:function|macro|\w*option) ?\((\w+)",),
    "proto thrift": (r"\s*(?:message|enum|service|rpc|struct) (\w+)",),
    "rst": (
        r"\s*\.\. (?:\w+:)?(?:auto)?(?:module|class|function|method|attribute|data|exception):: ([\w.]+)",
    ),
}
_BY_ENDING = {ending: patterns for endings, patterns in _PATTERNS.items() for ending in endings.split()}


def find_defined(path: str, line: str) -> str | None:
    """`line` keeps its indent: it tells a module's constant from a function's variable."""
    pattern = _pattern_for(path)
    found = pattern and pattern.match(line[:_LONGEST_LINE].rstrip())
    return found[found.lastindex or 0] if found else None


@lru_cache(maxsize=1)  # lines come file by file
def _pattern_for(path: str) -> re.Pattern[str] | None:
    """Each alternative has one group, the name."""
    patterns = _BY_ENDING.get(path.removesuffix(".txt" if ".rst." in path else "").rpartition(".")[2].lower())
    return re.compile("|".join(patterns)) if patterns else None
