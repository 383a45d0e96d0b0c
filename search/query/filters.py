"""A query's filters, as a selection for the index and as tests on commits and files."""

import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import translate

from indexer.errors import BadQuery
from indexer.index.interface import (
    EARLIEST,
    GENERATED,
    LATEST,
    MANY_TERMS,
    MOST_PATHS,
    AnyOf,
    Field,
    Index,
    Selection,
)
from indexer.index.words import fold
from indexer.model import Commit
from search.present.safe_text import encodable
from search.query.dates import parse_period
from search.query.kinds import hash_lookup
from search.query.query import Query
from search.verdicts.finding import Finding
from search.verdicts.rule import Verdict

_NOT_LITERAL = re.compile(r"\[.*\]|[*?/]", re.DOTALL)
_Moment = tuple[int, int]
"""A date and a position in the push."""


class Filters:
    def __init__(self, index: Index, query: Query) -> None:
        self._index = index
        self._query = query
        self._since = _read_bound(index, query.since)[0] if query.since else (EARLIEST, EARLIEST)
        self._until = _read_bound(index, query.until)[1] if query.until else (LATEST, LATEST)
        if self._since > self._until:
            raise BadQuery(f"the start, {query.since}, is later than the end, {query.until}")
        if unknown := set(query.verdicts) - set(Verdict):
            raise BadQuery(f"{min(unknown)!r} is not a verdict; choose from {', '.join(Verdict)}")
        self._included, self._excluded = _compile_globs(query.paths), _compile_globs(query.exclude)
        self.remarks: list[str] = []
        """About filters that can match nothing."""
        self.commits = Selection(list(self._name_groups()), self._since[0], self._until[0])
        """Exactly the commits that are searched, whatever files they touch."""
        self.shows_noise = query.noise or Verdict.NOISE in query.verdicts

    def _name_groups(self) -> Iterator[AnyOf]:
        query = self._query
        exact = ((Field.REPO, query.repos), (Field.BRANCH, query.branches), (Field.LIST, query.lists))
        for field, names in exact:
            if names:
                wanted = set(map(fold, names))
                known = self._index.vocabulary(field)
                group = [(field, name) for name in known if fold(name) in wanted]
                if known and not group:
                    self.remarks.append(
                        f"No {field} {names[0]!r} is held, only: {', '.join(sorted(known)[:12])}."
                    )
                yield group
        if query.authors:
            yield {
                (Field.AUTHOR, name)
                for part in query.authors
                for name in self._index.vocabulary(Field.AUTHOR, encodable(part))
                if fold(part) in fold(name)
            }

    def candidates(self) -> Selection:
        """The searched commits that can have one of the wanted verdicts."""
        verdicts = set(self._query.verdicts)
        if verdicts == {Verdict.NOISE}:
            return self.commits.narrowed([[(Field.KIND, GENERATED)]])
        return self.commits._replace(incomplete=verdicts == {Verdict.UNKNOWN})

    def path_groups(self) -> list[AnyOf]:
        known: set[str] = set()
        for glob in self._query.paths:
            literal = max(_NOT_LITERAL.split(glob.removeprefix("./")), key=len)
            known |= self._index.vocabulary(Field.PATH, encodable(literal), whole=False)
        if not self._query.paths or len(known) >= MANY_TERMS:
            return []
        group = [(Field.PATH, path) for path in filter(self._included, known)]
        return [group] if len(group) <= MOST_PATHS else []

    def admits_commit(self, commit: Commit) -> bool:
        """The index knows dates, but not the place in a push that a commit as a bound also sets."""
        return self._since <= (commit.date, commit.position) <= self._until

    def admits_path(self, path: str) -> bool:
        query = self._query
        return (not query.paths or bool(self._included(path))) and not (
            query.exclude and self._excluded(path)
        )

    def admits_verdict(self, finding: Finding) -> bool:
        return not self._query.verdicts or finding.verdict in self._query.verdicts


def _read_bound(index: Index, text: str) -> tuple[_Moment, _Moment]:
    try:
        first, last = parse_period(text)
    except BadQuery:
        hashed = hash_lookup(index, text)
        if not hashed:
            raise
        named = index.candidates(Selection(hashed.groups(noise=True)))
        moments = [(commit.date, commit.position) for commit in named if hashed.names(commit)]
        if not moments:
            raise BadQuery(f"{text!r} is neither a date nor a commit that the store holds") from None
        return min(moments), max(moments)
    return (first, EARLIEST), (last, LATEST)


def _compile_globs(globs: Sequence[str]) -> Callable[[str], object]:
    """As in .gitignore, a glob without an inner slash matches at any depth, and a folder all below it."""
    patterns = []
    for given in globs:
        glob = given.removeprefix("./").rstrip("/")
        floating = "/" not in glob or glob.startswith("**/")
        glob = glob.removeprefix("**/").lstrip("/")
        starts = [glob, glob.replace("/**/", "/"), *([f"*/{glob}"] if floating else [])]
        patterns += [translate(start + below) for start in dict.fromkeys(starts) for below in ("", "/*")]
    return re.compile("|".join(patterns)).match
