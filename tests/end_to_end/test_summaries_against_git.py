"""Summaries and `--body` agree with git, on random histories of a Python package."""

import ast
import random

import pytest

from bench.gitbox import history_as_mails
from search import History, Query
from tests.support.repository import Repository

FILLER = "".join(f"row {number}\n" for number in range(10_050))  # pushes later diffs past the mailer's cut


class Package:
    """Each module is a dictionary from a function's name to the lines of its body."""

    def __init__(self, folder, seed):
        self.repository = Repository(folder)
        self.random = random.Random(seed)
        self.modules, self.dropped, self.count = {}, [], 0
        for _ in range(4):
            self.modules[self.fresh("module")] = {self.fresh("function"): self.body() for _ in range(5)}
        self.commit("Start")

    def fresh(self, kind):
        self.count += 1
        return f"{kind}_{self.count}"

    def body(self):
        return [f"{self.fresh('step')}(value)" for _ in range(6)]

    def commit(self, title):
        for path in self.repository.folder.glob("pkg/*.py"):
            path.unlink()
        self.repository.write("pkg/__init__.py", '"""A package."""\n')
        for module, functions in self.modules.items():
            texts = ("\n    ".join([f"def {name}(value):", *body]) for name, body in functions.items())
            self.repository.write(f"pkg/{module}.py", "\n\n\n".join(["import math", *texts]) + "\n")
        return self.repository.commit(title)

    def some_function(self):
        module = self.random.choice([name for name, functions in self.modules.items() if functions])
        return module, self.random.choice(list(self.modules[module]))

    def add(self):
        self.random.choice(list(self.modules.values()))[self.fresh("function")] = self.body()

    def edit(self):
        module, name = self.some_function()
        self.modules[module][name].insert(self.random.randrange(1, 6), f"{self.fresh('step')}(value)")

    def remove(self):
        module, name = self.some_function()
        self.dropped.append((module, name, self.modules[module].pop(name)))

    def bring_back(self):
        self.remove()
        self.commit("Remove for a while")
        module, name, body = self.dropped.pop()
        self.modules[module][name] = body

    def rename(self):
        module, name = self.some_function()
        new_name = self.fresh("function")
        self.modules[module] = {new_name if n == name else n: b for n, b in self.modules[module].items()}

    def move(self):
        module, name = self.some_function()
        other = self.random.choice([other for other in self.modules if other != module])
        self.modules[other][name] = self.modules[module].pop(name)

    def rename_module(self):
        self.modules[self.fresh("module")] = self.modules.pop(self.random.choice(list(self.modules)))

    def mention_the_dropped(self):
        names = [name for _, name, _ in self.dropped]
        self.repository.write("NEWS.md", "".join(f"def {name}(value):\n" for name in names))
        self.repository.write("tests/test_old.py", "".join(f"def {name}(): pass\n" for name in names))

    def remove_in_a_cut_mail(self):
        self.repository.write(f"data/{self.fresh('table')}.txt", FILLER.replace("row", self.fresh("row")))
        self.remove()

    def grow(self):
        steps = [self.add, self.edit, self.edit, self.edit, self.remove, self.rename, self.move] * 3
        steps += [
            self.bring_back,
            self.rename_module,
            self.mention_the_dropped,
            self.remove_in_a_cut_mail,
        ] * 2
        self.random.shuffle(steps)
        for step in steps:
            step()
            self.commit(step.__name__)

    def mails_of_an_unmerged_branch(self):
        self.repository.git("switch", "--create", "feature")
        self.modules.popitem()
        self.commit("Try without a module")
        mails = list(history_as_mails(self.repository.folder, "feature", "widgets"))[-1:]
        self.repository.git("switch", "main")
        return mails


def functions_at(repository, commit):
    """Each dotted name, with its path and its first and last line."""
    found = {}
    for path in repository.git("ls-tree", "-r", "--name-only", commit, "pkg").split():
        for node in ast.parse(repository.git("show", f"{commit}:{path}")).body:
            if isinstance(node, ast.FunctionDef):
                name = f"{path.removesuffix('.py').replace('/', '.')}.{node.name}"
                found[name] = path, node.lineno, node.end_lineno
    return found


def lives(repository):
    """For each name that main ever had, the commits that last added it and that ended it, if one did."""
    added, ended, before = {}, {}, {}
    for commit in repository.git("rev-list", "--reverse", "main").split():
        now = functions_at(repository, commit)
        for name in now.keys() - before.keys():
            added[name], ended[name] = commit, None
        ended |= dict.fromkeys(before.keys() - now.keys(), commit)
        before = now
    return {name: (added[name], ended[name]) for name in added}


@pytest.fixture(scope="module", params=[1, 2, 3])
def project(request, tmp_path_factory):
    package = Package(tmp_path_factory.mktemp("project") / "widgets", request.param)
    package.grow()
    mails = [*history_as_mails(package.repository.folder, "main", "widgets")]
    mails += package.mails_of_an_unmerged_branch()
    return package.repository, mails, lives(package.repository)


def test_cut_mail_gives_the_right_state_or_unknown(dsearch, project):
    _, mails, truth = project
    dsearch.load(*mails)
    with History(dsearch.home) as history:
        rows = {name: history.summary(name)[0] for name in truth}
    known = {name: row for name, row in rows.items() if row.state != "unknown"}
    assert len(rows) / 2 < len(known) < len(rows)
    assert {name: row.commit for name, row in known.items()} == {name: truth[name][1] for name in known}


def test_after_fill_each_name_has_the_commits_that_git_has(dsearch, project, new_index):
    repository, mails, truth = project
    dsearch.index = new_index()
    dsearch.load(*mails)
    dsearch("fill", repository.folder)
    with History(dsearch.home, dsearch.index) as history:
        rows = {name: history.summary(name)[0] for name in truth}
    assert {name: (row.added_commit, row.commit) for name, row in rows.items()} == truth
    assert {row.state for row in rows.values()} == {"present", "removed", "moved"}
    for row in rows.values():
        if row.state == "moved":
            assert row.replaced_by in truth


def test_a_body_has_the_commits_of_git_log(dsearch, project):
    repository, mails, _ = project
    dsearch.load(*mails)
    dsearch("fill", repository.folder)
    with History(dsearch.home) as history:
        for name, (path, first, last) in functions_at(repository, "main").items():
            by_git = repository.git("log", "-s", "--format=%H", f"-L{first},{last}:{path}", "main").split()
            found = {record.commit for record in history.search(Query(name, body=True)).records()}
            # Git stops where a function came back. dsearch goes on to its earlier life.
            came_back = repository.git("log", "-1", "--format=%s", by_git[-1]) == "bring_back"
            assert found > set(by_git) if came_back else found == set(by_git), name
