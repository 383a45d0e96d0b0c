"""Ten times the input is at most twelve times the work. Work is counted in calls, which no load can blur."""

import cProfile
import pstats
from datetime import UTC, datetime, timedelta

import pytest

from search import Query
from tests.support.library import history_of
from tests.support.mails import commit_mail, file_diff
from tests.support.plain_scan import commits_of


def calls_of(work):
    with cProfile.Profile() as profile:
        assert work()
    return pstats.Stats(profile).total_calls


def removed_from_many_files(size):
    with history_of(
        commit_mail(*(file_diff(f"{n}.py", "def gear():\n", "") for n in range(size)))
    ) as history:
        return calls_of(
            lambda: [event.verdict for event in history.search("gear")] + list(history.changes(Query()))
        )


def renamed_many_times(size):
    mails = [
        commit_mail(
            f"diff --git a/{n}.md b/{n + 1}.md\nrename from {n}.md\nrename to {n + 1}.md\n",
            stat=f" {n}.md => {n + 1}.md | 0\n 1 file changed\n",
            date=(datetime(2025, 4, 1, tzinfo=UTC) + timedelta(hours=n)).isoformat(),
        )
        for n in range(size)
    ]
    with history_of(*mails) as history:
        return calls_of(lambda: list(history.search(Query("0.md", "page"))))


def rows_that_match_no_diff(size):
    stat = "".join(f" other/{n}.py | 1 +\n" for n in range(size)) + f" {size} files changed\n"
    mail = commit_mail(*(file_diff(f"{n}.py", "", "x\n") for n in range(size)), stat=stat)
    return calls_of(lambda: commits_of([mail]))


@pytest.mark.parametrize("work", [removed_from_many_files, renamed_many_times, rows_that_match_no_diff])
def test_work_grows_no_faster_than_the_input(work):
    work(5)  # loads modules and compiles patterns
    assert work(600) <= 12 * work(60)
