from pathlib import Path

import click

from bench.suite import Suite

_PEERS = ("notmuch", "public-inbox")
_PARTS = ("peers", "searches", "commands", "growth", "tenfold", "web")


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
def main(
    clone: Path, revision: str, work: Path, runs: int, parts: tuple[str, ...], peers: tuple[str, ...]
) -> None:
    """Write CLONE's history as gitbox mail, and time dsearch on it beside its peers.

    Needs Debian's git, notmuch, public-inbox, libsearch-xapian-perl, ripgrep and time.
    """
    work.mkdir(parents=True, exist_ok=True)
    suite = Suite(clone, revision, work, runs)
    for part in parts:
        suite.against_peers(list(peers)) if part == "peers" else getattr(suite, part)()


main(prog_name="python -m bench")
