"""`dsearch status`"""

from contextlib import closing

import click

from indexer.errors import ClusterError
from indexer.index.interface import Field, StoreReport
from indexer.sources import SourceStatus
from indexer.store import Store
from search.api import History
from search.cli.opening import open_history
from search.cli.options import current_home, current_index, data_options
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
    home, address = current_home(), current_index()
    _row("Data folder", str(home))
    _row("Index", str(address) if address.cluster else "")
    try:
        with open_history() as history:
            _print_holdings(history)
            sources = history.sources()
    except ClusterError:
        with closing(Store.open(home)) as store:
            _row("In this store", counted(store.count_mails(), "mail"))
            _print_sources(store.sources.statuses())
        raise
    _print_sources(sources)


def _print_holdings(history: History) -> None:
    coverage, others = history.coverage(), history.index.other_stores
    _row("Other stores", *map(_describe_store, others))
    if coverage.store_is_empty:
        say(str(coverage))
        return
    mails = history.store.count_mails() + sum(report.mails for report in others)
    _row("Held", f"{counted(mails, 'mail')}: {coverage.span()}")
    _row("Repositories", some_of(sorted(history.index.vocabulary(Field.REPO))))
    _row("Lists", some_of(sorted(history.index.vocabulary(Field.LIST))))
    _row("Missing", *(coverage.gaps() or ["nothing that is known"]))
    unread = sorted(history.index.unread.items(), key=lambda item: -item[1])
    _row("Unread", *(f"{counted(number, 'mail')}: {reason}" for reason, number in unread))


def _describe_store(report: StoreReport) -> str:
    return f"{report.store}: {counted(report.mails, 'mail')}, last wrote {iso_time(report.written_at)}"


def _print_sources(sources: list[SourceStatus]) -> None:
    for source in sources:
        say("\n", paint(source.name, bold=True))
        months = " to ".join(dict.fromkeys(filter(None, (source.first_month, source.last_month))))
        _row("  Held", f"{counted(source.mails, 'mail')}, {months}" if months else "nothing yet")
        _row("  Last success", iso_time(source.last_success) if source.last_success else "never")
        _row("  Last error", source.last_error or "none")
        _row("  Gaps", *(source_gaps(source) or ["none"]))


def _row(label: str, *values: str) -> None:
    for at, value in enumerate(filter(None, values)):
        say(f"{'' if at else label:<16}", paint(value))
