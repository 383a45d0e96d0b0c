"""The ending that all commands which list records share."""

import io
import shlex
import sys
from collections.abc import Iterable, Sequence
from typing import NoReturn

from search.cli.terminal import EXIT_NOTHING_FOUND, note
from search.cli.text.style import paint, say
from search.coverage import Coverage
from search.present.formats import FORMATS, Row

NOISE_HINT = "--all shows noise"


def print_rows(form: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
    print_lines(FORMATS[form](columns, rows))


def print_lines(lines: Iterable[str]) -> None:
    """Always UTF-8: cron's locale must not change the data."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.stdout.writelines(lines)


def finish(
    coverage: Coverage,
    form: str,
    suggestions: Sequence[list[str]] = (),
    remarks: Sequence[str] = (),
    *,
    of_commits: bool = False,
) -> NoReturn:
    """Print the coverage line, on stderr unless the answer is text, and exit with 0 or 1.

    Each suggestion is the arguments of another run. `of_commits` is as in `Coverage.text`.
    """
    lines = [*remarks, coverage.text(NOISE_HINT, of_commits=of_commits)]
    if suggestions:
        commands = ", ".join(shlex.join(["dsearch", *arguments]) for arguments in suggestions)
        lines.insert(len(remarks), f"Try: {commands}")
    for line in lines:
        if form == "text":
            say(paint(line))
        else:
            sys.stdout.flush()
            note(line)
    sys.exit(0 if coverage.changes else EXIT_NOTHING_FOUND)
