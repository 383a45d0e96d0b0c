"""What a data folder holds and lacks, as labelled rows."""

from typing import NamedTuple

from indexer.index.interface import DISPUTED, Field, Selection, StoreReport
from indexer.store.crawl_state import SourceStatus
from search.api import History, read_store
from search.coverage import Coverage
from search.present.wording import counted, describe_disputes, short_hash, short_title, some_of
from search.query.dates import iso_day, iso_time
from search.query.repositories import Repositories
lazy from indexer.mail.envelopes import read_envelopes


class StatusRow(NamedTuple):
    label: str
    values: list[str]


def describe_contents(history: History) -> list[StatusRow]:
    coverage, index = history.coverage(), history.index
    rows = [StatusRow("Other stores", [_describe_store(report) for report in index.other_stores])]
    if coverage.store_is_empty:
        return [*rows, StatusRow("", [str(coverage)])]
    mails = read_store(history.home).mails + sum(report.mails for report in index.other_stores)
    repositories = Repositories(index)
    sides = index.candidates(Selection([[(Field.KIND, DISPUTED)]]))
    disputed = sorted({f"{repositories.of(side)} {short_hash(side.hash)}" for side in sides})
    reasons = sorted(index.not_understood.items(), key=lambda item: -item[1])
    return [
        *rows,
        StatusRow("Held", [f"{counted(mails, 'mail')}: {coverage.span()}"]),
        StatusRow("Repositories", [some_of(sorted(repositories.all()))]),
        StatusRow("Lists", [some_of(sorted(index.vocabulary(Field.LIST)))]),
        StatusRow("Missing", [*coverage.gaps(), *_clipped_pages(coverage)] or ["nothing that is known"]),
        StatusRow("Disputed", [some_of(disputed), describe_disputes(len(disputed))] if disputed else []),
        StatusRow("Not understood", [f"{counted(number, 'mail')}: {reason}" for reason, number in reasons]),
        StatusRow("Such as", _describe_examples(history) if index.examples else []),
    ]


def _describe_examples(history: History) -> list[str]:
    rows = (
        (iso_day(mail.date) if mail.date else "no date", short_title(mail.subject) or "no subject", mail.url)
        for mail in read_envelopes(history.home, reversed(history.index.examples))
    )
    return ["  ".join(filter(None, row)) for row in rows]


def _clipped_pages(coverage: Coverage) -> list[str]:
    pages = coverage.searched.clipped_pages
    changes = counted(pages, "change to a page is", "changes to pages are")
    return (
        [f'{changes} unknown, because long lines are clipped; "dsearch fill CLONE" shows them.']
        if pages
        else []
    )


def _describe_store(report: StoreReport) -> str:
    return f"{report.store}: {counted(report.mails, 'mail')}, last wrote {iso_time(report.written_at)}"


def describe_source(source: SourceStatus) -> list[StatusRow]:
    months = " to ".join(dict.fromkeys(filter(None, (source.first_month, source.last_month))))
    return [
        StatusRow("Held", [f"{counted(source.mails, 'mail')}, {months}" if months else "nothing yet"]),
        StatusRow("Last success", [iso_time(source.last_success) if source.last_success else "never"]),
        StatusRow("Last error", [source.last_error or "none"]),
        StatusRow("Gaps", _source_gaps(source) or ["none"]),
    ]


def _source_gaps(source: SourceStatus) -> list[str]:
    gaps = []
    if source.failed_months:
        gaps.append(f"failed: {some_of(source.failed_months)}")
    if source.pending_months:
        gaps.append(f"not crawled yet: {some_of(source.pending_months)}")
    if source.unfetched_mails:
        gaps.append(f"{counted(source.unfetched_mails, 'listed mail')} could not be fetched")
    return gaps
