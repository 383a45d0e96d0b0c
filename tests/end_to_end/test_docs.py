"""The manual stays true."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import click
import pytest

from search import Record, Summary
from search.cli import main
from tests.support.command import EXECUTABLE

ROOT = Path(__file__).parents[2]
EXAMPLES = sorted((ROOT / "examples").glob("*.mbox"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def on_screen(dsearch, arguments):
    """What the command prints in a clone, with stdout and stderr in the order that a reader sees."""
    with dsearch.start(
        *shlex.split(arguments), cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        printed, _ = process.communicate(timeout=120)
    assert process.returncode == 0, printed
    return re.sub(r" +$", "", printed, flags=re.M).rstrip("\n")


def anchors(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
    headings = re.findall(r"^#+ (.+)", prose, re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", main.list_commands(click.Context(main)))
def test_each_command_is_in_the_readme_and_has_an_example_in_its_help(dsearch, name):
    assert f"dsearch {name}" in (ROOT / "README.md").read_text()
    assert re.search(rf"Examples?:\n(?: +dsearch .*\n)*? +dsearch {name}\b", dsearch(name, "--help").stdout)


@pytest.mark.parametrize(("row", "page"), [(Record, "docs/records.md"), (Summary, "docs/summary.md")])
def test_each_column_is_explained(row, page):
    assert [name for name in row._fields if f"`{name}`" not in (ROOT / page).read_text()] == []


def test_the_example_queries_find_something(dsearch):
    dsearch("import", *EXAMPLES)
    queries = re.findall(
        r"^\|[^|]+\| `dsearch ((?!HASH).+?)` \|", (ROOT / "docs/searching.md").read_text(), re.M
    )
    assert len(queries) == 8
    for query in queries:
        assert dsearch.records(*shlex.split(query.replace("\\|", "|")))


def test_the_api_example_runs(dsearch, capsys):
    dsearch("import", *EXAMPLES)
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.S)[1], {})
    printed = capsys.readouterr().out
    assert printed.startswith("removed Call the ratio what it is reduction\n")
    assert "symbol widgets::Gearbox::reduction added" in printed


def test_the_guide_shows_what_its_commands_print(dsearch):
    guide = (ROOT / "docs/guide.md").read_text()
    examples = re.findall(r"^```console\n\$ dsearch ([^\n]+)\n(.*?)\n```$", guide, re.M | re.S)
    assert len(examples) == guide.count("\n$ ") > 0
    for arguments, shown in examples:
        assert on_screen(dsearch, arguments) == shown, arguments


def test_the_demo_gives_a_summary_with_a_release(dsearch):
    load, ask = re.findall(r"/dsearch --home \.demo (.+)", (ROOT / "Makefile").read_text())
    assert on_screen(dsearch, load).endswith(" 0 not understood.")
    assert on_screen(dsearch, ask).startswith(
        "widgets.gears.make_gearbox is widgets.gears.build_gearbox since v2.0.0.\n"
    )


def test_the_line_for_shell_completion_works(dsearch):
    (line,) = re.findall(r"^eval .*bash_source.*", (ROOT / "docs/searching.md").read_text(), re.M)
    press_tab = 'COMP_WORDS=(dsearch cha); COMP_CWORD=1; _dsearch_completion dsearch; echo "${COMPREPLY[@]}"'
    path = f"{EXECUTABLE.parent}{os.pathsep}{os.environ['PATH']}"
    printed = subprocess.check_output(
        ["bash", "-c", f"{line}\n{press_tab}"], env={**dsearch.environment, "PATH": path}, text=True
    )
    assert printed == "changes\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
