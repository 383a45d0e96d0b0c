"""Reads commits from a local git clone, by running git."""

import os
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile

from indexer import limits
from indexer.errors import DsearchError, LimitExceeded

_HASH = re.compile(r"[0-9a-f]{4,64}")
# Plumbing ignores the user's diff settings, and these options keep the clone from naming programs to run.
_SHOW = [
    "diff-tree",
    "--stdin",
    "--root",
    "-r",
    "--always",
    "-C",
    "--cc",
    "-p",
    "--stat=9999",
    "--stat-graph-width=1",
    "--pretty=medium",
    "--encoding=UTF-8",
    "--no-ext-diff",
    "--no-textconv",
]


class Clone:
    def __init__(self, folder: Path) -> None:
        self._command = ["git", "-C", os.fspath(folder.absolute()), "--no-replace-objects"]
        inherited = {
            name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")
        }
        # A partial clone would otherwise download what it lacks.
        self._environment = {**inherited, "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
        try:
            self._run(["rev-parse", "--git-dir"], "")
        except FileNotFoundError:
            raise DsearchError("git is not installed, and fill needs it") from None

    def resolve(self, hashes: Iterable[str]) -> dict[str, str]:
        """The full hash of each that names one commit here. Hashes go by stdin, so none can be an option."""
        asked = [digits for digits in hashes if _HASH.fullmatch(digits)]
        answers = self._run(["cat-file", "--batch-check"], "".join(f"{digits}\n" for digits in asked))
        found = zip(asked, (line.split() for line in answers.decode().splitlines()), strict=True)
        return {
            digits: full for digits, (full, kind, *_) in found if kind == "commit" and full.startswith(digits)
        }

    def show(self, full_hash: str) -> bytes:
        """The commit as `git log --stat -p` prints it."""
        entry = self._run(_SHOW, f"{full_hash}\n")
        if entry.count(b"\n") >= limits.MAIL_LINES:
            raise LimitExceeded(f"its diff is past the limit of {limits.MAIL_LINES:,} lines")
        return entry

    def _run(self, arguments: list[str], given: str) -> bytes:
        with TemporaryFile() as source, TemporaryFile() as errors:
            source.write(given.encode())
            source.seek(0)
            command = [*self._command, *arguments]
            with subprocess.Popen(
                command, stdin=source, stdout=subprocess.PIPE, stderr=errors, env=self._environment
            ) as git:
                output = git.stdout.read(limits.MAIL_BYTES + 1) if git.stdout else b""
                if len(output) > limits.MAIL_BYTES:
                    git.kill()
                    raise LimitExceeded(
                        f"its diff is past the size limit of {limits.MAIL_BYTES // limits.MIB} MiB"
                    )
            errors.seek(0)
            if git.returncode:
                reason = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise DsearchError(f"git failed: {reason.removeprefix('fatal: ')}")
        return output
