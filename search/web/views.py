"""The pages. Each asks the Python API, and decides only how much of the answer to show."""

import json
import threading
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from flask import Blueprint, Response, abort, current_app, jsonify, render_template, request
from flask.typing import ResponseReturnValue

from indexer.errors import BadQuery
from search import Answer, History, Query, Record
from search.changes.net import find_net_changes, in_sections
from search.present.commit import view_commit
from search.present.events import view_event
from search.present.formats import BYTE_ORDER_MARK, csv_lines, jsonl_lines
from search.present.wording import short_hash
from search.query.dates import iso_day
from search.web.charts import Moment, find_bars, find_lanes, find_ticks
from search.web.helpers import same_view
from search.web.parameters import read_number, read_query, read_view

site = Blueprint("site", __name__)

PAGE_SIZE = 20
_TIMELINE_EVENTS = 100
_CHANGES_COMMITS = 300
_LINES_PER_WRITE = 200
_EXAMPLES_FROM_SECONDS = 90 * 86_400
_own = threading.local()


def _history() -> History:
    """One for each thread, opened again once a writer has changed anything."""
    history: History | None = getattr(_own, "history", None)
    place = current_app.config["DSEARCH_HOME"], current_app.config["DSEARCH_INDEX"]
    if history is None or (history.home, history.address) != place or not history.is_current():
        if history:
            _own.history = None
            history.close()
        history = _own.history = History(*place)
    return history


@site.get("/")
def search() -> str:
    query, history = read_query(request.args), _history()
    if query.text is None:
        return _front_page(history)
    page = read_number(request.args, "page") or 1
    first = (page - 1) * PAGE_SIZE
    # The timeline looks past the cards, but only so far: a common word is in thousands of commits.
    horizon = max(first + PAGE_SIZE, _TIMELINE_EVENTS)
    answer = history.search(query._replace(limit=min(query.limit or horizon, horizon)))
    cards, moments = [], []
    for number, event in enumerate(answer):
        view, its_page = view_event(event, query.text), number // PAGE_SIZE + 1
        link = ("" if its_page == page else same_view(page=its_page)) + f"#event-{number + 1}"
        moments.append(Moment(event.commit.date, event.verdict, view.label, link))
        if its_page == page:
            cards.append((number + 1, event, view))
    months = history.months_searched(answer)
    has_next = len(moments) > first + PAGE_SIZE or (answer.coverage.more and len(moments) != query.limit)
    return render_template(
        "search.html",
        answer=answer,
        cards=cards,
        page=page,
        has_next=has_next,
        gaps=[bar for bar in find_bars(months) if bar.month.with_gaps or bar.month.is_uncrawled],
        ticks=find_ticks(months),
        lanes=find_lanes(months, moments),
    )


def _front_page(history: History) -> str:
    return render_template(
        "front.html",
        coverage=history.coverage(),
        examples=_find_examples(history),
        bars=find_bars(history.months),
        ticks=find_ticks(history.months),
        sources=history.sources(),
    )


def _find_examples(history: History) -> dict[str, str]:
    """Queries from the newest commits, so that each has an answer."""
    examples: dict[str, str] = {}
    for event in history.search(Query(limit=1)):
        examples |= {"A page or file": event.findings[0].file.path, "A commit": short_hash(event.commit.hash)}
        recent = history.changes(Query(since=iso_day(event.commit.date - _EXAMPLES_FROM_SECONDS), limit=3))
        symbols = (change for change in recent if change.kind == "symbol")
        if symbol := min(
            symbols,
            key=lambda change: (change.finding.verdict != "removed", len(change.name) < 6),
            default=None,
        ):
            examples = {
                "A symbol": symbol.name,
                "A wildcard": f"{symbol.name[: max(3, len(symbol.name) - 4)]}*",
                **examples,
            }
    return examples


@site.get("/commit/<digits>")
def commit(digits: str) -> str:
    answer = _history().search(Query(digits, "commit", repos=read_query(request.args).repos, limit=5))
    views = [view_commit(event) for event in answer]
    if not views:
        abort(404, f"No commit {digits} is held. Searched {answer.coverage.span()}.")
    return render_template("commit.html", views=views, as_written=read_view(request.args))


@site.get("/changes")
def changes() -> str:
    query, history = read_query(request.args), _history()
    if not query.since and not query.until and history.months:
        query = query._replace(since=history.months[-1].name)
    found = history.changes(query._replace(limit=min(query.limit or _CHANGES_COMMITS, _CHANGES_COMMITS)))
    sections = list(in_sections(find_net_changes(found)))
    return render_template(
        "changes.html", query=query, sections=sections, coverage=found.coverage, remarks=found.remarks
    )


@site.get("/export.csv")
def export() -> Response:
    answer = _history().export(read_query(request.args))
    lines = chain([BYTE_ORDER_MARK], csv_lines(Record._fields, answer.records()))
    headers = {"Content-Disposition": 'attachment; filename="dsearch.csv"'}
    return Response(_in_batches(lines), mimetype="text/csv", headers=headers)


@site.get("/api/search")
def api_search() -> Response:
    query = read_query(request.args)
    if query.text is None:
        raise BadQuery("give a symbol, a page or a hash as q")
    if "page" in request.args:
        raise BadQuery("the API has no pages: it gives all records, or those of the first n commits")
    return Response(_in_batches(_as_json(_history().search(query))), mimetype="application/json")


def _as_json(answer: Answer) -> Iterator[str]:
    yield '{"records": ['
    for number, line in enumerate(jsonl_lines(Record._fields, answer.records())):
        yield f",{line}" if number else line
    coverage = answer.coverage
    numbers = {**coverage._asdict(), "searched": coverage.searched._asdict()}
    numbers["relevant"] = coverage.relevant._asdict() if coverage.relevant else None
    yield f'], "coverage": {json.dumps({"text": str(coverage), **numbers})}}}\n'


def _in_batches(lines: Iterable[str]) -> Iterator[str]:
    remaining = iter(lines)
    while batch := "".join(islice(remaining, _LINES_PER_WRITE)):
        yield batch


def failure(message: str, status: int) -> ResponseReturnValue:
    if request.path.startswith("/api/"):
        return jsonify(error=message), status
    return render_template("failure.html", message=message, status=status), status
