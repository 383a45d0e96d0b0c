"""Finds a name's replacement in the lines that used it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from indexer.index.interface import Field, Selection
from indexer.index.packed_commit import files_holding
from indexer.model import FileChange
from search.query.matcher import TextMatcher
from search.summary.main_line import MainLine
from search.summary.subject import State, Subject
from search.verdicts.lines import Lines

_DOTTED = re.compile(r"[^\W\d]\w*(?:(?:\.|::)\w+)*")
_QUALIFIER = re.compile(r"[\w.:]*$")
_MOST_COMMITS = 30
_MOST_LINES_TRIED, _MOST_FILES_TRIED, _NEARBY_LINES = 20, 60, 9
_LEAST_SHARED_CHARACTERS = 12
_SURE_USES = 5


class Rewrite(NamedTuple):
    new_name: str
    uses: int


def find_rewrite(files: Sequence[FileChange], name: str) -> Rewrite | None:
    """The name that took this one's place on most of the lines where any did."""
    matcher = TextMatcher(name, case_sensitive=True)
    edited = (file for file in files if file.plus and file.minus and name in file.hunks)
    votes: Counter[str] = Counter()
    for file in islice(edited, _MOST_FILES_TRIED):
        lines = Lines(file)
        holding = [at for at in matcher.possible_lines(file.hunks) if lines.side(at) == "-"]
        votes.update(_substitute(lines, at, matcher) for at in holding[:_MOST_LINES_TRIED])
    del votes[""]
    if not votes:
        return None
    new_name, uses = votes.most_common(1)[0]
    return Rewrite(new_name, uses) if uses * 2 > votes.total() else None


def _substitute(lines: Lines, number: int, matcher: TextMatcher) -> str:
    """The name that stands in this one's place on an added line nearby, if the rest is much the same."""
    text = lines.text(number)
    spans = matcher.spans(text)
    if not spans or number not in lines.block(number).removed:
        return ""
    start, end = spans[0]
    qualifier = _QUALIFIER.search(text, max(0, start - 200), start)
    before, after = text[: qualifier.start() if qualifier else start], text[end:]
    options = {}
    for other in map(lines.text, lines.opposite(number, _NEARBY_LINES)):
        found = _DOTTED.match(other, len(before)) if other.startswith(before) else None
        if not found or matcher.spans(found[0]):
            continue
        # What followed the name, such as `.attribute`, is no part of the new one.
        member = _DOTTED.match(f"x{after}")
        new_name = found[0].removesuffix(member[0][1:]) if member else found[0]
        rest = other[len(before) + len(new_name) :]
        if rest == after or (rest[:2] == after[:2] and len(before) >= _LEAST_SHARED_CHARACTERS):
            options[new_name.removeprefix(text[len(before) : start])] = rest == after
    return max(options, key=options.__getitem__, default="")


def summarise_uses(main_line: MainLine, name: str) -> Subject | None:
    """For a name with no definition, such as one behind an alias: the commit that rewrote its uses."""
    matcher = TextMatcher(name, case_sensitive=True)
    selection = Selection(matcher.required_terms(main_line.index, [Field.CHANGED]))
    commits = list(islice(main_line.commits(selection, prefilter=matcher.prefilter), _MOST_COMMITS + 1))
    counts = [_count_uses(files_holding(commit, name), name, matcher) for commit in commits]
    only_removing = [place for place, (added, removed) in enumerate(counts) if removed > 10 * added]
    if not only_removing:
        return None
    place = max(only_removing, key=lambda place: (counts[place][1], place))
    commit, removed = commits[place], counts[place][1]
    added_since = sum(added - removed for added, removed in counts[:place])
    left_at_the_end = sum(added - removed for added, removed in counts)
    rewrite = find_rewrite(files_holding(commit, name), name)
    if not rewrite or added_since * 10 > removed:
        return None
    is_sure = rewrite.uses >= _SURE_USES
    if not is_sure and (len(commits) > _MOST_COMMITS or left_at_the_end > 0):
        return None
    repo = main_line.repo(commit)
    return Subject(
        name,
        "",
        repo,
        "",
        State.MOVED if is_sure else State.UNKNOWN,
        ended=commit,
        remark="no definition is held, but this commit rewrote its uses",
        later=[Subject(rewrite.new_name, "", repo, "", State.PRESENT)],
    )


def _count_uses(files: Sequence[FileChange], name: str, matcher: TextMatcher) -> tuple[int, int]:
    """Added and removed lines that hold it."""
    sides: Counter[str] = Counter()
    for file in files:
        if not file.is_generated:
            sides.update(line[0] for line in file.hunks.split("\n") if name in line and matcher.spans(line))
    return sides["+"], sides["-"]
