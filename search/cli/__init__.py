"""The `dsearch` command: finds the subcommand, and turns failures into one line and an exit code.

It holds no logic of its own: `commands` call the API, and `text` lays out the results.
"""

import errno
import io
import os
import sqlite3
import sys
from importlib import import_module
from keyword import iskeyword
from pathlib import Path
from typing import Any, NoReturn

import click
lazy from click.shell_completion import CompletionItem

from indexer.errors import DsearchError, IndexUnusable, WriterBusy
from indexer.location import SALVAGE_ADVICE
from search.cli.options import DATA_OPTIONS, data_options
from search.cli.terminal import EXIT_BUSY, EXIT_ERROR, discard_output, report_error

# Each is imported only when it runs, which keeps Scrapy and mail-parser off the search path.
_NAMES = (
    *("search", "show", "changes", "export"),
    *("crawl", "import", "fill", "forget", "watch", "schedule"),
    *("status", "verify", "reindex", "serve"),
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_NAMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        module = f"{cmd_name}_" if iskeyword(cmd_name) else cmd_name
        command: click.Command = import_module(f"search.cli.commands.{module}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Anything but a command's name starts a search, whose options may come first."""
        own = 0
        while own < len(args) and args[own].partition("=")[0] in DATA_OPTIONS:
            own += 1 if "=" in args[own] else 2
        if args[own:] and args[own] not in (*_NAMES, "--help", "-h", "--version"):
            args = [*args[:own], "search", *args[own:]]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """With a search's options, since it needs no command's name."""
        found = super().shell_complete(ctx, incomplete)
        if incomplete.startswith("-"):
            search = self.get_command(ctx, "search")
            found += search.shell_complete(click.Context(search), incomplete)
        return list({item.value: item for item in found}.values())

    def invoke(self, ctx: click.Context) -> None:
        try:
            try:
                super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            # The reader has what it wanted. Python would complain again when it flushes at exit.
            discard_output()
        except KeyboardInterrupt:
            _fail("interrupted")
        except WriterBusy as error:
            _fail(str(error), EXIT_BUSY)
        except IndexUnusable as error:
            _fail(f'{error}; run "dsearch reindex"')
        except DsearchError as error:
            _fail(str(error))
        except OSError as error:
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            _fail("the disk is full; make room, then run this again" if is_full else str(error))
        except sqlite3.Error as error:
            _fail(f"cannot use the store: {error}; {_advice(error)}")
        except MemoryError:
            _fail("out of memory")
        except click.ClickException, click.Abort, click.exceptions.Exit:
            raise
        except Exception as error:
            # Python's own exit code, 1, would say that nothing was found.
            sys.excepthook(type(error), error, error.__traceback__)
            _fail("this is a fault in dsearch; please report the lines above")


def _advice(error: sqlite3.Error) -> str:
    if isinstance(error, sqlite3.OperationalError):
        return "check that its disk has room and can be written, then run this again"
    return SALVAGE_ADVICE


def _nowhere(mode: str) -> Any:
    return Path(os.devnull).open(mode)


def _fail(message: str, code: int = EXIT_ERROR) -> NoReturn:
    report_error(message)
    try:
        sys.stdout.flush()
    except OSError:
        discard_output()
    sys.exit(code)


@click.group("dsearch", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dsearch")
@data_options
def main() -> None:
    """Find when a symbol or page changed, from a project's commit mails.

    Without a command, the arguments are a search.

    \b
    Examples:
      dsearch crawl commits@tvm.apache.org --since 2025-08
      dsearch prefetch_scope
      dsearch export -o changes.csv
    """
    # Python leaves these None when the caller closed them.
    sys.stdin, sys.stdout = sys.stdin or _nowhere("r"), sys.stdout or _nowhere("w")
    if isinstance(sys.stdout, io.TextIOWrapper) and isinstance(sys.stdout.buffer, io.FileIO):
        # Under PYTHONUNBUFFERED, a write that a full disk cuts short would pass for a whole one.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", encoding=sys.stdout.encoding, closefd=False)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", write_through=False)
