"""The manual stays true."""

import re
import shlex
from pathlib import Path

import click
import pytest

from search import Record
from search.cli import main

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "widgets.mbox"


@pytest.mark.parametrize("name", main.list_commands(click.Context(main)))
def test_each_command_is_in_the_readme_and_has_an_example_in_its_help(dsearch, name):
    assert f"dsearch {name}" in (ROOT / "README.md").read_text()
    assert re.search(rf"Examples?:\n(?: +dsearch .*\n)*? +dsearch {name}\b", dsearch(name, "--help").stdout)


def test_each_column_is_explained():
    assert [
        name for name in Record._fields if f"`{name}`" not in (ROOT / "docs/records.md").read_text()
    ] == []


def test_the_example_queries_find_something(dsearch):
    dsearch("import", EXAMPLE)
    queries = re.findall(
        r"^\|[^|]+\| `dsearch ((?!HASH).+?)` \|", (ROOT / "docs/searching.md").read_text(), re.M
    )
    assert len(queries) == 6
    for query in queries:
        assert dsearch.records(*shlex.split(query.replace("\\|", "|")))


def test_the_api_example_runs(dsearch, capsys):
    dsearch("import", EXAMPLE)
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.S)[1], {})
    printed = capsys.readouterr().out
    assert printed.startswith("removed Call the ratio what it is reduction\n")
    assert "symbol widgets::Gearbox::reduction added" in printed
