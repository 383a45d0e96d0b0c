"""`dsearch fill`"""

import sys
from pathlib import Path

import click

from indexer.clone import open_clone
from indexer.fill import FillResult, fill_from_clone
from indexer.writer import open_writer
from search.cli.options import current_home, current_index, data_options, quiet_option
from search.cli.terminal import EXIT_ERROR, note, report_error
from search.cli.writing import finish_writing
from search.present.wording import counted, some_of


@click.command("fill", short_help="Complete cut mails from a local git clone.")
@click.argument("clone", type=click.Path(exists=True, file_okay=False, path_type=Path))
@quiet_option
@data_options
def command(clone: Path, quiet: bool) -> None:
    """Take from CLONE the whole diff of each commit whose mail was cut, clipped, disputed or never sent.

    The diffs are stored like mail, so the clone is not needed afterwards.

    \b
    Example:
      dsearch fill ~/src/tvm-site
    """
    with open_clone(clone) as source, open_writer(current_home(), current_index()) as writer:
        result = fill_from_clone(writer, source)
        for failure in result.failures:
            report_error(failure)
        finish_writing(writer, quiet=True)
    if not quiet:
        note(_describe(result))
    if result.failures:
        sys.exit(EXIT_ERROR)


def _describe(result: FillResult) -> str:
    if result == FillResult():
        return "No git commit that is held lacks any of its diff."
    text = f"Filled {counted(result.filled, 'commit')}"
    if result.absent:
        repos = some_of(sorted(set(result.absent)))
        text += f"; {counted(len(result.absent), 'more is', 'more are')} not in this clone, of {repos}"
    return f"{text}."
