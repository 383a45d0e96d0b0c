"""Saves searches, and runs them over the mail that has arrived since they last ran."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from indexer.errors import BadQuery, DsearchError
from indexer.location import WHOOSH
from indexer.scratch import scratch_copy
from indexer.store.database import Store
from indexer.store.watches import Watch, WatchMatch
from indexer.writer import Writer
from search.answer import Answer
from search.api import History
from search.event import Event
from search.query.query import Query
from search.verdicts.finding import Finding


class SavedSearch(NamedTuple):
    stored: Watch

    @property
    def id(self) -> int:
        return self.stored.id

    @property
    def query(self) -> Query:
        fields: dict[str, Any] = json.loads(self.stored.search)
        for name, value in fields.items():
            if isinstance(value, list):
                fields[name] = tuple(value)
        return Query(**fields)


def saved_searches(home: Path) -> list[SavedSearch]:
    with closing(Store.open(home)) as store:
        return [SavedSearch(watch) for watch in store.watches.all()]


def add_watch(writer: Writer, query: Query) -> tuple[SavedSearch, Answer, list[str]]:
    """The watch, the answer that it has already, which is never reported, and similar names if none."""
    store = writer.store
    given = {name: value for name, value in query._asdict().items() if value != Query._field_defaults[name]}
    search = json.dumps(given)
    writer.index()
    with History(writer.home, writer.address) as history:
        answer = history.search(query)
        known = next((watch for watch in store.watches.all() if watch.search == search), None)
        watch = known or store.watches.add(search, history.index.arrival_mark)
        for event in answer:
            if not known:
                store.watches.mark_reported(watch, event.commit, _matches(event))
        suggestions = answer.suggestions()
    store.commit()
    return SavedSearch(watch), answer, suggestions


def remove_watches(writer: Writer, which: str) -> list[SavedSearch]:
    """The watch with this number, or else those with this query."""
    watches = saved_searches(writer.home)
    chosen = [watch for watch in watches if str(watch.id) == which]
    chosen = chosen or [watch for watch in watches if watch.query.text == which]
    if not chosen:
        raise DsearchError(f'there is no watch {which!r}; see "dsearch watch list"')
    for watch in chosen:
        writer.store.watches.remove(watch.stored)
    writer.store.commit()
    return chosen


def new_matches(writer: Writer, history: History, saved: SavedSearch) -> Iterator[Event]:
    """An event counts as reported only when the next is asked for, so a kill can repeat one but lose none."""
    store, watch = writer.store, saved.stored
    mark = history.index.arrival_mark
    after = watch.checked_through if watch.checked_through <= mark else 0  # else another index set it
    for event in history.search(saved.query._replace(oldest_first=True), arrived_after=after):
        if not event.is_news(saved.query.verdicts):
            continue
        matches = _matches(event)
        store.watches.fill_in_verdicts(watch, event.commit, matches)  # where other stores hold the mail
        if new := store.watches.unreported(watch, event.commit, matches):
            yield event._replace(findings=[finding for finding in event.findings if _match(finding) in new])
            store.watches.mark_reported(watch, event.commit, new)
            store.commit()
    store.watches.mark_checked(watch, mark)
    store.commit()


def recover_verdicts(writer: Writer, history: History) -> None:
    """Store format 1 kept no verdicts with what was reported. The mail of that time gives them, once."""
    store = writer.store
    upgraded_at = store.watches.upgraded_at()
    if upgraded_at is None:
        return
    with ExitStack() as opened:
        if store.last_arrival() > upgraded_at:  # the later mail may have settled a verdict
            earlier = opened.enter_context(scratch_copy(writer.home, through=upgraded_at))
            history = opened.enter_context(History(earlier, WHOOSH))
        for watch in store.watches.all():
            with suppress(BadQuery):  # `new_matches` raises it too
                for event in history.search(SavedSearch(watch).query):
                    store.watches.fill_in_verdicts(watch, event.commit, _matches(event))
    store.watches.finish_upgrade()
    store.commit()


def _matches(event: Event) -> list[WatchMatch]:
    return [_match(finding) for finding in event.findings]


def _match(finding: Finding) -> WatchMatch:
    return WatchMatch(finding.file.path, finding.verdict.value)
