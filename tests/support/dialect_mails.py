"""One made-up commit, which renames old_gear to new_gear in gear.py, in each dialect."""

from tests.support.mails import envelope, fake_hash, file_diff

HASH = fake_hash("dialects")
DIFF = file_diff("gear.py", "import os\nold_gear = 1\n", "import os\nnew_gear = 1\n")
STAT = " gear.py | 2 +-\n 1 file changed, 1 insertion(+), 1 deletion(-)\n"
AUTHOR = "Author: Ada Example <ada@example.org>\n"
LOG_ENTRY = f"commit {HASH}\n{AUTHOR}Date:   Tue Mar 4 10:00:00 2025 +0000\n\n    Rename the gear\n"
WIP_RULE = "-" * 70 + "\n"
WIP_URL = "http://git.example.org/repos/asf/widgets"


def wip_file(diff):
    return f"\n{WIP_URL}/blob/{HASH[:8]}/{diff.split()[3][2:]}\n{WIP_RULE}{diff}"


def git_wip(*diffs, stat=STAT, subject="widgets git commit: Rename the gear", **headers):
    links = "".join(f"{name}: {WIP_URL}/{name.lower()}/{HASH[:8]}\n" for name in ("Commit", "Tree", "Diff"))
    body = (
        f"Repository: widgets\nUpdated Branches:\n  refs/heads/main 1111111 -> {HASH[:9]}\n"
        "\n\nRename the gear\n\n\n"
        f"Project: {WIP_URL}/repo\n{links}\nBranch: refs/heads/main\nCommit: {HASH}\n"
        f"Parents: 1111111\n{AUTHOR}\n"
        f"{WIP_RULE}{stat}{WIP_RULE}\n{''.join(map(wip_file, diffs))}"
    )
    return envelope(body, subject=subject, **headers)


def svn_block(path, diff=DIFF, verb="Modified", label=""):
    hunks = diff[diff.index("@@") :]
    return (
        f"\n{verb}: {path}{label}\n{'=' * 78}\n--- {path} (original)\n"
        f"+++ {path} Tue Mar  4 10:00:00 2025\n{hunks}"
    )


def svn(lists, *blocks, log="Rename the gear", subject="svn commit: r101 - /widgets", **headers):
    head = f"Author: ada\nDate: Tue Mar  4 02:00:00 2025\nNew Revision: 101\n\nLog:\n{log}\n\n"
    return envelope(head + lists + "".join(blocks), subject=subject, **headers)


def post_receive(*entries, rows=(HASH,)):
    table = "".join(f"       via  {commit} (commit)\n" for commit in rows)
    body = (
        "This is an automated email from the git hooks/post-receive script. It was\n"
        'generated because of a push to the repository of\nthe project "widgets".\n\n'
        f"The branch, main has been updated\n{table}      from  {fake_hash(0)} (commit)\n\n- Log {'-' * 65}\n"
        + "\n".join(entries)
        + f"\n{'-' * 71}\n\nSummary of changes:\n{STAT}\n\nhooks/post-receive\n-- \nwidgets\n"
    )
    return envelope(body, subject="[SCM] widgets branch main updated. v1-1-g1234567")


def as_html(mail):
    head, _, body = mail.decode().partition("\n\n")
    escaped = body.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return (
        f"{head.replace('text/plain', 'text/html')}\n\n<pre style='margin:0'>\n<span>{escaped}</span></pre>"
    ).encode()


MULTIMAIL = envelope(
    "This is an automated email from the git hooks/post-receive script.\n\n"
    f"ada pushed a commit to branch main\nin repository widgets.\n\n{LOG_ENTRY}---\n{STAT}\n{DIFF}\n"
    "-- \nTo stop receiving notification emails like this one, please contact\nada@example.org.\n",
    subject="[widgets] 01/01: Rename the gear",
)
ADACORE = envelope(
    f"https://git.example.org/g:{HASH}\n\n{LOG_ENTRY}\nDiff:\n---\n{STAT}\n{DIFF}",
    subject="[widgets/main] Rename the gear",
)
DIALECTS = {
    "git-wip": git_wip(DIFF),
    "svnmailer": svn("Modified:\n    gear.py\n", svn_block("gear.py")),
    "mailer.py": svn("Modified:\n   gear.py\n", svn_block("gear.py"), subject="r101 - widgets"),
    "multimail": MULTIMAIL,
    "post-receive": post_receive(f"{LOG_ENTRY}\n{DIFF}"),
    "adacore": ADACORE,
    "tip-bot": envelope(
        f"The following commit has been merged into the main branch of widgets:\n\nCommit-ID:     {HASH}\n"
        f"Gitweb:        https://git.example.org/{HASH}\n{AUTHOR}\nRename the gear\n\nThis was dropped:\n\n"
        f"{file_diff('decoy.py', 'old_gear', '')}---\n{STAT}\n{DIFF}",
        subject="[tip: main] Rename the gear",
    ),
}
