"""Reads commits from a local git clone, by running git."""

import os
import re
import subprocess
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

from indexer import limits
from indexer.errors import DsearchError, LimitExceeded
from indexer.index.workers import count_cores
from indexer.model import BRANCHES, DEFAULT_BRANCHES

_HASH = re.compile(r"[0-9a-f]{4,64}")
_SHOW = [
    *("-c", f"core.attributesFile={os.devnull}", "diff-tree", "--stdin", "--root", "--always"),
    *("-r", "-C", "--cc", "-p", "--stat=9999", "--stat-graph-width=1", "--pretty=medium", "--encoding=UTF-8"),
]


_ORIGIN = "refs/remotes/origin/"
_REF_FOLDERS = ("refs/heads", "refs/tags", _ORIGIN)
_COMMITS_PER_RUN = 100
_LARGEST_RUN_BYTES = 16 * limits.MIB
_LONGEST_HISTORY_BYTES = 512 * limits.MIB  # five million commits
_ENTRY_START = re.compile(rb"\n(?=commit [0-9a-f]{40})")


class CloneNames(NamedTuple):
    repo: str
    refs: dict[str, str]
    default_branch: str


class Ancestor(NamedTuple):
    committed: int
    parents: tuple[str, ...]


@contextmanager
def open_clone(folder: Path) -> Iterator[Clone]:
    """Git reads the clone's objects from an empty repository of ours. Of the rest, only names are read.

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
        "--is-shallow-repository",
        "--git-path",
        "objects",
    ]
    try:
        object_format, shallow, objects = os.fsdecode(_run_git(in_clone, environment))[:-1].split("\n", 2)
    except FileNotFoundError:
        raise DsearchError("git is not installed, and fill needs it") from None
    names = _read_names(folder, environment)
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
    with TemporaryDirectory() as empty:
        _run_git(["init", "--bare", "--template=", f"--object-format={object_format}", empty], environment)
        objects_folder = os.fspath(folder.absolute() / objects)
        environment |= {"GIT_DIR": empty, "GIT_OBJECT_DIRECTORY": objects_folder}
        yield Clone(empty, environment, names, is_shallow=shallow == "true")


def _read_names(folder: Path, environment: Mapping[str, str]) -> CloneNames:
    """None of this reads an object. The list tells of the origin, so its branches stand over local ones."""

    def ask(*arguments: str) -> str:
        try:
            return _run_git(["-C", os.fspath(folder.absolute()), *arguments], environment).decode(
                errors="replace"
            )
        except _GitFailed:
            return ""

    refs, defaults = {}, []
    rows = ask("for-each-ref", "--format=%(refname) %(objectname) %(symref)", *_REF_FOLDERS)
    for name, digits, target in (row.split(" ") for row in rows.split("\n") if row):
        if name == f"{_ORIGIN}HEAD":
            defaults.append(target.removeprefix(_ORIGIN))
        else:
            refs[name.replace(_ORIGIN, BRANCHES).removeprefix("refs/")] = digits
    current = ask("symbolic-ref", "HEAD").strip().removeprefix(f"refs/{BRANCHES}")
    is_bare = ask("rev-parse", "--is-bare-repository").strip() == "true"
    defaults += [current] if is_bare else []
    defaults += [*chain.from_iterable(DEFAULT_BRANCHES), current]
    address = ask("config", "remote.origin.url").strip() or os.fspath(folder.resolve())
    return CloneNames(
        repo=re.split("[/:]", address.removesuffix(".git").rstrip("/").removesuffix(".git"))[-1],
        refs=refs,
        default_branch=next((branch for branch in defaults if BRANCHES + branch in refs), ""),
    )


class Clone:
    def __init__(
        self, folder: str, environment: Mapping[str, str], names: CloneNames, *, is_shallow: bool
    ) -> None:
        self.names = names
        self.is_shallow = is_shallow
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

    def tips(self) -> dict[str, str]:
        """The commit of each branch and tag. A tag can also name a tree or a key, and is then left out."""
        refs = self.names.refs
        asked = "".join(f"{digits}^{{commit}}\n" for digits in refs.values())
        answers = (
            line.split() for line in self._run(["cat-file", "--batch-check"], asked).decode().splitlines()
        )
        return {ref: full for ref, (full, kind, *_) in zip(refs, answers, strict=True) if kind == "commit"}

    def history(self, tips: Iterable[str]) -> dict[str, Ancestor]:
        """The tips and all before them, parents first."""
        arguments = ["rev-list", "--timestamp", "--parents", "--date-order", "--reverse", "--stdin"]
        listed = self._run(arguments, "".join(f"{digits}\n" for digits in tips), _LONGEST_HISTORY_BYTES)
        rows = map(str.split, listed.decode().splitlines())
        return {digits: Ancestor(int(date), tuple(parents)) for date, digits, *parents in rows}

    def show_each(self, full_hashes: Sequence[str]) -> Iterator[bytes | DsearchError]:
        """As `show`, in order, with several gits at work."""
        batches = (
            full_hashes[at : at + _COMMITS_PER_RUN] for at in range(0, len(full_hashes), _COMMITS_PER_RUN)
        )
        cores = count_cores()
        with ThreadPoolExecutor(cores) as pool:
            # Only so many wait in memory.
            running = deque(pool.submit(self._show_together, batch) for batch in islice(batches, cores))
            while running:
                batch, entries = running.popleft().result()
                running.extend(pool.submit(self._show_together, batch) for batch in islice(batches, 1))
                yield from entries or map(self._show_alone, batch)

    def _show_together(self, batch: Sequence[str]) -> tuple[Sequence[str], list[bytes]]:
        """No entries, if any commit is at fault or they are too large together."""
        try:
            printed = self._run(_SHOW, "".join(f"{digits}\n" for digits in batch), _LARGEST_RUN_BYTES)
        except DsearchError:
            return batch, []
        entries = _ENTRY_START.split(printed)
        is_sound = len(entries) == len(batch) and printed.startswith(b"commit ")
        return batch, entries if is_sound and printed.count(b"\n") < limits.MAIL_LINES else []

    def _show_alone(self, full_hash: str) -> bytes | DsearchError:
        try:
            return self.show(full_hash)
        except DsearchError as error:
            return error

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

    def _run(self, arguments: list[str], given: str, most_bytes: int = limits.MAIL_BYTES) -> bytes:
        return _run_git(["-C", self._folder, *arguments], self._environment, given, most_bytes)


class _GitFailed(DsearchError):
    pass


def _run_git(
    arguments: list[str], environment: Mapping[str, str], given: str = "", most_bytes: int = limits.MAIL_BYTES
) -> bytes:
    with TemporaryFile() as source, TemporaryFile() as errors:
        source.write(given.encode())
        source.seek(0)
        with subprocess.Popen(
            ["git", *arguments], stdin=source, stdout=subprocess.PIPE, stderr=errors, env=environment
        ) as git:
            output = git.stdout.read(most_bytes + 1) if git.stdout else b""
            if len(output) > most_bytes:
                git.kill()
                raise LimitExceeded(f"its diff is past the size limit of {most_bytes // limits.MIB} MiB")
        errors.seek(0)
        if git.returncode:
            reason = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise _GitFailed(f"git failed: {reason.removeprefix('fatal: ')}")
    return output
