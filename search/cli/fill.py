"""`dsearch fill`"""

import sys
from pathlib import Path

import click

from indexer.clone import Clone
from indexer.dialects import from_clone, parse_commits
from indexer.errors import DsearchError
from indexer.index.interface import Selection
from indexer.message import parse_mail
from indexer.model import Commit, is_revision
from indexer.writer import open_writer
from search.api import History
from search.cli.intake import finish_intake
from search.cli.options import current_home, current_index, data_options, quiet_option
from search.cli.terminal import EXIT_ERROR, note, report_error
from search.coverage import counted, some_of

_FULL_HASH = 40
_TITLE_COMPARED = 20


@click.command("fill", short_help="Complete cut mails from a local git clone.")
@click.argument("clone", type=click.Path(exists=True, file_okay=False, path_type=Path))
@quiet_option
@data_options
def command(clone: Path, quiet: bool) -> None:
    """Take from CLONE the whole diff of each commit whose mail was cut, clipped or never sent.

    The diffs are stored like mail, so the clone is not needed afterwards.

    \b
    Example:
      dsearch fill ~/src/tvm-site
    """
    source = Clone(clone)
    filled = failed = 0
    with open_writer(current_home(), current_index()) as writer:
        writer.index()
        with History(writer.home, writer.address) as history:
            wanted = [
                commit._replace(files=())
                for commit in history.index.candidates(Selection(flawed=True))
                if not is_revision(commit.hash)
            ]
        present = source.resolve(commit.hash for commit in wanted)
        absent = [commit.repo for commit in wanted if commit.hash not in present]
        for commit in (commit for commit in wanted if commit.hash in present):
            try:
                mail = from_clone.as_mail(commit, source.show(present[commit.hash]))
                if _is_same_commit(commit, mail):
                    writer.add(mail)
                    filled += 1
                else:
                    absent.append(commit.repo)
            except DsearchError as error:
                report_error(f"{commit.repo} {commit.hash[:10]}: {error}")
                failed += 1
        finish_intake(writer, quiet=True)
    if not quiet:
        repos = some_of(sorted(set(absent)))
        rest = f"; {counted(len(absent), 'more is', 'more are')} not in this clone, of {repos}"
        note(
            f"Filled {counted(filled, 'commit')}{rest if absent else ''}."
            if wanted
            else "No git commit that is held lacks any of its diff."
        )
    if failed:
        sys.exit(EXIT_ERROR)


def _is_same_commit(commit: Commit, mail: bytes) -> bool:
    """A short hash can by chance name a commit of another project."""
    if len(commit.hash) >= _FULL_HASH or not commit.subject:
        return True
    titles = [copy.subject for copy in parse_commits(parse_mail(mail))]
    return any(title.startswith(commit.subject[:_TITLE_COMPARED]) for title in titles)
