"""`dsearch serve`"""

import click

from indexer.errors import DsearchError
from search.cli.open_history import open_history
from search.cli.options import current_home, current_index, data_options
from search.cli.terminal import note


@click.command("serve", short_help="The same answers in a browser.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", default=8025, show_default=True, type=click.IntRange(0, 65535), help="0 picks a free one."
)
@click.option(
    "--allow-host", "names", metavar="NAME", multiple=True, help="Also answer requests for this name."
)
@data_options
def command(host: str, port: int, names: tuple[str, ...]) -> None:
    """Serve a read-only site with search, timelines and readable diffs. It has no login.

    \b
    Example:
      dsearch serve --port 8025
    """
    try:
        from search.web.server import make_server
    except ModuleNotFoundError as error:
        if error.name not in ("flask", "waitress"):
            raise
        raise DsearchError(
            "serve needs the extra dsearch[web]; in a clone, run: pip install '.[web]'"
        ) from None
    with open_history() as history:  # repairs the index, which the site itself never writes
        if history.home != current_home():  # a temporary copy, which would never show new mail
            raise DsearchError("serve needs the folder's own index; run it on a copy that can be written")
    try:
        server, address = make_server(current_home(), current_index(), host, port, names)
    except (OSError, ValueError) as error:
        raise DsearchError(f"cannot listen on {host}, port {port}: {error}") from None
    note(f"Serving on {address} (Ctrl-C stops)")
    server.run()
