"""Saves searches, and runs them over the mail that has arrived since they last ran."""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from indexer.errors import DsearchError
from indexer.store.database import Store
from indexer.store.watches import Watch
from indexer.writer import Writer
from search.answer import Answer
from search.api import History
from search.event import Event
from search.query.query import Query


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


def add_watch(writer: Writer, query: Query) -> tuple[SavedSearch, Answer]:
    """The watch, and the answer that it has already, which is never reported."""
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
                _mark_reported(store, watch, event)
    store.commit()
    return SavedSearch(watch), answer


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
        paths = (finding.file.path for finding in event.findings)
        if new := store.watches.unreported(watch, event.commit.repo, event.commit.hash, paths):
            event = event._replace(findings=[f for f in event.findings if f.file.path in new])
            yield event
            _mark_reported(store, watch, event)
            store.commit()
    store.watches.mark_checked(watch, mark)
    store.commit()


def _mark_reported(store: Store, watch: Watch, event: Event) -> None:
    paths = (finding.file.path for finding in event.findings)
    store.watches.mark_reported(watch, event.commit.repo, event.commit.hash, paths)
