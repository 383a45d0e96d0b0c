"""Options that mean the same on every command."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from indexer.location import IndexAddress, find_home, find_index
from search.verdicts.rule import Verdict


class _Choice(click.Choice[str]):
    """Letter case and blanks around the value do not count."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return str(choice).strip().lower()


def _all_of[Function: Callable[..., Any]](*options: Callable[[Any], Any]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def _remember(ctx: click.Context, option: click.Parameter, value: str | None) -> None:
    """These options may stand before or after the command's name."""
    if value:
        ctx.meta[option.opts[0]] = value


DATA_OPTIONS = {
    "--home": ("DIR", "Data folder. Default: $DSEARCH_HOME, else the user data folder."),
    "--index": ("URL", "An OpenSearch index, https://HOST:9200/NAME. Default: $DSEARCH_INDEX, else whoosh."),
    "--index-ca": ("FILE", "The private CA that signed its certificate. Default: $DSEARCH_INDEX_CA."),
}
data_options = _all_of(
    *(
        click.option(name, metavar=metavar, help=text, expose_value=False, callback=_remember)
        for name, (metavar, text) in DATA_OPTIONS.items()
    )
)
quiet_option = click.option("-q", "--quiet", is_flag=True, help="Print only watches' new matches and errors.")
csv_option = click.option(
    "--csv",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="After the crawl, replace FILE with an export of every changed file.",
)
diff_option = click.option("--diff", is_flag=True, help="Show the changed lines.")


def format_option_with[Function: Callable[..., Any]](*more: str) -> Callable[[Function], Function]:
    return click.option("--format", "form", type=_Choice(["text", "csv", "jsonl", *more]), default="text")


format_option = format_option_with()


# The parameters' names are the fields of `Query`.
query_options = _all_of(
    click.option(
        "--as",
        "read_as",
        type=_Choice(["symbol", "page", "commit"]),
        help="Take QUERY as this kind only.",
    ),
    click.option("-e", "--regex", is_flag=True, help="QUERY is a regular expression (RE2)."),
    click.option(
        "-s/-i",
        "--case-sensitive/--ignore-case",
        default=None,
        help="By default, case counts when QUERY has a capital.",
    ),
    click.option("--body", is_flag=True, help="Also the commits that edited lines inside the definition."),
)
filter_options = _all_of(
    click.option(
        "--since",
        metavar="WHEN",
        help="From 2025, 2025-08, 2025-08-13, 30d or a commit, inclusive; or after a tag.",
    ),
    click.option("--until", metavar="WHEN", help="Up to such a date, commit or tag, inclusive."),
    click.option("--path", "paths", metavar="GLOB", multiple=True, help="Only these files or folders."),
    click.option("--exclude", metavar="GLOB", multiple=True, help="Not these files or folders."),
    click.option("--repo", "repos", metavar="NAME", multiple=True, help="Only this repository."),
    click.option("--branch", "branches", metavar="NAME", multiple=True, help="Only this branch."),
    click.option("--list", "lists", metavar="ADDRESS", multiple=True, help="Only mail of this list."),
    click.option(
        "--author", "authors", metavar="TEXT", multiple=True, help="Only authors whose name holds this."
    ),
    click.option(
        "--grep", "greps", metavar="TEXT", multiple=True, help="Only commits whose message holds this."
    ),
    click.option(
        "--verdict",
        "verdicts",
        type=_Choice([verdict.value for verdict in Verdict]),
        multiple=True,
        help="Only records with this verdict.",
    ),
    click.option("--all", "noise", is_flag=True, help="Include noise; for changes, also what is not public."),
)
order_options = _all_of(
    click.option("--first", "oldest_first", is_flag=True, help="Oldest first."),
    click.option("-n", "limit", metavar="N", type=click.IntRange(min=1), help="At most N commits."),
)


def current_home() -> Path:
    return find_home(click.get_current_context().meta.get("--home"))


def current_index() -> IndexAddress:
    given = click.get_current_context().meta
    return find_index(given.get("--index"), given.get("--index-ca"))
