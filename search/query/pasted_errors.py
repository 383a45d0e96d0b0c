"""Reads a pasted error message, or a whole traceback, as the name that it misses."""

import re
from collections.abc import Callable
from typing import NamedTuple

from indexer import limits
from indexer.errors import BadQuery


def _as_written(name: str) -> str:
    return name


def _python_name(owner: str, member: str = "") -> str:
    return f"{owner}.{member}" if member else owner


def _java_name(name: str, member: str = "") -> str:
    """`a/b/Outer$Inner.<init>` is `a.b.Outer.Inner`. Anonymous classes and Scala's objects have no part."""
    parts = re.split(r"[./$]", f"{name}.{member}")
    return ".".join(part for part in parts if part.isidentifier())


def _cpp_name(owner: str, member: str = "") -> str:
    """Without template arguments, parameters, ABI tags, symbol versions and words like `const struct`."""
    name = re.sub(r"\[abi:\w+\]|(?:\(anonymous namespace\)|\{anonymous\})::", "", owner)
    name = re.split(r"(?:::|^)operator\b", name)[0]  # an operator is no word, so its class stands for it
    name = re.split(r"[(@]", _without_template_arguments(name))[0]
    words = re.findall(r"[\w:~]+", name)
    parts = words[-1].split("::") if words else []
    if member:
        parts.append(member)
    elif len(parts) > 1 and parts[-1].lstrip("~") == parts[-2]:
        parts.pop()  # a constructor or destructor means the class
    return "::".join(filter(None, parts))


def _without_template_arguments(name: str) -> str:
    kept, depth = [], 0
    for character in name:
        if character == "<":
            depth += 1
        elif character == ">":
            depth -= 1
        elif depth == 0:
            kept.append(character)
    return "".join(kept)


_ENDINGS: dict[Callable[..., str], tuple[str, ...]] = {
    _python_name: ("py",),
    _java_name: ("java", "scala", "groovy"),
    _cpp_name: ("c", "cc", "h"),
}


class Missing(NamedTuple):
    name: str
    endings: tuple[str, ...]
    """One for each language that could define it; none if any could."""
    has_parameters: bool


class _Wording(NamedTuple):
    hint: str
    """Text without this is not tried, so that a plain name compiles no pattern."""
    pattern: str
    """Each blank stands for any white space. The named groups are the arguments of `spell`."""
    spell: Callable[..., str]


# Repeats are possessive and stop at a quote or a blank, which keeps the time linear.
_OWNER = r"'(?P<owner>[\w.]++)'"
_CPP_OWNER = r"'(?P<owner>[^'\n]++)'"
_MEMBER = r"'(?P<member>\w++)'"
_JAVA_NAME = r"(?P<name>[\w$./<>]++)"
_HEADER = r"(?P<name>[\w./-]++)"
_BAD_CALL = r"(?:got an unexpected keyword|got multiple values|missing \d|takes (?:\d|from|no))"
_WORDINGS = (
    _Wording("attribute", rf"(?:module|type object) {_OWNER} has no attribute {_MEMBER}", _python_name),
    _Wording("attribute", rf"{_OWNER} object has no attribute {_MEMBER}", _python_name),
    _Wording(
        "cannot import",
        rf"cannot import name {_MEMBER} from (?:partially initialized module )?{_OWNER}",
        _python_name,
    ),
    _Wording("No module", rf"No module named {_OWNER}", _python_name),
    _Wording("not defined", rf"NameError: name {_OWNER} is not defined", _python_name),
    _Wording("argument", rf"TypeError: (?P<owner>[\w.]++)\(\) {_BAD_CALL}", _python_name),
    _Wording("find symbol", r"symbol: (?:class|method|variable) (?P<name>[\w$]++)", _java_name),
    # Newer Java puts the type first, and quotes a method.
    _Wording("NoSuchMethodError", rf"NoSuchMethodError: '?(?:[\w$.\[\]]++ )?{_JAVA_NAME}\(", _java_name),
    _Wording("NoSuchFieldError", rf"NoSuchFieldError: (?!Class ){_JAVA_NAME}", _java_name),
    _Wording(
        "NoSuchFieldError",
        r"NoSuchFieldError: Class (?P<name>[\w$.]++) does not have member field '\S++ (?P<member>[\w$]++)'",
        _java_name,
    ),
    _Wording("ClassNotFoundException", rf"ClassNotFoundException: (?:Class )?{_JAVA_NAME}", _java_name),
    _Wording(
        "NoClassDefFoundError",
        rf"NoClassDefFoundError: (?:Could not initialize class |L(?=[\w$/]++;))?{_JAVA_NAME}",
        _java_name,
    ),
    _Wording(" named", rf"no (?:member|type) named {_MEMBER} in (?:namespace )?{_CPP_OWNER}", _cpp_name),
    _Wording(" named", rf"{_CPP_OWNER}(?: \{{aka '[^'\n]++'\}})? has no member named {_MEMBER}", _cpp_name),
    _Wording("a member", rf"{_MEMBER} is not a member of {_CPP_OWNER}", _cpp_name),
    _Wording("name a type", rf"{_MEMBER} in (?:namespace )?{_CPP_OWNER} does not name a type", _cpp_name),
    _Wording("undeclared", rf"use of undeclared identifier {_CPP_OWNER}", _cpp_name),
    _Wording("not declared", rf"{_OWNER} was not declared in this scope", _cpp_name),
    _Wording("implicit", rf"implicit declaration of function {_OWNER}", _cpp_name),
    _Wording("undefined reference", rf"undefined reference to {_CPP_OWNER}", _cpp_name),
    _Wording("No such file", rf"fatal error: {_HEADER}: No such file", _as_written),
    _Wording("not found", rf"fatal error: '{_HEADER}' file not found", _as_written),
    _Wording("undefined: ", r"\.go:[\d:]++ undefined: (?P<name>[\w.]++)", _as_written),
    _Wording("unresolved import", r"unresolved import '(?:crate::)?(?P<name>[\w:]++)'", _as_written),
    _Wording(
        "export", r"(?:does not provide an export named|has no exported member) '(?P<name>\w++)'", _as_written
    ),
)
_ANY_ERROR = r"(?:Error|Exception|\berror)(?:\[\w+\])?: \S"
_PLAIN_QUOTES = str.maketrans(dict.fromkeys('`"\u2018\u2019\u201c\u201d', "'"))


def looks_like_error(text: str) -> bool:
    return ": " in text and re.search(_ANY_ERROR, text) is not None


def missing_in_error(text: str) -> Missing | None:
    """The qualified name in the last error of the text, or None for other text. Raises BadQuery."""
    wordings = [wording for wording in _WORDINGS if wording.hint in text]
    if not wordings:
        return None
    if len(text) > limits.PASTED_ERROR_CHARACTERS:
        raise BadQuery(
            f"the pasted error is past the length limit of {limits.PASTED_ERROR_CHARACTERS:,} characters;"
            " give its last lines"
        )
    text = text.translate(_PLAIN_QUOTES)
    errors = [
        (found, wording)
        for wording in wordings
        for found in re.finditer(wording.pattern.replace(" ", r"\s++"), text)
    ]
    if not errors:
        return None
    last, wording = max(errors, key=lambda error: error[0].start())
    name = wording.spell(**last.groupdict())
    return Missing(name, _ENDINGS.get(wording.spell, ()), "(" in last[0]) if name else None
