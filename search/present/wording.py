"""Phrases that many messages share."""

import re
from collections.abc import Sequence

from indexer.model import DEFAULT_BRANCHES, SITE_BRANCHES, Commit, is_revision

_MOST_NAMED = 8
_SHORT_HASH = 10
_TITLE_CHARACTERS = 120
_USUAL_BRANCHES = {*DEFAULT_BRANCHES[0], *SITE_BRANCHES}


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def some_of(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


def short_hash(digits: str) -> str:
    return digits if is_revision(digits) else digits[:_SHORT_HASH]


def short_title(title: str, width: int = _TITLE_CHARACTERS) -> str:
    """The pull request's number, which is the last in a title, stays in view: it leads to the reasons."""
    if len(title) <= width:
        return title
    numbers = list(re.finditer(r"\(#\d{1,9}\)|#\d{1,9}\b", title))
    ending = "…"
    if numbers and numbers[-1].end() >= width:
        ending += f" {numbers[-1][0]}"
    return title[: width - len(ending)].rstrip() + ending


def short_built_from(commit: Commit) -> str:
    return commit.built_from.removesuffix(commit.revision) + short_hash(commit.revision)


def name_commit(commit: Commit) -> str:
    name = f"{commit.repo} {short_hash(commit.hash)}"
    if commit.branches and _USUAL_BRANCHES.isdisjoint(commit.branches):
        name += f" on {commit.branches[0]}"
    if commit.built_from:
        name += f", built from {short_built_from(commit)}"
    return name + commit_marks(commit, with_origin=True)


def commit_marks(commit: Commit, *, with_origin: bool = False) -> str:
    marks = (
        (commit.disputed, "disputed"),
        (commit.discarded, "discarded"),
        (commit.stands_for_push, "or earlier in its push"),
        (commit.is_unposted and with_origin, "from the clone"),
    )
    words = [word for applies, word in marks if applies]
    return f" ({', '.join(words)})" if words else ""


def describe_disputes(commits: int) -> str:
    return f'Mails disagree on {counted(commits, "commit")}; "dsearch fill CLONE" settles that from git.'


def describe_titles(commits: int, *, is_exact: bool) -> str:
    titles = counted(commits, "commit's title does", "commits' titles do")
    return f"No changed line has it, but {'' if is_exact else 'at least '}{titles}."
