"""Whether a class still has a member through its bases, though it no longer defines it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache

from indexer.code.declarations import Kind
from indexer.code.languages import language_of
from indexer.index.interface import Index
from search.notes.differences import base_names
from search.notes.surface import Offer
from search.summary.places import declaring_paths


class Inheritance:
    def __init__(self, index: Index, offers: Iterable[Offer], read_paths: Collection[str]) -> None:
        """`offers` are all that the files at `read_paths` have in the end."""
        self._other_paths = cache(lambda name: set(declaring_paths(index, name)).difference(read_paths))
        self._classes = defaultdict(list)
        self._members = set()
        for offer in offers:
            if offer.kind == Kind.CLASS:
                self._classes[offer.local[-1]].append(offer)
            if offer.is_public and len(offer.local) > 1:
                self._members.add((offer.parent, offer.local[-1]))

    def ancestors(self, owner: Offer) -> dict[str, list[Offer]]:
        """Their names, the nearest first, each with the classes of that name that were read."""
        found: dict[str, list[Offer]] = {}
        waiting, rules = [owner], language_of(owner.path).rules
        for known in waiting:
            for base in bases_of(known):
                if base not in found:
                    alike = (other for other in self._classes.get(base, ()) if other is not owner)
                    found[base] = [other for other in alike if language_of(other.path).rules is rules]
                    waiting += found[base]
        return found

    def has(self, owner: Offer, name: str) -> bool:
        return any(
            (base, name) in self._members for bases in self.ancestors(owner).values() for base in bases
        )

    def may_give(self, owner: Offer, name: str) -> str:
        """A base whose file the period left alone, and which once declared that name."""
        separator = language_of(owner.path).separator
        for base in self.ancestors(owner):
            shared = self._other_paths(base) and self._other_paths(base) & self._other_paths(name)
            if any(language_of(path).separator == separator for path in shared):
                return base
        return ""


def bases_of(offer: Offer) -> list[str]:
    return [base for signature in offer.signatures[:1] for base in base_names(offer.local[-1], signature)]
