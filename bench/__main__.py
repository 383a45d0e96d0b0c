import os
from compileall import compile_dir
from pathlib import Path

import click

import crawler
import indexer
import search
from bench.names import time_names, time_release
from bench.suite import Suite
lazy from bench.opensearch import compare_with_whoosh  # needs the extra

_PEERS = ("notmuch", "public-inbox")
_PARTS = ("peers", "searches", "commands", "growth", "tenfold", "web", "load")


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
@click.option("--package", metavar="NAME", help="A Python package, whose functions to ask for.")
@click.option("--release", metavar="OLD..NEW", help="Time its notes, beside griffe if that is installed.")
@click.option("--earlier", type=click.Path(exists=True, path_type=Path), help="Another release's dsearch.")
def main(
    clone: Path,
    revision: str,
    work: Path,
    runs: int,
    parts: tuple[str, ...],
    peers: tuple[str, ...],
    server: str | None,
    package: str | None,
    release: str | None,
    earlier: Path | None,
) -> None:
    """Write CLONE's history as gitbox mail, and time dsearch on it beside its peers.

    Needs Debian's git, notmuch, public-inbox, libsearch-xapian-perl, ripgrep and time.
    """
    if (release or earlier) and "commands" not in parts:
        raise click.UsageError("--release and --earlier need the part called commands")
    os.environ.pop("DSEARCH_INDEX", None)  # or this mail would go to the user's own index
    for module in (crawler, indexer, search):  # as installing does, or each run might compile them
        compile_dir(Path(module.__file__ or "").parent, quiet=1)
    work.mkdir(parents=True, exist_ok=True)
    suite = Suite(clone, revision, work, runs)
    for part in parts:
        if part == "peers":
            suite.against_peers(list(peers))
        else:
            getattr(suite, part)()
    if package:
        time_names(suite, package)
    if release:
        time_release(suite, release, package)
    if earlier:
        suite.against_earlier(earlier)
    if server:
        compare_with_whoosh(suite, server)


main(prog_name="python -m bench")
