import os
from compileall import compile_dir
from pathlib import Path

import click

import crawler
import indexer
import search
from bench.suite import Suite

_PEERS = ("notmuch", "public-inbox")
_PARTS = ("peers", "searches", "commands", "growth", "tenfold", "web", "opensearch")


@click.command()
@click.argument("clone", type=click.Path(exists=True, path_type=Path, resolve_path=True))
@click.argument("revision", default="HEAD")
@click.option(
    "--work",
    required=True,
    type=click.Path(path_type=Path, resolve_path=True),
    help="A scratch folder for this history. Needs 25 times the mail's size.",
)
@click.option("--runs", default=3, show_default=True, help="Of each import.")
@click.option("--only", "parts", multiple=True, type=click.Choice(_PARTS), default=_PARTS)
@click.option("--peer", "peers", multiple=True, type=click.Choice(_PEERS), default=_PEERS)
@click.option("--opensearch", "server", metavar="URL", help="A server on which to make a scratch index.")
def main(
    clone: Path,
    revision: str,
    work: Path,
    runs: int,
    parts: tuple[str, ...],
    peers: tuple[str, ...],
    server: str | None,
) -> None:
    """Write CLONE's history as gitbox mail, and time dsearch on it beside its peers.

    Needs Debian's git, notmuch, public-inbox, libsearch-xapian-perl, ripgrep and time.
    """
    os.environ.pop("DSEARCH_INDEX", None)  # or this mail would go to the user's own index
    for package in (crawler, indexer, search):  # as installing does, or each run might compile them
        compile_dir(Path(package.__file__ or "").parent, quiet=1)
    work.mkdir(parents=True, exist_ok=True)
    suite = Suite(clone, revision, work, runs)
    for part in parts:
        if part == "peers":
            suite.against_peers(list(peers))
        elif part != "opensearch":
            getattr(suite, part)()
        elif server:
            from bench.opensearch import compare_with_whoosh  # needs the extra

            compare_with_whoosh(suite, server)


main(prog_name="python -m bench")
