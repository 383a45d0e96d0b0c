"""Words what became of each name. What its class's or its file's entry already tells gets none of its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from indexer.code.declarations import Kind
from indexer.code.languages import language_of
from indexer.code.python_names import sets_on_self
from search.notes.differences import compare
from search.notes.entry import Entry, Section
from search.notes.inheritance import Inheritance, bases_of
from search.notes.matching import Matching
from search.notes.surface import HEADER, MODULE, Offer
from search.notes.texts import FileStep
from search.summary.names import Parts
from search.verdicts.rule import Verdict

_OVERRIDES = r"@Override\b|\b(?:override|final)\b *(?:=|$)|\boverride (?:def|fun|func)\b"


def make_entry(offer: Offer, step: FileStep, section: Section, verdict: Verdict, change: str) -> Entry:
    section = section if offer.is_public else Section.NOT_PUBLIC
    return Entry(section, step.commit, verdict, offer.kind, offer.name, change, offer.path)


class NameEntries:
    def __init__(self, matching: Matching, inheritance: Inheritance) -> None:
        self._matching = matching
        self._inheritance = inheritance
        self._old_modules, self._new_modules = (
            {(life.repo, offer.parts): offer for offer, life in side.items() if offer.kind == MODULE}
            for side in (matching.old, matching.new)
        )

    def of_removals(self) -> Iterator[Entry]:
        matching = self._matching
        gone = dict.fromkeys(offer for offer in matching.old if offer.is_shown and not self._survives(offer))
        outermost = _under_outermost(gone, self._old_parent)
        renamed = [old for old, new in matching.pairs.items() if old.parts[-1] != new.parts[-1]]
        told = defaultdict(list)
        for offer in (*outermost, *renamed):
            if offer.kind != Kind.IMPORT and offer.is_public:
                told[offer.parts[-1]].append(offer.parts)
        for offer, members in outermost.items():
            if offer.kind == Kind.IMPORT and (
                not offer.is_public or _imports_any(offer, told[offer.parts[-1]])
            ):
                continue
            owner = self._owner(offer)
            if owner and owner.kind == Kind.IMPORT:
                continue  # its class is now another file's, which was not read
            if _only_overrides(offer) or (owner and self._inheritance.has(owner, offer.local[-1])):
                continue
            if owner and _is_now_attribute(offer, owner):
                step = matching.end_of(offer)
                yield make_entry(offer, step, Section.CHANGED, Verdict.CHANGED, "is now set on self")
                continue
            change = "no longer exported" if offer.kind == Kind.IMPORT else "removed"
            change = "no longer public" if offer in matching.pairs and offer.local else change
            entry = make_entry(offer, matching.end_of(offer), Section.BREAKING, Verdict.REMOVED, change)
            yield _with_members(entry, offer, members)._replace(
                before=_first_signature(offer), remark=self._doubt(offer)
            )

    def of_additions(self) -> Iterator[Entry]:
        matching = self._matching
        kept = {
            new
            for old, new in matching.pairs.items()
            if self._survives(old) and old.is_public >= new.is_public
        }
        fresh = dict.fromkeys(
            offer
            for offer in matching.new
            if offer not in kept and offer.kind != Kind.IMPORT and offer.is_shown
        )
        for offer, members in _under_outermost(fresh, self._new_parent).items():
            if not _only_overrides(offer):
                entry = make_entry(offer, matching.start_of(offer), Section.ADDED, Verdict.ADDED, "added")
                entry = _as_first_initialiser(entry, offer)
                yield _with_members(entry, offer, members)._replace(after=_first_signature(offer))

    def of_moves(self) -> Iterator[Entry]:
        matching = self._matching
        sizes = Counter(offer.parent for offer in matching.old if offer.is_public)
        for old, new in matching.pairs.items():
            if (
                old.name == new.name
                or old.kind == Kind.IMPORT
                or not self._survives(old)
                or self._follows_parent(old, new)
            ):
                continue
            is_renamed = bool(old.local) and old.local[-1] != new.local[-1]
            life = matching.old[old]
            step = matching.end_of(old)
            if old.local == new.local and life is matching.new[new] and old.path != new.path:
                step = next((step for step in life.steps if step.file.old_path), step)
            section = Section.CHANGED if old in matching.forwarded else Section.BREAKING
            entry = make_entry(old, step, section, Verdict.MOVED, "renamed to" if is_renamed else "moved to")
            entry = entry._replace(remark="and the old name still works" * (old in matching.forwarded))
            yield entry._replace(new_name=new.name, new_path=new.path, weight=1 + sizes[old])

    def _survives(self, offer: Offer) -> bool:
        new = self._matching.pairs.get(offer)
        is_imported = new is not None and new.kind == Kind.IMPORT and new.parts == offer.parts
        is_imported = (
            is_imported or offer in self._matching.forwarded or offer.parent in self._matching.forwarded
        )
        return new is not None and (new.is_public or not offer.is_public or is_imported)

    def _follows_parent(self, old: Offer, new: Offer) -> bool:
        old_parent, new_parent = self._old_parent(old), self._new_parent(new)
        if not old_parent or not new_parent or self._matching.pairs.get(old_parent) is not new_parent:
            return False
        if old_parent.kind == HEADER or not self._survives(old_parent):
            return False  # a header gives nothing to the names in it
        return old.kind == Kind.CONSTRUCTOR or old.parts[-1] == new.parts[-1]

    def _old_parent(self, offer: Offer) -> Offer | None:
        return offer.parent or self._old_modules.get((self._matching.old[offer].repo, offer.parts[:-1]))

    def _new_parent(self, offer: Offer) -> Offer | None:
        return offer.parent or self._new_modules.get((self._matching.new[offer].repo, offer.parts[:-1]))

    def _owner(self, offer: Offer) -> Offer | None:
        """A member's class, as it is in the end."""
        is_member = offer.parent and offer.parent.local and offer.kind != Kind.CONSTRUCTOR
        return self._matching.pairs.get(offer.parent) if offer.parent and is_member else None

    def _doubt(self, offer: Offer) -> str:
        owner = self._owner(offer)
        if not owner or not offer.parent:
            return ""
        known = self._inheritance.ancestors(owner)
        unseen = (base for base in bases_of(owner) if base not in bases_of(offer.parent) and not known[base])
        base = next(unseen, "") or self._inheritance.may_give(owner, offer.local[-1])
        return f"unless it comes from {base}" if base else ""


def _under_outermost(
    offers: dict[Offer, None], parent_of: Callable[[Offer], Offer | None]
) -> dict[Offer, list[Offer]]:
    """Those whose parent is not among them, each with all the others below it."""
    members: dict[Offer, list[Offer]] = defaultdict(list)
    for offer in offers:
        top = offer
        while (parent := parent_of(top)) in offers and parent is not None and parent is not top:
            top = parent
        members[top] += [] if top is offer else [offer]
    return members


def _with_members(entry: Entry, offer: Offer, members: list[Offer]) -> Entry:
    """Only those directly in it are named."""
    shown = [
        member for member in members if member.is_public == offer.is_public and member.kind != Kind.IMPORT
    ]
    direct = (
        member
        for member in shown
        if member.parent is offer or (member.kind == MODULE and member.parts[:-1] == offer.parts)
    )
    return entry._replace(
        members=tuple(dict.fromkeys(member.parts[-1] for member in direct)), weight=1 + len(shown)
    )


def _first_signature(offer: Offer) -> str:
    return next(iter(offer.public_signatures), "")


def _imports_any(offer: Offer, names: list[Parts]) -> bool:
    package = offer.target[:-1]
    return any(name[: len(package)] == package for name in names)


def _is_now_attribute(offer: Offer, owner: Offer) -> bool:
    is_python = language_of(owner.path).is_python
    return is_python and sets_on_self(owner.path, owner.text, owner.local[-1], offer.local[-1])


def _only_overrides(offer: Offer) -> bool:
    """Its class has the method with or without it."""
    if offer.kind != Kind.METHOD:
        return False
    if offer.local[-1] == "__init__":
        return not offer.parent or bool(bases_of(offer.parent)) or "@" in offer.parent.preamble
    return all(re.search(_OVERRIDES, f"{offer.preamble}\n{signature}") for signature in offer.signatures)


def _as_first_initialiser(entry: Entry, offer: Offer) -> Entry:
    """Its class could be made without arguments before."""
    if offer.local[-1:] != ("__init__",) or not offer.is_public:
        return entry
    rules, names = language_of(offer.path).interface, ("__init__", "__init__")
    differences = compare(rules, offer.kind, names, "def __init__(self)", _first_signature(offer))
    breaks = "; ".join(difference.text for difference in differences if difference.is_breaking)
    return (
        entry._replace(section=Section.BREAKING, verdict=Verdict.CHANGED, change=breaks) if breaks else entry
    )
