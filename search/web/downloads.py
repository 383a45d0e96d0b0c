"""Answers for programs: CSV, JSON and Atom. The first two are sent as they are found."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import batched, chain, islice

from flask import Blueprint, Response, render_template, request, stream_with_context

from indexer.errors import BadQuery
from search import Answer, Query, Record
from search.changes.per_commit import CHANGE_COLUMNS
from search.present.events import view_in_answer
from search.present.formats import BYTE_ORDER_MARK, Row, csv_lines, jsonl_lines
from search.web import visit
from search.web.changes_page import read_period_query
from search.web.helpers import link_to_rest
from search.web.parameters import asks_for_commits, read_cursor, read_number, read_query
from search.web.search_page import PAGE_SIZE
from search.web.turns import ClientLeft

site = Blueprint("downloads", __name__)

_LINES_PER_WRITE = 200
_NOT_IN_XML = dict.fromkeys((0xFFFE, 0xFFFF), 0xFFFD)


@site.get("/export.csv")
def export() -> Response:
    answer = visit.history_within(visit.DOWNLOAD_SECONDS).export(read_query(request.args))
    answer.start_at(read_cursor(request.args))
    return _as_csv("dsearch", Record._fields, chain(answer.records(), _row_for_rest(answer)))


@site.get("/changes.csv")
def changes() -> Response:
    found = visit.history_within(visit.DOWNLOAD_SECONDS).changes(read_period_query())
    found.answer.start_at(read_cursor(request.args))
    rows = chain((change.row for change in found), _row_for_rest(found.answer))
    return _as_csv("changes", CHANGE_COLUMNS, rows)


def _row_for_rest(answer: Answer) -> Iterator[Row]:
    if answer.stopped_at:
        yield [f"Time ran out. The rest is at {link_to_rest(answer)}"]


def _as_csv(name: str, columns: Sequence[str], rows: Iterable[Row]) -> Response:
    response = _streamed(chain([BYTE_ORDER_MARK], csv_lines(columns, rows)), "text/csv")
    response.headers["Content-Disposition"] = f'attachment; filename="{name}.csv"'
    return response


def _streamed(lines: Iterable[str], mimetype: str) -> Response:
    """The first batch is made at once, while a refusal can still have its status."""
    batches = map("".join, batched(lines, _LINES_PER_WRITE, strict=False))
    first = next(batches, "")

    def send() -> Iterator[str]:
        with suppress(ClientLeft):
            yield from chain([first], batches)

    return Response(stream_with_context(send()), mimetype=mimetype)


def _read_search() -> Query:
    query = read_query(request.args)
    if query.text is None and not asks_for_commits(query):
        raise BadQuery("give a symbol, a page or a hash as q, or a filter such as grep")
    return query._replace(read_as="commit") if query.text is None else query


@site.get("/api/search")
def api_search() -> Response:
    """With `page`, `n` is the size of a page."""
    query, page, start = _read_search(), read_number(request.args, "page"), read_cursor(request.args)
    size = query.limit or PAGE_SIZE
    skipped = (page - 1) * size if page and not start else 0
    history = visit.history_within(visit.DOWNLOAD_SECONDS)
    answer = history.search(query._replace(limit=skipped + size) if page else query)
    answer.start_at(start)
    summary = [subject.row._asdict() for subject in answer.subjects]
    return _streamed(_as_json(answer, summary, page, skipped), "application/json")


def _as_json(answer: Answer, summary: object, page: int | None, skipped: int) -> Iterator[str]:
    records = (record for event in islice(answer, skipped, None) for record in event.records)
    yield '{"records": ['
    for number, line in enumerate(jsonl_lines(Record._fields, records)):
        yield f",{line}" if number else line
    coverage = answer.coverage
    numbers = {"text": str(coverage), **coverage._asdict(), "searched": coverage.searched._asdict()}
    numbers["relevant"] = coverage.relevant._asdict() if coverage.relevant else None
    following = link_to_rest(answer, page and page + 1) if answer.rest else None
    remarks = [*answer.notes, *answer.filters.remarks]
    rest = {"coverage": numbers, "summary": summary, "remarks": remarks, "next": following}
    yield f"], {json.dumps(rest).removeprefix('{')}\n"


@site.get("/feed.atom")
def feed() -> Response:
    query = _read_search()._replace(limit=PAGE_SIZE, oldest_first=False)
    answer = visit.history_within(visit.PAGE_SECONDS).search(query)
    answer.start_at(read_cursor(request.args))
    answer.is_exempt_from_limit = lambda event: not event.is_news(query.verdicts)
    entries = [(event, view_in_answer(event, answer)) for event in answer if event.is_news(query.verdicts)]
    text = render_template("feed.xml", answer=answer, entries=entries)
    return Response(text.translate(_NOT_IN_XML), mimetype="application/atom+xml")
