"""`dsearch status`"""

from collections.abc import Sequence

import click

from indexer.index.interface import Field
from indexer.sources import SourceStatus
from search.cli.opening import open_history
from search.cli.options import home_option
from search.cli.style import paint, say
from search.coverage import counted
from search.period import iso_time

_MOST_NAMED = 8


@click.command("status", short_help="What is held, and what is missing.")
@home_option
def command() -> None:
    """Show what the store holds, what is known to be missing, and how each source's crawl went.

    \b
    Example:
      dsearch status
    """
    with open_history() as history:
        coverage = history.coverage()
        _row("Data folder", str(history.home))
        if coverage.store_is_empty:
            say(str(coverage))
        else:
            _row("Held", f"{counted(history.store.count_mails(), 'mail')}: {coverage.span()}")
            _row("Repositories", _some(sorted(history.index.vocabulary(Field.REPO))))
            _row("Lists", _some(sorted(history.index.vocabulary(Field.LIST))))
            _row("Missing", *(coverage.gaps() or ["nothing that is known"]))
            unread = sorted(history.index.unread.items(), key=lambda item: -item[1])
            _row("Unread", *(f"{counted(number, 'mail')}: {reason}" for reason, number in unread))
        for source in history.store.sources.statuses():
            _print_source(source)


def _print_source(source: SourceStatus) -> None:
    say("\n", paint(source.name, bold=True))
    months = " to ".join(dict.fromkeys(filter(None, (source.first_month, source.last_month))))
    _row("  Held", f"{counted(source.mails, 'mail')}, {months}" if months else "nothing yet")
    _row("  Last success", iso_time(source.last_success) if source.last_success else "never")
    _row("  Last error", source.last_error or "none")
    gaps = [
        source.failed_months and f"failed: {_some(source.failed_months)}",
        source.pending_months and f"not crawled yet: {_some(source.pending_months)}",
        source.unfetched_mails and f"{counted(source.unfetched_mails, 'listed mail')} could not be fetched",
    ]
    _row("  Gaps", *([str(gap) for gap in gaps if gap] or ["none"]))


def _row(label: str, *values: str) -> None:
    for at, value in enumerate(filter(None, values)):
        say(f"{'' if at else label:<16}", paint(value))


def _some(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")
