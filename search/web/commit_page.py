"""One commit: its message, and its files as they read or as they were written."""

from collections.abc import Sequence
from typing import NamedTuple

from flask import Blueprint, abort, render_template, request

from search import Query
from search.present.commit import find_file, split_asked, view_commit
from search.present.files import is_worth_lines
from search.verdicts.finding import Finding
from search.web import visit
from search.web.parameters import read_number, read_query, read_view

site = Blueprint("commit", __name__)

_MOST_COMMITS = 20
_PAGES_OPENED = 10
_LINES_PER_PAGE = 50_000


class FileCard(NamedTuple):
    finding: Finding
    is_open: bool


@site.get("/commit/<digits>")
def commit(digits: str) -> str:
    query = Query(digits, "commit", repos=read_query(request.args).repos, limit=_MOST_COMMITS)
    as_written, page = read_view(request.args), read_number(request.args, "page") or 1
    history = visit.history_within(visit.PAGE_SECONDS)
    answer = history.search(query)
    asked, deploys = split_asked(answer, digits)
    if answer.stopped_at and not asked:
        abort(503, "The server is too busy. Try again soon.")
    if not asked:
        abort(404, f"No commit {digits} is held. Searched {answer.coverage.span()}.")
    if query.repos and asked[0].commit.hash.startswith(
        digits.lower()
    ):  # the site is often another repository
        deploys = split_asked(history.search(query._replace(repos=())), digits)[1]
    views = [view_commit(event, request.args.get("find", "").strip()) for event in asked]
    pages = [_in_pages(view.real.findings) for view in views]
    return render_template(
        "commit.html",
        shown=[
            (view, answer.aftermath(view.commit), own[page - 1] if page <= len(own) else [])
            for view, own in zip(views, pages, strict=True)
        ],
        deploys=[event.commit for event in deploys if event.commit.revision.startswith(digits[:7].lower())],
        find_file=find_file,
        as_written=as_written,
        page=page,
        has_next=any(page < len(own) for own in pages),
    )


def _in_pages(findings: Sequence[Finding]) -> list[list[FileCard]]:
    """All of a source commit's files are open, but only the first of a deploy's."""
    pages: list[list[FileCard]] = [[]]
    lines = opened = 0
    for finding in findings:
        is_open = bool(finding.file.hunks)
        if findings[0].file.is_generated:
            is_open = opened < _PAGES_OPENED and is_worth_lines(finding, findings[0])
        if lines > _LINES_PER_PAGE:
            pages.append([])
            lines = 0
        pages[-1].append(FileCard(finding, is_open))
        opened += is_open
        lines += finding.file.hunks.count("\n") * is_open
    return pages
