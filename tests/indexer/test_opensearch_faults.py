"""A cluster that is down, busy, or answers only in part."""

import random
from itertools import islice

import pytest

from indexer.index.interface import VERSION
from search import ClusterError, History
from tests.crawler.test_crawl import fill
from tests.search.test_watch import edit, reported
from tests.support.cluster import Proxy, Request, ask, path_of
from tests.support.command import Command
from tests.support.faults import self_signed
from tests.support.library import add_mails
from tests.support.mails import commit_mail, fake_hash, file_diff
from tests.support.ponymail import PonyMail

BUSY = {"type": "rejected_execution_exception", "reason": "the queue is full"}


@pytest.fixture
def index(cluster):
    return cluster.new_index()


@pytest.fixture
def proxy():
    with Proxy() as proxy:
        yield proxy


@pytest.fixture
def writer(tmp_path, proxy, index):
    return Command(tmp_path / "writer", proxy.to(index))


@pytest.fixture
def reader(tmp_path, index):
    return Command(tmp_path / "reader", index)


def failing_item(number, status, error):
    """A bulk reply of status 200, in which only this commit failed."""

    def answer(request):
        lines = request.body.splitlines(keepends=True)
        writes = [b"".join(lines[at : at + 2]) for at in range(0, len(lines), 2)]
        items = [
            {"create": {"status": status, "error": error}}
            if fake_hash(number).encode() in write
            else request._replace(body=write).forward()[1]["items"][0]
            for write in writes
        ]
        return 200, {"errors": True, "items": items}

    return answer


def random_words(seed, count):
    draw = random.Random(seed)
    return commit_mail(
        file_diff("a.txt", "", "gear\n" + "".join(f"w{draw.randbytes(20).hex()}\n" for _ in range(count))),
        commit=fake_hash(seed),
    )


def test_mail_is_stored_while_the_cluster_is_down_and_the_next_run_catches_up(dsearch, reader, index):
    with Proxy() as gone:
        writer = Command(dsearch.home, gone.to(index))
    printed = writer.load(edit(1), exits=2).stderr
    assert printed.endswith("Connection refused. The new mail is stored, and the next run indexes it\n")
    assert "cannot reach" in writer("gear", exits=2).stderr
    with PonyMail() as archive:
        fill(archive, each=2)
        assert writer("crawl", archive.source, "--delay", 0, exits=2).stderr.count("cannot reach") == 1
        archive.requests.clear()
        writer("crawl", "--index", index)
        assert not archive.downloads()
    shown = writer("status", exits=2)
    assert "In this store   7 mails" in shown.stdout
    assert "Last success" in shown.stdout
    assert "cannot reach" in shown.stderr
    assert "No longer following" in writer("forget", archive.source, exits=2).stderr
    assert "not a remembered source" in writer("forget", archive.source, exits=2).stderr
    assert len(reader.export()) == 7


def test_a_busy_cluster_is_asked_again(writer, reader, proxy):
    met = proxy.on("_bulk", lambda _: (429, {"error": BUSY}), times=3)
    writer.load(edit(1))
    met += proxy.on("_bulk", failing_item(3, 429, BUSY), times=2)
    proxy.requests.clear()
    writer.load(edit(2), edit(3))
    assert len(met) == 3
    with_commits = [r for r in proxy.requests if "_bulk" in r.path and b"lineage-" not in r.body]
    assert [r.body.count(b"\n") // 2 for r in with_commits] == [2, 1, 1]
    assert reported(reader("gear")) == [1, 2, 3]


def test_pauses_double_and_end(tmp_path, proxy, index, monkeypatch):
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    proxy.on("_bulk", failing_item(1, 429, BUSY))
    with pytest.raises(ClusterError, match="status 429: the queue is full"):
        add_mails(tmp_path, [edit(1)], proxy.to(index))
    assert pauses == sorted(pauses)
    assert 30 < sum(pauses) < 70


def test_a_reply_that_is_lost_duplicates_nothing(writer, reader, proxy):
    proxy.on("_bulk", lambda request: request.forward() and None, times=1)
    writer.load(edit(1), edit(2))
    assert len(reader.export()) == 2


def test_a_secure_connection_that_breaks_is_tried_again(tmp_path, index, monkeypatch):
    context = self_signed(tmp_path / "ca.pem")
    monkeypatch.setenv("DSEARCH_INDEX_CA", str(tmp_path / "ca.pem"))
    with Proxy(tls=context) as proxy:
        proxy.hang_ups = 2
        writer = Command(tmp_path / "writer", proxy.to(index))
        writer.load(edit(1))
        assert (proxy.hang_ups, reported(writer("gear"))) == (0, [1])


def test_a_write_between_reading_and_writing_a_commit_is_kept(writer, reader, proxy):
    for branches in (("a", "b"), ("c", "d")):  # the commit is new, then it is known

        def overtaken(request, branch=branches[1]):
            reader.load(edit(1, branch=branch))
            return request.forward()

        proxy.on("_bulk", overtaken, times=1)
        writer.load(edit(1, branch=branches[0]))
    assert [row["branch"] for row in reader.export()] == ["a b c d"]


def test_a_refused_item_is_named_and_counted_and_holds_up_no_other(writer, reader, proxy):
    proxy.on("_bulk", failing_item(2, 400, {"type": "mapper_parsing_exception", "reason": "no\x1b[2J"}))
    printed = writer.load(edit(1), edit(2), exits=2).stderr
    assert f"widgets {fake_hash(2)[:10]} was not indexed" in printed
    assert "\x1b" not in printed
    writer("watch", "add", "gear", exits=2)
    assert reported(writer.load(edit(3), exits=2)) == [3]
    done = reader("gear")
    assert reported(done) == [1, 3]
    assert "not indexed yet" in done.stdout
    proxy.answer = Request.forward
    assert reported(writer.load(edit(4))) == [2, 4]
    assert reader("gear").stdout.endswith("4 changes in 4 commits, 2025-03-04.\n")


def test_a_read_only_index_is_an_error(reader, index):
    reader.load(edit(1))
    ask("PUT", f"{path_of(index)}/_settings", {"index.blocks.write": True})
    assert "blocked by" in reader.load(edit(2), exits=2).stderr
    assert "1 mail is not indexed yet" in reader("gear").stdout


def test_requests_are_split_to_fit_and_a_commit_that_never_does_is_named(reader):
    settings = ask("GET", "/_nodes/settings?flat_settings")[1]["nodes"].values()
    if [node["settings"].get("http.max_content_length") for node in settings] != ["2mb"]:
        pytest.skip("needs a server with http.max_content_length=2mb")
    reader.load(*(random_words(seed, 8000) for seed in range(8)))
    assert reported(reader("gear")) == list(range(8))
    printed = reader.load(random_words(9, 40_000), edit(8), exits=2).stderr
    assert fake_hash(9)[:10] in printed
    assert "http.max_content_length" in printed
    assert reported(reader("gear")) == list(range(9))


@pytest.mark.parametrize(
    "damage", [{"timed_out": True}, {"_shards": {"total": 2, "successful": 1, "skipped": 0, "failed": 1}}]
)
def test_a_partial_answer_is_asked_for_again_and_is_then_an_error(
    tmp_path, proxy, index, damage, monkeypatch
):
    monkeypatch.setattr("time.sleep", lambda _: None)
    add_mails(tmp_path, [edit(number) for number in range(40)], index)

    def partial(request):
        status, reply = request.forward()
        if b'"pit"' in request.body:
            reply["hits"]["hits"].clear()
            reply |= damage
        return status, reply

    with History(tmp_path, proxy.to(index)) as history:
        proxy.on("/_search?", partial, times=6)
        assert len(list(history.search("gear"))) == 40
        proxy.on("/_search?", partial)
        with pytest.raises(ClusterError, match="the answer is partial"):
            list(history.search("gear"))
    opened, closed = (
        [r for r in proxy.requests if "point_in_time" in r.path and r.method == m] for m in ("POST", "DELETE")
    )
    assert len(opened) == len(closed) == 2


def test_an_answer_that_is_left_half_read_holds_nothing_open(writer, proxy):
    writer.load(*(commit_mail(file_diff("a.py", "", f"def gear{n}():\n    gear\n")) for n in range(300)))

    def held():
        calls = [request.method for request in proxy.requests if "point_in_time" in request.path]
        return calls.count("POST"), calls.count("DELETE")

    writer("changes", "-n", 40, "--format", "csv")
    assert held() == (1, 1)
    with History(writer.home, writer.index) as history:
        assert len(list(islice(history.search("gear"), 40))) == 40
        assert held() == (2, 2)
        kept = history.search("gear")
        assert [len(list(islice(kept, 40))) for _ in range(2)] == [40, 40]
        assert held() == (3, 2)
    assert held() == (3, 3)


def test_a_missing_shard_is_an_error_and_never_an_empty_answer(reader, cluster, index):
    reader.load(edit(1))
    (made,) = ask("GET", f"{path_of(index)}/_mapping")[1].values()
    broken = cluster.new_index()
    ask(
        "PUT",
        path_of(broken) + "?timeout=1s",
        {**made, "settings": {"routing.allocation.total_shards_per_node": 1}},
    )
    done = reader("gear", "--index", broken, exits=2)
    assert not done.stdout
    assert "shards" in done.stderr


def test_a_copy_that_moves_a_commit_does_not_disturb_a_long_answer(tmp_path, index):
    add_mails(tmp_path, [edit(number) for number in range(400)], index)
    with History(tmp_path, index) as history:
        events = iter(history.search("gear"))
        seen = [next(events).commit.hash for _ in range(50)]
        earlier = [edit(n, date="2001-01-01T00:00:00+00:00") for n in range(400) if fake_hash(n) in seen]
        add_mails(tmp_path, earlier, index)
        seen += [event.commit.hash for event in events]
    assert sorted(seen) == sorted(map(fake_hash, range(400)))


@pytest.mark.parametrize(
    ("mappings", "advice"),
    [({}, "was not made by dsearch"), ({"_meta": {"dsearch": VERSION + 1}}, "a newer dsearch")],
)
def test_a_foreign_index_is_left_alone(reader, index, mappings, advice):
    ask("PUT", path_of(index), {"mappings": mappings})
    assert advice in reader.load(edit(1), exits=2).stderr
    assert advice in reader("gear", exits=2).stderr
    assert ask("GET", f"{path_of(index)}/_count")[1]["count"] == 0
