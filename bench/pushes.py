"""Replays a clone's branches and tags as the pushes that gitbox would have mailed, and checks releases.

python -m bench.pushes CLONE --work SCRATCH

Each first-parent commit of the default branch is a push, or one of up to three in a push. A release off that
line gets a branch, created where it forks. Every tag is pushed a week after its commit. Mails have no diffs.
"""

import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from email.utils import formatdate
from pathlib import Path
from typing import NamedTuple

import click

from bench.gitbox import as_mbox_entry, git
from indexer.lineage.versions import final_version
from search import History, Query

_WEEK = 7 * 86_400


class _Commit(NamedTuple):
    date: int
    parents: list[str]
    title: str


class _Update(NamedTuple):
    date: int
    kind: str
    name: str
    old: str
    new: str


class Replay:
    def __init__(self, clone: Path, seed: int) -> None:
        self._clone = clone
        self._random = random.Random(seed)
        self.commits = {}
        for row in git(clone, "log", "--format=%H %ct %P%x09%s", "HEAD", "--tags").split("\n")[:-1]:
            fields, _, title = row.partition("\t")
            digits, date, *parents = fields.split()
            self.commits[digits] = _Commit(int(date), parents, title)
        self._pushed_at: dict[str, int] = {}
        self._mailed: set[str] = set()

    def mails(self) -> Iterator[bytes]:
        updates = list(self._branch("main", git(self._clone, "rev-parse", "HEAD").strip()))
        for tag in git(self._clone, "tag", "--sort=creatordate").split():
            commit = git(self._clone, "rev-parse", f"{tag}^{{}}").strip()
            if commit in self.commits:
                updates += self._branch(f"release-{tag}", commit)
                updates.append(_Update(self._pushed_at[commit] + _WEEK, "tag", tag, "", commit))
        for update in sorted(updates, key=lambda update: update.date):
            yield from self._tell(update)

    def _branch(self, name: str, tip: str) -> Iterator[_Update]:
        line = [tip]
        while line[-1] not in self._pushed_at and self.commits[line[-1]].parents:
            line.append(self.commits[line[-1]].parents[0])
        old = line.pop()
        date = self._pushed_at.setdefault(old, self.commits[old].date) + 1
        if line:
            yield _Update(date, "branch", name, "", old)
        while line:
            pushed = [line.pop() for _ in range(min(len(line), self._random.choice((1, 1, 1, 1, 2, 3))))]
            date = max(date + 1, self.commits[pushed[-1]].date)
            self._pushed_at.update(dict.fromkeys(pushed, date))
            yield _Update(date, "branch", name, old, pushed[-1])
            old = pushed[-1]

    def _tell(self, update: _Update) -> Iterator[bytes]:
        date, kind, name, old, new = update
        if not old:
            added = [] if new in self._mailed else [new]
        elif self.commits[new].parents == [old]:
            added = [new]
        else:
            added = git(self._clone, "rev-list", "--topo-order", "--reverse", f"{old}..{new}").split()
        fresh = [digits for digits in added if digits not in self._mailed]
        self._mailed.update(added)
        rows = [self._row("new" if digits in fresh else "add", digits) for digits in added]
        if old and fresh == added == [new]:
            table = f"The following commit(s) were added to refs/heads/{name} by this push:\n{rows[0]}"
            yield _mail(update, f"branch {name} updated: ", "commit", table + self._entry(new))
            return
        first = (
            f"      at {new[:10]} (commit)\n"
            if kind == "tag"
            else self._row("from" if old else "at", old or new)
        )
        change = f"updated ({old[:10]} -> {new[:10]})" if old else f"created (now {new[:10]})"
        yield _mail(update, f"{kind} {name} {change}", "change", first + "".join(rows))
        for number, digits in enumerate(fresh, 1):
            later = update._replace(date=date + number)
            yield _mail(later, f"{number:02}/{len(fresh):02}: ", "commit", self._entry(digits))

    def _row(self, verb: str, digits: str) -> str:
        return f"{verb:>8} {digits[:10]} {self.commits[digits].title}\n"

    def _entry(self, digits: str) -> str:
        date, parents, title = self.commits[digits]
        merge = f"Merge: {' '.join(parent[:10] for parent in parents)}\n" if parents[1:] else ""
        fields = f"{merge}Author: Ada <ada@example.org>\nDate: {formatdate(date)}\n"
        return f"\ncommit {digits}\n{fields}\n    {title}\n"


def _mail(update: _Update, subject: str, what: str, text: str) -> bytes:
    return (
        f"From: bot@example.org\nDate: {formatdate(update.date)}\nSubject: (project) {subject}\n\n"
        "This is an automated email from the ASF dual-hosted git repository.\n\n"
        f"bot pushed a {what} to {update.kind} {update.name}\n"
        f"in repository https://gitbox.example.org/repos/asf/project.git\n\n{text}"
    ).encode()


def releases_by_git(clone: Path) -> dict[str, str]:
    """What `git tag --contains` gives, with a run of git for each release instead of each commit."""
    releases: dict[str, str] = {}
    tags = filter(final_version, git(clone, "tag").split())
    for tag in sorted(tags, key=lambda tag: (final_version(tag), len(tag), tag), reverse=True):
        releases.update(dict.fromkeys(git(clone, "rev-list", f"refs/tags/{tag}").split(), tag))
    return releases


def score(home: Path, clone: Path) -> Counter[str]:
    expected, counts = releases_by_git(clone), Counter[str]()
    with History(home, "whoosh") as history:
        for event in history.search(Query(read_as="commit")):
            said, true = event.commit.release, expected.get(event.commit.hash, "")
            counts["right" if said == true else "wrong" if said else "unknown"] += 1
    return counts


@click.command()
@click.argument("clone", type=click.Path(exists=True, path_type=Path))
@click.option("--work", required=True, type=click.Path(exists=False, path_type=Path), help="A new folder.")
@click.option("--seed", default=1)
@click.option("--fill", is_flag=True, help="Check again after a fill, which takes every diff.")
def main(clone: Path, work: Path, seed: int, fill: bool) -> None:
    dsearch = [sys.executable, "-m", "search", "--index", "whoosh", "--home", str(work)]
    mbox = b"".join(map(as_mbox_entry, Replay(clone, seed).mails()))
    subprocess.run([*dsearch, "import", "-"], input=mbox, check=True)
    click.echo(f"From mail: {dict(score(work, clone))}")
    if fill:
        subprocess.run([*dsearch, "fill", str(clone)], check=False)
        click.echo(f"After fill: {dict(score(work, clone))}")


if __name__ == "__main__":
    main()
