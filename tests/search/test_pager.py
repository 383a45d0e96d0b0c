"""On a terminal, output goes through the pager."""

import os
import pty
from contextlib import suppress

import pytest

from tests.support.mails import commit_mail, file_diff

COMMIT = "abcdef1" + "0" * 33
MARKING = "sed 's/^/paged:/'"


@pytest.fixture
def on_terminal(dsearch):
    """Runs a command on a pseudo-terminal, and gives its exit code and all that it printed."""
    lines = "".join(f"def turn_{number}(): pass\n" for number in range(8000))  # more than a pipe holds
    dsearch.load(commit_mail(file_diff("gear.py", None, lines), commit=COMMIT))

    def run(*args, **variables):
        unset = ("DSEARCH_PAGER", "PAGER", "LESS", "NO_COLOR")
        environment = {name: value for name, value in dsearch.environment.items() if name not in unset}
        screen, terminal = pty.openpty()
        process = dsearch.start(
            *args,
            stdin=terminal,
            stdout=terminal,
            stderr=terminal,
            env={**environment, "TERM": "xterm", **variables},
            start_new_session=True,
        )
        os.close(terminal)
        printed = b""
        with suppress(OSError):  # how Linux says that the other end has closed
            while chunk := os.read(screen, 65536):
                printed += chunk
        os.close(screen)
        return process.wait(), printed.decode()

    return run


@pytest.mark.parametrize("args", [("show", COMMIT), ("changes",)])
def test_output_is_paged_with_its_colour(on_terminal, args):
    code, printed = on_terminal(*args, DSEARCH_PAGER=MARKING, PAGER="false")
    assert code == 0
    assert all(line.startswith("paged:") for line in printed.splitlines())
    assert "\x1b[" in printed


def test_less_is_the_default_and_gets_its_options(on_terminal, tmp_path):
    less = tmp_path / "less"
    less.write_text('#!/bin/sh\necho "options $LESS"; cat\n')
    less.chmod(0o755)
    path = f"{tmp_path}:{os.environ['PATH']}"
    assert on_terminal("show", COMMIT, PATH=path)[1].startswith("options FRX\r")
    assert on_terminal("show", COMMIT, PATH=path, LESS="S")[1].startswith("options S\r")


@pytest.mark.parametrize("pager", ["", "cat", "no-such-pager --flag"])
def test_without_a_pager_nothing_is_lost(on_terminal, pager):
    code, printed = on_terminal("show", COMMIT, "--diff", DSEARCH_PAGER=pager, PAGER=MARKING)
    assert (code, printed.count("turn_"), "paged:" in printed) == (0, 8000, False)


def test_a_pipe_is_never_paged(dsearch):
    assert "paged:" not in dsearch("changes", exits=1, env={**dsearch.environment, "PAGER": MARKING}).stdout


def test_quitting_early_ends_quietly(on_terminal):
    code, printed = on_terminal("show", COMMIT, "--diff", PAGER="head -1")
    assert (code, len(printed.splitlines())) == (0, 1)


def test_exit_codes_are_kept(on_terminal):
    assert on_terminal("show", "1234567", PAGER="true") == (1, "")
    code, printed = on_terminal("show", "no-hash", PAGER=MARKING)
    assert (code, printed.startswith("dsearch: ")) == (2, True)


def test_notes_wait_for_the_pager(on_terminal):
    printed = on_terminal("show", COMMIT, "--format", "csv", PAGER="cat; sleep 0.3; echo ended")[1]
    assert printed.splitlines()[-2] == "ended"
    assert printed.splitlines()[-1].startswith("Found 1 of 1 commit")
