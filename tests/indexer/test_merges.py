"""What a merge did to declarations, on the combined diffs of real git."""

import pytest

from bench.gitbox import history_as_mails
from tests.support.library import records_of
from tests.support.repository import Repository

TURN = "def turn(): pass\n"


def verdicts_in_merge(folder, base, ours, theirs, result):
    """From the four texts of one file."""
    repository = Repository(folder / "repository")

    def commit(text, title):
        repository.write("gear.py", text)
        return repository.commit(title)

    commit(base, "Start")
    repository.git("checkout", "-b", "side")
    commit(theirs, "Theirs")
    repository.git("checkout", "main")
    commit(ours, "Ours")
    repository.git("merge", "--no-commit", "side", check=False)
    merge = commit(result, "Merge")
    assert "turn" in repository.git("show", "--cc", merge)
    records = records_of(history_as_mails(repository.folder, "HEAD", "widgets"), "turn")
    return [record.verdict for record in records if record.commit == merge]


@pytest.mark.parametrize(
    ("texts", "verdicts"),
    [
        pytest.param(("a = 0\n", "a = 1\n", TURN + "a = 2\n", "a = 3\n"), ["removed"], id="theirs dropped"),
        pytest.param(("a = 0\n", TURN + "a = 1\n", "a = 2\n", "a = 3\n"), ["removed"], id="ours dropped"),
        pytest.param(
            (TURN, "def turn(a): pass\n", "def turn(b): pass\n", ""), ["removed"], id="both dropped"
        ),
        pytest.param(
            (TURN, "def turn(a): pass\n", "def turn(b): pass\n", "def turn(a, b): pass\n"),
            ["changed"],
            id="both rewritten",
        ),
        pytest.param(
            (TURN + "a = 0\n", TURN + "a = 1\n", "def turn(b): pass\na = 2\n", "def turn(b): pass\na = 3\n"),
            [],
            id="one signature kept",
        ),
        pytest.param(
            (TURN + "\n\na = 0\n", TURN + "\n\na = 1\n", "\n\na = 2\n", "\n\na = 3\n"),
            ["unknown"],
            id="removed by the branch, near a conflict",
        ),
        pytest.param(("a = 0\n", "a = 1\n", "turn()\na = 2\n", "a = 3\n"), [], id="only a use"),
    ],
)
def test_a_merge_is_judged_by_the_declarations_that_its_result_lacks(tmp_path, texts, verdicts):
    assert verdicts_in_merge(tmp_path, *texts) == verdicts
