"""Checks the release notes that mail alone gives against those that the whole history does.

python -m bench.notes MAIL_HOME FILLED_HOME SINCE UNTIL
"""

from pathlib import Path

import click

from indexer.index.words import split_name
from search import History, Query


def read_entries(home: Path, query: Query) -> dict[tuple[str, str], bool]:
    """Whether each is sure, by its verdict and its name's last part. Mail may not show a namespace."""
    with History(home, "whoosh") as history:
        entries = history.changes(query).notes(folded=False).entries
    return {(split_name(one.name)[-1], one.verdict): not one.remark for one in entries if not one.is_repeated}


@click.command()
@click.argument("mailed", type=click.Path(exists=True, path_type=Path))
@click.argument("filled", type=click.Path(exists=True, path_type=Path))
@click.argument("since")
@click.argument("until")
def main(mailed: Path, filled: Path, since: str, until: str) -> None:
    query = Query(since=since, until=until)
    found, true = read_entries(mailed, query), read_entries(filled, query)
    false = [key for key, is_sure in found.items() if is_sure and key not in true]
    print(f"{len(found.keys() & true.keys()):,} of {len(true):,} found; {len(false):,} more, with no warning")


if __name__ == "__main__":
    main()
