"""Input past a limit is refused by name, and text from mail stays text."""

import csv
import gzip
import io
import os
import re
import resource
import stat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from search.present.formats import csv_lines
from search.present.safe_text import printable
from tests.support.mails import commit_mail, envelope, file_diff, mbox

GOOD = commit_mail(file_diff("a.py", "", "gear\n"))
HEAD = b"From x Tue Mar  4 10:00:05 2025\nSubject: big\n\n"


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def gzip_bomb(path):
    path.write_bytes(gzip.compress(HEAD) + gzip.compress(bytes(1 << 26)) * 160)


def gigabyte_line(path):
    with path.open("wb") as file:
        file.write(HEAD)
        file.seek(1 << 30)
        file.write(b"\n\n" + mbox(commit_mail(file_diff("b.py", "", "after_it\n"))))


def nested_parts(path):
    parts = "".join(
        f"Content-Type: multipart/mixed; boundary=b{depth}\n\n--b{depth}\n" for depth in range(10_000)
    )
    path.write_text(f"Subject: deep\n{parts}\ntext\n")


@pytest.mark.parametrize(
    ("make", "limit", "others"),
    [
        (gzip_bomb, "past the limit of 200 times its size", 1),
        (gigabyte_line, "size limit of 64 MiB", 2),
        (nested_parts, "MIME depth limit of 50", 1),
    ],
)
def test_input_past_a_limit_is_refused_and_the_other_mail_goes_on(dsearch, tmp_path, make, limit, others):
    make(tmp_path / "bad")
    (tmp_path / "good").write_bytes(GOOD)
    done = dsearch("import", tmp_path / "bad", tmp_path / "good", exits=2, preexec_fn=cap_memory)
    assert limit in done.stderr
    assert len(dsearch.export()) == others


def test_a_mail_of_too_many_lines_is_kept_as_not_understood(dsearch):
    dsearch.load(envelope("-\n" * 1_000_001, subject="long"))
    assert "1 mail: it is past the limit of 1,000,000 lines" in dsearch("status").stdout


NASTY = commit_mail(
    file_diff("=cmd\x1b[2J.py", "@SUM(gear)\x9b31m\r\n", "+gear()\x1b]0;title\x07\u202e\n"),
    file_diff("../../--output=x.py", "", "def gear_é():\n"),
    title="-2+3 \x1b[31m",
    author="=Zoë\x08",
    repo="\x1b[1mrepo",
    branch="+b\x1b",
)


@pytest.mark.parametrize(
    "command",
    [
        ["gear"],
        ["gear", "--diff"],
        ["gear", "--format", "jsonl"],
        ["export"],
        ["changes", "--diff", "--all"],
        ["changes", "--all", "--format", "markdown"],
        ["status"],
        ["show"],
    ],
)
def test_control_codes_never_reach_the_terminal(dsearch, command):
    dsearch.load(NASTY)
    arguments = [dsearch.records("gear")[0]["commit"]] if command == ["show"] else []
    output = dsearch(*command, *arguments).stdout
    assert "repo" in output or "gear_é" in output
    assert output.replace("\n", "").isprintable()


def formulas(text):
    """The cells that start one, however the file is split, and whether or not quotes are heeded."""
    cells = []
    for delimiter in ",;\t":
        cells += [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
    cells += [cell.replace('"', "") for cell in re.split("[;\t\n]", text)]
    return [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]


@settings(max_examples=500)
@given(st.lists(st.lists(st.text("=+-@;,\t\n\r \xa0\"'a1", max_size=6), min_size=2, max_size=2), max_size=3))
def test_no_way_of_splitting_a_csv_gives_a_formula(rows):
    text = "".join(csv_lines(["a", "b"], rows))
    assert formulas(text) == []
    read = [cell for row in list(csv.reader(io.StringIO(text)))[1:] for cell in row]
    written = [printable(cell) for row in rows for cell in row]
    assert [cell.replace("'", "") for cell in read] == [cell.replace("'", "") for cell in written]


@pytest.mark.parametrize("command", [["export"], ["gear", "--format", "csv"], ["changes", "--format", "csv"]])
def test_no_command_writes_a_formula_after_a_semicolon_or_tab(dsearch, command):
    dsearch.load(commit_mail(file_diff("a.py", "", "def gear():\t=2+2; -1\n"), title="Tidy;=6*7;"))
    text = dsearch(*command).stdout
    assert "Tidy;'=6*7;" in text
    assert formulas(text) == []


def test_no_cell_is_a_formula_and_excel_gets_a_byte_order_mark(dsearch, tmp_path):
    dsearch.load(NASTY)
    cells = [cell for row in dsearch.export() for cell in row.values()]
    assert [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))] == []
    assert "'-2+3 \\x1b[31m" in cells
    dsearch("export", "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfdate,")
    assert "Zoë".encode() in (tmp_path / "out.csv").read_bytes()


@pytest.mark.parametrize("shared", [False, True])
def test_the_data_is_private_and_no_mail_names_a_file(dsearch, tmp_path, shared):
    if shared:
        (dsearch.home / "index").mkdir(parents=True)
        (dsearch.home / "index/notes.txt").write_text("mine")
    dsearch("import", "-", input=NASTY.decode(), preexec_fn=lambda: os.umask(0))
    guards = list(dsearch.home.iterdir()) if shared else [dsearch.home]
    assert [path for path in guards if stat.S_IMODE(path.stat().st_mode) & 0o077] == []
    assert [path.name for path in tmp_path.iterdir()] == ["home"]
    assert (dsearch.home / "index/notes.txt").exists() == shared
