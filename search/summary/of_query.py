"""One query's summary, worked out when it is first needed, and the lookups that rest on it."""

from functools import cached_property

from indexer.index.interface import Index
from search.present.wording import counted
from search.query.filters import Filters
from search.query.kinds import Lookup, SymbolLookup, is_case_sensitive
from search.query.paths import PathLookup
from search.query.query import Query
from search.query.repositories import RepositoryNames
from search.summary.find import Summariser
from search.summary.lookups import BodyLookup, DeclarationLookup
from search.summary.main_line import MainLine
from search.summary.names import parse_name
from search.summary.subject import Subject

LIKELIEST_FEW = 3


class QuerySummary:
    def __init__(
        self,
        index: Index,
        repositories: RepositoryNames,
        filters: Filters,
        query: Query,
        rows: int = LIKELIEST_FEW,
    ) -> None:
        self._index, self._repositories, self._query = index, repositories, query
        self._main_line = MainLine(index, repositories, filters)
        self._summariser = Summariser(self._main_line, rows, case_sensitive=is_case_sensitive(query))
        is_pattern = query.regex or "*" in (query.text or "") or query.read_as == "commit"
        self._text = "" if is_pattern else (query.text or "").strip()
        self.remarks: list[str] = []

    @cached_property
    def subjects(self) -> list[Subject]:
        return self._of_path or self._of_name

    @cached_property
    def _of_path(self) -> list[Subject]:
        is_path = bool(self._text) and self._query.read_as != "symbol"
        return self._summariser.of_path(self._text) if is_path else []

    @cached_property
    def _of_name(self) -> list[Subject]:
        return self._summariser.of_name(self._text) if self._query.read_as != "page" else []

    def added_to(self, lookups: list[Lookup]) -> list[Lookup]:
        """In one file, a declaration's finding stands over an edit's, and an edit's over a mere use's."""
        others = [lookup for lookup in lookups if not isinstance(lookup, SymbolLookup)]
        mentions = [lookup for lookup in lookups if isinstance(lookup, SymbolLookup)]
        if others or not mentions:
            return lookups
        return [*self._declaration_lookups(), *self._body_lookups(), *mentions]

    def _declaration_lookups(self) -> list[Lookup]:
        """For a qualified name. A bare one stands on its declaration's line, where any search finds it."""
        if len(parse_name(self._text)) < 2 and not self._query.body:
            return []
        lookups: list[Lookup] = []
        if files := {path for subject in self._of_name for path in subject.files}:
            lookups.append(PathLookup(self._index, self._repositories, files))
        if declared := [subject for subject in self._of_name if subject.lines]:
            lookups.append(DeclarationLookup(declared, with_moves=not self._query.body))
        return lookups

    def _body_lookups(self) -> list[Lookup]:
        if not self._query.body:
            return []
        from search.summary.body import find_body_history  # few searches need it

        histories = [
            find_body_history(self._main_line, definition)
            for subject in self._of_name
            for definition in self._summariser.last_definitions(subject)
        ]
        if not histories:
            self.remarks.append("No definition of that name is held, so it has no body to follow.")
        if any(history.breaks for history in histories):
            self.remarks.append(
                "The chain of the file's diffs breaks, so the body was found again from a hunk's context."
            )
        if missing := sum(history.without_diff for history in histories):
            self.remarks.append(
                f"{counted(missing, 'commit')} may have edited the body too, but the diff is missing."
            )
        return [BodyLookup(edit for history in histories for edit in history.edits)]
