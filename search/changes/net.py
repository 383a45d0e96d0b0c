"""What became of each name over a whole period."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from indexer.index.interface import HASH_PREFIX
from search.changes.per_commit import Change, enclosing_names, is_documentation
from search.verdicts.rule import Verdict

RENAMED, TEMPORARY = "renamed", "added and removed again"
RETURNED, RESTORED = "removed and added again", "changed and changed back"
_SECTIONS = (
    "removed",
    RENAMED,
    "changed",
    "moved",
    "added",
    TEMPORARY,
    RETURNED,
    RESTORED,
    "unknown",
    "sitewide",
    "noise",
)
_NO_NEWS = (Verdict.UNKNOWN, Verdict.SITEWIDE, Verdict.NOISE)


class NetChange(NamedTuple):
    """Holds no diff, since a year of them is kept in memory."""

    order: tuple[int, int]
    kind: str
    repo: str
    name: str
    where: str
    """The file, for a definition in source."""
    verdict: str
    """A Verdict, RENAMED, TEMPORARY, RETURNED or RESTORED."""
    new_name: str | None
    before: str | None
    after: str | None
    is_minor: bool
    has_diff: bool
    disputed: bool
    old_state: int | None
    new_state: int | None
    """Hashes of the declaring lines or of the page's blob, on the sides where there are any."""
    commit: str
    """The hash of the last that changed it."""
    needs_repo: bool = False
    """The list holds several repositories."""

    @property
    def place(self) -> str:
        words = (self.repo if self.needs_repo else "", self.where, "(disputed)" if self.disputed else "")
        return " ".join(filter(None, words))

    @property
    def is_edit(self) -> bool:
        """A deploy does this to hundreds of pages, so only those with a real edit are named."""
        return self.verdict in (Verdict.CHANGED, RESTORED, *_NO_NEWS)

    @property
    def has_real_edit(self) -> bool:
        return self.has_diff and not self.is_minor


def find_net_changes(changes: Iterable[Change]) -> list[NetChange]:
    histories: dict[tuple[str, ...], list[NetChange]] = defaultdict(list)
    for step in map(_as_step, changes):
        histories[step.kind, step.repo, step.where, step.name].append(step)
    net = [_net(life) for _, history in sorted(histories.items()) for life in _lives(history)]
    new_names = {(change.repo, change.where, change.new_name) for change in net}

    def is_new_name(change: NetChange) -> bool:
        return change.verdict == Verdict.ADDED and (change.repo, change.where, change.name) in new_names

    needs_repo = len({change.repo for change in net}) > 1
    return [change._replace(needs_repo=needs_repo) for change in net if not is_new_name(change)]


def in_sections(changes: Sequence[NetChange]) -> Iterator[tuple[str, list[NetChange]]]:
    """Each with its title, the most urgent to a reader first."""
    for kind in ("symbol", "page"):
        for verdict in _SECTIONS:
            if chosen := [change for change in changes if (change.kind, change.verdict) == (kind, verdict)]:
                yield f"{kind.capitalize()}s {verdict} ({len(chosen):,})", chosen


def with_members(section: Sequence[NetChange]) -> list[tuple[NetChange, list[NetChange]]]:
    """The members of a class or module that came or went are put under it."""
    folds = section[0].kind == "symbol" and not section[0].is_edit
    names = {change.name for change in section if not change.where} if folds else set()
    members: dict[str | None, list[NetChange]] = defaultdict(list)
    for change in section:
        members[next((outer for outer in enclosing_names(change.name) if outer in names), None)].append(
            change
        )
    return [(change, members[change.name]) for change in members[None]]


def _as_step(change: Change) -> NetChange:
    finding, file = change.finding, change.finding.file
    renamed_page = change.kind == "page" and file.old_path
    name, new_name = (file.old_path, file.path) if renamed_page else (change.name, finding.replaced_by)
    old_state, new_state = _states(change)
    return NetChange(
        (change.commit.date, change.commit.position),
        change.kind,
        change.commit.repo,
        name,
        file.path if change.kind == "symbol" and not is_documentation(file) else "",
        RENAMED if new_name else finding.verdict,
        new_name,
        finding.before,
        finding.after,
        finding.is_minor,
        not file.has_no_diff,
        change.commit.disputed,
        old_state,
        new_state,
        change.commit.hash,
    )


def _states(change: Change) -> tuple[int | None, int | None]:
    finding, file = change.finding, change.finding.file
    lines = tuple(finding.removed_text), tuple(finding.added_text)
    blobs = file.old_blob[:HASH_PREFIX], file.new_blob[:HASH_PREFIX]
    old, new = (hash(side) if side else None for side in (lines if change.kind == "symbol" else blobs))
    return old, new


def _lives(history: list[NetChange]) -> Iterator[list[NetChange]]:
    """After a rename, whatever takes the old name is another thing."""
    life: list[NetChange] = []
    for step in sorted(history, key=lambda step: (step.order, step.verdict != RENAMED)):
        life.append(step)
        if step.verdict == RENAMED:
            yield life
            life = []
    if life:
        yield life


def _net(life: Sequence[NetChange]) -> NetChange:
    known = [step for step in life if step.verdict not in _NO_NEWS]
    if not known:
        return min(reversed(life), key=lambda step: _SECTIONS.index(step.verdict))
    first, last = known[0], known[-1]
    was_there, is_there = first.verdict != Verdict.ADDED, last.verdict != Verdict.REMOVED
    if len(known) == 1 or last.verdict == RENAMED or (was_there and not is_there):
        return last
    verdict = _after_several(known, life) if was_there else Verdict.ADDED if is_there else TEMPORARY
    return last._replace(
        verdict=verdict,
        before=first.before,
        is_minor=all(step.is_minor for step in known),
        has_diff=any(step.has_diff for step in known),
        disputed=any(step.disputed for step in known),
    )


def _after_several(known: Sequence[NetChange], life: Sequence[NetChange]) -> str:
    """For a thing that was there at the start and at the end."""
    if all(step.verdict == Verdict.MOVED for step in known):
        return Verdict.MOVED
    if life[0].old_state is None or life[0].old_state != life[-1].new_state:
        return Verdict.CHANGED
    if any(step.verdict == Verdict.REMOVED for step in known):
        return RETURNED  # only the line with the name is compared, so the rest may differ
    each_replaced_the_last = all(a.new_state and a.new_state == b.old_state for a, b in pairwise(life))
    return RESTORED if each_replaced_the_last else Verdict.CHANGED
