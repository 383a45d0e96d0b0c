"""An answer that is shared among workers is the one that a single process gives."""

import pytest

from search import History, Query, rows
from tests.support.command import Command
from tests.support.mails import commit_mail, cut_before, file_diff, mbox, on_day


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    dsearch = Command(tmp_path_factory.mktemp("rows") / "home")
    mails = (
        commit_mail(
            file_diff("gears/a.py", "", f"def f{number}(): pass\n"),
            date=on_day(number // 3),
            branch="main" if number % 7 else "next",
        )
        for number in range(40)
    )
    cut = commit_mail(file_diff("b.py", "", "x\n"), file_diff("gears/a.py", "", "y\n"), date=on_day(20))
    dsearch.load(mbox(*mails, cut_before(cut, "diff --git a/gears")))
    return dsearch.home


@pytest.mark.parametrize(
    ("query", "form", "ask"),
    [
        (Query(), "csv", History.export),
        (Query("pass"), "csv", History.search),
        (Query(oldest_first=True, since=on_day(2)), "jsonl", History.export),
        (Query(), "csv", History.changes),
    ],
)
def test_the_lines_and_counts_are_the_same(home, monkeypatch, query, form, ask):
    def answer():
        with History(home) as history:
            lines = rows.Rows(history, ask, query, form)
            return "".join(lines), lines.found.coverage, lines.found.remarks

    alone = answer()
    monkeypatch.setattr(rows, "_FEWEST_COMMITS_SHARED", 1)
    monkeypatch.setattr(rows, "_COMMITS_PER_SHARE", 6)
    monkeypatch.setattr(rows, "count_cores", lambda: 2)
    assert answer() == alone
    assert alone[1].changes > 30
