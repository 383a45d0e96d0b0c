"""Judges candidates lazily, newest first, and keeps count for the coverage line."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import chain, islice
from weakref import proxy

from indexer.index.interface import DAY, EARLIEST, GENERATED, LATEST, Field, Index, Selection
from indexer.model import Commit, FileChange
from search.aftermath import Aftermath, find_aftermath
from search.budget import UNLIMITED, Budget
from search.coverage import Coverage, Tally
from search.cursor import Cursor, with_cursors
from search.event import Event
from search.gaps import AnswerFiles
from search.query.dates import iso_month
from search.query.filters import Filters
from search.query.kinds import (
    CommitLookup,
    EveryFile,
    HashLookup,
    Lookup,
    SymbolLookup,
    error_notes,
    find_lookups,
    read_error,
    reference_notes,
    similar_path_notes,
)
from search.query.messages import commits_titled
from search.query.pasted_errors import looks_like_error
from search.query.paths import PathLookup, is_url
from search.query.query import Query
from search.query.repositories import Repositories
from search.query.suggestions import find_suggestions
from search.records import Record
from search.summary.of_query import QuerySummary
from search.summary.subject import Subject
from search.verdicts.finding import Finding, rank
from search.verdicts.rule import Verdict

_MOST_NOISE_COMMITS_JUDGED = 10
MOST_TITLES_COUNTED = 100


class Answer:
    """Iterate once for the events; `coverage` is final after that. Raises BadQuery when made."""

    def __init__(
        self,
        index: Index,
        asked: Query,
        known_gaps: Coverage,
        arrived_after: int = 0,
        budget: Budget = UNLIMITED,
    ) -> None:
        self.budget = budget
        query, missing = read_error(asked)
        self.query = query
        self.repositories = Repositories(index)
        self._disputed: set[tuple[str, str]] = set()
        self.filters = Filters(index, self.repositories, query)
        lookups = find_lookups(index, query, self.repositories)
        self._summary = QuerySummary(index, self.repositories, self.filters, query, missing)
        self.lookups: Sequence[Lookup] = self._summary.added_to(lookups)
        self.filters.remarks += self._summary.remarks
        self.notes = (
            error_notes(missing) + similar_path_notes(query.text or "", lookups) + reference_notes(lookups)
        )
        """On how the query was read."""
        self.coverage = known_gaps._replace(searched=index.totals(self.filters.commits))
        self._index = index
        self._names_page = any(isinstance(lookup, PathLookup) for lookup in lookups)
        path_groups = [] if self._names_page else self.filters.path_groups
        self._scope = self.filters.candidates().narrowed(path_groups)._replace(arrived_after=arrived_after)
        only = self.lookups[0] if len(self.lookups) == 1 else None
        self._prefilter = only.prefilter if isinstance(only, SymbolLookup) else None
        self.is_exempt_from_limit: Callable[[Event], bool] = lambda _: False
        """Asked once for each event, in order. A display exempts those that it folds into one line."""
        self.stopped_at: Commit | None = None
        """The first commit that a budget left unread."""
        self.rest: Cursor | None = None
        """Where the budget or the limit ended it."""
        self._files = AnswerFiles(self.repositories)
        self._peeked: list[tuple[Cursor, Event]] = []
        self._start: Cursor | None = None
        self._is_part = False
        # Not in a cycle, so that an answer which is dropped half read frees what the index holds for it.
        self._judged = Answer._judge_candidates(proxy(self))
        self._events = Answer._find_events(proxy(self))

    def __iter__(self) -> Iterator[Event]:
        for event in self._events:  # noqa: UP028 (`yield from` would end the answer at a `break`)
            yield event

    @property
    def subjects(self) -> list[Subject]:
        """The summary: the likeliest few things that the query can mean."""
        return self._summary.subjects

    @property
    def lists_commits(self) -> bool:
        return all(isinstance(lookup, CommitLookup) for lookup in self.lookups)

    @property
    def remarks(self) -> list[str]:
        return self.filters.remarks

    def days_to_share(self) -> Counter[int]:
        """`days`, or none if each worker would have to look up paths or definitions again."""
        is_plain = all(isinstance(lookup, EveryFile | SymbolLookup) for lookup in self.lookups)
        is_cheap = is_plain and not (self.query.paths or self._summary.shapes_history)
        return self.days() if is_cheap else Counter()

    def keep_to(self, since: int, until: int) -> None:
        """Before iterating, for one worker's part."""
        self._scope = self._scope.within(since, until)
        self._is_part = True

    @property
    def tally(self) -> Tally:
        return self.coverage.tally._replace(files=self._files.seen)

    def add(self, tally: Tally) -> None:
        self.coverage = self.coverage.plus(tally)
        self._files.add_seen(tally.files)

    def records(self) -> Iterator[Record]:
        return (record for event in self for record in event.records)

    def peek(self) -> Iterator[Event]:
        """Look at the first events, whatever the limit, before iterating. They stay in the answer."""
        yield from (event for _, event in self._peeked if event.findings)
        for cursor, event in self._judged:
            self._peeked.append((cursor, event))
            if event.findings:
                yield event

    def aftermath(self, commit: Commit) -> Aftermath:
        """For the commit of an event, or of the summary."""
        return find_aftermath(self._index, self.repositories, commit)

    def count_titles(self) -> int:
        """After no match: the commits whose title has the text, up to MOST_TITLES_COUNTED."""
        if self.coverage.changes or self.query.regex or self.query.read_as == "commit" or not self.query.text:
            return 0
        titled = commits_titled(self._index, self.filters.commits, self.query.text)
        return sum(1 for _ in islice(filter(self.filters.admits_commit, titled), MOST_TITLES_COUNTED))

    def suggestions(self) -> list[str]:
        """After no match, other queries worth trying: near spellings, or a qualified name's last part."""
        if self.coverage.changes or self.coverage.noise_files:
            return []
        return find_suggestions(self._index, self.query)

    def days(self) -> Counter[int]:
        """How many commits may match on each, by days since 1970. It takes no time, since none is judged."""
        counts: Counter[int] = Counter()
        for selection in self._selections(noise=self.filters.shows_noise):
            counts.update({day: commits for day, (commits, _) in self._index.days(selection).items()})
        return counts

    def months(self) -> Counter[str]:
        """The same by months."""
        counts: Counter[str] = Counter()
        for day, commits in self.days().items():
            counts[iso_month(day * DAY)] += commits
        return counts

    def start_at(self, start: Cursor | None) -> None:
        """Before iterating: go on from the `rest` of an earlier answer."""
        self._start = start

    def _candidates(self) -> Iterator[tuple[Cursor, Commit]]:
        selections = self._selections(noise=self.filters.shows_noise)
        # A page's history or a pull request's commit comes before the lines that only mention it.
        has_own = isinstance(self.lookups[0], CommitLookup) or (
            self._names_page and is_url(self.query.text or "")
        )
        first = 1 if has_own else len(selections)
        stages = [(selections[:first], []), (selections[first:], selections[:first])]
        start, oldest_first = self._start, self.query.oldest_first
        for stage, (wanted, done) in list(enumerate(stages))[start.stage if start else 0 :]:
            if start and stage == start.stage:
                since, until = (start.date, LATEST) if oldest_first else (EARLIEST, start.date)
                wanted = [selection.within(since, until) for selection in wanted]
            found = self._index.candidates(
                *wanted, excluding=done, oldest_first=oldest_first, prefilter=self._prefilter
            )
            for cursor, commit in with_cursors(found, stage):
                if not (start and cursor[:2] == start[:2] and cursor < start):
                    yield cursor, commit

    def _judge_candidates(self) -> Generator[tuple[Cursor, Event]]:
        for cursor, commit in Answer._candidates(self):  # `self` is a proxy, and must stay one
            if self.budget.is_spent:
                self.stopped_at, self.rest = commit, cursor
                return
            event = self.judge(commit)
            if event.findings or event.noise:
                yield cursor, event

    def _find_events(self) -> Iterator[Event]:
        counted = 0
        for cursor, event in chain(self._peeked, self._judged):
            if event.findings and counted == self.query.limit:
                self.stopped_at, self.rest = None, cursor
                self.coverage = self.coverage._replace(more=True, more_noise=True)
                break
            self._count(event)
            if event.findings:
                counted += not self.is_exempt_from_limit(event)
                self._files.add(event)
                yield event
        self._judged.close()
        if self.stopped_at:
            self.coverage = self.coverage._replace(more=True, more_noise=True)
        elif not self._is_part:
            self.conclude()

    def conclude(self) -> None:
        """Completes the coverage once all events are counted. Iterating does this by itself."""
        if not (self.coverage.more or self.filters.shows_noise or self.query.verdicts):
            self._count_other_noise(self._selections(noise=False))
        if not self.coverage.changes and not self.query.regex and looks_like_error(self.query.text or ""):
            self.remarks.append("No name could be read in that error. Give the name that it is about, alone.")
        # Without a text or without an event, any gap may hide a part of the answer.
        if self.query.text is not None and self.coverage.changes and self.coverage.has_gaps_in_commits:
            relevant = self._files.find_gaps(self._index, self.filters.commits, self.lookups)
            self.coverage = self.coverage._replace(relevant=relevant)

    def _selections(self, *, noise: bool) -> list[Selection]:
        return [self._scope.narrowed(lookup.groups(noise=noise)) for lookup in self.lookups]

    def _count_other_noise(self, judged: list[Selection]) -> None:
        """Noise can match in every deploy, so only the newest of those commits are judged."""
        if not self._index.spellings(Field.KIND, GENERATED):
            return
        wider = [s for s, narrow in zip(self._selections(noise=True), judged, strict=True) if s != narrow]
        others = self._index.candidates(*wider, excluding=judged)
        for commit in islice(others, _MOST_NOISE_COMMITS_JUDGED):
            self._count(self.judge(commit))
        self.coverage = self.coverage._replace(more_noise=next(others, None) is not None)

    def _count(self, event: Event) -> None:
        if event.findings and event.commit.disputed:
            self._disputed.add((event.commit.repo, event.commit.hash))
        now = self.coverage
        self.coverage = now._replace(
            changes=now.changes + bool(event.findings),
            noise_files=now.noise_files + len(event.noise),
            disputed_commits=len(self._disputed),
        )

    def as_shown(self, commit: Commit) -> Commit:
        """With its standing, and the name by which its repository goes."""
        commit, name = self.repositories.with_standing(commit), self.repositories.of(commit)
        return commit if name == commit.repo else commit._replace(repo=name)

    def judge(self, commit: Commit) -> Event:
        """All files are judged, since filters only choose among the findings."""
        everything = sorted(self._findings(commit), key=rank) if self._may_be_wanted(commit) else []
        wanted = [
            found for found in everything if self._admits(found.file) and self.filters.admits_verdict(found)
        ]
        real = [finding for finding in wanted if finding.verdict != Verdict.NOISE]
        if everything:
            commit = self.as_shown(commit)
        if self.filters.shows_noise or (wanted and not real and self._was_asked_for_whole(wanted[0])):
            return Event(commit, wanted, everything)
        return Event(commit, real, everything, noise=wanted[len(real) :])

    def _may_be_wanted(self, commit: Commit) -> bool:
        """Judges only the wanted files, which is quicker when they hold nothing."""
        if not self.filters.admits_commit(commit):
            return False
        if not self.filters.chooses_files:
            return True
        files = tuple(filter(self._admits, commit.files))
        if len(files) == len(commit.files):
            return bool(files)
        return bool(files) and any(
            next(lookup.judge(commit._replace(files=files)), None) for lookup in self.lookups
        )

    def _was_asked_for_whole(self, finding: Finding) -> bool:
        """Whoever asks for a commit or a blob wants it, even when it turns out to be all noise."""
        return isinstance(self.lookups[0], HashLookup | CommitLookup) and not finding.of_symbol

    def _admits(self, file: FileChange) -> bool:
        """The folder of a shortened path is unknown, so it stays when it may be the page asked for."""
        return self.filters.admits_file(file) or (
            self._names_page and file.is_shortened and not self.query.exclude
        )

    def _findings(self, commit: Commit) -> Iterable[Finding]:
        by_file: dict[int, Finding] = {}
        for lookup in self.lookups:
            for at, finding in lookup.judge(commit):
                by_file.setdefault(at, finding)
        return by_file.values()
