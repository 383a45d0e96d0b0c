"""Reads commits from a local git clone, by running git."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from indexer import limits
from indexer.errors import DsearchError, LimitExceeded

_HASH = re.compile(r"[0-9a-f]{4,64}")
_SHOW = [
    *("-c", f"core.attributesFile={os.devnull}", "diff-tree", "--stdin", "--root", "--always"),
    *("-r", "-C", "--cc", "-p", "--stat=9999", "--stat-graph-width=1", "--pretty=medium", "--encoding=UTF-8"),
]


@contextmanager
def open_clone(folder: Path) -> Iterator["Clone"]:
    """Git reads the clone's objects from an empty repository of ours, and nothing else of it.

    In the clone itself, a shallow boundary or a replacement would give a commit other parents, an attribute
    would hide a file's lines, and a setting could name a program to run or a server to download from.
    """
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment["LC_ALL"] = "C"
    in_clone = [
        "-C",
        os.fspath(folder.absolute()),
        "rev-parse",
        "--show-object-format",
        "--git-path",
        "objects",
    ]
    try:
        object_format, _, objects = os.fsdecode(_run_git(in_clone, environment)).rstrip("\n").partition("\n")
    except FileNotFoundError:
        raise DsearchError("git is not installed, and fill needs it") from None
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
    with TemporaryDirectory() as empty:
        _run_git(["init", "--bare", "--template=", f"--object-format={object_format}", empty], environment)
        objects_folder = os.fspath(folder.absolute() / objects)
        yield Clone(empty, environment | {"GIT_DIR": empty, "GIT_OBJECT_DIRECTORY": objects_folder})


class Clone:
    def __init__(self, folder: str, environment: Mapping[str, str]) -> None:
        self._folder = folder
        self._environment = environment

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
        try:
            entry = self._run(_SHOW, f"{full_hash}\n")
        except _GitFailed as error:
            self._check_parents(full_hash)
            raise DsearchError(f"{error}; a partial clone may lack its files, so use a full one") from None
        if not entry.startswith(b"commit "):  # without a parent, git may also print nothing and succeed
            self._check_parents(full_hash)
        if entry.count(b"\n") >= limits.MAIL_LINES:
            raise LimitExceeded(f"its diff is past the limit of {limits.MAIL_LINES:,} lines")
        return entry

    def _check_parents(self, full_hash: str) -> None:
        head = self._run(["cat-file", "commit", full_hash], "").partition(b"\n\n")[0].decode(errors="replace")
        parents = set(re.findall(r"^parent (\w+)", head, re.MULTILINE))
        if self.resolve(parents).keys() != parents:
            raise DsearchError(
                'the clone is shallow, and lacks its parent; run "git fetch --unshallow" there'
            )

    def _run(self, arguments: list[str], given: str) -> bytes:
        return _run_git(["-C", self._folder, *arguments], self._environment, given)


class _GitFailed(DsearchError):
    pass


def _run_git(arguments: list[str], environment: Mapping[str, str], given: str = "") -> bytes:
    with TemporaryFile() as source, TemporaryFile() as errors:
        source.write(given.encode())
        source.seek(0)
        with subprocess.Popen(
            ["git", *arguments], stdin=source, stdout=subprocess.PIPE, stderr=errors, env=environment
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
            raise _GitFailed(f"git failed: {reason.removeprefix('fatal: ')}")
    return output
