"""Commit mail of projects outside the ASF."""

from contextlib import suppress

import pytest

from indexer.errors import MailNotUnderstood
from indexer.mail.dialects import parse_commits
from indexer.mail.message import parse_mail
from tests.support.command import pick
from tests.support.mails import commit_mail, diffstat, envelope, fake_hash, file_diff
from tests.support.repository import Repository

HASH, OTHER = fake_hash("oil"), fake_hash("tidy")
DIFF = file_diff("gear.c", "int a;\n", "int a;\nptrdiff_t oil;\n")
HUNK = "@@" + DIFF.partition("\n@@")[2]
STAT = diffstat([DIFF])
SITE = "https://git.example.org/makers/gears"
LINK = f"{SITE}/commit/{HASH}"
ADA = "Ada Example <ada@example.org>"
MESSAGE = "{title}\n\nIt squeaked.\n"
INDENTED = "    {title}\n    \n    It squeaked.\n"
DATE = "Tue Mar 4 10:00:00 2025 +0000"
RULE = "=" * 37
BROKEN_AT_EACH_DIFF = "\ndiff ".join(DIFF.split("diff"))

# Subject and body, by mailer.
LAYOUTS = {
    "llvm": (
        f"[clang] {HASH[:7]} - {{title}}",
        f"\nAuthor: Ada Example\nDate: 2025-03-04T10:00:00Z\nNew Revision: {HASH}\n\nURL: {LINK}\n"
        f"DIFF: {LINK}.diff\n\nLOG: {MESSAGE}\nAdded: \n    \n\nModified: \n    gear.c\n\n"
        f"Removed: \n    \n\n\n{'#' * 80}{BROKEN_AT_EACH_DIFF}\n\n        ",
    ),
    "python": (
        "[Gears-checkins] {title}",
        f"{LINK}\ncommit: {HASH}\nbranch: main\nauthor: {ADA}\ncommitter: {ADA}\ndate: 2025-03-04T10:00:00Z\n"
        f"summary:\n\n{MESSAGE}\nfiles:\nM gear.c\n\n{DIFF}",
    ),
    "kde": (
        "[makers/gears] /: {title}",
        f"Git commit {HASH} by Bo Example, on behalf of Ada Example.\nCommitted on 04/03/2025 at 10:00.\n"
        f"Pushed by bo into branch 'main'.\n\n{MESSAGE}\nM  +1    -0    gear.c\n\n{LINK}\n\n{DIFF}",
    ),
    "postgresql": (
        "gears: {title}",
        f"{MESSAGE}\nBranch\n------\nmain\n\nDetails\n-------\n{LINK}\nAuthor: {ADA}\n\n"
        f"Modified Files\n--------------\n{STAT}\n{DIFF}",
    ),
    "cgit": (
        "[Gears] [git commit] {title}",
        f"commit: {SITE}/commit/?id={HASH}\nbranch: {SITE}/commit/?id=refs/heads/main\n\nIt squeaked.\n"
        f"---\n{STAT}\n{DIFF}-- \n2.39.5\n",
    ),
    "freebsd": (
        f"git: {HASH[:12]} - main - {{title}}",
        f"The branch main has been updated by ada:\n\nURL: {LINK}\n\ncommit {HASH}\nAuthor:     {ADA}\n"
        f"AuthorDate: 2025-03-04 10:00:00 +0000\nCommit:     {ADA}\nCommitDate: 2025-03-04 10:00:00 +0000\n\n"
        f"{INDENTED}---\n{STAT}\n{DIFF}",
    ),
    "unheard of": (
        "news from the forge",
        f"Changes were pushed to branch main:\n\nProject: makers/gears\nSHA: {HASH}\nReviewer: Bo\n"
        f"Author: {ADA}\n\nMessage:\n{MESSAGE}\nChanged files:\n  M  gear.c\n\n{DIFF}",
    ),
    "bare log": (
        "[gears] 1 commit",
        f"{STAT}\nNew commits:\ncommit {HASH}\nAuthor: {ADA}\nDate:   {DATE}\n\n{INDENTED}\n{DIFF}",
    ),
    "gitlab": (
        "[Git][makers/gears][patch-1] {title}",
        f"Ada Example pushed to branch patch-1 at Makers / Gears\n\n\nCommits:\n{HASH[:8]} by Ada Example at "
        f"2025-03-04T10:00:00Z\n{MESSAGE}\n- - - - -\n\n\n1 changed file:\n\n- gear.c\n\n\nChanges:\n\n"
        f"{RULE}\ngear.c\n{RULE}\n{HUNK}\n\n\nView it on GitLab: {SITE}/-/commit/{HASH}\n",
    ),
    "savannah": (
        "01/01: {title}",
        f"ada pushed a commit to branch main\nin repository gears.\n\ncommit {HASH}\nAuthor: {ADA}\n"
        f"Date:   {DATE}\n\n{INDENTED}---\n{STAT}\n{DIFF}",
    ),
}


ODD_TITLES = (
    *("[PATCH 1/5] sv: Add oil", "re: [a-z] is slow", "[pre-commit.ci] Oil", "tag v1 has been created"),
    *("author: credit Bo", "log: rotate daily", "module: oil", "External tables: open files lazily"),
    "Merge tags when equal",
)


def mail_of(mailer, title="Add oil", *, prefix="", above=""):
    subject, body = (text.replace("{title}", title) for text in LAYOUTS[mailer])
    return envelope(above + body, subject=prefix + subject)


def read(mail):
    return parse_commits(parse_mail(mail))


@pytest.mark.parametrize("mailer", LAYOUTS)
def test_each_layout_gives_the_same_commit(dsearch, mailer):
    dsearch.load(mail_of(mailer))
    columns = ("repo", "commit", "subject", "path", "verdict", "after", "complete")
    assert pick(dsearch.records("ptrdiff_t"), *columns) == [
        ("gears", HASH, "Add oil", "gear.c", "added", "ptrdiff_t oil;", True)
    ]
    (commit,) = read(mail_of(mailer))
    assert commit.description == "It squeaked."
    assert commit.author == ("" if mailer == "cgit" else "Ada Example")


@pytest.mark.parametrize("mailer", LAYOUTS)
def test_no_title_makes_a_commit_vanish_and_no_copy_makes_one(mailer):
    for title in ODD_TITLES:
        (commit,) = read(mail_of(mailer, title))
        assert (commit.subject, commit.repo, commit.files[0].plus) == (title, "gears", 1)
    for prefix in ("Re: ", "Fwd: ", "[EXTERNAL] FW: "):
        assert read(mail_of(mailer, prefix=prefix)) == []
    for banner in ("This email came from outside.\n\n", "External email: take care opening links\n\n"):
        assert read(mail_of(mailer, above=banner)) == read(mail_of(mailer))


@pytest.mark.parametrize("mailer", LAYOUTS)
def test_blanks_at_the_ends_of_lines_lose_no_diff(mailer):
    head, gap, body = mail_of(mailer).partition(b"\n\n")
    (commit,) = read(head + gap + body.replace(b"\n", b" \n"))
    assert (commit.subject, [(file.path, file.plus) for file in commit.files]) == ("Add oil", [("gear.c", 1)])


@pytest.mark.parametrize("mailer", LAYOUTS)
def test_a_reply_that_lost_its_re_holds_no_commit(mailer):
    reply = b"In-Reply-To: <1@example.org>\n" + mail_of(
        mailer, above="Why?\n\n-----Original Message-----\n\n"
    )
    with suppress(MailNotUnderstood):  # which `status` names
        assert read(reply) == []


@pytest.mark.parametrize(
    "body",
    [
        f"commit {HASH} upstream.\n\nIt squeaked.\n---\n{STAT}\n{DIFF}",
        f"It squeaked.\n\nFixes: {HASH}\n---\n{STAT}\n{DIFF}",
    ],
)
def test_a_proposed_patch_holds_no_commit(body):
    assert read(envelope(body, subject="[PATCH 6.1] Add oil")) == []


@pytest.mark.parametrize(
    "body",
    [
        f"Repository: gears\nBranch: main\nCommit: {HASH}\nAuthor: Ada\n\nThe build broke.\n",
        "".join(f"Module: gears\nBranch: main\nCommit: {each}\n\nOil\n\n{DIFF}\n" for each in (HASH, OTHER)),
        f"  Branch: refs/heads/main\n  Home:   {SITE}\n  Commit: {HASH}\n  Auteur: Ada\n",
    ],
)
def test_what_only_names_a_commit_is_counted(body):
    with pytest.raises(MailNotUnderstood):
        read(envelope(body, subject="News"))


def test_status_names_mail_that_may_hold_a_commit(dsearch):
    pasted = f"commit {HASH}\nAuthor: {ADA}\nDate:   {DATE}\n\n    Add oil\n\n{DIFF}"
    assert "1 not understood" in dsearch.load(envelope(pasted, subject="[PATCH] Add oil")).stderr
    assert "Such as         2025-03-04  [PATCH] Add oil\n" in dsearch("status").stdout


def github_mail(*commits):
    entries = (
        f"  Commit: {digits}\n      {SITE}/commit/{digits}\n  Author: {ADA}\n  Date:   2025-03-04 (Tue)\n\n"
        f"  Changed paths:\n{paths}\n  Log Message:\n  -----------\n  {title}\n\n\n"
        for digits, title, paths in commits
    )
    body = f"  Branch: refs/heads/main\n  Home:   {SITE}\n{''.join(entries)}Compare: {SITE}/compare/a...b\n"
    return envelope(body, subject="[makers/gears] Push")


def test_github_s_paths_are_completed_by_fill(dsearch, tmp_path):
    clone = Repository(tmp_path / "gears")
    clone.write("old.c", "int rust;\n")
    first = clone.commit("Start")
    clone.git("rm", "old.c")
    clone.write("gear.c", "long oil(void);\n")
    second = clone.commit("Add oil")
    dsearch.load(
        github_mail((first, "Start", "    A old.c\n"), (second, "Add oil", "    A gear.c\n    R old.c\n"))
    )
    assert pick(dsearch.records("old.c"), "commit", "verdict") == [(second, "removed"), (first, "added")]
    assert "2 commits were announced without a diff" in dsearch("oil", exits=1).stdout
    dsearch("fill", clone.folder)
    assert pick(dsearch.records("oil"), "commit", "verdict", "disputed") == [(second, "added", False)]


GITLAB_PUSH = mail_of("gitlab").replace(
    b"Commits:\n", f"Commits:\n{OTHER[:8]} by Bo at 2025-03-04T09:00:00Z\nTidy\n- - - - -\n".encode()
)
SAMBA_PUSH = envelope(
    f"The branch, main has been updated\n       via  {HASH[:11]} Add oil\n       via  {OTHER[:11]} Tidy\n"
    f"      from  {'1' * 11} Start\n\n\n- Log {'-' * 65}\ncommit {HASH}\nAuthor: {ADA}\nDate:   {DATE}\n\n"
    f"    Add oil\n\n{'-' * 71}\n\nSummary of changes:\n{STAT}\n\n"
    f"Changeset truncated at 500 lines:\n\n{DIFF}",
    subject="[SCM] gears - branch main updated",
)


@pytest.mark.parametrize("push", [GITLAB_PUSH, SAMBA_PUSH], ids=["gitlab", "samba"])
def test_the_diff_of_a_whole_push_is_found_but_credited_to_no_commit(dsearch, push):
    dsearch.load(push)
    assert {record["verdict"] for record in dsearch.records("oil") + dsearch.export()} == {"unknown"}
    text = dsearch("oil").stdout
    assert f"{HASH[:10]} (or earlier in its push)" in text
    assert "2 commits were announced without a diff" in text
    dsearch.load(commit_mail(DIFF, title="Tidy", commit=OTHER, repo="gears", author="Bo"))
    dsearch.load(commit_mail(file_diff("b.c", "", "b\n"), title="Add oil", commit=HASH, repo="gears"))
    assert pick(dsearch.records("oil"), "commit", "verdict") == [(OTHER, "added")]
