"""The index interface on OpenSearch. Unlike a Whoosh index, it shows what writers add while it is open."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from indexer.index.document import WHOLE, sum_facts
from indexer.index.interface import DAY, MANY_TERMS, AnyOf, Field, Prefilter, Selection, Totals, keys_by_field
from indexer.index.opensearch.connection import Connection, Json
from indexer.index.opensearch.fetching import all_hits, search
from indexer.index.opensearch.lineage import load_lineage
from indexer.index.opensearch.mapping import TIE_BREAK, check_index, cluster_key, packed_in
from indexer.index.opensearch.reports import describes, load_reports
from indexer.index.opensearch.terms import find_paths_like, find_spellings, find_starting, find_vocabulary
from indexer.index.packed_commit import passes, unpack_commit
from indexer.lineage.table import Lineage
from indexer.location import IndexAddress
from indexer.model import Commit
from indexer.store.database import Store

_FIRST_PAGE = 32  # a search shows 20 commits
_TERMS_PER_QUERY = 65_536  # OpenSearch's limit
_CLOCKS_MAY_DIFFER = DAY
_HAS_GAP = {"bool": {"must_not": {"term": {"gap": WHOLE}}}}


class OpenSearchIndex:
    def __init__(self, address: IndexAddress, store: Store) -> None:
        # Stores number their mail alike, so here a commit's arrival is the time of its last change.
        self.arrival_mark = int(time.time()) - _CLOCKS_MAY_DIFFER
        with ExitStack() as opened:
            self._connection = Connection(address)
            opened.callback(self._connection.close)
            check_index(self._connection)
            self._reports = load_reports(self._connection)
            self.close = opened.pop_all().close
        identity = store.identity()
        own = [report for report in self._reports if report.store == identity]
        self.other_stores = [report for report in self._reports if report not in own]
        self.indexed_through = own[0].indexed_through if own and describes(own[0], store) else 0
        self.examples = own[0].examples if self.indexed_through else []
        self.not_understood = dict(
            sum((Counter(report.not_understood) for report in self._reports), Counter())
        )

    def is_current(self) -> bool:
        return load_reports(self._connection) == self._reports

    def candidates(
        self,
        *selections: Selection,
        excluding: Sequence[Selection] = (),
        oldest_first: bool = False,
        prefilter: Prefilter | None = None,
    ) -> Iterator[Commit]:
        if not selections:
            return
        query = {"bool": {"should": list(map(_query, selections)), "must_not": list(map(_query, excluding))}}
        sort = [{key: "asc" if oldest_first else "desc"} for key in ("date", "position", TIE_BREAK)]
        for packed in map(packed_in, all_hits(self._connection, query, sort, _FIRST_PAGE)):
            if not prefilter or passes(packed, prefilter):
                yield unpack_commit(packed)

    def vocabulary(self, field: Field, containing: str = "", *, whole: bool = True) -> set[str]:
        return find_vocabulary(self._connection, field, containing, whole=whole)

    def paths_like(self, text: str) -> set[str]:
        return find_paths_like(self._connection, text)

    def spellings(self, field: Field, term: str) -> set[str]:
        return find_spellings(self._connection, field, term)

    def terms_starting(self, field: Field, start: str) -> set[str]:
        return find_starting(self._connection, field, start)

    def lineage(self, repo: str) -> Lineage:
        return Lineage(load_lineage(self._connection, repo))

    def totals(self, selection: Selection) -> Totals:
        found = self._aggregate(
            selection,
            dates={"stats": {"field": "date"}},
            clipped_pages={"sum": {"field": "clipped_pages"}},
            **{fact: {"terms": {"field": fact, "size": MANY_TERMS}} for fact in ("gap", "flaws")},
        )
        gaps, flaws = (
            {b["key"]: b["doc_count"] for b in found[fact]["buckets"]} for fact in ("gap", "flaws")
        )
        dates = [int(found["dates"][end]) for end in ("min", "max") if gaps]
        return sum_facts(dates, gaps, flaws, int(found["clipped_pages"]["value"]))

    def days(self, selection: Selection) -> dict[int, tuple[int, int]]:
        histogram = {"field": "date", "interval": DAY, "min_doc_count": 1}
        found = self._aggregate(
            selection, days={"histogram": histogram, "aggs": {"gap": {"filter": _HAS_GAP}}}
        )
        return {
            int(day["key"]) // DAY: (day["doc_count"], day["gap"]["doc_count"])
            for day in found["days"]["buckets"]
        }

    def _aggregate(self, selection: Selection, **aggregations: Json) -> Json:
        body = {"size": 0, "query": _query(selection), "aggs": aggregations}
        found: Json = search(self._connection, body)["aggregations"]
        return found


def _query(selection: Selection) -> Json:
    # Only commits have a date, so this leaves all other documents out.
    conditions: list[Json] = [{"range": {"date": {"gte": selection.since, "lte": selection.until}}}]
    conditions += map(_any_of, selection.groups)
    if selection.arrived_after:
        conditions.append({"range": {"arrival": {"gt": selection.arrived_after}}})
    return {"bool": {"filter": conditions}}


def _any_of(group: AnyOf) -> Json:
    keys = {field: sorted(wanted) for field, wanted in keys_by_field(group, cluster_key).items()}
    choices = [
        {"terms": {field: wanted[at : at + _TERMS_PER_QUERY]}}
        for field, wanted in keys.items()
        for at in range(0, len(wanted), _TERMS_PER_QUERY)
    ]
    return {"bool": {"should": choices}} if choices else {"match_none": {}}
