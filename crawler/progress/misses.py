"""When to ask again for a mail that the archive did not hand out."""

import time

from indexer.store.crawl_state import Miss

# The first misses are retried by the very next crawl. The pauses after them outlast a month's outage.
EAGER_MISSES = 2
MOST_MISSES = 10
_FIRST_PAUSE_SECONDS = 6 * 3600

FOR_GOOD = Miss(MOST_MISSES, None)


def one_more(earlier: Miss | None) -> Miss:
    times = earlier.times + 1 if earlier else 1
    if times >= MOST_MISSES:
        return FOR_GOOD
    pause = 0 if times <= EAGER_MISSES else _FIRST_PAUSE_SECONDS << (times - EAGER_MISSES - 1)
    return Miss(times, int(time.time()) + pause)
