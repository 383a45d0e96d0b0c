"""dsearch's one line in a crontab."""

import re
import shlex
import zlib
from collections.abc import Sequence
from pathlib import Path

from crontab import CronItem, CronTab

from indexer.errors import DsearchError

_MARK = "managed by dsearch schedule"
_INTERVAL = re.compile(r"(\d{1,4}) ?(m|min|h|d|w)", re.IGNORECASE)
_MINUTES = {"m": 1, "min": 1, "h": 60, "d": 1440, "w": 10080}


def make_line(every: str, words: Sequence[str]) -> str:
    if unsafe := [word for word in words if "\\" in word or not word.isprintable()]:
        raise DsearchError(f"cron cannot pass on a backslash or a control character, as in {unsafe[0]!r}")
    command = shlex.join(words)
    job = CronItem(command, _MARK)  # escapes each %, which cron would take for a line break
    job.setall(_times(every, spread=zlib.crc32(command.encode())))
    return str(job.render())


def _times(every: str, spread: int) -> str:
    """`spread` picks the minute and the hour, so that not every user asks the archive at once."""
    found = _INTERVAL.fullmatch(every.strip())
    minutes = int(found[1]) * _MINUTES[found[2].lower()] if found else 0
    hours, rest = divmod(minutes, 60)
    if 0 < minutes < 60 and 60 % minutes == 0:
        return f"{spread % minutes}-59/{minutes} * * * *"
    if not rest and 0 < hours < 24 and 24 % hours == 0:
        return f"{spread % 60} */{hours} * * *"
    if not rest and hours in (24, 168):
        return f"{spread % 60} {spread % 24} * * {'*' if hours == 24 else spread % 7}"
    raise DsearchError(
        f"cron cannot run every {every!r}; give minutes that divide an hour (15m), "
        "hours that divide a day (6h), 1d or 1w"
    )


class Crontab(CronTab):  # type: ignore[misc]
    """Keeps lines as text: the base class respells other people's lines, and disables some."""

    lines: list[str]
    __setattr__ = object.__setattr__

    def __init__(self, file: Path | None) -> None:
        """The user's crontab, unless a file is given."""
        self._file = file
        try:
            if file:
                super().__init__(tab=file.read_bytes().decode() if file.exists() else "")
            else:
                super().__init__(user=True)
        except UnicodeDecodeError:
            raise DsearchError('the crontab is not UTF-8; add the line of "--print" by hand') from None

    def own_lines(self) -> list[str]:
        return [line for line in self.lines if line.rstrip().endswith(f"# {_MARK}")]

    def replace_own(self, line: str | None) -> None:
        """The new line takes the old one's place, below the same variables."""
        own = self.own_lines()
        lines = self.lines[:-1] if self.lines[-1:] == [""] else self.lines
        at = lines.index(own[0]) if own else len(lines)
        self.lines = [
            *lines[:at],
            *([line] if line else []),
            *(other for other in lines[at:] if other not in own),
            "",
        ]
        self.write(str(self._file) if self._file else None)

    def render(self, errors: bool = False) -> str:
        return "\n".join(self.lines)
