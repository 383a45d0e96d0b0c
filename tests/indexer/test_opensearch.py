"""Several machines and one OpenSearch index, through the command."""

import base64
import shutil

import pytest

from tests.crawler.test_crawl import fill
from tests.crawler.test_schedule import run_as_cron
from tests.search.test_watch import edit, reported
from tests.search.test_web import EXAMPLE
from tests.support.cluster import Proxy, ask, path_of
from tests.support.command import Command
from tests.support.faults import self_signed, status
from tests.support.mails import commit_mail, cut_before, envelope, fake_hash, file_diff, mbox, summary_mail
from tests.support.ponymail import PonyMail
from tests.support.site import serving

OTHER_LIST = "commits@other.example.org"


@pytest.fixture
def index(cluster):
    return cluster.new_index()


@pytest.fixture
def machines(tmp_path, index):
    """Three, each with a data folder of its own."""
    return [Command(tmp_path / f"machine{number}", index) for number in range(3)]


def answer(command, *args):
    done = command(*args, exits=None)
    return done.returncode, done.stdout, done.stderr


def test_two_writers_and_an_empty_reader_answer_as_one_whoosh_index(dsearch, machines):
    first, second, reader = machines
    diffs = [file_diff(f"{name}.py", "", "gear_ratio\n") for name in "ab"]
    mails = (
        [
            EXAMPLE.read_bytes(),
            cut_before(commit_mail(*diffs, commit=fake_hash(1)), "diff --git a/b.py"),
            summary_mail(("add", fake_hash(2), "Edit"), ("add", fake_hash(3), "Never mailed")),
        ],
        [
            commit_mail(*diffs, commit=fake_hash(1), to=OTHER_LIST, branch="v1"),
            edit(2, to=OTHER_LIST),
            envelope("Modified Files:\n\ta.c\n", subject="CVS: src", to=OTHER_LIST),
        ],
    )
    first.load(*mails[0])
    second.load(*mails[1])
    dsearch.load(*mails[1], *mails[0])
    assert "1 mail was not understood" in dsearch("export").stderr
    for args in (
        ["export"],
        ["gear_ratio", "--diff"],
        ["gear_*", "--list", OTHER_LIST, "--first"],
        ["gear_ratoi"],
        ["gearbox.h"],
        ["show", fake_hash(1)[:5]],
        ["changes", "--since", "2025"],
    ):
        assert answer(reader, *args) == answer(dsearch, *args), args
    assert answer(first, "export") == answer(dsearch, "export")
    assert dsearch("status").stdout.partition("\n")[2].partition("Such as")[0] in reader("status").stdout
    assert not reader.home.exists()
    assert "agree" in first("verify").stdout


def test_writers_at_work_together_lose_no_copy(dsearch, machines, tmp_path):
    files = [tmp_path / f"{name}.mbox" for name in "abc"]
    for file in files:
        file.write_bytes(mbox(*(edit(number, branch=file.stem) for number in range(300))))
    runs = [machine.start("import", "-q", file) for machine, file in zip(machines, files, strict=True)]
    assert [run.wait(120) for run in runs] == [0, 0, 0]
    dsearch("import", *files)
    assert [row["branch"] for row in machines[0].export()] == ["a b c"] * 300
    assert answer(machines[0], "export") == answer(dsearch, "export")


def test_reindex_moves_a_store_either_way_and_keeps_what_others_wrote(dsearch, machines, index):
    other, *_ = machines
    other.load(edit(1, branch="theirs"), edit(2))
    dsearch.load(edit(1), edit(3))
    assert "2 mails are not indexed yet" in dsearch("--index", index, "gear").stdout
    assert len(other.export()) == 2  # that search sent nothing
    assert "Sent 2 mails. The index holds 3 commits" in dsearch("reindex", "--index", index).stderr
    moved = answer(other, "export")
    assert "main theirs" in moved[1]
    other("reindex")
    assert answer(other, "export") == moved
    assert "Indexed 2 commits" in other("reindex", "--index", "whoosh").stderr
    assert "main theirs" not in other("export", "--index", "whoosh").stdout


def test_a_deleted_index_and_a_restored_store_are_caught_up(machines, index, tmp_path):
    writer, reader, _ = machines
    writer.load(edit(1))
    shutil.copytree(writer.home, tmp_path / "backup")
    writer.load(edit(2))
    shutil.rmtree(writer.home)
    shutil.copytree(tmp_path / "backup", writer.home)
    writer.load(edit(3))
    assert reported(reader("gear")) == [1, 2, 3]
    ask("DELETE", path_of(index))
    assert "there is no index" in reader("gear", exits=2).stderr
    writer.load(edit(4))
    assert reported(reader("gear")) == [1, 3, 4]


def test_only_a_store_with_mail_creates_an_index_and_says_so(machines):
    writer, reader, _ = machines
    for args in (["gear"], ["watch", "add", "gear"], ["reindex"]):
        assert "there is no index" in reader(*args, exits=2).stderr
    assert f"Created the index {writer.index}." in writer.load(edit(1)).stderr
    assert "Created" not in writer.load(edit(2)).stderr


def test_a_path_that_the_server_does_not_know_is_named_as_the_cause(dsearch, index):
    assert "check the path in the URL" in dsearch("--index", f"{index}/a/b/c", "gear", exits=2).stderr


def test_verify_finds_a_lost_commit_and_reindex_mends_it(machines, index):
    writer, *_ = machines
    writer.load(edit(1), edit(2))
    lost = {"query": {"term": {"hash": fake_hash(1)[:7]}}}
    (hit,) = ask("POST", f"{path_of(index)}/_search", lost)[1]["hits"]["hits"]
    ask("DELETE", f"{path_of(index)}/_doc/{hit['_id']}?refresh=true")
    assert (
        f"lacks commits, or parts of them (widgets {fake_hash(1)[:10]})" in writer("verify", exits=2).stdout
    )
    writer("reindex")
    writer("verify")


def test_a_reader_learns_of_each_writers_sources_and_gaps(machines):
    writer, reader, _ = machines
    with PonyMail() as archive:
        fill(archive, each=1)
        archive.fail("stats", status(404), d="2025-02")
        writer("crawl", archive.source, "--delay", 0, exits=2)
    assert "1 month failed to download" in reader("new").stdout
    assert "failed: 2025-02" in reader("status").stdout
    writer("forget", archive.source)
    assert "failed" not in reader("status").stdout


def test_a_watch_reports_what_any_writer_adds_once_on_either_index(machines):
    watcher, other, _ = machines
    other.load(edit(1))
    assert "1 change so far" in watcher("watch", "add", "gear").stderr
    other.load(edit(2))
    assert reported(watcher.load(edit(3))) == [2, 3]
    assert reported(watcher.load(edit(3, branch="v1"))) == []
    assert reported(Command(watcher.home).load(edit(4))) == [4]
    assert [reported(watcher.load(edit(number))) for number in (5, 6, 7, 8)] == [[5], [6], [7], [8]]


def test_the_site_shows_what_a_writer_adds(machines):
    writer, reader, _ = machines
    writer.load(edit(1))
    with serving(reader) as site:
        assert "1 change in 1 commit" in site.get("/?q=gear")
        writer.load(edit(2), envelope("Modified Files:\n\ta.c\n", subject="CVS: src"))
        for _ in range(16):  # each thread has its own view
            assert "1 mail was not understood" in site.get("/?q=gear")
        assert "2 commits" in site.get("/")


def test_an_export_goes_past_ten_thousand_hits(dsearch, machines):
    mails = mbox(*(commit_mail(file_diff("a", "", "x\n"), commit=fake_hash(n)) for n in range(10_050)))
    for command in (dsearch, machines[0]):
        command.load(mails)
    assert answer(machines[1], "export") == answer(dsearch, "export")
    assert "Found 10,050 of" in dsearch("export").stderr


def test_tls_needs_a_trusted_certificate_and_the_login_stays_secret(dsearch, index, tmp_path, monkeypatch):
    ca, secrets = tmp_path / "ca.pem", tmp_path / "index.env"
    login = "Basic " + base64.b64encode("wr1ter:s3crét".encode()).decode()
    denied = {
        "error": {"type": "security_exception", "reason": "no permissions for wr1ters: User [name=wr1ter]"}
    }
    monkeypatch.setenv("DSEARCH_INDEX_USER", "wr1ter")
    monkeypatch.setenv("DSEARCH_INDEX_PASSWORD", "s3crét")
    with Proxy(tls=self_signed(ca)) as proxy, PonyMail() as archive:
        fill(archive, each=1)
        writer = Command(dsearch.home, proxy.to(index))
        printed = writer("crawl", archive.source, "--delay", 0, exits=2).stderr
        assert "is not trusted" in printed
        assert not proxy.requests
        monkeypatch.setenv("DSEARCH_INDEX_CA", str(ca))
        wrong_name = proxy.to(index).replace("127.0.0.1", "localhost")
        assert "is not trusted" in writer("--index", wrong_name, "new", exits=2).stderr
        proxy.answer = lambda _: (403, denied)
        printed += writer("new", exits=2).stderr
        assert "no permissions for wr1ters: User [name=***]" in printed

        proxy.answer = lambda request: request.forward() if request.login == login else (401, {})
        without = writer("schedule", "install")
        assert "--env-file" in without.stderr
        assert "check DSEARCH_INDEX_USER" in run_as_cron(without.stdout).stderr
        secrets.write_text("DSEARCH_INDEX_USER=wr1ter\nDSEARCH_INDEX_PASSWORD='s3crét'\n")
        run = run_as_cron(writer("schedule", "install", "--env-file", secrets).stdout)
        assert (run.returncode, run.stderr) == (0, "")
        assert len(writer.export()) == 3
        printed += writer("status").stdout + (tmp_path / "crontab").read_text()
    assert "s3cr" not in printed
    assert printed.count("wr1ter") == 1


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ("https://ada:s3cret@127.0.0.1:9/commits", "must not hold credentials"),
        ("https://127.0.0.1:9/commits?password=s3cret", "HOST:9200/NAME"),
        ("https://127.0.0.1:9", "HOST:9200/NAME"),
        ("https://127.0.0.1:99999/commits", "HOST:9200/NAME"),
        ("https://127.0.0.1:9/Commits", "in lower case"),
        ("https://127.0.0.1:9/a,b*", "HOST:9200/NAME"),
    ],
)
def test_a_bad_address_is_refused_without_repeating_it(dsearch, given, advice):
    printed = dsearch("--index", given, "gear", exits=2).stderr
    assert advice in printed
    assert "s3cret" not in printed


def test_a_password_is_not_sent_unencrypted_to_another_machine(dsearch, monkeypatch):
    monkeypatch.setenv("DSEARCH_INDEX_USER", "ada")
    assert "set both" in dsearch("gear", "--index", "http://search.invalid/commits", exits=2).stderr
    monkeypatch.setenv("DSEARCH_INDEX_PASSWORD", "s3cret")
    assert "use https" in dsearch("gear", "--index", "http://search.invalid/commits", exits=2).stderr


def test_an_alias_stands_for_its_index(machines, index):
    writer, reader, _ = machines
    writer.load(edit(1))
    ask("PUT", f"{path_of(index)}/_alias{path_of(index)}-alias")
    writer.index = reader.index = f"{index}-alias"
    writer.load(*map(edit, range(2, 50)))
    assert len(reader.export()) == 49
