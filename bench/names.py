"""Times the answers about qualified names and releases beside git and griffe, as whole processes."""

import random
import shutil

from bench.bodies import functions
from bench.suite import Suite
from bench.timing import Command, beside_peer, dsearch, heading, middle, ratio, row, run_once, time_command

_FUNCTIONS = 9


def time_names(suite: Suite, package: str) -> None:
    """`package` is a Python package's name."""
    drawn = random.Random(1).sample(functions(suite.clone, package), _FUNCTIONS)
    names = [name for name, *_ in drawn]
    git: Command = ["git", "-C", suite.clone, "log", "--oneline"]
    heading("Qualified names", "Work", "dsearch", "Peer", "Its time", "Times as fast")
    ours = middle(time_command(dsearch(suite.home, name), 5) for name in names)
    theirs = middle(run_once(suite.git_log(name.rpartition(".")[2])) for name in names[:3])
    beside_peer("A dotted name, with its summary", ours, "git log -S", theirs)
    bodies = [
        middle(time_command(dsearch(corpus.home, name, "--body"), 5) for name in names)
        for corpus in suite.corpora
    ]
    theirs = middle(
        time_command([*git, "-s", f"-L{first},{last}:{path}"], 5) for _, path, first, last in drawn
    )
    beside_peer("`--body`", bodies[0], "git log -L", theirs)
    for large in bodies[1:]:
        row(
            "`--body` in ten times the mail",
            large,
            "the mail once",
            bodies[0],
            ratio(bodies[0].seconds, large.seconds),
        )


def time_release(suite: Suite, release: str, package: str | None) -> None:
    """After `Suite.commands`. Griffe needs a clone with a work tree."""
    heading("Release notes", "Work", "dsearch", "Peer", "Its time", "Times as fast")
    notes = dsearch(suite.filled, "changes", release)
    ours = time_command(notes, 3)
    if not package or not shutil.which("griffe"):
        row(f"`changes {release}`", ours, "", "", "")
        return
    old, _, new = release.partition("..")
    folder = functions(suite.clone, package)[0][1].partition(f"{package}/")[0]
    check = ["griffe", "check", package, "--search", folder or ".", "--against", old, "--base-ref", new]
    theirs = time_command(["env", "--chdir", suite.clone, *check], 3)
    beside_peer(f"`changes {release}`", ours, "griffe check", theirs)
    beside_peer(
        "The same for Python alone", time_command([*notes, "--path", "*.py"], 3), "griffe check", theirs
    )
