"""Finds the step of a file's life at which a name came, went or got its new signature."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from indexer.code.declarations import candidate_names
from indexer.model import Status
from search.notes.surface import HEADER, Offer
from search.notes.texts import FileLife, FileStep
from search.notes.version import ReadBlocks, Version
from search.summary.names import name_of_file

_IsDone = Callable[[int], bool]
"""Whether something has happened after so many steps."""


class Blame:
    """The diffs alone mostly leave one candidate. Only otherwise is the file read as it was at each."""

    def __init__(self, life: FileLife) -> None:
        self._life = life

    def of_end(self, offer: Offer) -> FileStep:
        steps = self._life.steps
        if offer.kind == HEADER and not self._life.path:
            return steps[-1]
        if not offer.local:
            return next((step for step in steps if _ends_name(step, offer)), steps[-1])
        return self._last_switch(offer, "-", lambda at: not self._find(offer, at))

    def of_start(self, offer: Offer) -> FileStep:
        if not offer.local:
            return next(
                (step for step in self._life.steps if step.file.path == offer.path), self._life.steps[0]
            )
        return self._last_switch(offer, "+", lambda at: bool(self._find(offer, at)))

    def of_edit(self, old: Offer, new: Offer, has_happened: Callable[[Offer], bool]) -> FileStep:
        """`has_happened` says of the name, as it was at some time, whether it had the edit."""
        words = {
            word for offer in (old, new) for text in offer.signatures for word in re.findall(r"\w+", text)
        }
        places = [at for at, changed in enumerate(self._changed_words) if not words.isdisjoint(changed)]

        def is_done(steps_done: int) -> bool:
            offer = self._find(new, steps_done) or self._find(old, steps_done)
            return offer is not None and has_happened(offer)

        return self._first_where(places, is_done)

    def is_edited_after(self, step: FileStep, offer: Offer, signature: str) -> bool:
        """Whether that step did not yet leave this signature, which the name has in the end."""
        steps_done = next(at for at, own in enumerate(self._life.steps, 1) if own is step)
        if not any(offer.local[-1] in later.file.hunks for later in self._life.steps[steps_done:]):
            return False
        then = self._find(offer, steps_done)
        return not then or signature not in then.signatures

    def of_mark(self, offer: Offer, mark: str) -> FileStep:
        """The step that put a line with this pattern above it."""
        steps = enumerate(self._life.steps)
        places = [at for at, step in steps if re.search(rf"\n\+.*(?:{mark})", step.file.hunks)]

        def is_done(steps_done: int) -> bool:
            then = self._find(offer, steps_done)
            return then is not None and bool(re.search(mark, then.preamble))

        return self._first_where(places, is_done)

    def _last_switch(self, offer: Offer, side: str, is_done: _IsDone) -> FileStep:
        name = offer.local[-1]
        own = [at for at, names in enumerate(self._declared(side)) if name in names]
        if not own:  # what encloses it changed, or it moved to a private section
            own = [
                at for at, changed in enumerate(self._changed_words) if not changed.isdisjoint(offer.parts)
            ]
        for at in reversed(own[1:]):
            if is_done(at + 1) and not is_done(at):
                return self._life.steps[at]
        return self._life.steps[own[0] if own else 0 if side == "+" else -1]

    def _first_where(self, places: Sequence[int], is_done: _IsDone) -> FileStep:
        found = next((at for at in places[:-1] if is_done(at + 1)), places[-1] if places else -1)
        return self._life.steps[found]

    def _declared(self, side: str) -> list[set[str]]:
        return self._declared_by_side[side]

    @cached_property
    def _declared_by_side(self) -> dict[str, list[set[str]]]:
        declared: dict[str, list[set[str]]] = {"-": [], "+": []}
        for _, file in self._life.steps:
            for side, other in ("-+", "+-"):
                hunks = re.sub(rf"\n\{other}.*", "", file.hunks)
                declared[side].append({name for name, _ in candidate_names(file.path, hunks)})
        return declared

    @cached_property
    def _changed_words(self) -> list[set[str]]:
        changed = ("".join(re.findall(r"\n[-+].*", file.hunks)) for _, file in self._life.steps)
        return [set(re.findall(r"\w+", text)) for text in changed]

    def _find(self, offer: Offer, steps_done: int) -> Offer | None:
        """The name as it was then."""
        path = self._life.steps[max(steps_done - 1, 0)].file.path
        return self._versions[steps_done].find(path, offer.local)

    @cached_property
    def _versions(self) -> list[Version]:
        read: ReadBlocks = {}
        return [Version(text, read) for text in self._life.versions()][::-1]


def _ends_name(step: FileStep, offer: Offer) -> bool:
    file = step.file
    keeps_name = bool(name_of_file(file.path)) and name_of_file(file.path) == name_of_file(offer.path)
    return file.status == Status.REMOVED or (bool(file.old_path) and not keeps_name)
