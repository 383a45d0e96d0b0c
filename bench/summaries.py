"""Checks summaries against git, on a data folder that holds the clone's history.

python -m bench.summaries CLONE HOME PACKAGE --lost FILE

FILE has a line for each dotted name that the history lost: the name, a tab, and the commit after which it was
gone. Names that still exist are drawn from the clone's last commit.
"""

import ast
import contextlib
import io
import random
import statistics
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import click

from bench.gitbox import git
from indexer.code.languages import is_test
from search import History, Query, State
from search.cli.text.events import print_events
from search.cli.text.summary import print_summary

_FIRST_LINES = 6
_GONE = (State.REMOVED, State.MOVED)


def python_definitions(text: str) -> Iterator[tuple[str, ast.stmt]]:
    """Public classes, functions and methods, by their names within the module."""
    try:
        with warnings.catch_warnings(action="ignore"):
            waiting = [("", node) for node in ast.parse(text).body]
    except SyntaxError:
        return
    while waiting:
        prefix, node = waiting.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_"):
            yield prefix + node.name, node
            if isinstance(node, ast.ClassDef):
                waiting += [(f"{prefix}{node.name}.", member) for member in node.body]


def source_files(clone: Path, package: str) -> Iterator[tuple[str, str]]:
    """Each file's dotted name and path."""
    for path in git(clone, "ls-tree", "-r", "--name-only", "HEAD").split("\n"):
        stem, _, ending = path.rpartition(".")
        dotted = "." + stem.replace("/", ".").removesuffix(".__init__") + "."
        start = dotted.find(f".{package}.")
        if ending in ("py", "java") and start >= 0 and not is_test(path) and "-" not in dotted[start:]:
            yield dotted[start + 1 : -1], path


def living_names(clone: Path, package: str) -> list[str]:
    names = set()
    for module, path in source_files(clone, package):
        names.add(module)
        if path.endswith(".py"):
            names.update(
                f"{module}.{name}" for name, _ in python_definitions(git(clone, "show", f"HEAD:{path}"))
            )
    return sorted(names)


def first_lines(history: History, name: str) -> str:
    answer = history.search(Query(name, limit=2))
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        print_summary(answer.subjects, answer.notes)
        print_events(answer, diff=False)
    return "\n".join(printed.getvalue().split("\n")[:_FIRST_LINES])


def _state(history: History, name: str) -> str:
    rows = history.summary(Query(name, limit=1))
    return rows[0].state if rows else "no summary"


@click.command()
@click.argument("clone", type=click.Path(exists=True, path_type=Path))
@click.argument("home", type=click.Path(exists=True, path_type=Path))
@click.argument("package")
@click.option("--lost", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--living", default=200, show_default=True, help="How many names that still exist to ask for.")
@click.option("--seed", default=1)
def main(clone: Path, home: Path, package: str, lost: Path, living: int, seed: int) -> None:
    rows = [line.split("\t")[:2] for line in lost.read_text().splitlines()]
    names = living_names(clone, package) if living else []
    names = random.Random(seed).sample(names, min(living, len(names)))
    right = wrong = 0
    seconds = []
    with History(home, "whoosh") as history:
        for name, commit in rows:
            began = time.process_time()
            text = first_lines(history, name)
            seconds.append(time.process_time() - began)
            is_right, is_wrong = commit[:10] in text, _state(history, name) == State.PRESENT
            right, wrong = right + is_right, wrong + is_wrong
            if is_wrong or not is_right:
                click.echo(f"--- {name} was lost in {commit[:10]}\n{text}", err=True)
        states = [_state(history, name) for name in names]
    for name, state in zip(names, states, strict=True):
        if state in _GONE or state == "no summary":
            click.echo(f"--- {name} exists: {state}", err=True)
    click.echo(f"{len(rows)} lost names: {right} with the right commit, {wrong} called present")
    counts = ", ".join(f"{states.count(state)} {state}" for state in sorted(set(states)))
    click.echo(f"{len(names)} that exist: {counts}")
    click.echo(f"CPU for a lost name: median {statistics.median(seconds):.3f} s, most {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
