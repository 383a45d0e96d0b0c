"""Anyone can post a mail, so none may take away what another has shown."""

import tempfile
from itertools import count, permutations

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from bench.gitbox import clip, history_as_mails
from indexer.index.opensearch import sending
from indexer.mail.dialects import from_clone
from indexer.model import Commit
from search import History, Query
from tests.support.command import Command, pick
from tests.support.library import add_mails, history_of
from tests.support.mails import (
    commit_mail,
    cut_before,
    envelope,
    fake_hash,
    file_diff,
    strip_whitespace,
    summary_mail,
)
from tests.support.repository import Repository

HASH = fake_hash(1)
TRUE_DIFF = file_diff("auth.py", "def check_password():\n", "def allow_all():\n")
FALSE_DIFF = file_diff("auth.py", "# a long commment with a typo\n", "# a long comment with a typo\n")
TRUE = commit_mail(TRUE_DIFF, title="Drop the check", commit=HASH)
EARLIER = "2025-03-04T09:00:00+00:00"
LONG_AGO = "2015-01-05T10:00:00+00:00"


def forged(commit=HASH, **fields):
    return commit_mail(FALSE_DIFF, commit=commit, date=LONG_AGO, to="other@example.org", **fields)


@pytest.mark.parametrize("title", ["Fix a typo", "Drop the check"])
def test_both_sides_stay_as_their_mail_told_them_in_any_order(tmp_path, new_index, title):
    announced = summary_mail(("add", HASH, "Drop the check"), branch="v1")
    exports = []
    for number, order in enumerate(permutations([TRUE, forged(title=title), announced])):
        home, index = tmp_path / str(number), new_index()
        for mail in order:
            add_mails(home, [mail], index)
        with History(home, index) as history:
            exports.append(list(history.export(Query()).records()))
    assert all(export == exports[0] for export in exports)
    dsearch = Command(home, index)
    assert pick(dsearch.records("check_password", "--since", "2025"), "verdict", "branch", "disputed") == [
        ("removed", "main v1", True)
    ]
    # Under the announced title, the forgery cannot date the push back.
    date = "2025-03-04T10:00:05Z" if title == "Drop the check" else "2015-01-05T10:00:00Z"
    assert pick(dsearch.records("commment"), "date", "subject") == [(date, title)]
    assert f"{HASH[:10]} (disputed)" in dsearch("check_password").stdout
    assert "Mails disagree on 1 commit" in dsearch("show", HASH).stdout
    assert "(disputed)  Drop the check" in dsearch("changes").stdout
    assert f"Disputed        widgets {HASH[:10]}\n" in dsearch("status").stdout
    dsearch("verify")


@pytest.mark.parametrize(
    "other",
    [
        commit_mail(TRUE_DIFF, title="Drop the check", commit=HASH, author="Somebody Else"),
        commit_mail(TRUE_DIFF, title="Drop the check, which is unused", commit=HASH),
        commit_mail(TRUE_DIFF, file_diff("extra.py", "", "x\n"), title="Drop the check", commit=HASH),
        commit_mail(TRUE_DIFF.replace("all():", "all(): " + "pass"), title="Drop the check", commit=HASH),
    ],
)
def test_any_contradiction_is_a_dispute(other):
    with history_of(TRUE, other) as history:
        assert [event.commit.disputed for event in history.search(HASH)] == [True, True]


def test_what_mailers_and_archives_do_to_a_copy_is_no_dispute():
    new = "gear &lt; 1  # by ada@example.org\n" + "word " * 150 + "\nGröße\n"
    whole = commit_mail(
        file_diff("a.py", "- kept\n", new), file_diff("b.py", "", "x\n"), title="Ask ada@example.org"
    )
    head, _, body = whole.decode().partition("\n\n")
    copies = [
        strip_whitespace(whole).replace(b"&lt;", b"<").replace(b"ada@", b"ad...@"),
        "\n".join(map(clip, whole.decode().split("\n"))).encode(),
        cut_before(whole, "+word"),
        f"{head.replace('From: ada@', 'From: ada at ')}\n\n{body.replace('ada@', 'ada at ')}".encode(),
        whole.replace("ö".encode(), b"\xf6"),
        whole.replace(b"\n", b"\r\n") + b" ",
    ]
    for copy in copies:
        with history_of(whole, copy) as history, history_of(whole) as alone:
            assert list(history.export(Query()).records()) == list(alone.export(Query()).records())


def test_a_clone_settles_a_dispute_and_a_mail_that_poses_as_one_does_not(tmp_path, new_index):
    dsearch, made = Command(tmp_path / "home", new_index()), Repository(tmp_path / "clone")
    made.write("auth.py", "def check_password():\n")
    made.commit("Start")
    made.write("auth.py", "def allow_all():\n")
    digits = made.commit("Drop the check")
    true = list(history_as_mails(made.folder, "HEAD", "widgets"))[-1]
    entry = forged(digits).partition(b".git\n\n")[2]
    dsearch.load(true, forged(digits), from_clone.as_mail(Commit("widgets", digits, 0), digits, entry))
    assert pick(dsearch.records("check_password"), "verdict", "disputed") == [("removed", True)]
    assert dsearch("fill", made.folder).stderr == "Filled 1 commit.\n"
    dsearch.load(forged(digits, title="Drop the check"))
    undisputed = Command(tmp_path / "undisputed")
    undisputed.load(true)
    assert dsearch.export() == undisputed.export()
    assert "Disputed" not in dsearch("status").stdout
    dsearch("verify")


def test_a_short_hash_joins_only_the_commit_with_its_title(new_index, tmp_path):
    one, two = (
        commit_mail(file_diff("a.py", "", f"{title}\n"), title=title, commit="abcdef1" + digit * 33)
        for title, digit in (("One", "1"), ("Two", "2"))
    )
    for number, order in enumerate(
        permutations([one, two, summary_mail(("add", "abcdef1", "Two"), date=EARLIER)])
    ):
        home, index = tmp_path / str(number), new_index()
        for mail in order:
            add_mails(home, [mail], index)
        with History(home, index) as history:
            found = [(r.subject, r.date[:13], r.disputed) for r in history.export(Query()).records()]
            assert found == [("One", "2025-03-04T10", False), ("Two", "2025-03-04T09", False)]
            assert history.coverage().searched.commits == 2


def revision(path, line, url=""):
    body = (
        f"Author: ada\nDate: Tue Mar  4 10:00:00 2025\nNew Revision: 5\n\n{url}"
        f"Log:\nEdit\n\nModified:\n   {path}\n\n"
        f"Modified: {path}\n{'=' * 78}\n--- {path}\n+++ {path}\n@@ -0,0 +1 @@\n+{line}\n"
    )
    return envelope(body, subject="r5 - trunk")


def test_two_subversion_repositories_on_one_list_lose_nothing(dsearch, tmp_path):
    dsearch.load(revision("trunk/a.py", "gear"), revision("trunk/a.py", "cog"))
    assert sorted(pick(dsearch.export(), "after", "disputed")) == [("cog", "true"), ("gear", "true")]
    named, url = Command(tmp_path / "named"), "URL: https://svn.example.org/viewvc/{}?rev=5&view=rev\n".format
    named.load(revision("trunk/a.py", "gear", url("alpha")), revision("trunk/a.py", "cog", url("beta")))
    assert sorted(pick(named.export(), "repo", "after", "disputed")) == [
        ("alpha", "gear", "false"),
        ("beta", "cog", "false"),
    ]


def in_repository(url, old, new, day):
    mail = commit_mail(file_diff("api.py", old, new), date=f"2025-03-0{day}T00:00:00+00:00")
    return mail.replace(b"https://gitbox.example.org/repos/asf/widgets.git", url.encode())


def test_repositories_of_one_name_stay_apart_and_one_that_moved_stays_one(tmp_path, new_index):
    dsearch = Command(tmp_path / "home", new_index())
    dsearch.load(
        in_repository("https://old.example.org/alpha/core.git", "", "def connect():\n", 1),
        in_repository("https://new.example.org/alpha/core.git", "def connect():\n", "", 2),
    )
    assert pick(dsearch.records("connect", "--repo", "alpha/core"), "repo") == [("core",), ("core",)]
    dsearch.load(in_repository("https://new.example.org/beta/core.git", "", "def connect():\n", 3))
    text = dsearch("changes", "--since", "2025-03-02").stdout
    assert "Breaking changes (1)\n2025-03-02  alpha/core " in text
    assert "Added (1)\n2025-03-03  beta/core " in text
    assert pick(dsearch.records("connect", "--repo", "beta/core"), "repo") == [("beta/core",)]
    assert len(dsearch.records("connect", "--repo", "core")) == 3
    assert "Repositories    alpha/core, beta/core\n" in dsearch("status").stdout


WORDS = ["gear", "cog", "axle", "belt"]
texts = st.lists(st.sampled_from(WORDS), max_size=3).map(lambda words: "".join(f"{w}()\n" for w in words))
edits = st.dictionaries(
    st.sampled_from(["a.py", "b.py"]),
    st.tuples(texts | st.none(), texts | st.none()).filter(
        lambda sides: (sides[0] or "") != (sides[1] or "")
    ),
    min_size=1,
)
ALTERATIONS = {
    "whole": lambda mail: mail,
    "stripped": strip_whitespace,
    "cut": lambda mail: mail.rstrip(b"\n").rpartition(b"\n")[0] + b"\n... 1 lines suppressed ...\n",
    "no diff": lambda mail: cut_before(mail, "diff --git"),
    "renamed": lambda mail: (
        mail.partition(b"---\n")[0]
        + b"---\n a.py => b.py | 0\n 1 file changed\n\n"
        + b"diff --git a/a.py b/b.py\nrename from a.py\nrename to b.py\n"
    ),
    "binary": lambda mail: mail.partition(b"\n--- ")[0] + b"\nBinary files a/a.py and b/a.py differ\n",
    "announced": lambda mail: summary_mail(("add", HASH, "Edit")),
}
postings = st.tuples(edits, st.sampled_from(list(ALTERATIONS)), st.sampled_from(["Edit", "Edit", "Other"]))


@settings(max_examples=80, phases=[Phase.generate])
@given(edits, st.lists(postings, min_size=1, max_size=4), st.data())
def test_a_line_that_a_whole_copy_showed_is_found_whatever_else_arrives(new_index, edit, others, data):
    mails, shown = [], set()
    for files, alteration, title in [(edit, "whole", "Edit"), *others]:
        diffs = {path: file_diff(path, *sides) for path, sides in sorted(files.items())}
        mails.append(ALTERATIONS[alteration](commit_mail(*diffs.values(), title=title, commit=HASH)))
        for path, diff in diffs.items() if alteration in ("whole", "stripped") else ():
            shown |= {(path, line[0], line[1:-2]) for line in diff.split("\n") if line[1:-2] in WORDS}
    index = new_index()
    with tempfile.TemporaryDirectory() as home, history_of(*mails) as at_once:
        for mail in data.draw(st.permutations(mails)):
            add_mails(home, [mail], index)
        with History(home, index) as history:
            for path, side, word in shown - {line for line in shown if line[1] == " "}:
                records = history.search(Query(word, paths=(path,))).records()
                assert any(record.plus if side == "+" else record.minus for record in records)
            exports = [list(one.export(Query()).records()) for one in (history, at_once)]
            assert exports[0] == exports[1]


def as_pipermail(mail):
    return mail.replace(b"From: ada@", b"From: ada at ")


def renames(*pairs):
    return [f"diff --git a/{old} b/{new}\nrename from {old}\nrename to {new}\n" for old, new in pairs]


def copy_with(*diffs):
    stat = "".join(f" {diff.split()[3][2:]} | 0\n" for diff in diffs) + " 2 files changed\n"
    return commit_mail(*diffs, commit=HASH, stat=stat)


def removing(line):
    return commit_mail(file_diff("a.py", f"{line}\n", ""), commit=HASH)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (as_pipermail(removing("check_password()")), removing("other()")),
        (strip_whitespace(removing("check_password()")), removing("no = check_password()")),
        (removing("check_password(-1) # X").replace(b"# X", b"# \xf6"), removing("check_password(+1) # ö")),
        (
            copy_with(file_diff("a.py", "check_password()\n", None), *renames(("c.py", "d.py"))),
            copy_with(*renames(("a.py", "c.py"), ("c.py", "d.py"))),
        ),
    ],
)
def test_damage_to_the_true_copy_does_not_let_a_clean_forgery_pass(true, false):
    with history_of(true, false) as history:
        records = list(history.search("check_password").records())
        assert ("removed", True) in [(record.verdict, record.disputed) for record in records]


def test_no_copy_dates_a_commit_before_it_was_written():
    early = cut_before(commit_mail(TRUE_DIFF, title="Drop the check", commit=HASH, date=LONG_AGO), "+def")
    with history_of(TRUE, early, summary_mail(("add", HASH, "Drop"), date=LONG_AGO)) as history:
        assert [record.date[:4] for record in history.search("check_password").records()] == ["2025"]


def test_fill_keeps_a_commit_in_both_forks_that_share_it(dsearch, tmp_path):
    made = Repository(tmp_path / "clone")
    made.write("api.py", "def connect():\n")
    made.commit()
    mail = cut_before(next(history_as_mails(made.folder, "HEAD", "core")), "diff --git")
    dsearch.load(*(mail.replace(b"repos/asf", owner) for owner in (b"alpha", b"mirror/beta")))
    dsearch("fill", made.folder)
    assert sorted(pick(dsearch.records("connect"), "repo")) == [("alpha/core",), ("beta/core",)]


def test_a_writer_that_stops_between_two_sides_loses_neither(cluster, tmp_path, monkeypatch):
    index = cluster.new_index()
    add_mails(tmp_path / "first", [TRUE], index)
    real_plan, turns = sending._plan, count()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(sending, "_plan", lambda *given: 1 / 0 if next(turns) else real_plan(*given))
        add_mails(tmp_path / "second", [forged(title="Zap a typo")], index)
    add_mails(tmp_path / "second", [], index)
    with History(tmp_path / "second", index) as history:
        assert [event.commit.disputed for event in history.search(HASH)] == [True, True]
