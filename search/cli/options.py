"""Options that mean the same on every command."""

from pathlib import Path

import click

from indexer.home import find_home


def _remember_home(ctx: click.Context, _: click.Parameter, value: str | None) -> None:
    if value:
        ctx.meta["home"] = value


home_option = click.option(
    "--home",
    metavar="DIR",
    expose_value=False,
    callback=_remember_home,
    help="Data folder. Default: $DSEARCH_HOME, else the user data folder.",
)
quiet_option = click.option("-q", "--quiet", is_flag=True, help="Print only watch hits and errors.")


def current_home() -> Path:
    """`--home` may stand before or after the command's name."""
    return find_home(click.get_current_context().meta.get("home"))
