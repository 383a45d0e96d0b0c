"""`dsearch crawl`: fetch and index new mail."""

import math
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import click

from crawler.job import DEFAULT_DELAY, Job, Options, plan_jobs
from indexer.writer import Writer, open_writer
from search.cli.options import csv_option, current_home, current_index, data_options, quiet_option
from search.cli.terminal import EXIT_ERROR, note, report_error
from search.cli.writing import finish_writing
from search.query.dates import iso_month, parse_period
lazy from crawler.launch import crawl
lazy from crawler.run import Run

_BAR_WIDTH = 20
_CLEAR_LINE = "\r\x1b[K"


class _Terminal:
    """Keeps a progress bar below the messages."""

    def __init__(self, *, quiet: bool) -> None:
        self._quiet = quiet
        self._has_bar = not quiet and sys.stderr.isatty()

    def progress(self, done: int, total: int, label: str) -> None:
        filled = _BAR_WIDTH * done // max(total, 1)
        line = f"[{'#' * filled:-<{_BAR_WIDTH}}] {done}/{total} months  {label}" if total else label
        self._draw(line[: shutil.get_terminal_size().columns - 1])

    def note(self, message: str) -> None:
        if not self._quiet:
            self.clear()
            note(message)

    def error(self, message: str) -> None:
        self.clear()
        report_error(message)

    def clear(self) -> None:
        self._draw("")

    def _draw(self, line: str) -> None:
        if self._has_bar:
            click.echo(_CLEAR_LINE + line, err=True, nl=False)


@click.command("crawl", short_help="Fetch and index new mail from list archives.")
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option("--since", metavar="DATE", help="First month to fetch: 2025, 2025-08 or 30d.")
@click.option("--until", metavar="DATE", help="Last month to fetch.")
@click.option(
    "--delay",
    metavar="SECONDS",
    type=float,
    help=f"Pause between requests, never below the site's Crawl-delay. Default: {DEFAULT_DELAY:g}.",
)
@csv_option
@quiet_option
@data_options
def command(
    sources: tuple[str, ...],
    since: str | None,
    until: str | None,
    delay: float | None,
    csv: Path | None,
    quiet: bool,
) -> None:
    """Fetch and index new mail from list archives.

    SOURCE is a list's address on lists.apache.org, *@DOMAIN for a project's commit lists there, or the URL
    of a list, month or mail in a Pony Mail, public-inbox, HyperKitty or Pipermail archive. It is remembered
    with its options. Without one, all remembered sources are updated.

    \b
    Examples:
      dsearch crawl commits@tvm.apache.org --since 2025-08
      dsearch crawl "*@tvm.apache.org"
      dsearch crawl https://lists.example.org/pipermail/commits/
      dsearch crawl --quiet
    """
    if delay is not None and not 0 <= delay < math.inf:
        raise click.BadParameter("give a number of seconds, 0 or more", param_hint="--delay")
    first = iso_month(parse_period(since)[0]) if since else None
    last = iso_month(parse_period(until)[1]) if until else None
    with open_writer(current_home(), current_index()) as writer:
        jobs = plan_jobs(sources, Options(first, last, delay), writer.store.sources.remembered())
        try:
            succeeded = _crawl(writer, jobs, _Terminal(quiet=quiet))
        except Exception:
            with suppress(Exception):  # on a full disk this fails too, and the first error says more
                finish_writing(writer, quiet=quiet)
            raise
        finish_writing(writer, quiet=quiet, csv=csv)
    if not succeeded:
        sys.exit(EXIT_ERROR)


def _crawl(writer: Writer, jobs: list[Job], terminal: _Terminal) -> bool:
    # Scrapy takes a quarter of a second to load, which --help and a locked-out run need not pay.
    run = Run(writer, terminal)
    try:
        crawl(run, jobs)
    finally:
        terminal.clear()
    return not run.failed
