"""A search: the summary, the timeline and a page of its history."""

from flask import Blueprint, render_template, request

from search import Answer, History
from search.answer import MOST_TITLES_COUNTED
from search.event import Event
from search.present.events import EventView, view_in_answer
from search.present.folding import Fold, fold_history
from search.present.summary import view_subject
from search.present.wording import describe_titles
from search.web import visit
from search.web.charts import Moment, Timeline, find_timeline
from search.web.front_page import front_page
from search.web.helpers import commit_link, same_view
from search.web.parameters import asks_for_commits, is_on, read_number, read_query

site = Blueprint("search", __name__)

PAGE_SIZE = 20


@site.get("/")
def search() -> str:
    query = read_query(request.args)
    if query.text is None and not asks_for_commits(query):
        return front_page(visit.history())
    if query.text is None:
        query = query._replace(read_as="commit")
    page = read_number(request.args, "page") or 1
    through = page * PAGE_SIZE
    answer = visit.history_within(visit.PAGE_SECONDS).search(
        query._replace(limit=min(query.limit or through, through))
    )
    subjects = answer.subjects
    entries, moments = _read_page(answer, page)
    moments += _milestones(answer)
    titles = 0 if answer.stopped_at else answer.count_titles()
    has_next = answer.coverage.more and not answer.stopped_at and (query.limit or through + 1) > through
    return render_template(
        "search.html",
        answer=answer,
        subjects=subjects,
        entries=entries,
        page=page,
        has_next=has_next,
        coverage=answer.coverage._replace(changes=len(entries)) if answer.coverage.more else answer.coverage,
        titles=describe_titles(titles, is_exact=titles < MOST_TITLES_COUNTED) if titles else "",
        timeline=_timeline(visit.history(), answer, moments) if entries else None,
        seconds=visit.PAGE_SECONDS,
    )


def _read_page(
    answer: Answer, page: int
) -> tuple[list[tuple[int, Event | Fold, EventView | None]], list[Moment]]:
    """Its entries with their numbers, and a moment for each event up to its end."""
    entries: list[tuple[int, Event | Fold, EventView | None]] = []
    moments = []
    for number, entry in enumerate(
        answer if is_on(request.args, "unfold") else fold_history(answer, PAGE_SIZE), 1
    ):
        its_page = min((number - 1) // PAGE_SIZE + 1, page)  # the folds at the end are free of the limit
        view = None if isinstance(entry, Fold) else view_in_answer(entry, answer)
        if view and isinstance(entry, Event):
            link = ("" if its_page == page else same_view(page=its_page)) + f"#event-{number}"
            moments.append(Moment(entry.commit.date, entry.verdict, view.label, link))
        if its_page == page:
            entries.append((number, entry, view))
    return entries, moments


def _milestones(answer: Answer) -> list[Moment]:
    """The summary knows the whole life of its subject, however far back."""
    moments = []
    for subject in answer.subjects[:1]:
        labelled = [
            *view_subject(subject).milestones,
            *(("changed", lines.commit) for lines in subject.lines),
        ]
        first_labels = {commit.order: (label, commit) for label, commit in reversed(labelled)}
        moments += [
            Moment(commit.date, label, label, commit_link(commit)) for label, commit in first_labels.values()
        ]
    return moments


def _timeline(history: History, answer: Answer, moments: list[Moment]) -> Timeline:
    repos = {answer.repositories.short_name(subject.repo) for subject in answer.subjects[:1]}
    releases = [release for release in visit.shared().releases(history) if release.repo in repos or not repos]
    return find_timeline(history.months_searched(answer), moments, answer.days(), releases)
