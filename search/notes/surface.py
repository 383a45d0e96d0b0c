"""What one file offers at one time: its names, with their signatures, and which of them are public."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from indexer.code.c_family import C
from indexer.code.declarations import (
    HIDDEN,
    Declaration,
    Kind,
    declarations_in_file,
    end_of,
    find_declarations,
    is_top_level,
)
from indexer.code.languages import Language, language_of, module_of
from search.notes.signature import CALLABLES, read_signature
from search.notes.visibility import is_exported
from search.summary.bindings import absolute_target
from search.summary.file_text import Hint, Text
from search.summary.names import Parts, name_of_file, spelled

MODULE, HEADER, PROPERTY = "module", "header", "property"
_FUNCTIONS = (*CALLABLES, PROPERTY)
_PROPERTY = re.compile(r"^\s*@\S*property\b", re.MULTILINE)
_IS_ABOVE = ("@", "*", "/", "#[", "template")
_MOST_LINES_ABOVE = 40


@dataclass(eq=False)
class Offer:
    """One name in one file. Overloads share it."""

    path: str
    parts: Parts
    local: Parts
    """Its classes and its name. Empty for the file itself."""
    kind: str
    is_public: bool
    parent: Offer | None = None
    declarations: list[Declaration] = field(default_factory=list)
    text: Text = field(default_factory=list)
    is_aliased: bool = False
    """It is public only under the name that a package gives it, which `parts` then is."""

    @property
    def is_shown(self) -> bool:
        """False if only a hunk's header names it, which tells neither its signature nor when it came."""
        if not self.declarations or not isinstance(line := self.text[self.declarations[0].line], Hint):
            return True
        below = self.declarations[0].line + 1
        following = self.text[below : below + 1]
        starts_in_parameters = language_of(self.path).starts_in_parameters
        return bool(starts_in_parameters and any(starts_in_parameters(line, one or "") for one in following))

    @property
    def home(self) -> Parts:
        """Its name where it is defined."""
        return (*module_of(self.path), *self.local) if self.is_aliased else self.parts

    @property
    def target(self) -> Parts:
        """Of an import."""
        return absolute_target(self.path, self.declarations[0].target)

    @property
    def name(self) -> str:
        return self.path if self.kind == HEADER else spelled(self.path, self.parts)

    @cached_property
    def signatures(self) -> list[str]:
        language = language_of(self.path)
        own = [found for found in self.declarations if not self._is_in_a_list(found)]
        return list(dict.fromkeys(read_signature(language, self.text, found) for found in own))

    @cached_property
    def public_signatures(self) -> list[str]:
        """A public method can have private overloads."""
        if len(self.signatures) < 2 or not self.is_public:
            return self.signatures
        language = language_of(self.path)
        own = [found for found in self.declarations if _is_exported(self, found)]
        return list(dict.fromkeys(read_signature(language, self.text, found) for found in own))

    @cached_property
    def preamble(self) -> str:
        """The comment and annotations above it."""
        start = self.declarations[0].line if self.declarations else 0
        return "\n".join(_lines_above(self.text, start))

    @cached_property
    def words(self) -> Counter[str]:
        """Of its whole definition, by which it is known again under another name."""
        if not self.declarations:
            return Counter()
        first = self.declarations[0]
        lines = [line or "" for line in self.text[first.line : first.line + 300]]
        body = lines[: end_of(self.path, lines, first._replace(line=0))]
        return Counter(re.findall(r"\w+", "\n".join([self.preamble, *body])))

    def _is_in_a_list(self, found: Declaration) -> bool:
        """As in `low, high = 1, 5`, so that its line is no signature of its own."""
        names = re.split(r"[(<\[=]", self.text[found.line] or "", maxsplit=1)[0]
        return found.kind == Kind.IMPORT or (found.kind != Kind.CLASS and bool(re.search(r", ?\w", names)))


def read_surface(path: str, text: Text, *, is_for_users: bool, is_stripped: bool = False) -> list[Offer]:
    """Parents come before their members."""
    language, module = language_of(path), module_of(path)
    file = _of_file(path, language, is_for_users, text)
    offers: dict[tuple[Parts, Parts], Offer] = {}
    declarations = _declarations(path, text, is_stripped)
    for found in _naming(text, declarations) if language.rules is C else declarations:
        if language.file_is_module and found.scope == (HIDDEN,) and found.kind not in _FUNCTIONS:
            continue  # below a heading such as `def wrap(cls):`, it is more likely a local
        local = (*found.scope, found.name)
        parent = offers.get((found.namespace, found.scope), file)
        offer = Offer(
            path, (*module, *found.namespace, *local), local, found.kind, False, parent, [found], text
        )
        offer.is_public = is_for_users and (not parent or parent.is_public) and _is_exported(offer, found)
        if found.kind == Kind.METHOD and "property" in offer.preamble and _PROPERTY.search(offer.preamble):
            offer.kind = PROPERTY
        known = offers.get((found.namespace, local))
        if not known or _gives_way(known, offer):
            offers[found.namespace, local] = offer
        elif _is_overload(known, offer):
            known.declarations.append(found)
            known.is_public |= offer.is_public
    stem = PurePosixPath(path).stem
    if language.file_declares_stem and ((), (stem,)) not in offers and stem.isidentifier():
        file = Offer(path, name_of_file(path), (stem,), Kind.CLASS, is_for_users)  # no diff shows its line
        for offer in offers.values():
            offer.parent = offer.parent or file
    return [*filter(None, [file]), *offers.values()]


def _is_overload(known: Offer, other: Offer) -> bool:
    are_alike = (known.kind in _FUNCTIONS) == (other.kind in _FUNCTIONS)
    return are_alike and other.kind != Kind.IMPORT and other.is_shown


def _gives_way(known: Offer, other: Offer) -> bool:
    """A private field does to the method of its name, and an import to a definition, if not to a fallback."""
    if known.kind in CALLABLES and re.search(r"^\s*@(?:\w+\.)?overload\b", known.preamble, re.MULTILINE):
        return True  # Python's overloads only describe the one function that follows
    if not known.is_shown:
        return other.is_shown
    if known.kind == Kind.IMPORT:
        return other.kind not in (Kind.IMPORT, Kind.VARIABLE)
    return known.kind != other.kind and other.is_public > known.is_public


def _of_file(path: str, language: Language, is_for_users: bool, text: Text) -> Offer | None:
    if language.is_header:
        return Offer(path, tuple(path.split("/")), (), HEADER, is_for_users)
    return (
        Offer(path, module_of(path), (), MODULE, is_for_users, text=text)
        if language.file_is_module and module_of(path)
        else None
    )


def _declarations(path: str, text: Text, is_stripped: bool) -> list[Declaration]:
    if set(map(type, text)) <= {str} and not is_stripped:
        return declarations_in_file(path, [line or "" for line in text])
    numbers, lines = [], []
    for at, line in _as_hunks(text):
        numbers.append(at)
        lines.append(line)
    return [
        found._replace(line=numbers[found.line]) for found in find_declarations(path, lines, "+", is_stripped)
    ]


def _naming(text: Text, declarations: list[Declaration]) -> Iterator[Declaration]:
    """Without namespaces, `struct Traits<Gear>` and its members, and `Gear::turn` outside its class."""
    skipped: Parts | None = None
    for found in declarations:
        if skipped and found.scope[: len(skipped)] == skipped:
            continue
        line = text[found.line] or ""
        is_special = found.kind == Kind.CLASS and bool(re.search(r"(?:struct|class) [\w:]+<", line))
        skipped = (*found.scope, found.name) if is_special else None
        is_outside = (
            found.kind != Kind.CLASS
            and bool(found.scope)
            and f"::{found.name}" in line.partition("(")[0].partition("=")[0]
        )
        if not is_special and not is_outside and found.kind != Kind.NAMESPACE:
            yield found


def _as_hunks(text: Text) -> Iterator[tuple[int, str]]:
    """The known stretches, each with its line's number."""
    hints: set[str] = set()
    heading, is_after_gap = "", True
    for at, line in enumerate(text):
        if line is None:
            is_after_gap = True
            continue
        is_hint = isinstance(line, Hint)
        if not (is_hint and line in hints):
            if is_after_gap or is_hint:
                yield at, f"@@ -{at + 1},1 +{at + 1},1 @@ {heading}"
            yield at, f"+{line}"
        if is_hint:
            hints.add(line)
        is_after_gap = is_hint
        if is_top_level(line):
            heading = line


def _is_exported(offer: Offer, found: Declaration) -> bool:
    openings = reversed(offer.parent.declarations) if offer.parent else ()
    enclosing = next((opening for opening in openings if opening.line <= found.line), None)
    return is_exported(offer.path, offer.text, found, enclosing)


def _lines_above(text: Text, line: int) -> Iterator[str]:
    for above in reversed(text[max(0, line - _MOST_LINES_ABOVE) : line]):
        if not above or not above.lstrip().startswith(_IS_ABOVE):
            return
        yield above
