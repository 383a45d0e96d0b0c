"""Checks answers against git, on a history written out as uncut mails.

python -m bench.against_git CLONE [--identifiers 200]
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import click

from bench.gitbox import git, history_as_mails, log_entries, readable_paths
from indexer.code.languages import find_declared
from indexer.location import WHOOSH
from indexer.writer import open_writer
from search import History, Query, Verdict

_IDENTIFIER = re.compile(r"\b[A-Za-z_]\w{2,}", re.ASCII)
_WORD = re.compile(r"\w+")
_WORD_AFTER_ESCAPE = re.compile(r"\\(?:[abfnrtv]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4})(\w+)")
_DROPPED = "dropped"
"""The side of a line that a merge's result lacks and only some of its parents had."""
Counts = dict[tuple[str, str], Counter[str]]
"""Occurrences on each side, by commit and path."""


def changed_lines(clone: Path, revision: str) -> Iterator[tuple[str, str, str, str]]:
    """(commit, path, side, text) from `git log -p`, by another reader of diffs than the product's."""
    for entry in log_entries(clone, revision, readable_paths(clone, revision)):
        commit, path, columns = entry.split()[2], "", 0
        for line in entry.split("\n"):
            if line.startswith("diff --"):
                columns = 0
            elif line.startswith("@@"):
                columns = line.index(" ") - 1
            elif not columns and line.startswith(("--- ", "+++ ")) and "/dev/null" not in line:
                label = line[4:].rstrip("\t")
                path = (_unquoted(label) if label.startswith('"') else label)[2:]
            elif columns and line[:columns] in ("+" * columns, "-" * columns):
                yield commit, path, line[0], line[columns:]
            elif "-" in line[:columns] and find_declared(path, line[columns:]):
                yield commit, path, _DROPPED, line[columns:]


def _unquoted(label: str) -> str:
    return label[1:-1].encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")


def count_with_git(clone: Path, revision: str, how_many: int, seed: int) -> dict[str, Counts]:
    """Half are drawn from the vocabulary, so mostly rare; half from the lines, so mostly common."""
    frequency = Counter(
        word for *_, text in changed_lines(clone, revision) for word in _IDENTIFIER.findall(text)
    )
    draw, words = random.Random(seed), sorted(frequency)
    chosen = set(draw.choices(words, [frequency[word] for word in words], k=how_many // 2))
    chosen.update(draw.sample(sorted(set(words) - chosen), min(how_many, len(words)) - len(chosen)))
    found: dict[str, Counts] = {word: defaultdict(Counter) for word in sorted(chosen)}
    for commit, path, side, text in changed_lines(clone, revision):
        for word in filter(chosen.__contains__, _WORD.findall(text) + _WORD_AFTER_ESCAPE.findall(text)):
            found[word][commit, path][side] += 1
    return found


def agrees(found: tuple[int | None, int | None], expected: Counter[str]) -> bool:
    """A declaration that a merge drops counts only if the result has no other of its name."""
    plus, minus = found
    return plus == expected["+"] and minus in range(expected["-"], expected["-"] + expected[_DROPPED] + 1)


def pickaxe(clone: Path, revision: str, word: str) -> set[str]:
    """The commits of `git log -S` for the whole word, less those where only a binary file holds it."""
    options = ("-C", "--pickaxe-regex", rf"-S\b{word}\b", "--numstat", "--format=%x01%H", revision)
    entries = git(clone, "log", *options, "--", *readable_paths(clone, revision)).split("\x01")[1:]
    return {entry[:40] for entry in entries if re.search(r"^\d", entry[40:], re.MULTILINE)}


def disagreements(
    clone: Path, revision: str, how_many: int, *, seed: int = 1, with_pickaxe: bool = True
) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as home:
        with open_writer(Path(home), WHOOSH) as writer:
            for mail in history_as_mails(clone, revision, "project", limits=False):
                writer.add(mail)
            writer.index()
        with History(home, WHOOSH) as history:
            for word, expected in count_with_git(clone, revision, how_many, seed).items():
                records = list(
                    history.search(Query(word, "symbol", case_sensitive=True, noise=True)).records()
                )
                found = {
                    (record.commit, record.path or ""): (record.plus, record.minus) for record in records
                }
                for place in sorted(found.keys() | expected.keys()):
                    if not agrees(found.get(place, (0, 0)), expected.get(place, Counter())):
                        yield f"{word} in {place}: git {expected.get(place)}, dsearch {found.get(place)}"
                shown = {record.commit for record in records if record.verdict != Verdict.NOISE}
                for commit in pickaxe(clone, revision, word) - shown if with_pickaxe else ():
                    yield f"{word}: git log -S finds {commit}, which dsearch hides"


@click.command()
@click.argument("clone", type=click.Path(exists=True, path_type=Path))
@click.argument("revision", default="HEAD")
@click.option("--identifiers", default=200)
@click.option("--seed", default=1)
@click.option("--pickaxe/--no-pickaxe", "with_pickaxe", default=True, help="Also run git log -S for each.")
def main(clone: Path, revision: str, identifiers: int, seed: int, with_pickaxe: bool) -> None:
    try:
        found = list(disagreements(clone, revision, identifiers, seed=seed, with_pickaxe=with_pickaxe))
    except subprocess.CalledProcessError as error:
        raise click.ClickException(str(error)) from None
    click.echo("\n".join([*found, f"{identifiers} identifiers, {len(found)} disagreements"]))
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
