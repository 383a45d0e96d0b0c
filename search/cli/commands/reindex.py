"""`dsearch reindex`"""

import click

from indexer.writer import open_writer
from search.api import History
from search.cli.options import current_home, current_index, data_options
from search.cli.progress import index_with_progress
from search.cli.terminal import note
from search.present.wording import counted


@click.command("reindex", short_help="Rebuild the index from the stored mail.")
@data_options
def command() -> None:
    """Rebuild the index from the stored mail. Searches use the old index until it is done.

    An OpenSearch index is sent all of the store's mail again, and keeps what other stores put there.

    \b
    Examples:
      dsearch reindex
      dsearch reindex --index https://search.example.org:9200/commits
    """
    with open_writer(current_home(), current_index(), repair=False) as writer:
        index_with_progress(writer, rebuild=True)
        with History(writer.home, writer.address) as history:
            coverage = history.coverage()
        sent = f"Sent {counted(writer.store.count_mails(), 'mail')}. The index holds"
    note(" ".join([f"{sent if writer.address.cluster else 'Indexed'} {coverage.span()}.", *coverage.gaps()]))
