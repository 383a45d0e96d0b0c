"""A search: the summary, the timeline and a page of its history."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from flask import Blueprint, render_template, request

from search import Answer, History, Query
from search.aftermath import Aftermath
from search.answer import MOST_TITLES_COUNTED
from search.budget import OutOfTime
from search.event import Event
from search.present.events import EventView, view_in_answer
from search.present.folding import Fold, fold_history
from search.present.summary import view_subject
from search.present.wording import describe_titles
from search.summary.subject import Subject
from search.web import visit
from search.web.charts import Moment, Timeline, find_timeline
from search.web.front_page import front_page
from search.web.helpers import commit_link
from search.web.parameters import asks_for_commits, is_on, read_cursor, read_number, read_query

site = Blueprint("search", __name__)

PAGE_SIZE = 20


class Card(NamedTuple):
    event: Event
    view: EventView
    aftermath: Aftermath


@site.get("/")
def search() -> str:
    query = read_query(request.args)
    if query.text is None and not asks_for_commits(query):
        return front_page(visit.history())
    if query.text is None:
        query = query._replace(read_as="commit")
    page = read_number(request.args, "page") or 1
    size = min(query.limit - (page - 1) * PAGE_SIZE, PAGE_SIZE) if query.limit else PAGE_SIZE
    answer, found = _read_page(
        visit.history_within(visit.PAGE_SECONDS), query._replace(limit=max(size, 1)), page
    )
    entries = [
        entry
        if isinstance(entry, Fold)
        else Card(entry, view_in_answer(entry, answer), answer.aftermath(entry.commit))
        for entry in (found if size > 0 else ())
    ]
    opens = page == 1 and "from" not in request.args
    subjects: list[Subject] | None = None
    with suppress(OutOfTime):  # it comes last, since the history can be shown in part
        subjects = answer.subjects if opens else []
    titles = 0 if answer.stopped_at or subjects is None else answer.count_titles()
    return render_template(
        "search.html",
        answer=answer,
        subjects=subjects,
        entries=entries,
        page=page,
        has_next=bool(answer.rest) and (not query.limit or query.limit > page * PAGE_SIZE),
        coverage=answer.coverage._replace(changes=len(entries)) if answer.coverage.more else answer.coverage,
        titles=describe_titles(titles, is_exact=titles < MOST_TITLES_COUNTED) if titles else "",
        timeline=_timeline(answer, subjects or [], entries) if entries and opens else None,
        seconds=visit.PAGE_SECONDS,
    )


def _read_page(history: History, query: Query, page: int) -> tuple[Answer, list[Event | Fold]]:
    """Without a place to start from, it reads the earlier pages to find that."""
    start = read_cursor(request.args)
    for pages_left in reversed(range(1 if start else page)):
        answer = history.search(query._replace(limit=PAGE_SIZE) if pages_left else query)
        answer.start_at(start)
        entries = list(answer if is_on(request.args, "unfold") else fold_history(answer))
        start = answer.rest
        if pages_left and (answer.stopped_at or not start):
            return answer, []
    return answer, entries


def _timeline(answer: Answer, subjects: list[Subject], entries: Sequence[Card | Fold]) -> Timeline:
    """The summary knows the whole life of its subject, however far back. A commit gets one mark."""
    moments: dict[object, Moment] = {}
    for subject in subjects[:1]:
        changes = (("changed", lines.commit) for lines in subject.lines)
        for label, commit in (*view_subject(subject).milestones, *changes):
            moments.setdefault(commit.order, Moment(commit.date, label, label, commit_link(commit)))
    for number, entry in enumerate(entries, 1):
        if isinstance(entry, Card):
            commit = entry.event.commit
            moment = Moment(commit.date, entry.event.verdict, entry.view.label, f"#event-{number}")
            moments[commit.order] = moments.get(commit.order, moment)._replace(link=moment.link)
    history = visit.history()
    repos = {answer.repositories.short_name(subject.repo) for subject in subjects[:1]}
    releases = [release for release in visit.shared().releases(history) if release.repo in repos or not repos]
    return find_timeline(history.months_searched(answer), list(moments.values()), answer.months(), releases)
