"""Made-up gitbox mail."""

import difflib
import hashlib
from datetime import datetime, timedelta
from email.utils import format_datetime

LIST = "commits@widgets.example.org"


def fake_hash(seed):
    return hashlib.sha1(str(seed).encode()).hexdigest()


def file_diff(path, old, new):
    """Git's diff of one file between two texts; None stands for no file."""
    blobs = [fake_hash(text)[:7] if text is not None else "0000000" for text in (old, new)]
    mode = "new file mode 100644\n" if old is None else "deleted file mode 100644\n" if new is None else ""
    sides = [
        [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else [] for text in (old, new)
    ]
    names = ("/dev/null" if old is None else f"a/{path}", "/dev/null" if new is None else f"b/{path}")
    hunks = "".join(difflib.unified_diff(*sides, *names))
    return f"diff --git a/{path} b/{path}\n{mode}index {blobs[0]}..{blobs[1]}\n{hunks}"


def diffstat(diffs):
    rows = []
    for diff in diffs:
        path = diff.split("\n")[0].rpartition(" b/")[2]
        changed = sum(line[:1] in ("+", "-") for line in diff.partition("\n@@")[2].split("\n"))
        rows.append(f" {path} | {changed} +-\n")
    return "".join(rows) + f" {len(rows)} files changed\n"


def envelope(body, *, subject, date="2025-03-04T10:00:05+00:00", to=LIST, message_id=None):
    return (
        f"From: ada@example.org\nTo: {to}\nDate: {format_datetime(datetime.fromisoformat(date))}\n"
        f"Message-ID: {message_id or f'<{fake_hash((body, date))}@example.org>'}\nSubject: {subject}\n"
        "MIME-Version: 1.0\nContent-Type: text/plain; charset=utf-8\n"
        f"Content-Transfer-Encoding: 8bit\n\n{body}"
    ).encode()


def intro(what="a commit", repo="widgets", branch="main"):
    return (
        "This is an automated email from the ASF dual-hosted git repository.\n\n"
        f"ada pushed {what} to branch {branch}\n"
        f"in repository https://gitbox.example.org/repos/asf/{repo}.git\n\n"
    )


def commit_mail(
    *diffs,
    title="Edit",
    commit=None,
    repo="widgets",
    branch="main",
    author="Ada Example",
    stat=None,
    **headers,
):
    """One commit with these file diffs. `headers` go to `envelope`."""
    commit = commit or fake_hash((diffs, title, headers.get("date")))
    body = (
        f"{intro('a commit', repo, branch)}commit {commit}\nAuthor: {author} <ada@example.org>\n"
        f"AuthorDate: Tue Mar 4 10:00:00 2025 +0000\n\n    {title}\n---\n"
        f"{stat or diffstat(diffs)}\n{''.join(diffs)}"
    )
    headers.setdefault("subject", f"({repo}) branch {branch} updated: {title}")
    return envelope(body, **headers)


def mbox(*mails):
    return b"".join(b"From ada@example.org Tue Mar  4 10:00:05 2025\n" + mail + b"\n" for mail in mails)


def strip_whitespace(mail, posted="2025/03/04 10:00:05"):
    """The mail as Pony Mail's plain view, saved from a browser that drops indents and blank lines."""
    head, _, body = mail.decode().partition("\n\n")
    subject = head.partition("\nSubject: ")[2].partition("\n")[0]
    lines = [" ".join(line.split()) for line in body.split("\n")]
    banner = [
        "You are viewing a plain text version.",
        f"Posted to {LIST} by ad...@example.org on {posted} UTC",
    ]
    return "\n".join([*banner, subject, *filter(None, lines)]).encode()


def cut_before(mail, text):
    """The mail as the mailer would send it had its line limit fallen at the line that starts so."""
    kept, found, rest = mail.partition(b"\n" + text.encode())
    assert found
    return kept + b"\n... %d lines suppressed ...\n" % rest.count(b"\n")


def summary_mail(*rows, stat="", repo="widgets", branch="main", **headers):
    """A push summary. Each row is (verb, hash, title)."""
    table = "".join(f"{verb:>8} {commit[:7]} {title}\n" for verb, commit, title in rows)
    body = f"{intro('a change', repo, branch)}\n{table}\nSummary of changes:\n{stat}"
    return envelope(body, subject=f"({repo}) branch {branch} updated (1111111 -> 2222222)", **headers)


def ref_mail(kind, name, table, *, day, repo="widgets"):
    """A change to a branch or tag, with its table as given."""
    body = intro("a change", repo, name).replace(" branch ", f" {kind} ") + table
    return envelope(body, subject=f"({repo}) {kind} {name} changed", date=on_day(day))


def tag_mail(name, commit, **details):
    return ref_mail("tag", name, f"      at {commit[:7]} (commit)\n", **details)


def on_day(day):
    return (datetime.fromisoformat("2025-04-01T00:00:00+00:00") + timedelta(days=day)).isoformat()
