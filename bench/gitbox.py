"""Writes a git history as the mails that ASF gitbox would have sent for it.

python -m bench.gitbox CLONE REVISION > list.mbox
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from email.utils import formatdate
from functools import cache
from pathlib import Path

import click

MOST_CHARACTERS = 500
MOST_LINES = 10_000
_FORMAT = "%x01%ct%ncommit %H%n%p%nAuthor: %an <%ae>%nAuthorDate: %ad%n%n%w(0,4,4)%B"
_FROM_IN_BODY = re.compile(rb"\n(?=>*From )")


def git(clone: Path, *arguments: str) -> str:
    bytewise = {**os.environ, "LC_ALL": "C"}  # regular expressions are far slower in a UTF-8 locale
    done = subprocess.run(["git", "-C", clone, *arguments], capture_output=True, check=True, env=bytewise)
    return done.stdout.decode(errors="replace")


@cache
def readable_paths(clone: Path, revision: str) -> list[str]:
    """A pathspec without the files whose large blobs a partial clone lacks."""
    objects = git(clone, "rev-list", "--objects", "--missing=print", revision).split("\n")
    missing = {line[1:] for line in objects if line.startswith("?")}
    if not missing:
        return []
    changes = git(clone, "log", "--raw", "--no-abbrev", "--no-renames", "-m", "--format=", revision).split(
        "\n"
    )
    paths = {line.partition("\t")[2] for line in changes if missing.intersection(line.split()[2:4])}
    return [f":(exclude,literal){path}" for path in sorted(paths)]


def log_entries(clone: Path, revision: str, pathspec: Sequence[str]) -> Iterator[str]:
    command = [
        "git",
        "-C",
        str(clone),
        "log",
        "--reverse",
        "-C",
        "--stat",
        "-p",
        "--cc",
        f"--format={_FORMAT}",
    ]
    with subprocess.Popen(
        [*command, "--full-history", revision, "--", *pathspec], stdout=subprocess.PIPE
    ) as log:
        entry: list[bytes] = []
        for line in log.stdout or ():
            if line.startswith(b"\x01") and entry:
                yield b"".join(entry).decode(errors="replace")
                entry = []
            entry.append(line)
        if entry:
            yield b"".join(entry).decode(errors="replace")
    if log.returncode:
        raise subprocess.CalledProcessError(log.returncode, command)


def as_mail(entry: str, repo: str, branch: str, *, limits: bool) -> bytes:
    date, commit, parents, *rest = entry[1:].rstrip("\n").split("\n")
    title = rest[3].strip()[:200] if len(rest) > 3 else ""
    lines = [
        "This is an automated email from the ASF dual-hosted git repository.",
        "",
        f"bot pushed a commit to branch {branch}",
        f"in repository https://gitbox.example.org/repos/asf/{repo}.git",
        "",
        commit,
        *([f"Merge: {parents}"] if " " in parents else []),
        *rest,
    ]
    if limits:
        ending = [f"... {len(lines) - MOST_LINES} lines suppressed ..."] if len(lines) > MOST_LINES else []
        lines = [clip(line) for line in lines[:MOST_LINES]] + ending
    head = (
        f"From: bot@example.org\nTo: commits@{repo}.example.org\nDate: {formatdate(int(date))}\n"
        f"Message-ID: <{commit[7:]}@gitbox.example.org>\n"
        f"Subject: ({repo}) branch {branch} updated: {' '.join(title.split())}\n"
        "MIME-Version: 1.0\nContent-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: 8bit\n"
    )
    return "\n".join([head, *lines, ""]).encode()


def clip(line: str) -> str:
    return line if len(line) <= MOST_CHARACTERS else f"{line[: MOST_CHARACTERS - 7]} [...]"


def as_mbox_entry(mail: bytes) -> bytes:
    return b"From bot@example.org Thu Jan  1 00:00:00 1970\n" + _FROM_IN_BODY.sub(b"\n>", mail) + b"\n"


def history_as_mails(clone: Path, revision: str, repo: str, *, limits: bool = True) -> Iterator[bytes]:
    for entry in log_entries(clone, revision, readable_paths(clone, revision)):
        yield as_mail(entry, repo, revision if revision != "HEAD" else "main", limits=limits)


@click.command()
@click.argument("clone", type=click.Path(exists=True, path_type=Path))
@click.argument("revision", default="HEAD")
@click.option("--repo", default="project", help="The repository's name in the mails.")
@click.option("--uncut", is_flag=True, help="Leave out the mailer's limits on lines and their length.")
def main(clone: Path, revision: str, repo: str, uncut: bool) -> None:
    for mail in history_as_mails(clone, revision, repo, limits=not uncut):
        sys.stdout.buffer.write(as_mbox_entry(mail))


if __name__ == "__main__":
    main()
