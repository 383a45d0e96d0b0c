"""On a generated history, counts equal those of `git log -p` and nothing of `git log -S` is hidden."""

import random

from bench.against_git import disagreements
from tests.support.repository import Repository

NAMES = ["a.py", "src/b.cc", "src/c d.h", "docs/menü.md", "notes.txt", "x/" + "long_folder/" * 8 + "e.rs"]
SHAPES = [
    "{}({}, {})",
    "    {} = {}.{}",
    "-- {}::{} {}",
    "++{}; {} {}\r",
    "def {}({}, {}):",
    r"{}\n{}\t{}",
    "@@ {} {} {}",
    "diff --git {} {} {}",
    "",
]


def edit_at_random(repository, draw, words):
    path = repository.folder / draw.choice(NAMES)
    lines = path.read_bytes().decode().split("\n") if path.exists() else []
    for _ in range(draw.randint(1, 6)):
        at = draw.randint(0, len(lines))
        fresh = [draw.choice(SHAPES).format(*draw.choices(words, k=3)) for _ in range(draw.randint(0, 5))]
        lines[at : at + draw.randint(0, 2)] = fresh + draw.sample(lines, min(len(lines), draw.randint(0, 1)))
    repository.write(path, "\n".join(lines))


def test_200_identifiers_agree_with_git(tmp_path):
    draw = random.Random(7)
    words = [f"{draw.choice(['gear', 'Gear', '_cog', 'AXLE'])}{number}" for number in range(250)]
    repository = Repository(tmp_path / "repository")
    for step in range(60):
        edit_at_random(repository, draw, words)
        present = [name for name in NAMES if (repository.folder / name).exists()]
        if step % 10 == 4:
            (repository.folder / draw.choice(present)).rename(repository.folder / f"renamed{step}.py")
        elif step % 10 == 7:
            (repository.folder / draw.choice(present)).unlink()
        repository.commit()
        if step % 10 == 9:
            repository.git("checkout", "-b", f"side{step}", "HEAD~")
            edit_at_random(repository, draw, words)
            repository.commit()
            repository.git("checkout", "main")
            repository.git("merge", "--no-commit", f"side{step}", check=False)
            edit_at_random(repository, draw, words)
            repository.commit("Merge")
    assert repository.git("rev-list", "--merges", "--count", "HEAD") == "6"
    assert list(disagreements(repository.folder, "HEAD", 200)) == []
