"""Runs saved searches over what has arrived since they last ran."""

import json
from collections.abc import Iterator
from typing import Any

from indexer.store import Store
from indexer.watches import Watch
from search.answer import Answer
from search.api import History
from search.query import Query
from search.records import Event


def query_of(watch: Watch) -> Query:
    saved = json.loads(watch.search).items()
    fields: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in saved
    }
    return Query(**fields)


def add_watch(store: Store, history: History, query: Query) -> tuple[Watch, Answer]:
    """The watch, and the answer that it has already, which is never reported."""
    search = json.dumps({name: v for name, v in query._asdict().items() if v != Query._field_defaults[name]})
    answer = history.search(query)
    known = next((watch for watch in store.watches.all() if watch.search == search), None)
    watch = known or store.watches.add(search, history.index.arrival_mark)
    for event in answer:
        if not known:
            _mark_reported(store, watch, event)
    store.commit()
    return watch, answer


def new_hits(store: Store, history: History, watch: Watch) -> Iterator[Event]:
    """An event counts as reported only when the next is asked for, so a kill can repeat one but lose none."""
    mark = history.index.arrival_mark
    after = watch.checked_through if watch.checked_through <= mark else 0  # else another index set it
    for event in history.search(query_of(watch)._replace(oldest_first=True), arrived_after=after):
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
