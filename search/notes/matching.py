"""Pairs each name that a period began with and the name that it has at the end."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import groupby

from indexer.code.declarations import Kind
from indexer.code.languages import language_of
from indexer.diff.similarity import shared_start
from indexer.model import Commit, FileChange
from search.notes.blame import Blame
from search.notes.surface import HEADER, MODULE, Offer
from search.notes.texts import FileLife, FileStep
from search.query.matcher import TextMatcher
from search.verdicts.lines import Lines
from search.verdicts.replacement import find_replacement

_LEAST_LIKENESS = 0.7
_FEWEST_WORDS = 12
_MOST_COMPARED = 50
_WORD = re.compile(r"[A-Z]+[a-z0-9]*|[a-z0-9]+|.")


class Matching:
    def __init__(self, old: dict[Offer, FileLife], new: dict[Offer, FileLife]) -> None:
        """Parents must come before their members."""
        self.old, self.new = old, new
        self.pairs: dict[Offer, Offer] = {}
        self.taken: set[Offer] = set()
        self.blame = cache(Blame)
        self.end_of = cache(lambda offer: self.blame(old[offer]).of_end(offer))
        self.start_of = cache(lambda offer: self.blame(new[offer]).of_start(offer))
        self._lines: dict[FileChange, Lines] = {}
        self.substitutions: dict[tuple[str, str], Commit] = {}
        """The words that renames exchanged, such as NDArray and Tensor."""
        self._by_name = {_identity(life, offer): offer for offer, life in reversed(new.items())}
        self._by_place = {(life, offer.local): offer for offer, life in reversed(new.items())}
        self._members: defaultdict[object, list[Offer]] = defaultdict(list)
        for offer, life in new.items():
            self._members[offer.parent or life].append(offer)
        self._pair_all(old, self._unmoved)
        self._pair_all(old, lambda offer: self._by_name.get(_identity(old[offer], offer)), is_exclusive=False)
        for _, level in groupby(sorted(old, key=_depth), key=_depth):
            self._match_level([offer for offer in level if offer not in self.pairs])
        self._pair_split_files()

    def _match_level(self, offers: list[Offer]) -> None:
        self._pair_all(offers, lambda offer: self._by_place.get((self.old[offer], offer.local)))
        self._pair_all(offers, self._under_new_parent)
        # Nothing is looked for in a class that has gone: its members only repeat other classes' names.
        lost = [
            offer
            for offer in offers
            if offer.local and offer not in self.pairs and not self._is_orphan(offer)
        ]
        self._pair_all(lost, self._renamed)
        for offer in lost:
            if offer in self.pairs:
                self.substitutions[_exchanged(offer.local[-1], self.pairs[offer].local[-1])] = self.end_of(
                    offer
                ).commit
        self._pair_all(lost, self._renamed_like_others)
        namesakes = defaultdict(list)
        for offer in self.new:
            if offer.local and offer not in self.taken and offer.kind != Kind.IMPORT:
                namesakes[offer.local[-1]].append(offer)
        self._pair_all(lost, lambda offer: self._moved(offer, namesakes[offer.local[-1]]))

    def _pair_all(
        self, offers: Iterable[Offer], find: Callable[[Offer], Offer | None], *, is_exclusive: bool = True
    ) -> None:
        for offer in offers:
            found = None if offer in self.pairs else find(offer)
            if found and not (is_exclusive and found in self.taken):
                self.pairs[offer] = found
                self.taken.add(found)

    def _unmoved(self, offer: Offer) -> Offer | None:
        found = self._by_place.get((self.old[offer], offer.local))
        return found if found and found.parts == offer.parts else None

    def _is_orphan(self, offer: Offer) -> bool:
        return bool(offer.parent and offer.parent.local) and offer.parent not in self.pairs

    def _siblings(self, offer: Offer) -> list[Offer]:
        """The new members of its class or file."""
        parent = self.pairs.get(offer.parent) if offer.parent else self.old[offer]
        return [other for other in self._members.get(parent, ()) if other not in self.taken]

    def _under_new_parent(self, offer: Offer) -> Offer | None:
        if not offer.parent or offer.parent not in self.pairs:
            return None
        name = self.pairs[offer.parent].parts[-1] if offer.kind == Kind.CONSTRUCTOR else offer.local[-1]
        return next((other for other in self._siblings(offer) if other.local[-1] == name), None)

    def _renamed(self, offer: Offer) -> Offer | None:
        """Its line gave way to one with another name, or its commit added nearly the same definition."""
        options = self._born_with(offer, self._siblings(offer)) if offer.kind != Kind.IMPORT else []
        if not options:
            return None
        name = self._new_name_in_diff(offer, self.end_of(offer))
        in_place = next((other for other in options if other.local[-1] == name), None)
        return in_place or _most_alike(offer, options)

    def _renamed_like_others(self, offer: Offer) -> Offer | None:
        name = offer.local[-1]
        names = {
            name.replace(spell(old), spell(new))
            for (old, new), commit in self.substitutions.items()
            for spell in (str, str.lower, str.upper)
            if old and spell(old) in name and commit is self.end_of(offer).commit
        }
        options = [other for other in self._siblings(offer) if other.local[-1] in names] if names else []
        return next(iter(self._born_with(offer, options)), None)

    def _new_name_in_diff(self, offer: Offer, step: FileStep) -> str | None:
        lines, name = self._lines.setdefault(step.file, Lines(step.file)), offer.local[-1]
        removed = [at for at in lines.on_side("-", lines.changed) if name in lines.raw[at]]
        declaring = [at for at in removed if (lines.declares(at) or "").endswith(name)]
        return find_replacement(lines, declaring, TextMatcher(name, case_sensitive=True))

    def _moved(self, offer: Offer, namesakes: list[Offer]) -> Offer | None:
        if offer.kind == Kind.IMPORT:
            return None
        options = self._born_with(offer, [other for other in namesakes if other not in self.taken])
        is_distinct = len(offer.local) == 1 and len(options) == 1 and offer.kind != Kind.VARIABLE
        if is_distinct and (offer.kind == Kind.CLASS or offer.signatures == options[0].signatures):
            return options[0]
        return _most_alike(offer, options)

    def _born_with(self, offer: Offer, others: Sequence[Offer]) -> list[Offer]:
        """Those of its kind that the commit which ended it began."""
        rules = language_of(offer.path).rules
        alike = [
            other for other in others if other.kind == offer.kind and language_of(other.path).rules is rules
        ]
        return [
            other
            for other in alike[:_MOST_COMPARED]
            if self.start_of(other).commit is self.end_of(offer).commit
        ]

    def _pair_split_files(self) -> None:
        """A file that is gone has moved, if most of what it offered went to one new file."""
        targets: defaultdict[Offer, Counter[Offer | None]] = defaultdict(Counter)
        for offer in self.old:
            parent = offer.parent
            if (
                parent
                and parent.kind in (MODULE, HEADER)
                and parent not in self.pairs
                and offer.kind != Kind.IMPORT
            ):
                targets[parent][self.pairs[offer].parent if offer in self.pairs else None] += 1
        for file, counts in targets.items():
            target, count = counts.most_common(1)[0]
            if target and target.kind == file.kind and count * 2 > counts.total():
                self.pairs[file] = target
                self.taken.add(target)


def _identity(life: FileLife, offer: Offer) -> tuple[object, ...]:
    """Where neither the path nor a namespace qualifies it, a name means another thing in each file."""
    language = language_of(offer.path)
    is_global = bool(language.module or language.is_header)
    return (
        life.repo,
        language.separator,
        offer.parts,
        not offer.local,
        offer.is_public,
        "" if is_global else offer.path,
    )


def _exchanged(old: str, new: str) -> tuple[str, str]:
    """Both names without the words that they start and end with alike."""
    ours, theirs = _WORD.findall(old), _WORD.findall(new)
    start = shared_start(ours, theirs)
    end = shared_start(ours[start:][::-1], theirs[start:][::-1])
    return "".join(ours[start : len(ours) - end]), "".join(theirs[start : len(theirs) - end])


def _depth(offer: Offer) -> int:
    return len(offer.local)


def _most_alike(offer: Offer, options: Sequence[Offer]) -> Offer | None:
    if offer.words.total() < _FEWEST_WORDS:
        return None
    scores = {
        other: (offer.words & other.words).total() / (offer.words | other.words).total() for other in options
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= _LEAST_LIKENESS else None
