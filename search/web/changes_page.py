"""A period's release notes, as `dsearch changes` gives them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from flask import Blueprint, Response, render_template, request

from indexer.model import Commit
from search import Query
from search.changes.net import in_sections, with_members
from search.coverage import Coverage
from search.notes.entry import Section
from search.notes.period import Notes
from search.present.markdown import markdown_lines
from search.web import visit
from search.web.helpers import link_to_later_period
from search.web.parameters import read_number, read_query

site = Blueprint("changes", __name__)

ROWS_AT_FIRST = 100
ROWS_PER_PAGE = 500
_MOST_REMEMBERED = 4
_TONES = {Section.BREAKING: "removed", Section.CHANGED: "changed", Section.ADDED: "added"}


class Period(NamedTuple):
    notes: Notes
    coverage: Coverage
    remarks: list[str]
    stopped_at: Commit | None


class NotesSection(NamedTuple):
    title: str
    """With its count."""
    verdict: str
    rows: Sequence[Any]
    """Entries of the source. Of the documentation, changes with their members."""
    is_of_source: bool

    @property
    def name(self) -> str:
        return self.title.partition(" (")[0].lower().replace(" ", "-")


def read_period_query() -> Query:
    """The last month that is held, unless the request says otherwise."""
    query, months = read_query(request.args)._replace(text=None), visit.history().months
    has_bounds = query.since or query.until or query.range
    return query if has_bounds or not months else query._replace(since=months[-1].name)


@site.get("/changes")
def changes() -> str:
    query, page = read_period_query(), read_number(request.args, "page") or 1
    period = _find_period(query)
    chosen = request.args.get("section")
    return render_template(
        "changes.html",
        query=query,
        period=period,
        sections=list(_sections(period.notes)),
        chosen=chosen,
        page=page,
        first=(page - 1) * ROWS_PER_PAGE if chosen else 0,
        size=ROWS_PER_PAGE if chosen else ROWS_AT_FIRST,
        seconds=visit.CHANGES_SECONDS,
    )


@site.get("/changes.md")
def markdown() -> Response:
    query = read_period_query()
    period = _find_period(query)
    lines = list(
        markdown_lines(period.notes, f"Changes in {query.range or period.coverage.span()}", whole=False)
    )
    if period.stopped_at:
        lines += ["", f"Time ran out. The rest is at <{link_to_later_period(period.stopped_at)}>."]
    headers = {"Content-Disposition": 'attachment; filename="changes.md"'}
    return Response("".join(f"{line}\n" for line in lines), mimetype="text/markdown", headers=headers)


def _find_period(query: Query) -> Period:
    history, remembered = visit.history(), visit.shared().periods
    period: Period | None = remembered.get(key := (history.version, query))
    if period:
        return period
    found = visit.history_within(visit.CHANGES_SECONDS).changes(query)
    period = Period(found.notes(), found.coverage, found.remarks, found.stopped_at)
    if not period.stopped_at:
        remembered[key] = period
    for oldest in list(remembered)[:-_MOST_REMEMBERED]:
        remembered.pop(oldest, None)
    return period


def _sections(notes: Notes) -> Iterator[NotesSection]:
    for section, groups in notes.sections():
        entries = [one for group in groups for one in group.entries]
        yield NotesSection(
            f"{section} ({len(entries):,})", _TONES.get(section, ""), entries, is_of_source=True
        )
    for title, changed in in_sections(notes.documentation):
        rows = sorted(with_members(changed), key=lambda row: row[0].is_edit and not row[0].has_real_edit)
        yield NotesSection(title, changed[0].verdict, rows, is_of_source=False)
