"""Arranges an answer's events for reading: those that say little fold, so that declarations stand out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import proxy

from search.answer import Answer
from search.event import Event
from search.present.events import count_uses
from search.present.wording import counted, name_commit
from search.query.dates import iso_day
from search.verdicts.rule import Verdict

# Folded commits are free of the limit, but not of the time to judge them. A common word has
# many uses in each commit, so it meets the second bound after a few.
_MOST_FREE_COMMITS = 100
_MOST_FREE_USES = 300
_NAME = r"[\w$]+(?:(?:::|\.)~?[\w$]+)*(?:\(\))?"
_VERDICTS_OF_USES = (Verdict.ADDED, Verdict.REMOVED, Verdict.CHANGED, Verdict.MOVED)


class Fold(NamedTuple):
    """Events that take one line together."""

    days: str
    label: str
    """What they did, such as "12 uses added, 3 removed"."""
    commits: str
    reason: str = ""
    """Why they say little, unless they only touch uses."""


def fold_history(answer: Answer) -> Iterator[Event | Fold]:
    """Reads the answer. Each run of mere uses folds in its place, and what says nothing new at the end."""
    folds_uses = _asks_for_name(answer) and _reaches_declaration(answer)
    answer.is_exempt_from_limit = _Allowance(answer, folds_uses=folds_uses).exempts
    run: list[Event] = []
    set_aside: dict[tuple[str, str], list[Event]] = defaultdict(list)
    for event in answer:
        if why := _why_set_aside(event, answer):
            # Only the commit's name and date are needed, and a deploy's files are large.
            set_aside[why].append(Event(event.commit._replace(files=()), (), ()))
        elif folds_uses and _only_touches_uses(event):
            run.append(event)
        else:
            yield from _fold_uses(run)
            run = []
            yield event
    yield from _fold_uses(run)
    for (label, reason), events in set_aside.items():
        yield Fold(_days(events), label, _commits(events), reason)


def _why_set_aside(event: Event, answer: Answer) -> tuple[str, str] | None:
    if event.is_only_clipped:
        return Verdict.UNKNOWN, "any change lies past the end of clipped lines"
    if answer.lists_commits or answer.query.verdicts:
        return None
    if event.is_only_sitewide:
        return Verdict.SITEWIDE, "only edits that many pages share, as to a menu"
    if all(found.verdict == Verdict.UNKNOWN and found.file.has_no_diff for found in event.findings):
        return Verdict.UNKNOWN, "rebuilt, but the mail holds no diff"
    return None


class _Allowance:
    """Decides, event after event, which ones take no line of their own and so leave the limit alone."""

    def __init__(self, answer: Answer, *, folds_uses: bool) -> None:
        self._answer = proxy(answer)  # which refers to this
        self._commits_left = _MOST_FREE_COMMITS
        self._uses_left = _MOST_FREE_USES if folds_uses else 0
        self._is_in_run = False

    def exempts(self, event: Event) -> bool:
        if not _why_set_aside(event, self._answer):
            was_in_run, self._is_in_run = self._is_in_run, _only_touches_uses(event)
            if not (was_in_run and self._is_in_run and self._uses_left > 0):
                return False
            self._uses_left -= count_uses(event.findings)
        self._commits_left -= 1
        return self._commits_left >= 0


def _asks_for_name(answer: Answer) -> bool:
    """Whoever asks for literal text or a pattern wants the lines themselves."""
    return not answer.query.regex and bool(re.fullmatch(_NAME, (answer.query.text or "").strip()))


def _reaches_declaration(answer: Answer) -> bool:
    """Whether the folded history would show one. If not, the uses are all that there is to read."""
    allowance, entries = _Allowance(answer, folds_uses=True), 0
    for event in answer.peek():
        if any(finding.declared for finding in event.findings):
            return True
        entries += not allowance.exempts(event)
        if entries == answer.query.limit:
            break
    return False


def _only_touches_uses(event: Event) -> bool:
    if (
        event.commit.disputed
        or event.commit.discarded
        or any(finding.unsure_declaration for finding in event.unfiltered)
    ):
        return False
    return all(
        finding.of_symbol and not finding.declared and finding.verdict in _VERDICTS_OF_USES
        for finding in event.deciding
    )


def _fold_uses(run: Sequence[Event]) -> Sequence[Event | Fold]:
    if len(run) < 2:
        return run
    findings = [finding for event in run for finding in event.findings]
    amounts: list[str] = []
    for verdict in _VERDICTS_OF_USES:
        if alike := [finding for finding in findings if finding.verdict == verdict]:
            uses = count_uses(alike)
            amounts.append(f"{uses:,} {verdict}" if amounts else f"{counted(uses, 'use')} {verdict}")
    return [Fold(_days(run), ", ".join(amounts) or "uses changed", _commits(run))]


def _days(events: Sequence[Event]) -> str:
    dates = [event.commit.date for event in events]
    first, last = iso_day(min(dates)), iso_day(max(dates))
    return first if first == last else f"{first} to {last}"


def _commits(events: Sequence[Event]) -> str:
    return name_commit(events[0].commit) if len(events) == 1 else counted(len(events), "commit")
