"""Pairs each name that a period began with and the name that it has at the end."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import groupby, islice

from indexer.code.declarations import Kind
from indexer.code.languages import language_of
from indexer.diff.similarity import shared_start
from indexer.index.words import split_name
from indexer.model import Commit, FileChange
from search.notes.blame import Blame
from search.notes.exports import final_target
from search.notes.surface import HEADER, MODULE, Offer
from search.notes.texts import FileLife, FileStep
from search.query.matcher import TextMatcher
from search.verdicts.lines import Lines
from search.verdicts.replacement import find_replacement

_LEAST_LIKENESS = 0.7
_FEWEST_WORDS = 12
_MOST_COMPARED, _MOST_SUBSTITUTIONS = 50, 200
_WORD = re.compile(r"[A-Z]+[a-z0-9]*|[a-z0-9]+|.")


class Matching:
    def __init__(self, old: dict[Offer, FileLife], new: dict[Offer, FileLife]) -> None:
        """Parents must come before their members."""
        self.old, self.new = old, new
        self.pairs: dict[Offer, Offer] = {}
        self.taken: set[Offer] = set()
        self.forwarded: set[Offer] = set()
        """Those that moved, and left an import under their old name."""
        self.blame = cache(lambda life: Blame(life if life.steps else self._exporter_of(life)))
        self.end_of = cache(lambda offer: self.blame(old[offer]).of_end(offer))
        self.start_of = cache(lambda offer: self.blame(new[offer]).of_start(offer))
        self._removed_lines: dict[FileChange, tuple[Lines, dict[str, list[int]]]] = {}
        self._substitutions: dict[tuple[str, str], Commit] = {}
        """The words that renames exchanged, such as NDArray and Tensor."""
        self._by_place = {(life, offer.local): offer for offer, life in reversed(new.items())}
        self._members: defaultdict[object, dict[str, Offer]] = defaultdict(dict)
        for offer, life in new.items():
            self._members[offer.parent or life][(offer.local or offer.parts)[-1]] = offer
        by_name = {_identity(life, offer): offer for offer, life in reversed(new.items())}
        self._pair_all(old, self._unmoved)
        self._pair_all(old, lambda offer: by_name.get(_identity(old[offer], offer)), is_exclusive=False)
        self._follow_imports()
        for _, level in groupby(sorted(old, key=_depth), key=_depth):
            self._match_level([offer for offer in level if offer not in self.pairs])
        self._pair_split_files()

    def _exporter_of(self, unchanged: FileLife) -> FileLife:
        """The names of a file that no commit changed can only have come or gone by a package's imports."""
        changed = (life for life in dict.fromkeys([*self.old.values(), *self.new.values()]) if life.steps)

        def nearness(life: FileLife) -> tuple[bool, int]:
            path = life.path or life.old_path
            return path.endswith("__init__.py"), shared_start(path, unchanged.path)

        return max(changed, key=nearness)

    def _follow_imports(self) -> None:
        imports = {offer.parts: offer for offer in self.new if offer.kind == Kind.IMPORT}
        defined = {offer.home: offer for offer in self.new if offer.kind != Kind.IMPORT}
        for old, new in self.pairs.items():
            if (
                new.kind == Kind.IMPORT
                and old.kind != Kind.IMPORT
                and (found := defined.get(final_target(new, imports)))
            ):
                self.pairs[old] = found
                self.taken.add(found)
                self.forwarded.add(old)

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
                words = _exchanged(offer.local[-1], self.pairs[offer].local[-1])
                self._substitutions[words] = self.end_of(offer).commit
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

    def _siblings(self, offer: Offer) -> Mapping[str, Offer]:
        """The new members of its class or file, by name."""
        return self._members.get(self.pairs.get(offer.parent) if offer.parent else self.old[offer], {})

    def _under_new_parent(self, offer: Offer) -> Offer | None:
        if not offer.parent or offer.parent not in self.pairs:
            return None
        name = self.pairs[offer.parent].parts[-1] if offer.kind == Kind.CONSTRUCTOR else offer.local[-1]
        return self._siblings(offer).get(name)

    def _renamed(self, offer: Offer) -> Offer | None:
        """Its line gave way to one with another name, or its commit added nearly the same definition."""
        siblings = self._siblings(offer)
        options = self._born_with(offer, siblings.values()) if offer.kind != Kind.IMPORT else []
        if not options:
            return None
        in_place = self._named(offer, [self._new_name_in_diff(offer, self.end_of(offer))])
        return in_place or _most_alike(offer, options)

    def _renamed_like_others(self, offer: Offer) -> Offer | None:
        name = offer.local[-1]
        names = (
            name.replace(spell(old), spell(new))
            for (old, new), commit in islice(self._substitutions.items(), _MOST_SUBSTITUTIONS)
            for spell in (str, str.lower, str.upper)
            if old and spell(old) in name and commit is self.end_of(offer).commit
        )
        return self._named(offer, names)

    def _named(self, offer: Offer, names: Iterable[str | None]) -> Offer | None:
        siblings = self._siblings(offer)
        return next(
            iter(self._born_with(offer, [siblings[name] for name in names if name and name in siblings])),
            None,
        )

    def _new_name_in_diff(self, offer: Offer, step: FileStep) -> str | None:
        if step.file not in self._removed_lines:
            lines, by_name = Lines(step.file), defaultdict(list)
            for at in lines.on_side("-", lines.changed):
                by_name[split_name(lines.declares(at) or "")[-1]].append(at)
            self._removed_lines[step.file] = lines, by_name
        lines, declaring = self._removed_lines[step.file]
        name = offer.local[-1]
        return find_replacement(lines, declaring.get(name, []), TextMatcher(name, case_sensitive=True))

    def _moved(self, offer: Offer, namesakes: list[Offer]) -> Offer | None:
        if offer.kind == Kind.IMPORT:
            return None
        options = self._born_with(offer, namesakes)
        is_distinct = len(offer.local) == 1 and len(options) == 1 and offer.kind != Kind.VARIABLE
        if is_distinct and (offer.kind == Kind.CLASS or offer.signatures == options[0].signatures):
            return options[0]
        return _most_alike(offer, options)

    def _born_with(self, offer: Offer, others: Iterable[Offer]) -> list[Offer]:
        """The first few of its kind that the commit which ended it began, and that are still free."""
        rules = language_of(offer.path).rules
        free = (other for other in others if other not in self.taken and other.kind == offer.kind)
        alike = (other for other in free if language_of(other.path).rules is rules)
        ended_by = self.end_of(offer).commit
        touched = (
            other for other in alike if self.new[other].has_step_in(ended_by)
        )  # spares most of the blaming
        born = (other for other in touched if self.start_of(other).commit is ended_by)
        return list(islice(born, _MOST_COMPARED))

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
