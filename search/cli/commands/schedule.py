"""`dsearch schedule`"""

import os
import sys
from pathlib import Path

import click

import search
from crawler.cron import Crontab, make_line
from indexer.errors import DsearchError
from indexer.location import IndexAddress
from search.api import read_store
from search.cli.options import csv_option, current_home, current_index, data_options
from search.cli.terminal import EXIT_NOTHING_FOUND, note
from search.cli.text.style import paint, say

_crontab_option = click.option(
    "--crontab",
    "file",
    metavar="FILE",
    envvar="DSEARCH_CRONTAB",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Use this file instead of the user's crontab.",
)


@click.group("schedule", short_help="The cron entry that keeps the sources up to date.")
@data_options
def command() -> None:
    """Manage the one line in your crontab that runs `dsearch crawl --quiet`. Other lines stay as they are.

    \b
    Examples:
      dsearch schedule install --every 1h
      dsearch schedule show
      dsearch schedule remove
    """


@command.command("install")
@click.option(
    "--every", metavar="INTERVAL", default="1h", show_default=True, help="Such as 15m, 6h, 1d or 1w."
)
@csv_option
@click.option(
    "--env-file",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A shell file that cron reads first, to set DSEARCH_INDEX_USER and DSEARCH_INDEX_PASSWORD.",
)
@click.option("--print", "only_print", is_flag=True, help="Print the line and install nothing.")
@_crontab_option
@data_options
def install(every: str, csv: Path | None, env_file: Path | None, only_print: bool, file: Path | None) -> None:
    """Add the line, or replace it. Cron then mails you only watches' new matches and errors.

    \b
    Example:
      dsearch schedule install --every 6h --csv ~/changes.csv
    """
    home, index = current_home(), current_index()
    line = make_line(every, _crawl_words(home, index, csv, env_file))
    if index.cluster and os.environ.get("DSEARCH_INDEX_PASSWORD") and not env_file:
        note("Cron does not get the index's user and password. Name a file that sets them with --env-file.")
    if not only_print:
        if csv and not csv.absolute().parent.is_dir():
            raise DsearchError(f"the folder of {csv} does not exist")
        has_sources = bool(read_store(home).sources)
        crontab = Crontab(file)
        for old in set(crontab.own_lines()) - {line}:
            note(f"Replacing: {old}")
        crontab.replace_own(line)
        note(
            "Installed." if has_sources else 'Installed. It needs a source: run "dsearch crawl SOURCE" once.'
        )
    say(line)


def _crawl_words(home: Path, index: IndexAddress, csv: Path | None, env_file: Path | None) -> list[str]:
    """Cron has its own PATH and working folder, and none of the user's variables."""
    words = ["/bin/sh", "-c", 'set -a; . "$0"; exec "$@"', str(env_file.absolute())] if env_file else []
    words += [*_program_words(), "--home", str(home)]
    words += ["--index", str(index)] if index.cluster else []
    words += ["--index-ca", str(index.ca)] if index.ca else []
    return [*words, "crawl", "--quiet", *(["--csv", str(csv.absolute())] if csv else [])]


def _program_words() -> list[str]:
    script = Path(sys.argv[0]).absolute()
    if script.name == "dsearch":
        return [str(script)]
    # As with `python -m search`, which may have found the package only in the working folder.
    # -P keeps Python from looking in cron's.
    packages = Path(search.__file__).absolute().parents[1]
    return ["/usr/bin/env", f"PYTHONPATH={packages}", sys.executable, "-P", "-m", "search"]


@command.command("show")
@_crontab_option
@data_options
def show(file: Path | None) -> None:
    """Print the installed line.

    \b
    Example:
      dsearch schedule show
    """
    lines = [line for line in Crontab(file).own_lines() if not line.lstrip().startswith("#")]
    for line in lines:
        say(paint(line))
    if not lines:
        note('Nothing is scheduled. Run "dsearch schedule install --every 1h".')
        sys.exit(EXIT_NOTHING_FOUND)


@command.command("remove")
@_crontab_option
@data_options
def remove(file: Path | None) -> None:
    """Take the line out.

    \b
    Example:
      dsearch schedule remove
    """
    crontab = Crontab(file)
    if crontab.own_lines():
        crontab.replace_own(None)
        note("Removed.")
    else:
        note("Nothing was scheduled.")
