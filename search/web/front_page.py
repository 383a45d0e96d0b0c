"""The page without a query: examples, commits by month, and the sources."""

import shlex

from flask import render_template

from search import History, Query
from search.present.wording import short_hash
from search.query.dates import iso_day
from search.web.charts import find_bars, find_ticks

_EXAMPLES_FROM_SECONDS = 90 * 86_400


def front_page(history: History) -> str:
    return render_template(
        "front.html",
        coverage=history.coverage(),
        command=shlex.join(["dsearch", "--home", str(history.home)]),
        examples=_find_examples(history),
        bars=find_bars(history.months),
        ticks=find_ticks(history.months),
        sources=history.sources(),
    )


def _find_examples(history: History) -> dict[str, str]:
    """Queries from the newest commits, so that each has an answer."""
    examples: dict[str, str] = {}
    for event in history.search(Query(limit=1)):
        examples |= {"A page or file": event.findings[0].file.path, "A commit": short_hash(event.commit.hash)}
        recent = history.changes(Query(since=iso_day(event.commit.date - _EXAMPLES_FROM_SECONDS), limit=3))
        symbols = (change for change in recent if change.kind == "symbol")
        if symbol := min(
            symbols,
            key=lambda change: (change.finding.verdict != "removed", len(change.name) < 6),
            default=None,
        ):
            examples = {
                "A symbol": symbol.name,
                "A wildcard": f"{symbol.name[: max(3, len(symbol.name) - 4)]}*",
                **examples,
            }
    return examples
