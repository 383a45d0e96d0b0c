"""Starts the `dsearch` command as a process of its own, where it may choose how memory is managed."""

import gc


def run() -> None:
    # Commands make many small tuples and almost no cycles. Collecting while modules load, and again
    # at exit, would take a sixth of a search.
    gc.set_threshold(200_000, 20, 100)
    # Once glibc has seen a large block freed, it reuses memory instead of faulting it in for each commit.
    bytes(24 << 20)
    from search.cli import main

    try:
        main(prog_name="dsearch")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
