"""Times the answers about qualified names and releases beside git and griffe, as whole processes.

HOME holds the clone's history with its tags, as after `fill --all`. PACKAGE is a Python package's name.
"""

import random
import shutil
from pathlib import Path

import click

from bench.bodies import functions
from bench.timing import DSEARCH, Command, Timing, heading, ratio, row, run_once, time_command

_FUNCTIONS = 9


@click.command()
@click.argument("clone", type=click.Path(exists=True, path_type=Path, resolve_path=True))
@click.argument("home", type=click.Path(exists=True, path_type=Path))
@click.argument("package")
@click.option(
    "--release", metavar="OLD..NEW", help="Also time its notes, beside griffe if that is installed."
)
def main(clone: Path, home: Path, package: str, release: str | None) -> None:
    dsearch: Command = [DSEARCH, "--home", home]
    git: Command = ["git", "-C", clone, "log", "--oneline"]
    drawn = random.Random(1).sample(functions(clone, package), _FUNCTIONS)
    heading("Names and releases", "Work", "dsearch", "Peer", "Its time", "Times as fast")
    names = [[*dsearch, name] for name, *_ in drawn]
    pickaxes = [[*git, f"-S{name.rpartition('.')[2]}"] for name, *_ in drawn[:3]]
    _compare("A dotted name, with its summary", _middle(names, 3), "git log -S", _middle(pickaxes, 1))
    lines = [[*git, "-s", f"-L{first},{last}:{path}"] for _, path, first, last in drawn]
    _compare("`--body`", _middle([[*name, "--body"] for name in names], 3), "git log -L", _middle(lines, 3))
    if not release:
        return
    ours = time_command([*dsearch, "changes", release], 3)
    if not shutil.which("griffe"):
        row(f"`changes {release}`", ours, "", "", "")
        return
    old, _, new = release.partition("..")
    folder = drawn[0][1].partition(f"{package}/")[0]
    check = ["griffe", "check", package, "--search", folder or ".", "--against", old, "--base-ref", new]
    _compare(f"`changes {release}`", ours, "griffe check", run_once(["env", "--chdir", clone, *check]))


def _middle(commands: list[list[str | Path]], runs: int) -> Timing:
    return sorted(time_command(command, runs) for command in commands)[len(commands) // 2]


def _compare(work: str, ours: Timing, peer: str, theirs: Timing) -> None:
    row(work, ours, peer, theirs, ratio(theirs.seconds, ours.seconds))


if __name__ == "__main__":
    main()
