"""Mail that lacks diffs or the ends of lines says so, and `fill` completes it."""

import pytest

from indexer.diff.diffstat import StatRow
from indexer.diff.parse import Damage, parse_diff
from indexer.mail.dialects import from_clone, parse_commits
from indexer.mail.message import parse_mail
from indexer.model import CLIP, Commit, Extent
from tests.support.command import pick
from tests.support.dialect_mails import DIFF, HASH, LOG_ENTRY, git_wip, svn
from tests.support.library import records_of
from tests.support.mails import commit_mail, envelope, file_diff, intro, strip_whitespace
from tests.support.plain_scan import commits_of
from tests.support.repository import Repository

LONG_LINE = "turn(" + "argument, " * 120


def mail_of_last_commit(repository, *options, limit=None):
    lines = repository.git("log", "-1", *options).split("\n")
    if limit:
        lines = [line if len(line) <= limit else f"{line[: limit - 7]} [...]" for line in lines]
    return envelope(intro() + "\n".join(lines) + "\n", subject="[widgets] 01/01: Edit")


@pytest.fixture
def repository(tmp_path):
    """Its last commit adds, edits, renames and removes a file."""
    repository = Repository(tmp_path / "repository")
    for path in ("edited.py", "old name.py", "gone.py"):
        repository.write(path, f"# {path}\n{LONG_LINE}old_end)\n" if path == "edited.py" else f"{path}\n")
    repository.commit("Start")
    repository.write("edited.py", f"# edited.py\n{LONG_LINE}new_end)\n")
    repository.write("menü.py", "fresh = 1\n")
    repository.git("mv", "old name.py", "new name.py")
    repository.git("rm", "gone.py")
    repository.commit("Edit\n\nM\tdecoy.py")
    return repository


@pytest.mark.parametrize(
    ("options", "verdicts"),
    [
        (["--name-status"], ["changed", "removed", "added", "moved"]),
        (["--raw"], ["changed", "removed", "added", "moved"]),
        (["--raw", "--numstat"], ["changed", "removed", "added", "moved"]),
        (["--numstat", "--summary"], ["changed"] * 4),
    ],
)
def test_rows_in_place_of_a_diffstat_name_the_files(repository, options, verdicts):
    records = records_of([mail_of_last_commit(repository, *options)])
    assert [record.path for record in records] == ["edited.py", "gone.py", "menü.py", "new name.py"]
    assert [(record.verdict, record.complete) for record in records] == [(word, False) for word in verdicts]


@pytest.mark.parametrize("option", ["--raw", "--numstat"])
def test_rows_before_diffs_add_no_files(repository, option):
    records = records_of([mail_of_last_commit(repository, option, "-p")])
    assert [record.complete for record in records] == [True] * 4


@pytest.mark.parametrize("option", ["--name-status", "--name-only", "--shortstat", "--no-patch"])
def test_fill_takes_a_commit_whose_mail_has_no_diff(dsearch, repository, option):
    dsearch.load(mail_of_last_commit(repository, option))
    assert "fill" in dsearch("fresh", exits=1).stdout
    dsearch("fill", repository.folder)
    assert pick(dsearch.records("fresh"), "verdict") == [("added",)]


@pytest.mark.parametrize("limit", [80, 132, 200, 1000])
def test_a_line_clipped_at_any_limit_is_unknown_until_filled(dsearch, repository, limit):
    dsearch.load(mail_of_last_commit(repository, "--stat", "-p", limit=limit))
    assert pick(dsearch.records("turn"), "verdict") == [("unknown",)]
    dsearch("fill", repository.folder)
    assert pick(dsearch.records("new_end"), "verdict") == [("added",)]


@pytest.mark.parametrize("words", [1, 20, 150])
@pytest.mark.parametrize("copy", [bytes, strip_whitespace])
def test_the_word_before_an_authors_dots_is_found(words, copy):
    mail = copy(commit_mail(file_diff("a.md", "", "word " * words + "gear [...]")))
    assert [record.verdict for record in records_of([mail], "gear")] == ["added"]


def test_dots_are_the_authors_when_another_line_is_longer():
    (commit,) = commits_of([commit_mail(file_diff("a.md", "", f"{'x' * 492} [...]\n{LONG_LINE}"))])
    assert CLIP not in commit.files[0].hunks


def test_text_from_a_clone_is_never_clipped():
    entry = f"{LOG_ENTRY}\n{file_diff('a.md', '', 'x' * 492 + ' [...]')}"
    (commit,) = commits_of([from_clone.as_mail(Commit("widgets", HASH, 1), HASH, entry.encode())])
    assert commit.files[0].hunks.endswith("x [...]")


@pytest.mark.parametrize("copy", [bytes, strip_whitespace])
@pytest.mark.parametrize(
    "notice",
    [
        'NOTE: this message was too long when including "diff" contents.\n      See the links.\n\n',
        "",
    ],
)
def test_subversions_links_in_place_of_diffs_are_no_files(notice, copy):
    mail = svn(f"Modified:\n   a.py\n\n{notice}Modified: a.py\nURL: https://svn.example.org/a.py?rev=101\n")
    assert [(record.path, record.complete) for record in records_of([copy(mail)])] == [("a.py", False)]


def test_a_cut_stretch_of_git_wip_does_not_claim_to_list_all_files():
    mail = git_wip(DIFF + "<TRUNCATED>\n", file_diff("z.py", "", "z\n"))
    assert [copy.extent for copy in parse_commits(parse_mail(mail))] == [Extent.LISTED, Extent.PARTIAL]


def test_a_diff_finds_its_row_after_any_number_of_rows_without_diffs():
    rows = [StatRow(f".../{number}.c", "", 1) for number in range(12_000)] + [StatRow("...ear.py", "", 2)]
    files = parse_diff(DIFF, rows, Damage())
    assert (len(files), files[0].path, files[0].stated_lines) == (12_001, "gear.py", 2)
