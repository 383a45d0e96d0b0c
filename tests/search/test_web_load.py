"""Slow, deaf and idle clients do not take the site from others."""

import re
import socket
from contextlib import ExitStack
from html import unescape

import pytest

from search import History, Query
from search.budget import Budget
from search.web import visit
from search.web.server import make_app
from search.web.turns import ClientLeft, SlowLane, Turns
from tests.support.command import Command
from tests.support.mails import commit_mail, file_diff, mbox, on_day
from tests.support.site import serving


@pytest.fixture(scope="module")
def dsearch(tmp_path_factory):
    command = Command(tmp_path_factory.mktemp("load") / "home")
    mails = (
        commit_mail(
            *(file_diff(f"gears/{part}.py", "", f"def f{day}(): pass\n" * 9) for part in range(20)),
            date=on_day(-day),
        )
        for day in range(300)
    )
    command.load(mbox(*mails))
    return command


@pytest.mark.parametrize(("clients", "path"), [(8, "/?q=.&regex=1&page=9999"), (8, "/export.csv"), (150, "")])
def test_another_client_is_answered(dsearch, clients, path):
    with serving(dsearch) as site, ExitStack() as connections:
        for _ in range(clients):
            connection = connections.enter_context(socket.create_connection(("127.0.0.1", site.port)))
            connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode() if path else b"")
        assert "is present" in site.get("/?q=f7")


class CountedBudget(Budget):
    """Runs out after so many commits, whatever the machine's speed."""

    def __init__(self, seconds, pause):
        super().__init__(seconds, pause)
        self.left = 100

    is_spent = property(lambda self: self.left <= 0)

    def check(self):
        self.left -= 1


@pytest.mark.parametrize("path", ["/?q=pass&regex=1&page=99", "/changes?since=2020", "/export.csv"])
def test_past_its_budget_a_request_says_how_far_it_got_and_links_to_the_rest(dsearch, monkeypatch, path):
    monkeypatch.setattr(visit, "Budget", CountedBudget)
    client = make_app(dsearch.home).test_client()
    requests = 0
    while path:
        with client.get(path) as response:
            assert response.status_code == 200, response.text
            rest = re.search(r'href="([^"]+)">Go on from there|The rest is at (\S+)', response.text)
        path, requests = rest and unescape(rest[1] or rest[2]), requests + 1
    assert 2 <= requests <= 4


def test_no_commit_is_lost_where_a_budget_ends(dsearch):
    with History(dsearch.home) as history:
        first = history.within(CountedBudget(1, lambda: None)).search(Query("pass", regex=True))
        hashes = [event.commit.hash for event in first]
        rest = history.search(Query("pass", regex=True))
        rest.start_at(first.rest)
        assert (
            len({*hashes, *(event.commit.hash for event in rest)})
            == len(hashes) + rest.coverage.changes
            == 300
        )


def test_pages_with_folds_hold_each_commit_once(tmp_path):
    def edit(day):
        line = f"def gear(a{day}): pass\n" if day < 5 or day > 129 else f"gear({day})\n"
        return commit_mail(file_diff(f"p/m{day}.py", "", line), date=on_day(-day))

    (command := Command(tmp_path / "home")).load(mbox(*map(edit, range(160))))
    client, path, commits = make_app(command.home).test_client(), "/?q=gear", 0
    while path:
        with client.get(path) as response:
            folded = re.findall(r'class="fold">.*? in (\d+) commits', response.text)
            commits += response.text.count("<article") + sum(map(int, folded))
            following = re.search(r'rel="next" href="([^"]+)', response.text)
        path = following and unescape(following[1])
    assert commits == 160


def test_a_request_ends_when_its_client_has_left():
    with pytest.raises(ClientLeft):
        Turns(SlowLane(), lambda: True, is_slow=False).pause()
