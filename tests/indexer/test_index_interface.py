"""What every index promises a search. Each test runs on Whoosh and on OpenSearch."""

import pytest

from indexer.index.interface import (
    DAY,
    GENERATED,
    IS_INCOMPLETE,
    MANY_TERMS,
    MOST_PATHS,
    Field,
    Selection,
    Totals,
)
from search import History, Query
from tests.indexer.test_noise import LISTING, listed
from tests.support.library import add_mails, history_of
from tests.support.mails import commit_mail, cut_before, fake_hash, file_diff, summary_mail

MARCH_1 = 1740787200


def edit(name, text, day=1, path="a.py", **headers):
    headers.setdefault("commit", fake_hash(name))
    date = f"2025-03-{day:02}T00:00:00+00:00"
    return commit_mail(file_diff(path, "", f"{text}\n"), title=name, date=date, **headers)


def having(*groups, **fields):
    return Selection([[(Field.CHANGED, word) for word in group.split()] for group in groups], **fields)


def titles(commits):
    return "".join(commit.subject for commit in commits)


@pytest.fixture
def index(new_index):
    whole = commit_mail(
        *(file_diff(f"{name}.c", "", "axle\n") for name in "xyz"), title="D", date="2025-03-03T00:00:00+00:00"
    )
    mails = (
        edit("A", "gear cog"),
        edit("B", "Gear Größe", 2, "docs/b (1).py", repo="site", author="Bo Example"),
        edit("C", "gear gears", 2),
        cut_before(whole, "diff --git a/y.c"),
        summary_mail(("add", fake_hash("E"), "E"), date="2025-03-04T00:00:00+00:00"),
    )
    with history_of(*mails, index=new_index()) as history:
        yield history.index


def test_candidates_come_in_the_order_of_records(index):
    assert titles(index.candidates(Selection())) == "EDCBA"
    assert titles(index.candidates(Selection(), oldest_first=True)) == "ABCDE"


def test_selections(index):
    expected = {
        "CA": [having("gear")],
        "A": [having("gear", "cog axle")],
        "DB": [having("Gear"), having("axle")],
        "CB": [Selection(since=MARCH_1 + DAY, until=MARCH_1 + DAY)],
        "ED": [Selection([IS_INCOMPLETE])],
        "B": [Selection([[(Field.PATH, "docs/b (1).py"), (Field.REPO, "none")]])],
    }
    assert {titles(index.candidates(*chosen)): chosen for chosen in expected.values()} == expected
    assert titles(index.candidates(having("gear"), excluding=[having("cog")])) == "C"
    assert titles(index.candidates(Selection(), prefilter=lambda data: b"gears" in data)) == "C"
    for nothing in ([], [having("")], [having("gear", "")], [having("gea")]):
        assert not list(index.candidates(*nothing))


def test_a_group_may_have_any_number_of_terms(index):
    assert titles(index.candidates(having(" ".join([*(f"w{n}" for n in range(70_000)), "cog"])))) == "A"


def test_terms_are_listed_in_any_letter_case(index):
    assert index.spellings(Field.CHANGED, "GEAR") == {"gear", "Gear"}
    assert index.spellings(Field.CHANGED, "GRÖSSE") == {"Größe"}
    assert index.spellings(Field.CHANGED, "gea") == index.spellings(Field.KIND, GENERATED) == set()
    assert index.vocabulary(Field.CHANGED, "EAR") == {"gear", "Gear", "gears"}
    assert index.vocabulary(Field.PATH, "b (1).") == {"docs/b (1).py"}
    assert index.vocabulary(Field.PATH, ".*") == index.vocabulary(Field.PATH, '\\d"#@&~<>') == set()
    assert index.vocabulary(Field.REPO) == {"site", "widgets"}


def test_holdings_and_days(index):
    assert index.totals(Selection()) == Totals(5, MARCH_1, MARCH_1 + 3 * DAY, 1, 2, 1)
    assert index.totals(having("gear")) == Totals(2, MARCH_1, MARCH_1 + DAY)
    assert index.totals(having("none")) == Totals()
    first = MARCH_1 // DAY
    assert index.days(Selection()) == {first: (1, 0), first + 1: (2, 0), first + 2: (1, 1), first + 3: (1, 1)}


def test_a_rare_spelling_of_a_common_word_is_found(new_index):
    mails = [edit(str(number), "gear Gear") for number in range(80)]
    with history_of(*mails, edit("x", "gear GEAR"), edit("y", "gEar"), index=new_index()) as history:
        assert history.index.spellings(Field.CHANGED, "gear") == {"gear", "Gear", "GEAR", "gEar"}
        assert len(list(history.search("gear"))) == 82


def test_noise_has_its_own_field(new_index):
    mail = commit_mail(file_diff(LISTING, listed(1, "gear"), listed(2, "gear")))
    with history_of(mail, index=new_index()) as history:
        assert history.index.spellings(Field.CHANGED, "gear") == set()
        assert history.index.spellings(Field.NOISE, "gear") == {"gear"}


def test_the_vocabulary_is_whole_however_large(new_index):
    words = {f"cog{number}x" for number in range(MANY_TERMS + 100)}
    with history_of(edit("A", "\n".join(["axle", *words])), index=new_index()) as history:
        assert history.index.vocabulary(Field.CHANGED, "cog") == words
        assert len(history.index.vocabulary(Field.CHANGED, "cog", whole=False)) >= MANY_TERMS
        assert [len(list(history.search(text))) for text in ("cog*9999x", "cog*y")] == [1, 0]


def test_a_page_is_found_among_thousands_of_its_name(new_index):
    paths = [f"docs/v{number}/index.html" for number in range(MOST_PATHS + 1)]
    listed = commit_mail(
        stat=" .../V7/index.html | 1 +\n ...7/index.html | 1 +\n .../x/index.html | 1 +\n 3 files changed\n"
    )
    with history_of(
        commit_mail(*(file_diff(path, "", "x\n") for path in paths)), listed, index=new_index()
    ) as history:
        for text in ("docs/v7/index.html", "https://example.org/site/docs/v7/"):
            found = {record.path for record in history.search(Query(text, "page")).records()}
            assert found == {"docs/v7/index.html", ".../V7/index.html", "...7/index.html"}
        assert len(list(history.search("index.html").records())) == len(paths) + 3


def test_text_that_is_not_utf8_finds_nothing(new_index):
    with history_of(edit("A", "gear"), index=new_index()) as history:
        for query in (
            Query("g\udcf6r"),
            Query("gear", authors=("J\udcf6rg",)),
            Query("gear", paths=("\udcf6",)),
        ):
            answer = history.search(query)
            assert (list(answer), answer.suggestions()) == ([], [])


def test_terms_of_any_length_are_found(new_index):
    word, path = f"start{'Ab' * 1945}middle{'é' * 20_000}finish", f"{'deep/' * 8000}leaf.py"
    with history_of(edit("A", f"{word} gear", path=path), edit("B", "x" * 900), index=new_index()) as history:
        assert history.index.vocabulary(Field.CHANGED, "bmiddleé") == {word}
        for query in ("gear", "start*finish", "*middle*", "leaf.py", Query("gear", paths=("deep",))):
            assert [record.path for record in history.search(query).records()] == [path], query
        assert len(list(history.search("x" * 900))) == 1


def test_commits_that_share_a_short_hash_stay_apart_and_take_their_copies(new_index, tmp_path):
    index, hashes = new_index(), [f"abcdef1{digit * 33}" for digit in "123"]
    add_mails(tmp_path, [summary_mail(("add", hashes[0], "A"), branch="early")], index)
    add_mails(tmp_path, [edit(name, "gear", commit=c) for name, c in zip("ABC", hashes, strict=True)], index)
    add_mails(tmp_path, [edit("C", "gear", commit=hashes[2], branch="late")], index)
    with History(tmp_path, index) as history:
        held = {commit.hash: commit.branches for commit in history.index.candidates(Selection())}
    assert held == dict(zip(hashes, [("early", "main"), ("main",), ("late", "main")], strict=True))


def test_what_changes_after_the_mark_is_selected_by_it(new_index, tmp_path):
    index = new_index()
    add_mails(tmp_path, [edit("A", "gear")], index)
    with History(tmp_path, index) as before:
        mark = before.index.arrival_mark
        assert before.is_current()
        add_mails(tmp_path, [edit("A", "gear", branch="v1"), edit("B", "cog", 2)], index)
        assert not before.is_current()
    with History(tmp_path, index) as after:
        assert titles(after.index.candidates(Selection(arrived_after=mark))) == "BA"
        assert after.index.indexed_through == 3
