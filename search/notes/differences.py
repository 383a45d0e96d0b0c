"""How two signatures of one name differ, and whether that breaks the code that uses it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from indexer.code.declarations import Kind
from indexer.code.interfaces import HEADER, InterfaceRules
from search.notes.signature import CALLABLES, TOKEN, UNSEEN

# They say nothing about how it is called. Words in capitals are macros that export or inline it.
_MODIFIER = re.compile(
    r"inline|virtual|explicit|extern|constexpr|override|final|noexcept|friend|mutable|public|protected|default"
    r"|synchronized|native|abstract|transient|volatile|typename|def|[A-Z][A-Z0-9]*_[A-Z0-9_]+|\"C\""
)
_ANNOTATION = re.compile(r"@(?!interface)[\w.]+(?:\([^()]*\))?|\[\[.*?\]\]|\bfinal |'[a-z_]\w*+(?!'),? ?")
_NARROWING = ("protected", "final", "abstract", "sealed", "explicit")
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
_NOT_BASES = ("object",)


class Difference(NamedTuple):
    text: str
    is_breaking: bool


class _Parameter(NamedTuple):
    name: str
    type: str
    default: str | None
    is_positional: bool
    is_nameless: bool = False
    """It can only be passed by position."""

    @property
    def is_optional(self) -> bool:
        return (
            self.default is not None
            or self.name.startswith(("*", "..."))
            or self.name.endswith("?")
            or "..." in self.type
        )

    @property
    def label(self) -> str:
        return self.name or self.type


class _Call(NamedTuple):
    parameters: list[_Parameter]
    result: list[str]
    """All that stands before the name and after the parameters."""
    throws: frozenset[str] = frozenset()


def compare(
    rules: InterfaceRules | None, kind: str, names: tuple[str, str], old: str, new: str
) -> list[Difference]:
    """`names` are the last parts, before and after. A new name is no difference."""
    narrowed = [
        Difference(f"now {word}", True)
        for word in _NARROWING
        if _is_marked(new, names[1], word) > _is_marked(old, names[0], word)
    ]
    if _is_marked(old, names[0], "default") > _is_marked(new, names[1], "default") and kind == Kind.METHOD:
        narrowed.append(Difference("no longer has a default body", True))
    return narrowed + _compare_shapes(rules or HEADER, kind, names, old, new)


def _is_marked(signature: str, name: str, modifier: str) -> bool:
    return modifier in signature and modifier in takewhile(name.__ne__, TOKEN.findall(signature))


def _compare_shapes(
    rules: InterfaceRules, kind: str, names: tuple[str, str], old: str, new: str
) -> list[Difference]:
    old, new = (_ANNOTATION.sub("", signature).replace("'", '"') for signature in (old, new))
    if UNSEEN in old + new:
        is_same = TOKEN.findall(old.replace(names[0], names[1])) == TOKEN.findall(new)
        return [] if is_same else [Difference("signature changed", True)]
    if kind in (*CALLABLES, Kind.MACRO):
        calls = _read_call(rules, names[0], old), _read_call(rules, names[1], new)
        return list(_compare_calls(rules, *calls))
    if kind in (Kind.CLASS, Kind.ENUM):
        return list(_compare_bases(_read_bases(names[0], old), _read_bases(names[1], new)))
    (old_type, old_value), (new_type, new_value) = _read_value(names[0], old), _read_value(names[1], new)
    if old_type != new_type or (kind == Kind.TYPE and old_value != new_value):
        is_only_annotated = not rules.checks_types and not (old_type and new_type)
        return [] if is_only_annotated else [Difference("type changed", rules.checks_types)]
    has_new_value = (
        old_value
        and new_value
        and old_value != new_value
        and kind == Kind.CONSTANT
        and "(" not in old_value + new_value
    )
    return [Difference("value changed", False)] if has_new_value else []


def parameter_types(rules: InterfaceRules | None, name: str, signature: str) -> tuple[str, ...]:
    """What tells overloads apart."""
    call = _read_call(rules or HEADER, name, _ANNOTATION.sub("", signature))
    return (*(parameter.type for parameter in call.parameters), *call.result[-1:])


def base_names(name: str, signature: str) -> list[str]:
    return [
        re.split(r"\.|::", base.partition("<")[0].partition("[")[0])[-1]
        for base in _read_bases(name, signature)
    ]


def _compare_calls(rules: InterfaceRules, old: _Call, new: _Call) -> Iterator[Difference]:
    pairs = _pair_parameters(old.parameters, new.parameters, rules.passes_by_name)
    for at, parameter in enumerate(old.parameters):
        if at in pairs:
            yield from _compare_parameters(rules, parameter, new.parameters[pairs[at]])
        else:
            yield Difference(f"parameter {parameter.label} removed", True)
    places = [pairs[at] for at in sorted(pairs) if old.parameters[at].is_positional]
    is_reordered = any(first > second for first, second in pairwise(places))
    for at, parameter in enumerate(new.parameters):
        if at in pairs.values():
            continue
        if not parameter.is_optional:
            yield Difference(f"parameter {parameter.label} added and required", True)
        elif parameter.is_positional and at < max(places, default=0):
            yield Difference(f"parameter {parameter.label} inserted before others", True)
        else:
            yield Difference(f"optional parameter {parameter.label} added", False)
    if thrown := sorted(new.throws - old.throws):
        yield Difference(f"now throws {', '.join(thrown)}", True)
    elif old.throws != new.throws:
        yield Difference(f"no longer declares {', '.join(sorted(old.throws - new.throws))}", False)
    if is_reordered:
        yield Difference("parameters reordered", True)
    if ("async" in old.result) != ("async" in new.result):
        yield Difference("now async" if "async" in new.result else "no longer async", True)
    elif old.result != new.result and (rules.checks_types or (old.result and new.result)):
        yield Difference(
            "return type or qualifiers changed" if rules.checks_types else "return type changed",
            rules.checks_types,
        )


def _compare_parameters(rules: InterfaceRules, old: _Parameter, new: _Parameter) -> Iterator[Difference]:
    if (
        old.name != new.name
        and rules.passes_by_name
        and not old.is_nameless
        and not old.name.startswith("*")
        and old.name not in ("self", "cls")
    ):
        yield Difference(f"parameter {old.name} renamed to {new.name}", True)
    if _as_passed(old.type) != _as_passed(new.type) and (rules.checks_types or (old.type and new.type)):
        yield Difference(f"type of {new.label} changed", rules.checks_types)
    if old.is_positional and not new.is_positional:
        yield Difference(f"parameter {new.label} now keyword-only", True)
    if new.is_nameless > old.is_nameless and old.name not in ("self", "cls"):
        yield Difference(f"parameter {new.label} now positional-only", True)
    if old.is_optional and not new.is_optional:
        yield Difference(f"parameter {new.label} now required", True)
    elif old.default != new.default:
        text = (
            f"parameter {new.label} now optional"
            if old.default is None
            else f"default of {new.label} changed"
        )
        yield Difference(text, False)


def _as_passed(written: str) -> str:
    """A caller passes a value and a reference to a constant alike."""
    return (
        written.removeprefix("const ").removesuffix("&")
        if written.startswith("const ") and "*" not in written
        else written
    )


def _pair_parameters(
    old: Sequence[_Parameter], new: Sequence[_Parameter], passes_by_name: bool
) -> dict[int, int]:
    """By name; failing that, one that took another's place and is like it."""
    places = {parameter.name: at for at, parameter in enumerate(new) if parameter.name}
    pairs = {at: places[parameter.name] for at, parameter in enumerate(old) if parameter.name in places}
    for at, (before, after) in enumerate(zip(old, new, strict=False)):
        is_alike = before.type == after.type or (len(old) == len(new) and not passes_by_name)
        is_variadic = before.name.count("*") != after.name.count("*")
        if at not in pairs and at not in pairs.values() and is_alike and not is_variadic:
            pairs[at] = at
    return pairs


@lru_cache(maxsize=64)  # a signature is compared again for each of its edits
def _read_call(rules: InterfaceRules, name: str, signature: str) -> _Call:
    tokens = TOKEN.findall(signature)
    named = next(
        (at for at, pair in enumerate(pairwise(tokens)) if pair[0] == name and pair[1] in ("(", "[", "<")),
        None,
    )
    if named is None or "(" not in tokens[named:]:
        return _Call([], [])
    start = tokens.index("(", named)
    listed, end = _split_at_commas(tokens, start + 1)
    parameters: list[_Parameter] = []
    is_positional = True
    for words in listed:
        if words == ["/"]:
            parameters = [parameter._replace(is_nameless=True) for parameter in parameters]
        if words not in (["*"], ["/"], ["void"], []):
            parameters.append(_read_parameter(rules, words, is_positional and words[0] != "**"))
        is_positional = is_positional and not (rules.passes_by_name and words[:1] == ["*"])
    before = tokens[:named]
    if before[:2] == ["template", "<"]:
        before = before[_split_at_commas(before, 2)[1] + 1 :]
    after = tokens[end + 1 :]
    after = after[: after.index("=")] if "=" in after and "delete" not in after else after
    end = after.index("throws") if "throws" in after else len(after)
    result = [word for word in before + after[:end] if not _MODIFIER.fullmatch(word)]
    return _Call(parameters, result, frozenset(after[end + 1 :]) - {","})


def _split_at_commas(tokens: Sequence[str], start: int) -> tuple[list[list[str]], int]:
    """The items from here to the bracket that closes them, and that bracket's place."""
    items: list[list[str]] = [[]]
    depth, angles = 0, _angle_brackets(tokens)
    for at in range(start, len(tokens)):
        depth += (tokens[at] in _OPENING) - (tokens[at] in _CLOSING) + angles.get(at, 0)
        if depth < 0:
            return items, at
        if tokens[at] == "," and not depth:
            items.append([])
        else:
            items[-1].append(tokens[at])
    return items, len(tokens)


def _angle_brackets(tokens: Sequence[str]) -> dict[int, int]:
    """1 and -1 at the places of each `<` and `>` that pair up. The others compare or shift."""
    steps: dict[int, int] = {}
    open_places: list[int] = []
    for at, token in enumerate(tokens if "<" in tokens else ()):
        if token in _OPENING or token == "<":
            open_places.append(at)
        elif token == ">" and open_places and tokens[open_places[-1]] == "<":
            steps |= {open_places.pop(): 1, at: -1}
        elif token in _CLOSING or token == "=":
            # A template's own parameters may have defaults.
            while (
                open_places
                and tokens[open_places[-1]] == "<"
                and (token != "=" or tokens[open_places[-1] - 1] != "template")
            ):
                open_places.pop()
            if token != "=":
                del open_places[-1:]
    return steps


def _read_parameter(rules: InterfaceRules, words: list[str], is_positional: bool) -> _Parameter:
    default = None
    if "=" in words:
        words, default = words[: words.index("=")], joined_tokens(words[words.index("=") + 1 :])
    found = re.fullmatch(rules.parameter, joined_tokens(words))
    parts = found.groupdict("") if found else {}
    written_type = (parts.get("type") or parts.get("bare", "")).strip().replace('"', "")
    return _Parameter(parts.get("name", ""), written_type, default, is_positional)


def _read_bases(name: str, signature: str) -> list[str]:
    tokens = TOKEN.findall(signature)
    start = tokens.index(name) + 1 if name in tokens else len(tokens)
    if tokens[start : start + 1] in (["<"], ["["]):
        start = _split_at_commas(tokens, start + 1)[1] + 1
    rest = ["," if word in ("extends", "implements", ":") else word for word in tokens[start:]]
    listed, _ = _split_at_commas(rest, 1 if rest[:1] == ["("] else 0)
    bases = (
        joined_tokens([word for word in words if word not in ("public", "virtual", "final")])
        for words in listed
    )
    return [base for base in bases if base and base not in _NOT_BASES and "=" not in base]


def _compare_bases(old: list[str], new: list[str]) -> Iterator[Difference]:
    """A base that is only spelled with another qualifier is the same."""
    old_names, new_names = (
        {re.sub(r"(?:\w+(?:\.|::))+", "", base): base for base in bases} for bases in (old, new)
    )
    lost = [base for name, base in old_names.items() if name not in new_names]
    gained = [base for name, base in new_names.items() if name not in old_names]
    if lost:
        replacement = f"replaced by {', '.join(gained)}" if gained else "removed"
        yield Difference(f"base {', '.join(lost)} {replacement}", True)
    elif gained:
        yield Difference(f"base {', '.join(gained)} added", False)


def _read_value(name: str, signature: str) -> tuple[list[str], list[str]]:
    """Its type and its value."""
    tokens = [word for word in TOKEN.findall(signature) if word != name]
    end = next((at for at, word in enumerate(tokens) if word in ("=", "{", "(")), len(tokens))
    return [word for word in tokens[:end] if not _MODIFIER.fullmatch(word)], tokens[end + 1 :]


def joined_tokens(tokens: Sequence[str]) -> str:
    """With a blank only between two words, and after a comma."""
    return re.sub(r"(?<![\w,]) | (?!\w)", "", " ".join(tokens))
