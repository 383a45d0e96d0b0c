"""The forms of a query, the filters and the output, through the command."""

import csv
import os
import pty
import subprocess

import pytest

from search import Record
from tests.support.command import Command, pick
from tests.support.library import records_of
from tests.support.mails import commit_mail, cut_before, fake_hash, file_diff

BUILT = fake_hash("built")
RENAME = "diff --git a/docs/old.html b/docs/new.html\nrename from docs/old.html\nrename to docs/new.html\n"
LONG = "docs/api/a_long_page_name_that_the_diffstat_shortens.html"
MAILS = [
    commit_mail(
        file_diff(
            "src/gear.cc", None, "void parts::Gear::Turn() {}\nint größe = spin_fast(a * b);\n// 齿轮比例\n"
        ),
        file_diff("docs/old.html", None, "<p><b>parts.</b><b>Axle</b></p>\n"),
        commit=fake_hash(1),
        date="2024-12-31T23:59:59+00:00",
    ),
    commit_mail(
        RENAME,
        stat=" docs/{old.html => new.html} | 0\n 1 file changed\n",
        commit=fake_hash(2),
        date="2025-01-01T00:00:00+00:00",
    ),
    commit_mail(
        file_diff("docs/new.html", "<p>a</p>\n", "<p>spin_slow  loop   scope</p>\n"),
        file_diff("docs/guide/index.html", "a\n", "gear\n"),
        title=f"Deploy (example/widgets@{BUILT})",
        commit=fake_hash(3),
        repo="site",
        branch="live",
        author="Bob Example",
        to="site@widgets.example.org",
        date="2025-02-10T12:00:00+00:00",
    ),
    commit_mail(
        file_diff("docs/new.html", "b\n", "c\n"), commit=fake_hash(4), date="2025-03-01T00:00:00+00:00"
    ),
    cut_before(
        commit_mail(
            file_diff(LONG, "a", "b"), stat=f" ...{LONG[-30:]} | 2 +-\n 1 file changed\n", commit=fake_hash(5)
        ),
        "diff --git",
    ),
]
NUMBERS = {fake_hash(number): number for number in range(1, 6)}


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    command = Command(tmp_path_factory.mktemp("queries") / "home")
    command.load(*MAILS)
    return command


@pytest.mark.parametrize(
    ("arguments", "commits"),
    [
        (["gear"], [3, 1]),
        (["Gear"], [1]),
        (["Gear", "-i"], [3, 1]),
        (["-s", "gear"], [3]),
        (["parts::Gear"], [1]),
        (["parts::Turn"], []),
        (["parts.Axle"], [1]),
        (["spin"], []),
        (["spin_*"], [3, 1]),
        (["*_f*t"], [1]),
        (["parts::*::Turn"], [1]),
        (["loop scope"], [3]),
        (["a * b"], [1]),
        (["GRÖSSE", "-i"], []),
        (["GRÖẞE", "-i"], [1]),
        (["齿轮"], [1]),
        (["-e", r"spin_(fast|slow)\b"], [3, 1]),
        (["-e", r"^int \S+ ="], [1]),
        (["-e", "(a*)*c$"], [4]),
        (["gear.cc"], [1]),
        (["ear.cc"], []),
        (["gear.cc", "--as", "symbol"], []),
        (["old.html"], [4, 2, 1]),
        (["docs/new.html", "--repo", "widgets"], [4, 2, 1]),
        (["https://widgets.example.org/guide/?x=1#top"], [3]),
        (["https://widgets.example.org/v2/docs/guide/index.html"], [3]),
        (["https://widgets.example.org/other/"], []),
        ([LONG], [5]),
        ([LONG, "--path", "docs"], [5]),
        ([fake_hash(2)[:7].upper()], [2]),
        ([BUILT[:10]], [3]),
        ([f"example/widgets@{BUILT}"], [3]),
        ([fake_hash("c\n")], [4]),
        ([fake_hash(4)[:4], "--as", "commit"], [4]),
        (["gear", "--first"], [1, 3]),
        (["gear", "-n", "1"], [3]),
        (["gear", "--until", "2024"], [1]),
        (["gear", "--since", "2025-2", "--until", "2025/02/10"], [3]),
        (["gear", "--since", "36500d"], [3, 1]),
        (["gear", "--since", fake_hash(2)[:8]], [3]),
        (["gear", "--path", "*.cc"], [1]),
        (["gear", "--path", "docs"], [3]),
        (["gear", "--exclude", "docs/*"], [1]),
        (["gear", "--repo", "SITE"], [3]),
        (["gear", "--branch", "main"], [1]),
        (["gear", "--list", "site@widgets.example.org"], [3]),
        (["gear", "--author", "bob"], [3]),
        (["old.html", "--verdict", "moved"], [2]),
    ],
)
def test_queries_and_filters(loaded, arguments, commits):
    records = loaded.records(*arguments, exits=0 if commits else 1)
    assert list(dict.fromkeys(NUMBERS[record["commit"]] for record in records)) == commits


def test_a_renamed_page_names_its_new_path(loaded):
    found = pick(loaded.records("old.html", "--verdict", "moved"), "path", "replaced_by")
    assert found == [("docs/old.html", "docs/new.html")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gear", "--since", "13/08/2025"], "cannot read '13/08/2025' as a date"),
        (["gear", "--since", "2026", "--until", "2025"], "is later than"),
        (["gear", "--since", "abcdef1"], "neither a date nor a commit"),
        (["-e", "(gear"], "bad regular expression"),
        ([" "], "the query is empty"),
        (["x" * 1001], "length limit of 1,000"),
        (["show", "gear"], "is not a hash"),
    ],
)
def test_a_bad_query_gets_one_line(loaded, arguments, message):
    done = loaded(*arguments, exits=2)
    assert message in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)


@pytest.mark.parametrize(
    ("query", "offer"),
    [
        ("spin_fsat", "spin_fast"),
        ("parts::Turn", "Turn"),
        ("SPIN_FAST", "spin_fast"),
        ("gaer.cc", "gear.cc"),
        ("stauts", "status"),
        ("spin_fast()", "spin_fast"),
    ],
)
def test_an_empty_answer_offers_near_spellings(loaded, query, offer):
    assert f"Try: dsearch {offer}" in loaded(query, exits=1).stdout


def test_a_word_that_only_a_filter_hid_gets_no_other_spellings(dsearch):
    dsearch.load(commit_mail(file_diff("a.py", "", "Gear = GEAR + gears\n")))
    assert "Try" not in dsearch("Gear", "--since", "2030", exits=1).stdout


def test_a_suggested_word_is_not_mistaken_for_the_command_of_that_name(dsearch):
    dsearch.load(commit_mail(file_diff("a.py", "", "status = 1\n")))
    assert "Try: dsearch status, dsearch search status\n" in dsearch("stauts", exits=1).stdout


def test_csv_and_jsonl_hold_the_same_records_and_coverage_goes_to_stderr(loaded, tmp_path):
    done = loaded("gear", "--format", "csv")
    assert done.stderr.startswith("2 changes in 5 commits, 2024-12-31 to 2025-03-04.")
    rows, records = list(csv.DictReader(done.stdout.splitlines())), loaded.records("gear")
    assert list(rows[0]) == list(records[0]) == list(Record._fields)
    assert pick(rows, "plus", "declared", "url") == [("1", "false", ""), ("1", "false", "")]
    assert pick(records, "plus", "declared", "url") == [(1, False, None), (1, False, None)]
    loaded("export", "gear", "-o", tmp_path / "gear.csv")
    assert (tmp_path / "gear.csv").read_text("utf-8-sig") == done.stdout


def test_text_stops_at_20_commits_and_csv_does_not(dsearch):
    dsearch.load(*(commit_mail(file_diff("a.py", "", f"gear({number})\n")) for number in range(21)))
    assert "20 shown, more exist" in dsearch("gear").stdout
    assert len(dsearch.export("gear")) == 21


def test_an_empty_store_says_what_to_run_and_creates_nothing(dsearch):
    assert 'Run "dsearch crawl' in dsearch("gear", exits=1).stdout
    assert 'Run "dsearch crawl' in dsearch("status").stdout
    assert not dsearch.home.exists()


def test_home_may_stand_anywhere_and_a_command_name_can_be_searched(loaded, dsearch):
    assert dsearch("--home", loaded.home, "gear").stdout == dsearch("gear", f"--home={loaded.home}").stdout
    assert "No change" in loaded("search", "export", exits=1).stdout


def test_colour_only_on_a_terminal(loaded):
    screen, terminal = pty.openpty()
    environment = {**loaded.environment, "TERM": "xterm", "NO_COLOR": ""}
    assert loaded.start("gear", stdout=terminal, env=environment).wait() == 0
    assert b"\x1b[32m" in os.read(screen, 10000)
    assert "\x1b" not in loaded("gear").stdout


def test_a_closed_pipe_ends_quietly(loaded):
    reading, writing = os.pipe()
    os.close(reading)
    process = loaded.start("export", stdout=writing, stderr=subprocess.PIPE)
    assert (process.communicate()[1], process.returncode) == (b"", 0)


def test_diff_marks_the_changed_words_and_never_floods(dsearch):
    old, new = (f"{'x=1;' * 50_000}gear({word});{'y=2;' * 50_000}" for word in ("slow", "fast"))
    dsearch.load(commit_mail(file_diff("app.min.js", old, new)))
    assert len(dsearch.records("gear")[0]["after"]) == 300
    lines = dsearch("gear", "--diff").stdout.split("\n")
    assert max(map(len, lines)) < 320
    added = next(at for at, line in enumerate(lines) if line.startswith("    + "))
    assert lines[added + 1] == " " * lines[added].index("fast") + "^^^^"


@pytest.mark.parametrize("text", ["東京 Tower", "東京 tower", "old Tower", "Größe Tower"])
def test_any_white_space_matches_any_other(text):
    line = "東京\u3000Tower old\u2009Tower Größe\xa0\tTower\n"
    assert [record.plus for record in records_of([commit_mail(file_diff("a.md", "", line))], text)] == [1]
