"""The coverage line names only the gaps that bear on the answer."""

from search import Query
from tests.support.library import history_of
from tests.support.mails import commit_mail, cut_before, fake_hash, file_diff, summary_mail

TURN = commit_mail(file_diff("src/deep/gear.py", None, "def turn(): pass\n"), commit=fake_hash("turn"))


def cut_mail(path, listed_as=None, **fields):
    diffs = file_diff("first.py", "a\n", "b\n"), file_diff(path, "a\n", "b\n")
    stat = f" first.py | 2 +-\n {listed_as or path} | 2 +-\n 2 files changed\n"
    return cut_before(commit_mail(*diffs, stat=stat, **fields), f"diff --git a/{path}")


def announced(repo):
    return summary_mail(("add", fake_hash(repo), "Unseen"), repo=repo)


def line(history, *args, **fields):
    answer = history.search(Query(*args, **fields))
    list(answer)
    return str(answer.coverage)


def test_gaps_elsewhere_are_left_out_unless_the_answer_is_empty(new_index):
    elsewhere = cut_mail("other.py"), cut_mail("src/deep/gear.py", repo="tools"), announced("tools")
    with history_of(TURN, *elsewhere, index=new_index()) as history:
        assert line(history, "turn") == "1 change in 4 commits, 2025-03-04."
        for whole in (line(history, "absent"), line(history), str(history.coverage())):
            assert "2 mails were cut short: 2 files have no diff. 1 commit was announced" in whole
        assert "announced" not in line(history, "absent", repos=("widgets",))
        answer = history.search("turn")
        assert (len(list(answer)), answer.coverage.searched.cut_commits) == (1, 2)


def test_gaps_that_may_touch_the_answers_files_are_named(new_index):
    gaps = cut_mail("src/deep/gear.py"), cut_mail("src/deep/gear.py", ".../deep/gear.py", title="Again")
    with history_of(TURN, *gaps, cut_mail("x.py"), announced("widgets"), index=new_index()) as history:
        assert line(history, "turn").endswith(
            "2 mails were cut short and may hide changes to these files. "
            '1 commit was announced without a diff. "dsearch fill CLONE" adds missing diffs from git.'
        )
        assert line(history, fake_hash("turn")) == "1 change in 5 commits, 2025-03-04."


def test_a_mail_cut_before_it_names_its_files_bears_on_its_whole_repository():
    unnamed = cut_before(commit_mail(file_diff("x.py", "a\n", "b\n")), " x.py |")
    with history_of(TURN, unnamed) as history:
        assert "1 mail was cut short" in line(history, "turn")


def test_show_and_export_count_commits(dsearch):
    dsearch.load(TURN, cut_mail("other.py"))
    assert dsearch("show", fake_hash("turn")).stdout.endswith("\nFound 1 of 2 commits, 2025-03-04.\n")
    assert dsearch("export").stderr.startswith("Found 2 of 2 commits, 2025-03-04. 1 mail was cut short")
