"""Sends output to the user's pager, as git does, so that a long answer starts at its top."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
lazy import subprocess  # only a terminal pays for it
lazy from shutil import which

# The pager is a shell command. If it cannot be run (126, 127), nothing has read the output, so cat prints it.
# Ctrl-C is the pager's to handle: the shell must not end before it.
_SCRIPT = 'trap : INT; eval "$1"; case $? in 126|127) cat;; esac'


class _PagerInput(io.TextIOWrapper):
    def isatty(self) -> bool:
        return True  # it ends on a terminal, so it keeps its colour


@contextmanager
def paged() -> Iterator[None]:
    """Page what the block prints, and wait for the reader. Notes on stderr follow once the pager has ended.

    If the reader quits early, printing raises BrokenPipeError, on which every command ends quietly.
    """
    command = _find_pager() if sys.stdout.isatty() else ""
    if command in ("", "cat"):
        yield
        return
    notes = io.StringIO()
    try:
        with _running(command) as pager_input, redirect_stdout(pager_input), redirect_stderr(notes):
            yield
    finally:
        if notes.getvalue():
            sys.stderr.write(notes.getvalue())


def _find_pager() -> str:
    for variable in ("DSEARCH_PAGER", "PAGER"):
        if variable in os.environ:
            return os.environ[variable].strip()
    return "less" if which("less") else ""


@contextmanager
def _running(command: str) -> Iterator[_PagerInput]:
    sys.stdout.flush()
    # F: quit if it all fits on one screen. R: show colour. X: leave the text on the screen.
    environment = {"LESS": "FRX", **os.environ}
    pager = subprocess.Popen(
        ["/bin/sh", "-c", _SCRIPT, "dsearch", command], stdin=subprocess.PIPE, env=environment
    )
    assert pager.stdin
    pager_input = _PagerInput(pager.stdin, encoding=sys.stdout.encoding, errors="replace")
    try:
        yield pager_input
    finally:
        with suppress(BrokenPipeError, KeyboardInterrupt):
            pager_input.close()
        # The shell's prompt must not come back while the pager still has the terminal.
        while pager.returncode is None:
            with suppress(KeyboardInterrupt):
                pager.wait()
