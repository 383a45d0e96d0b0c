"""What became of each name over a whole period."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from indexer.index.interface import HASH_PREFIX
from search.changes import Change, documents, enclosing_names
from search.records import Verdict

RENAMED, PASSING, RESTORED = "renamed", "added and removed again", "changed and changed back"
_SECTIONS = ("removed", RENAMED, "changed", "moved", "added", PASSING, RESTORED, "unknown", "noise")


class Outcome(NamedTuple):
    """Holds no diff, since a year of them is kept in memory."""

    order: tuple[int, int]
    kind: str
    repo: str
    name: str
    where: str
    """The file, for a definition in source."""
    verdict: str
    """A Verdict, RENAMED, PASSING or RESTORED."""
    new_name: str | None
    before: str | None
    after: str | None
    is_minor: bool
    has_diff: bool
    shift: int
    """The hashes of what came, less those of what went. Steps that undo each other add up to 0."""

    @property
    def is_edit(self) -> bool:
        """A deploy does this to hundreds of pages, so only the telling ones are named."""
        return self.verdict in (Verdict.CHANGED, RESTORED, Verdict.UNKNOWN, Verdict.NOISE)

    @property
    def is_telling(self) -> bool:
        return self.has_diff and not self.is_minor


def find_outcomes(changes: Iterable[Change]) -> list[Outcome]:
    histories: dict[tuple[str, ...], list[Outcome]] = defaultdict(list)
    for step in map(_as_outcome, changes):
        histories[step.kind, step.repo, step.where, step.name].append(step)
    outcomes = [_net(life) for _, history in sorted(histories.items()) for life in _lives(history)]
    new_names = {(outcome.repo, outcome.where, outcome.new_name) for outcome in outcomes}
    return [o for o in outcomes if o.verdict != Verdict.ADDED or (o.repo, o.where, o.name) not in new_names]


def in_sections(outcomes: Sequence[Outcome]) -> Iterator[tuple[str, list[Outcome]]]:
    """Each with its title, the most urgent to a reader first."""
    for kind in ("symbol", "page"):
        for verdict in _SECTIONS:
            if chosen := [
                outcome for outcome in outcomes if (outcome.kind, outcome.verdict) == (kind, verdict)
            ]:
                yield f"{kind.capitalize()}s {verdict} ({len(chosen):,})", chosen


def with_members(section: Sequence[Outcome]) -> list[tuple[Outcome, list[Outcome]]]:
    """The members of a class or module that came or went are put under it."""
    folds = section[0].kind == "symbol" and not section[0].is_edit
    names = {outcome.name for outcome in section if not outcome.where} if folds else set()
    members: dict[str | None, list[Outcome]] = defaultdict(list)
    for outcome in section:
        members[next((outer for outer in enclosing_names(outcome.name) if outer in names), None)].append(
            outcome
        )
    return [(outcome, members[outcome.name]) for outcome in members[None]]


def _as_outcome(change: Change) -> Outcome:
    finding, file = change.finding, change.finding.file
    renamed_page = change.kind == "page" and file.old_path
    name, new_name = (file.old_path, file.path) if renamed_page else (change.name, finding.replaced_by)
    return Outcome(
        (change.commit.date, change.commit.position),
        change.kind,
        change.commit.repo,
        name,
        file.path if change.kind == "symbol" and not documents(file) else "",
        RENAMED if new_name else finding.verdict,
        new_name,
        finding.before,
        finding.after,
        finding.is_minor,
        not file.has_no_diff,
        _shift(change),
    )


def _shift(change: Change) -> int:
    if change.kind == "symbol":
        return sum(map(hash, change.finding.come)) - sum(map(hash, change.finding.gone))
    old, new = (blob[:HASH_PREFIX] for blob in (change.finding.file.old_blob, change.finding.file.new_blob))
    return hash(new) - hash(old) if old and new else 1


def _lives(history: list[Outcome]) -> Iterator[list[Outcome]]:
    """After a rename, whatever takes the old name is another thing."""
    life: list[Outcome] = []
    for step in sorted(history, key=lambda step: (step.order, step.verdict != RENAMED)):
        life.append(step)
        if step.verdict == RENAMED:
            yield life
            life = []
    if life:
        yield life


def _net(life: Sequence[Outcome]) -> Outcome:
    known = [step for step in life if step.verdict not in (Verdict.UNKNOWN, Verdict.NOISE)] or life[-1:]
    first, last = known[0], known[-1]
    was_there, is_there = first.verdict != Verdict.ADDED, last.verdict != Verdict.REMOVED
    if len(known) == 1 or last.verdict == RENAMED or (was_there and not is_there):
        return last
    if not was_there:
        verdict = Verdict.ADDED if is_there else PASSING
    elif all(step.verdict == Verdict.MOVED for step in known):
        verdict = Verdict.MOVED
    else:
        verdict = Verdict.CHANGED if sum(step.shift for step in life) else RESTORED
    return last._replace(
        verdict=verdict,
        before=first.before,
        is_minor=all(step.is_minor for step in known),
        has_diff=any(step.has_diff for step in known),
    )
