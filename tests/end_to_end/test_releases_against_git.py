"""Releases and ranges equal git's, from replayed pushes and after a fill."""

import random

import pytest

from bench.pushes import Replay, releases_by_git
from tests.support.command import Command
from tests.support.repository import Repository


def make_history(folder, seed):
    """Releases on the main line and on branches, merged features, and tags that are no releases."""
    made, chance = Repository(folder), random.Random(seed)

    def work(commits):
        for _ in range(commits):
            made.write(f"f{chance.getrandbits(32)}.txt", "x\n")
            made.commit()

    for minor in (8, 9, 10, 11):
        work(chance.randint(1, 3))
        made.git("checkout", "-b", f"feature{minor}")
        work(2)
        made.git("checkout", "main")
        work(chance.randint(0, 2))
        made.git("merge", "--no-ff", f"feature{minor}")
        made.git("tag", f"v1.{minor}.0-rc1")
        if chance.random() < 0.5:
            made.git("checkout", "-b", f"1.{minor}.x")
        work(1)
        made.git("tag", *(["-m", "Release"] if minor % 2 else []), f"v1.{minor}.0")
        made.git("checkout", "main")
    work(2)
    return made


def releases(dsearch):
    return {row["commit"]: row["release"] for row in dsearch.records("--author", "Ada")}


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_mail_is_never_wrong_and_a_fill_is_exact(tmp_path, seed):
    made, dsearch = make_history(tmp_path / "clone", seed), Command(tmp_path / "home")
    mails = list(Replay(made.folder, seed).mails())
    random.Random(seed).shuffle(mails)
    dsearch.load(*mails[::2])
    dsearch.load(*mails[1::2])
    by_git = releases_by_git(made.folder)
    said = releases(dsearch)
    assert [commit for commit, release in said.items() if release not in (None, by_git.get(commit))] == []
    assert sum(release == by_git.get(commit) for commit, release in said.items()) >= 0.7 * len(said)
    dsearch("fill", made.folder)
    assert releases(dsearch) == {commit: by_git.get(commit) for commit in said}
    for span in ("v1.8.0..v1.10.0", "v1.9.0-rc1..v1.9.0", "v1.10.0..main"):
        with_files = made.git("rev-list", "--no-merges", span).split()
        added = dsearch.records("x", "--since", span.split("..")[0], *until(span))
        assert {row["commit"] for row in added} >= set(with_files)
        assert span.endswith("main") or {row["commit"] for row in added} == set(with_files)
    dsearch("verify")


def until(span):
    end = span.split("..")[1]
    return () if end == "main" else ("--until", end)


def test_fill_all_starts_from_nothing_and_mail_then_joins_it(tmp_path, new_index):
    made, dsearch = make_history(tmp_path / "project", 1), Command(tmp_path / "home", new_index())
    on_main = made.git("rev-list", "main").split()
    assert (
        f"Added {len(on_main)} commits from the clone, to the repository project."
        in dsearch("fill", "--all", made.folder).stderr
    )
    by_git = releases_by_git(made.folder)
    assert releases(dsearch) == {commit: by_git.get(commit) for commit in on_main}
    assert "(from the clone)" in dsearch("show", on_main[0]).stdout
    assert "Added 0 commits" in dsearch("fill", "--all", made.folder).stderr
    dsearch.load(*Replay(made.folder, 1).mails())
    rows = [row for row in dsearch.records("--author", "Ada") if row["commit"] in on_main]
    assert {row["from_clone"] for row in rows} == {False}
    assert len({row["commit"] for row in rows}) == len(on_main)
    dsearch("verify")
