"""What each kind of language offers to its users, and what in a signature their code depends on."""

import re
from collections.abc import Callable
from typing import NamedTuple

# Every object has these, so a class that drops its own breaks nobody. `__init__` counts for its parameters.
_OF_EVERY_OBJECT = (
    r"__(?:new|del|str|repr|eq|ne|hash|dir|slots|all|doc|[gs]et(?:attr|state)|reduce|post_init)__"
)


class InterfaceRules(NamedTuple):
    is_exported: Callable[[str, str, str], bool]
    """From a name, its signature, and the signature of what encloses it, which is empty at the top."""
    parameter: str = r"(?P<name>[^:]*+)(?::(?P<type>.*))?"
    """Splits a parameter, without its default."""
    passes_by_name: bool = False
    checks_types: bool = True


def _has_no_underscore(name: str, signature: str, enclosing: str) -> bool:
    is_special = bool(enclosing) and name.startswith("__") and name.endswith("__")
    return not name.startswith("_") or (is_special and not re.fullmatch(_OF_EVERY_OBJECT, name))


def _has_plain_name(name: str, signature: str, enclosing: str) -> bool:
    return not name.startswith("_") and not name.endswith("_")


def _before(name: str, signature: str) -> str:
    found = (word for word in re.finditer(r"\w+", signature) if word[0] == name)
    return next((signature[: word.start()] for word in found), signature)


def _says(word: str, open_to_all: str) -> Callable[[str, str, str], bool]:
    """`open_to_all` matches the blocks whose members need no such word."""

    def is_exported(name: str, signature: str, enclosing: str) -> bool:
        modifiers = _before(name, signature)
        is_implied = bool(re.search(open_to_all, enclosing)) and _is_not_private(name, signature, enclosing)
        return is_implied or bool(re.search(word, modifiers))

    return is_exported


def _is_not_private(name: str, signature: str, enclosing: str) -> bool:
    return not name.startswith("_") and not re.search(
        r"\b(?:private|internal|local)\b", _before(name, signature)
    )


def _is_capitalised(name: str, signature: str, enclosing: str) -> bool:
    return name[:1].isupper()


# const Gear& gear, int teeth[3], or a type alone
_TYPE_FIRST = r"(?P<type>.*?(?:[>*&\]]|\.\.\.|\w(?<!const) ))(?P<name>\w++(?:\[\w*\])*)|(?P<bare>.*)"

PYTHON = InterfaceRules(_has_no_underscore, passes_by_name=True, checks_types=False)
HEADER = InterfaceRules(_has_plain_name, _TYPE_FIRST)
JAVA = InterfaceRules(_says(r"\b(?:public|protected)\b", r"\binterface\b"), _TYPE_FIRST)
RUST = InterfaceRules(_says(r"\bpub |macro_rules", r"\btrait\b"))
GO = InterfaceRules(_is_capitalised, r"(?P<name>\w*+)(?P<type>.*)")
JAVASCRIPT = InterfaceRules(_says(r"\bexport\b", r"\b(?:class|interface)\b"))
OPEN = InterfaceRules(_is_not_private, passes_by_name=True)
