"""A query's filters, as a selection for the index and as tests on commits and files."""

import re
from collections.abc import Callable, Sequence
from fnmatch import translate
from functools import partial

from indexer.errors import BadQuery
from indexer.index.interface import (
    EARLIEST,
    GENERATED,
    IS_INCOMPLETE,
    LATEST,
    MANY_TERMS,
    MOST_PATHS,
    AnyOf,
    Field,
    Index,
    Selection,
    name_term,
)
from indexer.index.words import fold
from indexer.lineage.versions import tags_called
from indexer.model import Commit, FileChange
from search.present.safe_text import encodable
from search.present.wording import some_of
from search.query.dates import parse_period
from search.query.kinds import hash_lookup
from search.query.messages import holds_text, terms_in_messages
from search.query.query import Query
from search.query.repositories import Repositories
from search.verdicts.finding import Finding
from search.verdicts.rule import Verdict
lazy from search.query.ranges import CommitRange

_NOT_LITERAL = re.compile(r"\[.*\]|[*?/]", re.DOTALL)
_ANY_PATHS = ("a", "b/c.d")  # only a glob for everything matches both
_Order = tuple[int, int, int, str, str, int]
"""A place in the order of records, as `Commit.order`."""
_NameFilter = tuple[str, Sequence[str], Callable[[str], AnyOf], Callable[[], set[str]]]
"""What it names, the values asked for, the terms for one value, and the names that are held."""


class Filters:
    def __init__(self, index: Index, repositories: Repositories, query: Query) -> None:
        self._index = index
        self._query = query
        self._repositories = repositories
        start_tag, end_tag = (self._as_tag(bound) for bound in (query.since, query.until))
        self._since, self._until = _first_in(EARLIEST), _last_in(LATEST)
        if query.since and not start_tag:
            self._since = _read_bound(index, query.since)[0]
        if query.until and not end_tag:
            self._until = _read_bound(index, query.until)[1]
        if self._since > self._until:
            raise BadQuery(f"the start, {query.since}, is later than the end, {query.until}")
        self._included, self._excluded = _compile_globs(query.paths), _compile_globs(query.exclude)
        self.remarks: list[str] = []
        """About filters that can match nothing."""
        groups = self._name_groups(repositories)
        self.place_groups = [group for noun, group in groups.items() if noun != "author"]
        """Terms for the wanted repositories, branches and lists."""
        self.range = self._find_range(start_tag, end_tag)
        in_range = [self.range.terms] if self.range else []
        if self.range:
            self.remarks += [*self.range.remarks, *self.range.describe_absent(index)]
        self.commits = Selection([*groups.values(), *in_range], self._since[0], self._until[0])
        """The commits that are searched, whatever files they touch."""
        self.period = self.commits._replace(groups=[*self.place_groups, *in_range])
        """The same, by any author."""
        self.names_its_commits = bool(query.branches or query.range or end_tag)
        """Otherwise a period means its default branch."""
        self.path_groups = self._find_path_groups()
        """Terms that a commit needs to have a wanted path. Empty when they would not narrow the search."""
        if query.exclude and all(map(self._excluded, _ANY_PATHS)):
            self.remarks.append("The paths to leave out cover every file.")
        self.shows_noise = query.noise or Verdict.NOISE in query.verdicts
        self.chooses_branches = bool(query.branches)
        self.chooses_files = bool(query.paths or query.exclude)

    def _as_tag(self, bound: str | None) -> str:
        lineages = map(self._repositories.lineage, self._repos()) if bound else ()
        return bound if bound and any(tags_called(bound, lineage.tags) for lineage in lineages) else ""

    def _repos(self) -> set[str]:
        """The short names of those that are searched."""
        terms = (term for name in self._query.repos for _, term in self._repositories.terms(name))
        return {term.partition("\t")[0] for term in terms} or self._index.vocabulary(Field.REPO)

    def _find_range(self, start_tag: str, end_tag: str) -> CommitRange | None:
        text = self._query.range
        if not (text or start_tag or end_tag):
            return None
        if not text:
            return CommitRange(self._repositories, self._repos(), start_tag, end_tag)
        if start_tag or end_tag:
            raise BadQuery("give a range or tags to start and end at, not both")
        start, dots, end = text.partition("..")
        if end.startswith("."):
            raise BadQuery(f"write the range with two dots: {start}..{end.lstrip('.')}")
        if not dots:
            return CommitRange(self._repositories, self._repos(), None, text)
        return CommitRange(self._repositories, self._repos(), start.strip() or "HEAD", end.strip() or "HEAD")

    def _name_groups(self, repositories: Repositories) -> dict[str, AnyOf]:
        query, vocabulary = self._query, self._index.vocabulary
        filters: tuple[_NameFilter, ...] = (
            ("repository", query.repos, repositories.terms, repositories.all),
            ("branch", query.branches, self._on_branch, partial(vocabulary, Field.BRANCH)),
            ("list", query.lists, partial(self._named, Field.LIST), partial(vocabulary, Field.LIST)),
            ("author", query.authors, self._authors_with, set),
        )
        groups: dict[str, AnyOf] = {}
        for noun, values, find_terms, find_held in filters:
            terms = {value: find_terms(value) for value in values}
            for value in values:
                if not terms[value]:
                    held = some_of(sorted(find_held()))
                    self.remarks.append(f"No {noun} {value!r} is held{', only: ' if held else ''}{held}.")
            if values:
                groups[noun] = {term for found in terms.values() for term in found}
        return groups

    def _named(self, field: Field, name: str) -> AnyOf:
        return [(field, held) for held in self._index.vocabulary(field) if fold(held) == fold(name)]

    def _on_branch(self, name: str) -> AnyOf:
        """Also the commits that only a clone shows there."""
        terms = list(self._named(Field.BRANCH, name))
        for repo in self._repos():
            lineage = self._repositories.lineage(repo)
            if fold(lineage.default_branch) == fold(name):
                joined = (digits for digits, standing in lineage.standings() if standing.joined)
                terms += [(Field.NAME, name_term(repo, digits)) for digits in joined]
        return terms

    def _authors_with(self, part: str) -> AnyOf:
        names = self._index.vocabulary(Field.AUTHOR, encodable(part))
        return [(Field.AUTHOR, name) for name in names if fold(part) in fold(name)]

    def _find_path_groups(self) -> list[AnyOf]:
        paths: set[str] = set()
        are_all_known = True
        for glob in self._query.paths:
            literal = max(_NOT_LITERAL.split(glob.removeprefix("./")), key=len)
            known = self._index.vocabulary(Field.PATH, encodable(literal), whole=False)
            matching = set(filter(_compile_globs([glob]), known))
            paths |= matching
            if len(known) >= MANY_TERMS:
                are_all_known = False
            elif not matching:
                self.remarks.append(f"No path that is held matches {glob!r}.")
        if self._query.paths and are_all_known and len(paths) <= MOST_PATHS:
            return [[(Field.PATH, path) for path in paths]]
        return []

    def candidates(self) -> Selection:
        """The searched commits that can have a wanted message and verdict."""
        verdicts = set(self._query.verdicts)
        commits = self.commits.narrowed(terms_in_messages(self._index, self._query.greps))
        if verdicts == {Verdict.NOISE}:
            return commits.narrowed([[(Field.KIND, GENERATED)]])
        return commits.narrowed([IS_INCOMPLETE] if verdicts == {Verdict.UNKNOWN} else [])

    def admits_commit(self, commit: Commit) -> bool:
        return self.is_in_period(commit) and self._has_wanted_message(commit)

    def is_in_period(self, commit: Commit) -> bool:
        """The index knows dates, but not the place within a second that a commit as a bound also sets."""
        order = (
            commit._replace(repo=self._repositories.short_name(commit.repo)).order
            if "/" in commit.repo
            else commit.order
        )
        is_in_range = not self.range or self.range.holds(commit)
        return self._since <= order <= self._until and is_in_range and self.admits_branches(commit)

    def admits_origin(self, commit: Commit) -> bool:
        """By its author and its message."""
        authors = self._query.authors
        has_author = not authors or any(fold(part) in fold(commit.author) for part in authors)
        return has_author and self._has_wanted_message(commit)

    def _has_wanted_message(self, commit: Commit) -> bool:
        return not self._query.greps or any(holds_text(commit.message, text) for text in self._query.greps)

    def admits_branches(self, commit: Commit) -> bool:
        """The index still has a commit on the branches that it has left. A discarded one stays on them."""
        if not self.chooses_branches:
            return True
        standing = self._repositories.lineage(commit.repo).standing(commit.hash)
        if not standing.left or standing.discarded:
            return True
        holding = map(fold, self._repositories.branches_now(commit))
        return not set(holding).isdisjoint(map(fold, self._query.branches))

    def admits_file(self, file: FileChange) -> bool:
        """A renamed file counts under both its paths."""
        return self.admits_path(file.path) or (bool(file.old_path) and self.admits_path(file.old_path))

    def admits_path(self, path: str) -> bool:
        if self._query.paths and not self._included(path):
            return False
        return not (self._query.exclude and self._excluded(path))

    def admits_verdict(self, finding: Finding) -> bool:
        return not self._query.verdicts or finding.verdict in self._query.verdicts


def _first_in(second: int) -> _Order:
    return second, EARLIEST, 0, "", "", 0


def _last_in(second: int) -> _Order:
    return second, LATEST, 0, "", "", 0


def _read_bound(index: Index, text: str) -> tuple[_Order, _Order]:
    try:
        first, last = parse_period(text)
    except BadQuery:
        hashed = hash_lookup(index, text)
        if not hashed and re.search(r"[A-Za-z].*\d|\.\d+\.", text) and " " not in text:
            raise BadQuery(
                f'{text!r} is no date, nor a tag that is held; "dsearch fill CLONE" adds tags'
            ) from None
        if not hashed:
            raise
        named = index.candidates(Selection(hashed.groups(noise=True)))
        places = [commit.order for commit in named if hashed.names(commit)]
        if not places:
            raise BadQuery(f"{text!r} is neither a date nor a commit that the store holds") from None
        return min(places), max(places)
    return _first_in(first), _last_in(last)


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
