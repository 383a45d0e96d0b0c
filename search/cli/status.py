"""`dsearch status`"""

import click

from indexer.index.interface import Field, StoreReport
from indexer.sources import SourceStatus
from search.cli.opening import open_history
from search.cli.options import data_options
from search.cli.style import paint, say
from search.coverage import counted, some_of, source_gaps
from search.period import iso_time


@click.command("status", short_help="What is held, and what is missing.")
@data_options
def command() -> None:
    """Show what the store holds, what is known to be missing, and how each source's crawl went.

    \b
    Example:
      dsearch status
    """
    with open_history() as history:
        coverage = history.coverage()
        _row("Data folder", str(history.home))
        others = history.index.other_stores
        if history.address.cluster:
            _row("Index", str(history.address))
            _row("Other stores", *map(_describe_store, others))
        if coverage.store_is_empty:
            say(str(coverage))
        else:
            mails = history.store.count_mails() + sum(report.mails for report in others)
            _row("Held", f"{counted(mails, 'mail')}: {coverage.span()}")
            _row("Repositories", some_of(sorted(history.index.vocabulary(Field.REPO))))
            _row("Lists", some_of(sorted(history.index.vocabulary(Field.LIST))))
            _row("Missing", *(coverage.gaps() or ["nothing that is known"]))
            unread = sorted(history.index.unread.items(), key=lambda item: -item[1])
            _row("Unread", *(f"{counted(number, 'mail')}: {reason}" for reason, number in unread))
        for source in history.sources():
            _print_source(source)


def _describe_store(report: StoreReport) -> str:
    return f"{report.store}: {counted(report.mails, 'mail')}, last wrote {iso_time(report.written_at)}"


def _print_source(source: SourceStatus) -> None:
    say("\n", paint(source.name, bold=True))
    months = " to ".join(dict.fromkeys(filter(None, (source.first_month, source.last_month))))
    _row("  Held", f"{counted(source.mails, 'mail')}, {months}" if months else "nothing yet")
    _row("  Last success", iso_time(source.last_success) if source.last_success else "never")
    _row("  Last error", source.last_error or "none")
    _row("  Gaps", *(source_gaps(source) or ["none"]))


def _row(label: str, *values: str) -> None:
    for at, value in enumerate(filter(None, values)):
        say(f"{'' if at else label:<16}", paint(value))
