"""The manual stays true."""

import re
import shlex
from pathlib import Path

import click
import pytest

from search import Record, Summary
from search.cli import main

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "widgets.mbox"


@pytest.mark.parametrize("name", main.list_commands(click.Context(main)))
def test_each_command_is_in_the_readme_and_has_an_example_in_its_help(dsearch, name):
    assert f"dsearch {name}" in (ROOT / "README.md").read_text()
    assert re.search(rf"Examples?:\n(?: +dsearch .*\n)*? +dsearch {name}\b", dsearch(name, "--help").stdout)


@pytest.mark.parametrize(("row", "page"), [(Record, "docs/records.md"), (Summary, "docs/summary.md")])
def test_each_column_is_explained(row, page):
    assert [name for name in row._fields if f"`{name}`" not in (ROOT / page).read_text()] == []


def test_the_example_queries_find_something(dsearch):
    dsearch("import", EXAMPLE)
    queries = re.findall(
        r"^\|[^|]+\| `dsearch ((?!HASH).+?)` \|", (ROOT / "docs/searching.md").read_text(), re.M
    )
    assert len(queries) == 8
    for query in queries:
        assert dsearch.records(*shlex.split(query.replace("\\|", "|")))


def test_the_api_example_runs(dsearch, capsys):
    dsearch("import", EXAMPLE)
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.S)[1], {})
    printed = capsys.readouterr().out
    assert printed.startswith("removed Call the ratio what it is reduction\n")
    assert "symbol widgets::Gearbox::reduction added" in printed
