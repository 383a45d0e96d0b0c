"""Times whole processes, and prints the results as a Markdown table."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]
DSEARCH = Path(sys.executable).with_name("dsearch")


def dsearch(home: Path, *arguments: str | Path) -> list[str | Path]:
    return [DSEARCH, "--home", home, *arguments]


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    """Peak memory of the largest process."""

    def __str__(self) -> str:
        return (
            f"{self.seconds:.1f} s"
            if self.seconds >= 1
            else f"{self.seconds * 1000:.{int(self.seconds < 0.01)}f} ms"
        )


def run_once(command: Command, environment: Mapping[str, str] | None = None, worst_exit: int = 1) -> Timing:
    """GNU time reports the memory: a direct child would inherit this process's own peak."""
    began = time.perf_counter()
    done = subprocess.run(
        ["time", "--format=%M", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env={**os.environ, **(environment or {})},
    )
    seconds = time.perf_counter() - began
    if not 0 <= done.returncode <= worst_exit:
        raise RuntimeError(f"{command} failed: {done.stderr.decode(errors='replace')[-500:]}")
    return Timing(seconds, int(done.stderr.split()[-1]) / 1000)


def median(measure: Callable[[], Timing], runs: int) -> Timing:
    timings = [measure() for _ in range(runs)]
    return Timing(statistics.median(t.seconds for t in timings), max(t.megabytes for t in timings))


def time_command(command: Command, runs: int, environment: Mapping[str, str] | None = None) -> Timing:
    return median(lambda: run_once(command, environment), runs)


def time_call(call: Callable[[], object], runs: int) -> Timing:
    def measure() -> Timing:
        began = time.perf_counter()
        call()
        return Timing(time.perf_counter() - began, 0)

    return median(measure, runs)


def middle(timings: Iterable[Timing]) -> Timing:
    ordered = sorted(timings)
    return ordered[len(ordered) // 2]


def disk_megabytes(folder: Path) -> float:
    return sum(path.stat().st_blocks * 512 for path in folder.rglob("*")) / 1e6


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: object) -> None:
    print("| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |", flush=True)


def ratio(first: float, second: float) -> str:
    return f"{first / second:.{1 if first < 10 * second else 0}f}"


def beside_peer(work: str, ours: Timing, peer: str, theirs: Timing) -> None:
    """The ratio is how many times as fast dsearch is."""
    row(work, ours, peer, theirs, ratio(theirs.seconds, ours.seconds))
