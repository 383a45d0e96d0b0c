"""`dsearch fill`"""

import sys
from pathlib import Path

import click

from indexer.fill import FillResult, fill_from_clone, open_clone
from indexer.writer import open_writer
from search.cli.options import current_home, current_index, data_options, quiet_option
from search.cli.terminal import EXIT_ERROR, note, report_error
from search.cli.writing import finish_writing
from search.present.wording import counted, some_of


@click.command("fill", short_help="Complete cut mails, releases or the whole history from a git clone.")
@click.argument("clone", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--all", "whole", is_flag=True, help="Also add the default branch's commits that no mail carried."
)
@click.option("--branch", metavar="NAME", default="", help="With --all: this branch instead.")
@click.option(
    "--repo",
    metavar="NAME",
    default="",
    help="The repository's name in mail. Default: as held, else the origin's.",
)
@quiet_option
@data_options
def command(clone: Path, whole: bool, branch: str, repo: str, quiet: bool) -> None:
    """Take from CLONE the whole diff of each commit whose mail was cut, clipped, disputed or never sent.

    Its tags and parents make releases exact. All is stored like mail, so the clone is not needed afterwards.

    \b
    Examples:
      dsearch fill ~/src/tvm-site
      dsearch fill --all ~/src/tvm
    """
    if branch and not whole:
        raise click.UsageError("--branch chooses what --all adds; give both")
    with open_clone(clone) as source, open_writer(current_home(), current_index()) as writer:
        result = fill_from_clone(writer, source, whole=whole, repo=repo.strip(), branch=branch.strip())
        for failure in result.failures:
            report_error(failure)
        finish_writing(writer, quiet=True)
    if not quiet:
        note(_describe(result))
    if result.failures:
        sys.exit(EXIT_ERROR)


def _describe(result: FillResult) -> str:
    sentences = []
    if result.added_to:
        sentences.append(
            f"Added {counted(result.added, 'commit')} from the clone, to the repository {result.added_to}."
        )
    if result.filled or result.absent or result.failures:
        repos = some_of(sorted(set(result.absent)))
        absent = f"; {counted(len(result.absent), 'more is', 'more are')} not in this clone, of {repos}"
        sentences.append(f"Filled {counted(result.filled, 'commit')}{absent if result.absent else ''}.")
    elif not result.added_to:
        sentences.append("No git commit that is held lacks any of its diff.")
    if result.tags:
        sentences.append(f"Recorded {counted(result.tags, 'tag')}.")
    return " ".join(sentences + result.remarks)
