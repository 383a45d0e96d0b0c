"""One query's summary, worked out when it is first needed, and the lookups that rest on it."""

from functools import cached_property

from indexer.code.languages import language_of, module_of
from indexer.index.interface import Index
from search.present.wording import counted
from search.query.filters import Filters
from search.query.kinds import Lookup, SymbolLookup, error_notes, is_case_sensitive
from search.query.pasted_errors import Missing
from search.query.paths import PathLookup
from search.query.query import Query
from search.query.repositories import Repositories
from search.summary.find import Summariser
from search.summary.lookups import BodyLookup, DeclarationLookup
from search.summary.main_line import MainLine
from search.summary.names import parse_name
from search.summary.subject import Subject
lazy from search.summary.body import find_body_history  # few searches need it

LIKELIEST_FEW = 3


class QuerySummary:
    def __init__(
        self,
        index: Index,
        repositories: Repositories,
        filters: Filters,
        query: Query,
        missing: Missing | None,
        rows: int | None = None,
    ) -> None:
        """Without `rows` it is to lead a history, where all rows but the first take only a line."""
        self._rows_in_full = rows or 1
        self._index, self._repositories, self._query = index, repositories, query
        self._main_line = MainLine(index, repositories, filters)
        self._missing, self._filters = missing, filters
        self._summariser = Summariser(
            self._main_line, rows or LIKELIEST_FEW, self._may_hold_it, case_sensitive=is_case_sensitive(query)
        )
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
        if self._query.read_as == "page":
            return []
        return self._summariser.of_name(
            self._text, is_whole=self._missing is not None, rows_in_full=self._rows_in_full
        )

    def _may_hold_it(self, path: str) -> bool:
        """A pasted error tells its language, and so does `::`. Pages can document any."""
        language = language_of(path)
        if language.endings and not language.is_documentation:
            endings = self._missing.endings if self._missing else ()
            if endings and not set(endings) & set(language.endings.split()):
                return False
            if "::" in self._text and language.separator != "::" and module_of(path):
                return False
        return self._filters.admits_path(path)

    def notes_when_alone(self, span: str) -> list[str]:
        """`span` says what is held."""
        notes = [*error_notes(self._missing), *self._filters.remarks]
        if not self._text:
            notes.append("Wildcards, patterns and hashes have no summary.")
        elif not self.subjects:
            notes.append(f"No definition, page or folder of that name is held, in {span}.")
        return notes

    def added_to(self, lookups: list[Lookup]) -> list[Lookup]:
        """In one file, a declaration's finding stands over an edit's, and an edit's over a mere use's."""
        others = [lookup for lookup in lookups if not isinstance(lookup, SymbolLookup)]
        mentions = [lookup for lookup in lookups if isinstance(lookup, SymbolLookup)]
        if others or not mentions:
            return lookups
        return [*self._declaration_lookups(), *self._body_lookups(), *mentions]

    @property
    def shapes_history(self) -> bool:
        """A bare name stands on its declaration's line, where any search finds it."""
        return len(parse_name(self._text)) > 1 or self._query.body

    def _declaration_lookups(self) -> list[Lookup]:
        if not self.shapes_history:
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
        edits = (edit for history in histories for edit in history.edits)
        return [BodyLookup(edits, (start for history in histories for start in history.starts))]
