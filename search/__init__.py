"""When did this symbol or page change? docs/api.md describes the names exported here.

`api` opens a data folder. `answer` runs a query: `query` picks candidate commits, `verdicts` judges their
files, and `records` holds the result. `present` words it, for `cli` and `web` to show.
"""

from indexer.errors import BadQuery, ClusterError, DsearchError, IndexUnusable
from search.answer import Answer
from search.api import History
from search.coverage import Coverage
from search.event import Event
from search.query.query import Query
from search.records import Record
from search.summary.subject import State, Summary
from search.verdicts.rule import Verdict
lazy from search.changes.listing import Changes
lazy from search.changes.per_commit import Change

__all__ = [
    "Answer",
    "BadQuery",
    "Change",
    "Changes",
    "ClusterError",
    "Coverage",
    "DsearchError",
    "Event",
    "History",
    "IndexUnusable",
    "Query",
    "Record",
    "State",
    "Summary",
    "Verdict",
]
