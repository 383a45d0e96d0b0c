"""The entries for names whose signatures changed. An edit that many share is one entry for them all."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from indexer.code.declarations import Kind
from indexer.code.languages import language_of
from indexer.diff.similarity import similarity
from search.notes.differences import Difference, compare, joined_tokens, parameter_types
from search.notes.entries import make_entry
from search.notes.entry import Entry, Section
from search.notes.matching import Matching
from search.notes.signature import CALLABLES, MOST_SIGNATURE_LINES, TOKEN
from search.notes.surface import PROPERTY, Offer
from search.notes.texts import FileStep
from search.verdicts.rule import Verdict

FEWEST_REPEATS = 5
_SAMPLES = 3
_DEPRECATED = r"@\S*[Dd]eprecated|\[\[deprecated|#\[deprecated"
_QUALIFIED_TOKEN = re.compile(rf"((?:\w++(?:::|\.(?=\w)))*+)({TOKEN.pattern})")


class _TokenEdit(NamedTuple):
    old: str
    new: str


class _Retyped:
    """One signature, before and after."""

    def __init__(self, old: Offer, new: Offer, before: str, after: str) -> None:
        self.old, self.new, self.before, self.after = old, new, before, after

    def differences(self, before: str = "", after: str = "") -> list[Difference]:
        rules, names = language_of(self.old.path).interface, (self.old.local[-1], self.new.local[-1])
        kind = Kind.METHOD if self.new.kind == PROPERTY else self.new.kind
        return compare(rules, kind, names, before or self.before, after or self.after)

    @cached_property
    def pieces(self) -> list[_TokenEdit]:
        """The whole of both, in stretches that are equal or edited."""
        old, new = _QUALIFIED_TOKEN.findall(self.before), _QUALIFIED_TOKEN.findall(self.after)
        # Qualifiers are edits of their own, so that `ffi::` before any type is the same edit.
        words = SequenceMatcher(None, [word for _, word in old], [word for _, word in new], autojunk=False)
        pieces: list[_TokenEdit] = []
        for _, start, end, new_start, new_end in words.get_opcodes():
            ours, theirs = old[start:end], new[new_start:new_end]
            if len(ours) == len(theirs):
                pieces += map(_TokenEdit, chain.from_iterable(ours), chain.from_iterable(theirs), strict=True)
            else:
                pieces.append(
                    _TokenEdit(*(joined_tokens(list(map("".join, side))) for side in (ours, theirs)))
                )
        return pieces

    @cached_property
    def edits(self) -> set[_TokenEdit]:
        return {piece for piece in self.pieces if piece.old != piece.new}

    def up_to(self, offer: Offer) -> _Retyped:
        """From the old signature to the one that the name had at some time between."""
        after = max(offer.signatures, key=lambda text: similarity(text, self.after), default=self.before)
        return _Retyped(self.old, offer, self.before, after)

    def effect_of(self, edit: _TokenEdit) -> list[Difference]:
        return _Retyped(self.old, self.old, self.before, self.with_only({edit})).differences()

    def with_only(self, edits: Container[_TokenEdit]) -> str:
        """The old signature after these edits, but for any to its name."""
        chosen = [piece.new if piece in edits else piece.old for piece in self.pieces]
        own_name = _TokenEdit(self.old.local[-1], self.new.local[-1])
        for at, piece in enumerate(self.pieces):
            # A constructor's name is also a type, which its parameters may have.
            if piece == own_name and (self.old.kind not in CALLABLES or "".join(chosen[at + 1 :])[:1] == "("):
                chosen[at] = piece.old
                break
        return joined_tokens(TOKEN.findall(" ".join(chosen)))


def find_edit_entries(matching: Matching, is_wanted: Callable[[str], bool]) -> Iterator[Entry]:
    """`is_wanted` is for paths."""
    retyped: list[_Retyped] = []
    for old, new in matching.pairs.items():
        if not (is_wanted(old.path) or is_wanted(new.path)):
            continue
        if (
            not old.local
            or Kind.IMPORT in (old.kind, new.kind)
            or (old.is_public != new.is_public and matching.forwarded.isdisjoint((old, old.parent)))
            or not (old.is_shown and new.is_shown)
            or _is_untouched(old, new)
        ):
            continue
        if re.search(_DEPRECATED, new.preamble) and not re.search(_DEPRECATED, old.preamble):
            step = matching.blame(matching.new[new]).of_mark(new, _DEPRECATED)
            yield make_entry(new, step, Section.CHANGED, Verdict.CHANGED, "deprecated")
        if _family(old.kind) != _family(new.kind):
            yield _of_new_kind(matching, old, new)
        else:
            yield from _of_overloads(matching, old, new, retyped)
    renames = {
        (old.local[-1], new.local[-1]) for old, new in matching.pairs.items() if old.kind == Kind.CLASS
    }
    sharing = defaultdict(list)
    for one in retyped:
        for edit in sorted(one.edits):
            sharing[edit, one.old.is_public].append(one)
    repeated = {
        key: group for key, group in sharing.items() if len(group) >= FEWEST_REPEATS and _is_of_a_name(key[0])
    }
    for (edit, _), group in repeated.items():
        yield from _of_repeated_edit(matching, edit, group)
    for one in retyped:
        common = {
            edit
            for edit in one.edits
            if (edit, one.old.is_public) in repeated or edit in renames or _only_qualifies(edit)
        }
        if differences := one.differences(before=one.with_only(common)):
            if one.old.kind == Kind.CLASS:
                differences = one.differences() or differences  # its bases, as they were spelled
            yield _of_own_edit(matching, one, differences, common)


def _is_untouched(old: Offer, new: Offer) -> bool:
    """A quick test, on the lines of each signature and a few above it."""
    if len(old.declarations) != len(new.declarations):
        return False
    for first, second in zip(old.declarations, new.declarations, strict=True):
        length = 1 if (old.text[first.line] or "").endswith((";", ":", "{")) else MOST_SIGNATURE_LINES
        ours, theirs = (
            offer.text[max(found.line - 4, 0) : found.line + length]
            for offer, found in ((old, first), (new, second))
        )
        if ours != theirs:
            return False
    return True


def _family(kind: str) -> str:
    if kind in CALLABLES:
        return Kind.FUNCTION
    return kind if kind in (Kind.CLASS, Kind.ENUM, Kind.MACRO, PROPERTY) else Kind.VARIABLE


def _only_qualifies(edit: _TokenEdit) -> bool:
    """`Gear` as `parts::Gear` is mostly the same type."""
    return not all(edit) and "".join(edit).endswith(("::", "."))


def _is_of_a_name(edit: _TokenEdit) -> bool:
    """Brackets and commas come with all kinds of edit, and so do the commonest values."""
    text = edit.old + edit.new
    return bool(re.search(r"[A-Za-z]", text)) and all(
        side.count(a) == side.count(b) for side in edit for a, b in ("()", "[]", "<>")
    )


def _of_new_kind(matching: Matching, old: Offer, new: Offer) -> Entry:
    """An alias or a field may well stand in for what was there."""
    step = matching.blame(matching.new[new]).of_edit(old, new, lambda offer: offer.kind == new.kind)
    is_breaking = {_family(old.kind), _family(new.kind)} == {Kind.FUNCTION, PROPERTY}
    section = Section.BREAKING if is_breaking else Section.CHANGED
    entry = make_entry(
        old, step, section, Verdict.CHANGED, f"is now a{'n' * (new.kind[0] in 'aeiou')} {new.kind}"
    )
    return entry._replace(before=next(iter(old.signatures), ""), after=next(iter(new.signatures), ""))


def _of_overloads(matching: Matching, old: Offer, new: Offer, retyped: list[_Retyped]) -> Iterator[Entry]:
    """Yields those that came or went, and adds those that changed to `retyped`."""
    language, blame = language_of(old.path), matching.blame(matching.new[new])
    lost = [text for text in old.public_signatures if text not in new.public_signatures]
    gained = [text for text in new.public_signatures if text not in old.public_signatures]

    def likeness(pair: tuple[str, str]) -> tuple[bool, float]:
        types = (
            parameter_types(language.interface, old.local[-1], pair[0]),
            parameter_types(language.interface, new.local[-1], pair[1]),
        )
        return types[0] == types[1], SequenceMatcher(
            None, TOKEN.findall(pair[0]), TOKEN.findall(pair[1])
        ).ratio()

    options = [(before, after) for before in lost for after in gained]
    for before, after in sorted(options, key=likeness, reverse=True) if options[1:] else options:
        if before in lost and after in gained:
            lost.remove(before)
            gained.remove(after)
            retyped.append(_Retyped(old, new, before, after))
    if not (language.has_overloads and old.kind in CALLABLES):
        return
    for before in lost:
        step = blame.of_edit(old, new, lambda offer: len(offer.signatures) < len(old.signatures))
        yield make_entry(old, step, Section.BREAKING, Verdict.REMOVED, "overload removed")._replace(
            before=before
        )
    for after in gained:
        step = blame.of_edit(old, new, lambda offer: len(offer.signatures) > len(old.signatures))
        yield make_entry(new, step, Section.ADDED, Verdict.ADDED, "overload added")._replace(after=after)


def _of_own_edit(
    matching: Matching, one: _Retyped, differences: list[Difference], common: set[_TokenEdit]
) -> Entry:
    """A break stands alone: what else changed is in the signatures."""
    breaks = [difference for difference in differences if difference.is_breaking]
    told = breaks or differences

    def has_happened(offer: Offer) -> bool:
        then = one.up_to(offer)
        return then.after == one.after or told[0] in then.differences(before=then.with_only(common))

    blame = matching.blame(matching.new[one.new])
    step = blame.of_edit(one.old, one.new, has_happened)
    change = "; ".join(difference.text for difference in told)
    entry = make_entry(
        one.old, step, Section.BREAKING if breaks else Section.CHANGED, Verdict.CHANGED, change
    )
    remark = "and edited again later" if blame.is_edited_after(step, one.new, one.after) else ""
    return entry._replace(before=one.before, after=one.after, remark=remark)


def _of_repeated_edit(matching: Matching, edit: _TokenEdit, group: list[_Retyped]) -> Iterator[Entry]:
    effects = {one: one.effect_of(edit) for one in group}
    group = [one for one in group if effects[one]]
    if not group:
        return
    breaking = [one for one in group if any(difference.is_breaking for difference in effects[one])]
    example = min(breaking or group, key=lambda one: (len(one.edits), len(one.after) > 100, one.old.name))
    steps = [_step_of(matching, one, edit) for one in group[:: len(group) // _SAMPLES + 1]]
    commit_order, _ = Counter(step.commit.order for step in steps).most_common(1)[0]
    step = next(step for step in steps if step.commit.order == commit_order)
    is_one_word = bool(re.fullmatch(r"[\w:.]*", edit.old + edit.new)) and (all(edit) or _only_qualifies(edit))
    change = _describe(edit) if is_one_word else effects[example][0].text
    entry = make_entry(
        example.old, step, Section.BREAKING if breaking else Section.CHANGED, Verdict.CHANGED, change
    )
    names = tuple(dict.fromkeys(one.old.name for one in group))
    yield entry._replace(
        before=example.before, after=example.after, members=names, weight=len(names), is_repeated=True
    )


def _describe(edit: _TokenEdit) -> str:
    if _only_qualifies(edit):
        return f"types {'gain' if edit.new else 'lose'} the prefix {''.join(edit)}"
    return f"{edit.old} is now {edit.new}"


def _step_of(matching: Matching, one: _Retyped, edit: _TokenEdit) -> FileStep:
    blame = matching.blame(matching.new[one.new])
    return blame.of_edit(one.old, one.new, lambda offer: edit in one.up_to(offer).edits)
