"""The code stays where docs/architecture.md says it is."""

import ast
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MODULES = {
    path.relative_to(ROOT): ast.parse(path.read_text())
    for package in ("crawler", "indexer", "search")
    for path in (ROOT / package).rglob("*.py")
}
INSIDES_OF_INDEXER = tuple(
    f"indexer.{path.parent.name}" for path in ROOT.glob("indexer/*/__init__.py") if path.parent.name != "fill"
)


def imports_below(folder):
    return {
        (str(path), f"{node.module}.{alias.name}")
        for path, tree in MODULES.items()
        if path.is_relative_to(folder)
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("indexer", ("crawler", "search", "click")),
        ("crawler", ("search", "click")),
        ("crawler/pipeline.py", ("crawler.spiders",)),
        ("crawler/fetch", ("crawler.spiders",)),
        ("search/present", ("search.cli", "search.web")),
        ("search/cli", INSIDES_OF_INDEXER),
        ("search/web", (*INSIDES_OF_INDEXER, "search.cli")),
    ],
)
def test_imports_point_one_way(folder, forbidden):
    assert [found for found in imports_below(folder) if found[1].startswith(forbidden)] == []


def test_no_two_classes_share_a_public_name():
    names = Counter(
        node.name for tree in MODULES.values() for node in tree.body if isinstance(node, ast.ClassDef)
    )
    assert [name for name, uses in names.items() if uses > 1 and not name.startswith("_")] == []


def test_each_module_says_what_it_is_for_and_each_folder_is_in_the_manual():
    assert [path for path, tree in MODULES.items() if not ast.get_docstring(tree)] == []
    tree = (ROOT / "docs/architecture.md").read_text().split("```")[1]
    assert {path.parent.name for path in MODULES if f"{path.parent.name}/ " not in tree} == set()
