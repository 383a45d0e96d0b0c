"""Mail of generators other than gitbox."""

from itertools import permutations

import pytest

from tests.support.command import pick
from tests.support.dialect_mails import (
    ADACORE,
    DIALECTS,
    DIFF,
    HASH,
    LOG_ENTRY,
    MULTIMAIL,
    as_html,
    git_wip,
    post_receive,
    svn,
    svn_block,
    wip_file,
)  # fmt: skip
from tests.support.library import history_of, records_of
from tests.support.mails import LIST, commit_mail, envelope, fake_hash, file_diff, mbox, strip_whitespace
from tests.support.plain_scan import commits_of

COG = file_diff("cog.py", "a\nold_cog\n", "a\nnew_cog\n")
FOOTER = b"\n" + b"_" * 47 + b"\nCommits mailing list\n- see the archive\n"


@pytest.mark.parametrize(
    "save", [bytes, strip_whitespace, lambda mail: (mail + FOOTER).replace(b"\n", b"\r\n")]
)
@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_dialect_gives_the_same_change(dialect, save):
    (record,) = records_of([save(DIALECTS[dialect])])
    assert (record.path, record.plus, record.minus, record.complete) == ("gear.py", 1, 1, True)
    assert (record.date, record.subject) == ("2025-03-04T10:00:05Z", "Rename the gear")
    is_svn = record.commit == "r101"
    expected = (LIST, "r101", "ada", None) if is_svn else ("widgets", HASH, "Ada Example", "main")
    assert (record.repo, record.commit, record.author, record.branch) == expected


def test_a_commit_in_several_dialects_is_one_event(dsearch):
    dsearch.load(as_html(MULTIMAIL), DIALECTS["git-wip"], ADACORE)
    assert pick(dsearch.records("old_gear"), "verdict", "replaced_by") == [("removed", "new_gear")]
    assert "0 not understood" in dsearch.load(as_html(MULTIMAIL) + b" ").stderr


SPLIT = {
    "git-wip": [
        envelope(wip_file(COG).lstrip(), subject="[1/2] widgets git commit: Rename the gear"),
        git_wip(
            DIFF,
            stat=" ...cog.py | 2 +-\n gear.py | 2 +-\n 2 files changed\n",
            subject="[2/2] widgets git commit: Rename",
        ),
    ],
    "svn": [
        svn(
            "Modified:\n    cog.py\n    gear.py\n", svn_block("gear.py"), subject="svn commit: r101 [1/2] - /"
        ),
        envelope(svn_block("cog.py", COG), subject="svn commit: r101 [2/2] - /"),
    ],
}


@pytest.mark.parametrize("parts", [order for mails in SPLIT.values() for order in permutations(mails)])
def test_parts_join_in_any_order_and_a_missing_one_is_a_gap(dsearch, parts):
    dsearch.load(parts[0])
    assert "1 mail was cut short" in dsearch("absent", exits=1).stdout
    dsearch.load(parts[1])
    found = pick(dsearch.export(), "path", "subject", "complete")
    assert found == [(path, "Rename the gear", "true") for path in ("cog.py", "gear.py")]
    assert dsearch("absent", exits=1).stdout == "No change in 1 commit, 2025-03-04.\n"


@pytest.mark.parametrize(
    "mail",
    [
        git_wip(
            DIFF.replace("+new_gear = 1\n", "\n<TRUNCATED>"), COG, stat=" gear.py | 2 +-\n cog.py | 2 +-\n"
        ),
        svn(
            "Modified:\n    gear.py\n",
            svn_block("gear.py").replace("+new_gear = 1", "\n[... 1 lines stripped ...]"),
        ),
        ADACORE.partition(b"+new")[0] + b"[...]\n\n[diff truncated at 9 bytes]\n",
    ],
)
def test_each_mailers_cut_makes_a_removal_unknown(mail):
    assert [(record.verdict, record.complete) for record in records_of([mail], "old_gear")] == [
        ("unknown", False)
    ]


def test_a_word_cut_in_the_middle_is_no_symbol():
    mail = ADACORE.replace(b"+new_gear = 1\n", b"+use(new_ge[...]\n\n[diff truncated at 9 bytes]\n")
    assert [len(records_of([mail], word)) for word in ("new_ge", "use")] == [0, 1]


def test_subversion_lists_copies_and_properties():
    lists = (
        "Added:\n    w/trunk/new/\n    w/trunk/b.py\n"
        "      - copied, changed from r9, w/trunk/a.py\n    w/trunk/logo.png   (with props)\n"
        "Removed:\n    w/trunk/a.py\nModified:\n    w/trunk/run   (props changed)\n"
    )
    blocks = (
        svn_block("w/trunk/b.py", verb="Copied", label=" (from r9, w/trunk/a.py)"),
        f"\nAdded: w/trunk/logo.png\n{'=' * 78}\nBinary file - no diff available.\n",
        f"\nPropchange: w/trunk/run\n{'-' * 78}\n--- svn:ignore (original)\n"
        "+++ svn:ignore\n@@ -1 +1 @@\n-old_gear\n+x\n",
    )
    mail = svn(lists, *blocks, log="Move it\n\nModified:\n    decoy.py")
    assert [(r.path[8:], r.verdict, r.complete, r.branch) for r in records_of([mail])] == [
        ("a.py", "removed", False, "trunk"),
        ("b.py", "moved", True, "trunk"),
        ("logo.png", "added", True, "trunk"),
        ("new/", "added", True, "trunk"),
        ("run", "changed", True, "trunk"),
    ]
    assert [(r.path, r.verdict) for r in records_of([mail], "old_gear")] == [("w/trunk/b.py", "removed")]


def test_dist_revisions_are_kept_apart_and_revisions_are_never_prefixes():
    mails = [
        svn(f"Added:\n    {path}/\n", to="commits@widgets.apache.org") for path in ("dev/widgets", "widgets")
    ]
    mails.append(mails[1].replace(b"101", b"1010"))
    assert sorted((r.repo, r.commit) for r in records_of(mails, "r101")) == [
        ("asf", "r101"),
        ("dist", "r101"),
    ]
    assert len(records_of(mails)) == 3


def test_lists_of_one_host_do_not_share_revisions():
    lists = ["cogs-svn@lists.example.org", "gears-svn@lists.example.org"]
    assert sorted(r.repo for r in records_of([svn("Added:\n    a/\n", to=to) for to in lists])) == lists


def test_the_lists_subject_tag_is_no_repository_and_hides_no_forward():
    tagged = [ADACORE.replace(b"Subject: ", b"Subject: [Commits] " + start) for start in (b"", b"Fwd: ")]
    assert [[r.repo for r in records_of([mail])] for mail in tagged] == [["widgets"], []]


def test_a_revision_too_large_to_mail_is_a_gap():
    with history_of(
        svn("\n[This commit notification would consist of 70 parts, \nwhich is too many.]\n")
    ) as history:
        assert history.coverage().searched.cut_commits == 1


def test_post_receive_without_diffs_announces_its_commits_in_order(dsearch):
    newer = fake_hash("newer")
    dsearch.load(post_receive(LOG_ENTRY))
    assert pick(dsearch.records("gear.py"), "author", "complete") == [("Ada Example", False)]
    dsearch.load(
        post_receive(f"{LOG_ENTRY.replace(HASH, newer)}\n{COG}", f"{LOG_ENTRY}\n{DIFF}", rows=(newer, HASH))
    )
    assert pick(dsearch.export(), "commit", "path") == [(newer, "cog.py"), (HASH, "gear.py")]


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Re: widgets git commit: Rename", DIALECTS["git-wip"].decode().partition("\n\n")[2]),
        ("[PATCH v2 1/3] Rename the gear", f"Rename\n---\n{DIFF}"),
        ("[GitHub] ada closed pull request #1: Rename", DIFF),
        ("Our own subject", f"{DIFF}\n-- \nThis is an automated message from the Apache Git Service.\n"),
        ("svn propchange: r101 - svn:log", "Author: ada\nRevision: 101\n"),
        ("Git Push Summary", "Repository: widgets\nUpdated Tags:  refs/tags/v1 [created] 1111111\n"),
        (
            "[widgets] Created tag 'v1'",
            "The lightweight tag 'v1' was created pointing to:\n\n 1111111... Edit\n",
        ),
    ],
)
def test_mail_that_is_no_commit_is_understood(subject, body):
    with history_of(envelope(body, subject=subject)) as history:
        assert (history.coverage().searched.commits, history.coverage().unread_mails) == (0, 0)


def test_pipermails_rewriting_is_reported_until_a_true_copy_arrives(dsearch):
    true = commit_mail(file_diff("a.py", "", "x = a@b\n"), title=f"Deploy example/lib@{HASH}")
    head, _, body = true.replace(b"a@b", b"a at b").replace(b"lib@", b"lib at ").partition(b"\n\n")
    dsearch.load(mbox(head.replace(b"ada@example.org", b"ada at example.org (Ada)") + b"\n\n" + body))
    assert '1 mail is from an archive that rewrites "a@b"' in dsearch("a@b", exits=1).stdout
    assert pick(dsearch.export(), "built_from") == [(f"example/lib@{HASH}",)]
    dsearch.load(true)
    assert "rewrites" not in dsearch("a@b").stdout
    assert pick(dsearch.export(), "subject") == [(f"Deploy example/lib@{HASH}",)]


def unchanged_copy(deleted):
    lists = "Added:\n   b.py\n      - copied unchanged from r9, a.py\n" + ("Deleted:\n   a.py\n" * deleted)
    block = svn_block("b.py", file_diff("b.py", None, "gear = 1\n"), "Copied", " (from r9, a.py)")
    return svn(lists, block.replace("--- b.py (original)", "--- /dev/null\t00:00:00 1970"))


@pytest.mark.parametrize("deleted", [True, False])
def test_an_unchanged_copy_only_moved_if_its_source_is_deleted(deleted):
    (commit,) = commits_of([unchanged_copy(deleted)])
    assert [file.only_moved for file in commit.files if file.path == "b.py"] == [deleted]


@pytest.mark.parametrize(("deleted", "verdict"), [(True, "moved"), (False, "added")])
def test_a_symbol_in_an_unchanged_copy_moved_if_its_source_is_deleted(deleted, verdict):
    for wanted in ((), (verdict,)):
        records = records_of([unchanged_copy(deleted)], "gear", verdicts=wanted)
        assert [record.verdict for record in records] == [verdict]
