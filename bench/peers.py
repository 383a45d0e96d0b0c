"""The other tools, each set up in a scratch folder."""

import os
import shutil
import subprocess
from pathlib import Path

from bench.timing import Command, Timing, run_once

_INBOX_QUERY = (
    'use PublicInbox::Config; my $inbox = PublicInbox::Config->new->lookup_name("list");'
    'print $inbox->search->mset("dfa:$ARGV[0] OR dfb:$ARGV[0]", {limit => 20})->size'
)


class Notmuch:
    name = "notmuch"

    def __init__(self, maildir: Path, folder: Path) -> None:
        self.folder = folder
        self.environment = {"NOTMUCH_CONFIG": str(folder / "config")}
        self._maildir = maildir

    def build(self) -> Timing:
        _empty(self.folder)
        (self.folder / "config").write_text(f"[database]\npath={self.folder}\nmail_root={self._maildir}\n")
        return run_once(["notmuch", "new", "--quiet"], self.environment, worst_exit=0)

    def query(self, word: str) -> Command:
        return ["notmuch", "search", "--limit=20", word]


class PublicInbox:
    name = "public-inbox"

    def __init__(self, mails: list[Path], folder: Path) -> None:
        self.folder = folder
        self.environment = {"PI_CONFIG": str(folder / "config"), "HOME": str(folder)}
        self._mails = mails

    def build(self) -> Timing:
        """Only indexing is timed. Its git store is filled in bulk first, as a mirror's would be."""
        _empty(self.folder)
        inbox, environment = self.folder / "inbox", {**os.environ, **self.environment}
        setup = ["public-inbox-init", "-V2", "list", str(inbox), "http://127.0.0.1/list", "list@example.org"]
        subprocess.run(setup, env=environment, check=True)
        load = ["git", "--git-dir", str(inbox / "git/0.git"), "fast-import", "--quiet"]
        with subprocess.Popen(load, stdin=subprocess.PIPE, env=environment) as git:
            for mail in (path.read_bytes() for path in self._mails if git.stdin):
                head = b"commit refs/heads/master\ncommitter A <a@example.org> 0 +0000\ndata 0\n"
                git.stdin.write(b"%sM 100644 inline m\ndata %d\n%s\n" % (head, len(mail), mail))  # type: ignore[union-attr]
        return run_once(["public-inbox-index", "--no-fsync", inbox], self.environment, worst_exit=0)

    def query(self, word: str) -> Command:
        return ["perl", "-e", _INBOX_QUERY, word]


def ripgrep(word: str, folder: Path) -> Command:
    return ["rg", "--files-with-matches", "--word-regexp", "--fixed-strings", word, folder]


def ripgrep_lines(word: str, folder: Path) -> Command:
    return ["rg", "--text", "--word-regexp", "--fixed-strings", word, folder]


def _empty(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
