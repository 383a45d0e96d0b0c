"""Measures the declarations that dsearch finds, against real parsers.

python -m bench.declarations CLONE [--files 400] [--commits 300] [--show 20]

Whole files: a seeded sample of the Python files, Java files and C or C++ headers at HEAD that are not tests.
Python is compared with `ast`, the others with Universal Ctags (`ctags`). A declaration is right when its
name, its classes and its namespaces all agree. Each such full name counts once in a file. Left out of the
parsers' answers is what dsearch does not mean to find: anything inside a function, include guards, operators,
destructors, and calls of macros, which Ctags takes for functions.

Hunks: the same kinds of file in a seeded sample of commits. What is found on the changed lines, from the
hunks alone, is compared by line and name with what dsearch finds on those lines in the whole file. Of those
that agree, the ones with a hidden or wrong scope are counted, and so are names missing from the candidates.
"""

import ast
import json
import random
import re
import subprocess
import tempfile
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from bench.gitbox import git
from indexer.code.declarations import (
    HIDDEN,
    Declaration,
    Kind,
    candidate_names,
    declarations_in_file,
    find_declarations,
)
from indexer.code.languages import is_test

FullName = tuple[str, ...]
_LANGUAGES = {".py": "Python", ".java": "Java", ".h": "Headers", ".hh": "Headers", ".hpp": "Headers"}
_CTAGS = ("ctags", "--output-format=json", "--fields=+nKZt", "--kinds-C++=+p+x", "--kinds-Java=-p", "-f", "-")
_FUNCTIONS = ("function", "prototype", "method")


class Score:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.examples: dict[str, list[str]] = defaultdict(list)

    def note(self, outcome: str, path: str, items: Iterable[object]) -> None:
        for item in items:
            self.counts[outcome] += 1
            if outcome != "right":
                self.examples[outcome].append(f"{path} {item}")

    def show(self, title: str, examples: int) -> None:
        right, extra, missed = (self.counts[outcome] for outcome in ("right", "extra", "missed"))
        precision, recall = right / max(1, right + extra), right / max(1, right + missed)
        counts = ", ".join(f"{count} {outcome}" for outcome, count in sorted(self.counts.items()))
        click.echo(f"{title}: precision {precision:.1%}, recall {recall:.1%} ({counts})")
        for outcome, found in self.examples.items():
            for example in random.Random(0).sample(found, min(examples, len(found))):
                click.echo(f"  {outcome}: {example}")


def _language(path: str) -> str | None:
    return None if is_test(path) else _LANGUAGES.get(Path(path).suffix)


def names_by_ast(node: ast.AST, scope: FullName = ()) -> Iterator[FullName]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            yield (*scope, child.name)
        elif isinstance(child, ast.ClassDef):
            yield (*scope, child.name)
            yield from names_by_ast(child, (*scope, child.name))
        elif isinstance(child, ast.Assign | ast.AnnAssign):
            for target in child.targets if isinstance(child, ast.Assign) else [child.target]:
                parts = target.elts if isinstance(target, ast.Tuple) else [target]
                yield from ((*scope, part.id) for part in parts if isinstance(part, ast.Name))
        elif isinstance(child, ast.Import | ast.ImportFrom) and not scope:
            bound = (alias.asname or alias.name.partition(".")[0] for alias in child.names)
            yield from ((name,) for name in bound if name != "*")
        elif isinstance(child, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            yield from names_by_ast(child, scope)


def names_by_ctags(path: str, text: str) -> Iterator[FullName]:
    with tempfile.NamedTemporaryFile("w", suffix=Path(path).suffix) as file:
        file.write(text)
        file.flush()
        language = "--language-force=" + ("Java" if path.endswith(".java") else "C++")
        output = subprocess.run([*_CTAGS, language, file.name], capture_output=True, check=True).stdout
    tags = [json.loads(line) for line in output.splitlines()]
    functions = {_full_name(tag) for tag in tags if tag["kind"] in _FUNCTIONS}
    # `typedef struct { ... } Gear;` names the scope of its members.
    typedefs = {
        re.split(":+", tag.get("typeref", ""))[-1]: tag["name"] for tag in tags if tag["kind"] == "typedef"
    }
    for tag in tags:
        name = _full_name(tag)
        is_local = any(name[:depth] in functions for depth in range(1, len(name)))
        if not is_local and _is_meant(tag, text):
            parts = (typedefs.get(part, "") if part.startswith("__anon") else part for part in name)
            yield tuple(filter(None, parts))


def _full_name(tag: dict[str, Any]) -> FullName:
    return (*re.findall(r"\w+", tag.get("scope", "")), tag["name"])


def _is_meant(tag: dict[str, Any], text: str) -> bool:
    name = tag["name"]
    if tag["kind"] == "macro":
        return not re.search(rf"#ifndef {name}\s+#define {name}\s*\n", text)
    is_macro_call = tag["kind"] in _FUNCTIONS and name.isupper() and "_" in name and "typeref" not in tag
    return not is_macro_call and not re.match(r"__anon|~|operator\b", name)


def score_file(score: Score, path: str, text: str) -> None:
    try:
        expected = set(names_by_ast(ast.parse(text)) if path.endswith(".py") else names_by_ctags(path, text))
    except SyntaxError:
        score.note("unparsed", path, [""])
        return
    lines = text.split("\n")
    found = {(*d.namespace, *d.scope, d.name): d.line for d in declarations_in_file(path, lines)}
    score.note("right", path, expected & found.keys())
    score.note("missed", path, sorted(expected - found.keys()))
    score.note("extra", path, [(name, lines[at]) for name, at in found.items() if name not in expected])


def score_hunks(score: Score, path: str, hunks: str, side: str, text: str) -> None:
    lines, whole = hunks.split("\n"), text.split("\n")
    in_file = _changed_line_numbers(lines, side)
    changed = set(in_file.values())
    expected = {(d.line, d.name): d for d in declarations_in_file(path, whole) if d.line in changed}
    found = {(in_file[d.line], d.name): d for d in find_declarations(path, lines, side) if d.line in in_file}
    both = sorted(expected.keys() & found.keys())
    score.note("right", path, both)
    score.note("missed", path, [(at, whole[at]) for at, name in expected if (at, name) not in found])
    score.note("extra", path, [(at, whole[at]) for at, name in found if (at, name) not in expected])
    for key in both:
        if fault := _scope_fault(found[key], expected[key]):
            score.note(fault, path, [(found[key], expected[key].namespace, expected[key].scope)])
    candidates = {name for name, _ in candidate_names(path, hunks)}
    lacking = [d for d in found.values() if d.name not in candidates and d.kind != Kind.CONSTRUCTOR]
    score.note("not candidates", path, lacking)


def _scope_fault(found: Declaration, expected: Declaration) -> str | None:
    remaining = iter(expected.namespace)
    if not all(name in remaining for name in found.namespace):
        return "wrong namespace"
    if found.scope == expected.scope:
        return None
    pattern = "".join(".*" if part == HIDDEN else f"/{part}" for part in found.scope)
    fits = re.fullmatch(pattern, "".join(f"/{part}" for part in expected.scope))
    return "hidden scope" if fits else "wrong scope"


def _changed_line_numbers(lines: list[str], side: str) -> dict[int, int]:
    """For each changed line of that side, its index in the file."""
    numbers, next_line = {}, 0
    for at, line in enumerate(lines):
        if line.startswith("@@"):
            next_line = int(re.findall(rf" [{side}](\d+)", line)[0]) - 1
        elif line[:1] in (side, " "):
            if line[0] == side:
                numbers[at] = next_line
            next_line += 1
    return numbers


def modified_files(clone: Path, commit: str) -> Iterator[tuple[str, str]]:
    """(path, hunks). Added and deleted files are whole files, which would flatter the result."""
    diff = git(clone, "diff-tree", "-p", "--diff-filter=M", commit, "--", *(f"*{end}" for end in _LANGUAGES))
    for part in diff.split("\ndiff --git ")[1:]:
        if found := re.search(r"^\+\+\+ b/(\S+)\n", part, re.MULTILINE):
            yield found[1], part[found.end() :]


@click.command(help=__doc__)
@click.argument("clone", type=click.Path(exists=True, path_type=Path))
@click.option("--files", default=400, help="Whole files for each language.")
@click.option("--commits", default=300, help="Commits to take hunks from, at most 5 files of each.")
@click.option("--show", default=0, help="Examples of each kind of fault.")
def main(clone: Path, files: int, commits: int, show: int) -> None:
    warnings.simplefilter("ignore")  # of odd escapes in the parsed files
    draw = random.Random(0)
    scores: dict[str, Score] = defaultdict(Score)
    paths = git(clone, "ls-tree", "-rz", "--name-only", "HEAD").split("\0")
    for language in dict.fromkeys(_LANGUAGES.values()):
        own = [path for path in paths if _language(path) == language]
        for path in draw.sample(own, min(files, len(own))):
            score_file(scores[f"{language}, whole files"], path, git(clone, "show", f"HEAD:{path}"))
    history = git(clone, "rev-list", "--no-merges", "HEAD").split()
    for commit in draw.sample(history, min(commits, len(history))):
        modified = [(path, hunks) for path, hunks in modified_files(clone, commit) if _language(path)]
        for path, hunks in modified[:5]:
            for side, revision in (("-", f"{commit}^"), ("+", commit)):
                text = git(clone, "show", f"{revision}:{path}")
                score_hunks(scores[f"{_language(path)}, hunks"], path, hunks, side, text)
    for title, score in scores.items():
        score.show(title, show)


if __name__ == "__main__":
    main()
