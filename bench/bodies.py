"""Checks `--body` against `git log -L`, on a data folder that holds the clone's history.

python -m bench.bodies CLONE HOME PACKAGE
"""

import ast
import random
import statistics
import time
from pathlib import Path

import click

from bench.gitbox import git
from bench.summaries import python_definitions, source_files
from search import History, Query


def functions(clone: Path, package: str) -> list[tuple[str, str, int, int]]:
    """Each one's dotted name, path, first line and last line, where the name is defined once."""
    found: dict[str, list[tuple[str, str, int, int]]] = {}
    for module, path in source_files(clone, package):
        for name, node in (
            python_definitions(git(clone, "show", f"HEAD:{path}")) if path.endswith(".py") else ()
        ):
            if isinstance(node, ast.FunctionDef):
                place = (f"{module}.{name}", path, node.lineno, node.end_lineno or node.lineno)
                found.setdefault(place[0], []).append(place)
    return sorted(places[0] for places in found.values() if len(places) == 1)


@click.command()
@click.argument("clone", type=click.Path(exists=True, path_type=Path))
@click.argument("home", type=click.Path(exists=True, path_type=Path))
@click.argument("package")
@click.option("--functions", "how_many", default=100, show_default=True)
@click.option("--seed", default=1)
def main(clone: Path, home: Path, package: str, how_many: int, seed: int) -> None:
    wanted = found = extra = 0
    ours, theirs = [], []
    with History(home, "whoosh") as history:
        for name, path, first, last in random.Random(seed).sample(functions(clone, package), how_many):
            began = time.perf_counter()
            by_git = set(git(clone, "log", "-s", "--format=%H", f"-L{first},{last}:{path}", "HEAD").split())
            theirs.append(time.perf_counter() - began)
            began = time.perf_counter()
            records = history.search(Query(name, body=True)).records()
            by_mail = {record.commit for record in records if record.declared}
            ours.append(time.perf_counter() - began)
            wanted += len(by_git)
            found += len(by_git & by_mail)
            extra += len(by_mail - by_git)
            if by_git != by_mail:
                missed, more = (
                    [digits[:10] for digits in side] for side in (by_git - by_mail, by_mail - by_git)
                )
                click.echo(f"{name}: missed {missed}, more {more}", err=True)
    click.echo(
        f"git log -L gives {wanted} commits; found {found / wanted:.1%}, and {extra / wanted:.1%} more"
    )
    click.echo(
        f"Median: {statistics.median(ours):.3f} s with the index open, git {statistics.median(theirs):.3f} s"
    )


if __name__ == "__main__":
    main()
