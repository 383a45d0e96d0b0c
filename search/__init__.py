"""When did this symbol or page change? docs/api.md describes the names exported here."""

from indexer.errors import BadQuery, ClusterError, DsearchError, IndexUnusable
from search.answer import Answer
from search.api import Changes, History
from search.changes import Change
from search.coverage import Coverage
from search.query import Query
from search.records import Event, Record, Verdict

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
    "Verdict",
]
